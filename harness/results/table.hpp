// The table that `run` prints at its end.
#pragma once

#include "results/record.hpp"

namespace sumscan::bench {

/// The implementation with its settings.
std::string label_of(const Case& subject);
std::string heading_of(const Problem& problem);

/// A section for each problem, with time, bandwidth, share of the ceiling, speed against the peer, and verdict.
void print_table(const std::vector<Record>& rows, const std::string& peer);

}  // namespace sumscan::bench
