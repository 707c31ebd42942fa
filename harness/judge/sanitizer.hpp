// Runs an implementation under compute-sanitizer, which sees some races that no output shows.
#pragma once

#include <sumscan/program.hpp>

#include "cases/sweep.hpp"
#include "judge/verdict.hpp"

namespace sumscan::bench {

/// Throws UsageError if it is not installed.
void require_sanitizer();

struct Sanitizing {
  Host host;
  Sweep chosen;  // by the user's flags
  std::optional<int> device;
  std::optional<double> timeout_seconds;  // for each operation, type and layout
  double seconds_to_start = 15;
  Contract contract = {};
  /// The arguments that choose an implementation, or load it from its file.
  std::function<Values(const Implementation&)> choosing = [](const Implementation& one) {
    return Values{"--impl", one.name};
  };
};

/// Puts an implementation that has passed through each of the four tools, on small cases. It may then have failed, or
/// be untested.
void sanitize(const Sanitizing& how, Verdict& verdict);

/// What memcheck or racecheck finds in a case that has failed, with its line. Empty too if they are not installed.
std::optional<Fault> fault_under_sanitizer(const Sanitizing& how, const Case& subject);

}  // namespace sumscan::bench
