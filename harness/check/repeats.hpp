// Counts a case's distinct outputs, and holds them against the determinism that it claims.
#pragma once

#include "results/row.hpp"
#include "rig.hpp"

namespace sumscan::bench {

/// Follows check_before_timing, whose last call is the first run. Throws WrongResult.
void check_over_runs(const Rig& rig, const Job& job, Row& row);

/// Against the rows of the same implementation among `group`, once all have been judged. Throws WrongResult.
void check_over_settings(Row& row, const std::vector<Row*>& group);

}  // namespace sumscan::bench
