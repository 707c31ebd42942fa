// How far a run is, on standard error: one line that rewrites itself on a terminal, else a line now and then.
#pragma once

#include <chrono>

#include "cases/case.hpp"

namespace sumscan::bench {

/// Takes the place of the progress line.
void print_notice(const std::string& line);

class Progress {
 public:
  explicit Progress(bool has_gpu) : has_gpu_(has_gpu) {}

  void expect(const Case& subject);
  void advance(const Case& subject);
  void finish() const;

 private:
  [[nodiscard]] double seconds() const;
  [[nodiscard]] double effort_here(const Case& subject) const;

  bool has_gpu_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_report_ = 1;  // the first cases pay for starting up, and would mislead
  std::size_t cases_ = 0;
  std::size_t cases_done_ = 0;
  double effort_ = 0;
  double effort_done_ = 0;
};

}  // namespace sumscan::bench
