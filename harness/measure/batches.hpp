// Holds a case against the claim that a part's bits depend on nothing but its own elements.
#pragma once

#include "measure/checked_calls.hpp"

namespace sumscan::bench {

/// Takes some parts out of the case's input, and runs them again as smaller batches, at other places and alignments.
/// Stops the case if any output differs.
void check_batch_invariance(CheckedCalls& checked, std::uint64_t seed);

}  // namespace sumscan::bench
