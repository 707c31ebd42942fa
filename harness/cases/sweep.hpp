// A sweep is a list of values for each axis. It stands for every combination of them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cases/case.hpp"

namespace sumscan::bench {

using Values = std::vector<std::string>;
using Sweep = std::map<std::string, Values>;

struct Axis {
  const char* name;  // its key in a suite
  const char* help;
  Values (*spell_out)(const std::string& text);
};

const std::vector<Axis>& axes();

constexpr std::size_t max_size = std::size_t{1} << 40U;
constexpr int max_setting = 1024;
constexpr int max_offset = 255;
constexpr int max_runs = 100'000;
constexpr int max_condition_exponent = 30;

/// Expands globs, ranges and commas into distinct, plainly spelled values. Throws UsageError.
Values spell_out(const std::string& axis, const Values& texts);

/// Values that the sweeps already have narrow them; otherwise they replace that axis in every sweep.
void apply_flags(std::vector<Sweep>& sweeps, const Sweep& flags);

/// The one value that a case has on each axis that applies to it. `best` is left out.
std::map<std::string, std::string> axis_values(const Case& subject);

/// The flag that sets an axis, such as --blocks-per-sm.
std::string flag_for(std::string axis);

/// Without duplicates, and in a fixed order.
std::vector<Group> in_groups(const std::vector<Case>& cases);

/// Every distinct case that an implementation supports, in groups. Throws UsageError for none, or for too many.
std::vector<Group> expand(const std::vector<Sweep>& sweeps);

}  // namespace sumscan::bench
