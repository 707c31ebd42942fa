// The verdict on each recorded ratio, as `reproduce` prints it.
#pragma once

#include "reproduce/ratios.hpp"
#include "results/json.hpp"

namespace sumscan::bench {

using Tally = std::map<RatioVerdict, std::size_t>;

/// Prints where two contexts differ in hardware, software and build.
void print_differences(const Json& recorded, const Json& now);

/// `rows` are the new run's.
Tally print_verdicts_on(const std::vector<Ratio>& recorded, const std::vector<Record>& rows);

void print_tally(Tally tally);

}  // namespace sumscan::bench
