// The right answer, and what counts as close enough to it.
//
// Compiled without fused multiply-add, which would break the error-free steps.
#pragma once

#include <cfloat>
#include <cmath>
#include <limits>
#include <sumscan/vocabulary.hpp>

namespace sumscan::bench {

template <class R, bool = std::is_integral_v<R>>
struct Reference;

/// Integers wrap, and must match exactly.
template <class R>
struct Reference<R, true> {
  using Unsigned = std::make_unsigned_t<R>;
  R value;

  static Reference start(Op op) {
    return {op == Op::min ? std::numeric_limits<R>::max() : op == Op::max ? std::numeric_limits<R>::lowest() : R(0)};
  }
  __host__ __device__ static Reference of(R a, R b) { return {R(Unsigned(a) * Unsigned(b))}; }

  __host__ __device__ void absorb(Op op, const Reference& other) {
    if (!is_extremum(op)) {
      value = R(Unsigned(value) + Unsigned(other.value));
    } else if (op == Op::min ? other.value < value : other.value > value) {
      value = other.value;
    }
  }

  [[nodiscard]] __host__ __device__ R rounded() const { return value; }
  [[nodiscard]] __host__ __device__ double error_of(R actual) const { return actual == value ? 0 : HUGE_VAL; }
  [[nodiscard]] __host__ __device__ double ulps_of(R actual) const { return error_of(actual); }
  [[nodiscard]] __host__ __device__ bool may_overflow_to(R /*actual*/) const { return false; }
};

/// Floats are summed as an unevaluated pair of doubles (Ogita, Rump and Oishi's Dot2), good for about 100 bits.
/// That serves a scan's many outputs. A sum's or a dot's one output gets its pair from ExactSum.
template <class R>
struct Reference<R, false> {
  double high;
  double low;
  double magnitude;  // the sum of |x|, over the finite x

  /// A product that underflows is off by up to half the smallest subnormal, which is the unit roundoff times this.
  static constexpr double smallest_normal = sizeof(R) == 4 ? double{FLT_MIN} : DBL_MIN;
  static constexpr double largest = std::numeric_limits<R>::max();
  static constexpr int digits = std::numeric_limits<R>::digits;

  static Reference start(Op op) { return {op == Op::min ? HUGE_VAL : op == Op::max ? -HUGE_VAL : 0, 0, 0}; }
  __host__ __device__ static Reference of(double a, double b) {
    return {a * b, fma(a, b, -(a * b)), std::isfinite(a) && std::isfinite(b) ? fabs(a * b) : 0};
  }

  __host__ __device__ void absorb(Op op, const Reference& other) {
    magnitude += op == Op::dot ? fmax(other.magnitude, smallest_normal) : other.magnitude;
    if (is_extremum(op)) {
      if (std::isnan(other.high) || (op == Op::min ? other.high < high : other.high > high)) high = other.high;
      return;
    }
    const double sum = high + other.high;
    const double part = sum - high;
    low = std::isfinite(sum) ? low + other.low + ((high - (sum - part)) + (other.high - part)) : 0;
    high = sum;
  }

  [[nodiscard]] __host__ __device__ R rounded() const { return static_cast<R>(low == 0 ? high : high + low); }

  /// Where either side is NaN or infinite, only the same on the other side will do.
  [[nodiscard]] __host__ __device__ double distance_to(R actual) const {
    const R expected = rounded();
    if (std::isfinite(actual) && std::isfinite(expected)) return fabs((actual - high) - low);
    return actual == expected || (std::isnan(actual) && std::isnan(expected)) ? 0 : HUGE_VAL;
  }

  /// Relative to the sum of |x|. One that is no longer finite must not excuse everything.
  [[nodiscard]] __host__ __device__ double error_of(R actual) const {
    const double distance = distance_to(actual);
    return distance == 0 ? 0 : distance / fmin(magnitude, DBL_MAX);
  }

  [[nodiscard]] __host__ __device__ double ulps_of(R actual) const {
    const double distance = distance_to(actual);
    if (distance == 0 || std::isinf(distance)) return distance;
    return ldexp(distance, digits - 1 - ilogb(fmax(fabs(high), smallest_normal)));
  }

  /// Whether some order of additions leaves the range of R, which would explain this output.
  [[nodiscard]] __host__ __device__ bool may_overflow_to(R actual) const {
    return !std::isfinite(actual) && magnitude > largest;
  }
};

}  // namespace sumscan::bench
