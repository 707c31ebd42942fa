// sumscan's operations, by the shape of their result.
#pragma once

#include <sumscan/vocabulary.hpp>

namespace sumscan::bench {

// CUB and Thrust have these.
constexpr Ops reducing = reductions | arg_extrema | Ops{Op::sum_of_magnitudes, Op::complex_sum, Op::xor_reduce};
constexpr Ops scanning = scans | Ops{Op::reverse_scan, Op::linear_recurrence, Op::xor_scan, Op::affine_scan};

constexpr Ops every_reduction = reducing | statistics;
constexpr Ops every_scan = scanning | running_statistics;

/// How many values of the case's type make one element.
constexpr std::size_t values_per_element(Op op) { return op == Op::complex_sum || op == Op::affine_scan ? 2 : 1; }

}  // namespace sumscan::bench
