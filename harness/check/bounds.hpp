// The loops that write and check a partition's arrays, on either processor.
#pragma once

#include <sumscan/implementation.hpp>
#include <sumscan/reference/parts.hpp>

namespace sumscan::bench {

/// Fills the arrays of `parts` and of `bounds` from those of `from`, or from their mirror image.
void enqueue_bounds(Processor processor, const Parts& from, bool mirrored, std::size_t n, const Parts& parts,
                    const Bounds& bounds);

/// Whether the inputs among `bounds` describe `parts`.
bool bounds_agree(Processor processor, const Parts& parts, const Bounds& bounds);

/// Where a key is wrong, sets the alarm, and `fault` to its run; the count of runs comes after the last.
void enqueue_judging_keys(Processor processor, const Parts& parts, const Bounds& bounds, std::size_t* fault,
                          int* alarm);

}  // namespace sumscan::bench
