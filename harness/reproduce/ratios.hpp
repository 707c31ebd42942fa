// A file's ratios against its peer, and whether a new run bears them out. docs/comparing.md states the rule.
#pragma once

#include <map>

#include "reproduce/noise.hpp"
#include "results/record.hpp"

namespace sumscan::bench {

using Times = std::map<std::string, Time>;  // by the case's name

Times times_of(const std::vector<Record>& rows, const Schedule& schedule);

/// The peer's time over another's, on one problem.
struct Ratio {
  Time own;
  Time peer;

  [[nodiscard]] double value() const { return peer.nanoseconds / own.nanoseconds; }
};

/// In order of problem. Where `peer` has no time and `may_substitute`, another implementation takes its place.
std::vector<Ratio> ratios_in(const std::vector<Record>& rows, const Schedule& schedule, const std::string& peer,
                             bool may_substitute);

enum class RatioVerdict : std::uint8_t { reproduced, higher, lower, too_noisy, not_run };
constexpr auto names_of(RatioVerdict /*tag*/) {
  return std::array{"reproduced", "higher", "lower", "too noisy", "not run"};
}

struct Comparison {
  RatioVerdict verdict{};
  // The recorded values that the new ratio is consistent with:
  double least = 0;
  double most = 0;
};

Comparison compare(const Ratio& recorded, const Ratio& now);

}  // namespace sumscan::bench
