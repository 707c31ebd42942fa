// Each operation as the operator and initial value that library algorithms take.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <limits>
#include <sumscan/implementation.hpp>

namespace sumscan::bench {

template <Op op, class R>
constexpr R initial_value() {
  using Limits = std::numeric_limits<R>;
  if (op == Op::min || op == Op::argmin) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  if (op == Op::max || op == Op::argmax || op == Op::cummax)
    return Limits::has_infinity ? R(-Limits::infinity()) : Limits::lowest();
  return op == Op::cumprod ? 1 : 0;
}

/// For GPU libraries, which do not state their order: their serial chains have one link for a tile, at most.
constexpr std::size_t library_depth(std::size_t n) { return n / 1024 + 128; }

/// Whether `later` takes the place of `earlier` as the least or the greatest. The first NaN is never replaced.
template <Op op, class R>
__host__ __device__ bool replaces(R later, R earlier) {
  const bool no_better = op == Op::min || op == Op::argmin ? later >= earlier : later <= earlier;
  return !no_better && !std::isnan(static_cast<std::common_type_t<R, float>>(earlier));
}

/// Takes narrow operands too, and widens them first.
template <Op op, class R>
struct Combine {
  __host__ __device__ R operator()(R a, R b) const {
    if constexpr (is_extremum(op)) return replaces<op>(b, a) ? b : a;
    if constexpr (!is_extremum(op)) return a + b;
  }
};

template <class R>
struct Multiply {
  __host__ __device__ R operator()(R a, R b) const { return a * b; }
};

template <class R>
struct Widen {
  __host__ __device__ R operator()(R value) const { return value; }
};

}  // namespace sumscan::bench
