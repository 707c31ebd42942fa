// What the operations share whose result is computed from a total, and is no total itself.
#pragma once

#include <sumscan/operation.cuh>

#include "operations/two_doubles.cuh"

namespace sumscan::bench {

template <class R>
constexpr double largest_of = sizeof(R) == 4 ? double{FLT_MAX} : DBL_MAX;
template <class R>
constexpr double smallest_normal_of = sizeof(R) == 4 ? double{FLT_MIN} : DBL_MIN;

/// The base of a reference. That gives `output()`, a Total whose magnitude is the scale of its errors, and
/// `may_overflow()`, which says whether a usual way to the output leaves the range of R.
template <class Reference, class R>
struct Computed {
  static constexpr bool wraps = false;

  [[nodiscard]] __host__ __device__ bool accepts(OutputNumber<0> which, R actual, Tolerance tolerance) const {
    return self().output().accepts(which, actual, tolerance);
  }
  [[nodiscard]] __host__ __device__ Mark mark(OutputNumber<0> which, R actual) const {
    Mark mark = self().output().mark(which, actual);
    if (self().may_overflow()) mark.excuses = bench::may_overflow;
    return mark;
  }

  [[nodiscard]] double condition_number() const { return NAN; }
  [[nodiscard]] bool is_settled() const { return std::isnan(self().output().high); }

 private:
  [[nodiscard]] __host__ __device__ const Reference& self() const { return static_cast<const Reference&>(*this); }
};

struct ComputedOperation : OperationDefaults {
  using Types = AllTypes;
  static constexpr bool keeps_data_exact = false;
  static constexpr bool usual = false;

  /// Each step rounds a few times, and so does the computation at the end.
  template <class T>
  static double error_bound(std::size_t n, std::size_t depth) {
    return 2 * Total<Result<T>>::error_bound(n + 8, std::min(depth, n) + 8, 1);
  }
};

}  // namespace sumscan::bench
