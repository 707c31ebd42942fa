// Holds a case's outputs against the monotony and the determinism that its implementation claims.
#pragma once

#include "measure/checked_calls.hpp"

namespace sumscan::bench {

void check_monotony(const Row& row);

/// In the series of the call that gave the row its judgement, which is the first run.
void check_over_runs(CheckedCalls& checked, Row& row);

/// Against the row's own judgement.
void check_repetition(const Row& row, const Judgement& again);

/// Against the rows of the same implementation among `group`, once all have been judged.
void check_over_settings(Row& row, const std::vector<Row*>& group);

}  // namespace sumscan::bench
