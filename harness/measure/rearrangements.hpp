// Holds a case against the claims that its bits survive a rearrangement of its input. Each stops the case if not.
#pragma once

#include "measure/checked_calls.hpp"

namespace sumscan::bench {

/// Runs some of its parts again, in other batches and at other alignments.
void check_batch_invariance(CheckedCalls& checked, std::uint64_t seed);

/// Runs it again, with each part's elements in other orders.
void check_other_orders(CheckedCalls& checked, std::uint64_t seed);

}  // namespace sumscan::bench
