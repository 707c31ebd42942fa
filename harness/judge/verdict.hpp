// What the judge has found about one implementation.
#pragma once

#include <set>

#include "judge/coverage.hpp"
#include "judge/inquiry.hpp"
#include "judge/speed.hpp"

namespace sumscan::bench {

struct Failure {
  std::string trial;
  std::string where;  // the smallest failing case that was found
  std::string reason_code, reason, caught_by;
  std::size_t n = 0;
  std::string repeat;
  Diagnosis diagnosis = {};
};

struct Verdict {
  const Implementation* implementation = nullptr;
  std::string file;      // the name of the user's file that holds it, if one does
  std::string contract;  // in words, as far as the user has stated one
  std::optional<Failure> failure;
  std::string untested;  // why, if it is
  bool emulated = false;
  std::size_t cases = 0;
  std::size_t calls = 0;
  double worst_error = 0;
  std::optional<bool> repeats;  // whether every run gave the same bits
  std::vector<Coverage> coverage;
  std::vector<Speed> speeds;
  std::set<std::string> left_out;  // what was not tried, and why

  [[nodiscard]] bool passes() const { return !failure && untested.empty(); }
  [[nodiscard]] const char* word() const { return failure ? "fail" : passes() ? "pass" : "untested"; }

  /// Takes note of a row that did not fail.
  void count(const Record& row, const char* trial);
  [[nodiscard]] std::string reason() const;
  /// Lines on each further fault, and on what to do next.
  [[nodiscard]] Values advice() const;
};

Json as_json(const Verdict& verdict);

}  // namespace sumscan::bench
