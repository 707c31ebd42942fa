// The outcome of one case.
#pragma once

#include <algorithm>
#include <optional>

#include "cases/case.hpp"
#include "check/oracle.hpp"
#include "timing/disturbances.hpp"
#include "timing/resources.hpp"
#include "timing/statistics.hpp"

namespace sumscan::bench {

enum class Status : std::uint8_t { ok, wrong, skipped, error };
constexpr auto names_of(Status /*tag*/) { return std::array{"ok", "wrong", "skipped", "error"}; }

/// How many distinct outputs an accuracy study saw.
struct Repeats {
  std::size_t over_runs = 0;
  std::size_t over_settings = 0;  // among first runs; 0 unless several settings ran
};

struct Row {
  Case subject;
  Status status = Status::ok;
  std::string reason;  // for any status but ok
  Judgement judgement;
  double error_bound = 0;
  std::vector<std::int64_t> samples_ns;  // in the order taken
  std::optional<Resources> resources;
  std::optional<Repeats> repeats;
  bool fits_in_l2 = false;  // where it may outrun the memory's bandwidth
  Disturbances disturbances;
  int repetition = 0;

  [[nodiscard]] double nanoseconds() const { return trimmed_mean(samples_ns); }
  [[nodiscard]] double bytes_per_second() const {
    return static_cast<double>(subject.problem.bytes()) / nanoseconds() * 1e9;
  }
};

}  // namespace sumscan::bench
