// The product of a recurrence's neighbouring gates, which may leave any type's range while the outputs stay within it.
#pragma once

#include "operations/two_doubles.cuh"

namespace sumscan::bench {

/// It stands for `digits` * 2^`exponent`. The exponent is 0 for as long as the digits can hold the whole of it.
struct GateProduct {
  TwoDoubles digits;
  std::int64_t exponent;

  __host__ __device__ static GateProduct of(double gate) { return GateProduct{{gate, 0}, 0}.kept_in_range(); }

  __host__ __device__ void absorb(const GateProduct& later) {
    *this = GateProduct{digits.times(later.digits), exponent + later.exponent}.kept_in_range();
  }

  [[nodiscard]] __host__ __device__ TwoDoubles applied_to(TwoDoubles state) const {
    return exponent == 0 ? state.times(digits) : applied_in_two_steps(*this, state);
  }
  /// For a sum of magnitudes, which needs no more than a double.
  [[nodiscard]] __host__ __device__ double applied_to_size(double size) const {
    return fabs(exponent == 0 ? size * digits.high : applied_in_two_steps(*this, {size, 0}).high);
  }

 private:
  [[nodiscard]] __host__ __device__ GateProduct kept_in_range() const {
    const double size = fabs(digits.high);
    return size > 0x1p400 || (size < 0x1p-400 && size > 0) ? normalised(*this) : *this;
  }

  // Inlined into every pass, these two would slow the build. They take values, so that those can stay in registers.
  __attribute__((noinline)) __host__ __device__ static GateProduct normalised(GateProduct product) {
    int power = 0;
    if (std::isfinite(product.digits.high)) frexp(product.digits.high, &power);
    return {product.digits.times_two_to(-power), product.exponent + power};
  }
  __attribute__((noinline)) __host__ __device__ static TwoDoubles applied_in_two_steps(GateProduct product,
                                                                                       TwoDoubles state) {
    constexpr double beyond_any_double = 4096;
    const GateProduct normal = normalised(product);
    const double power = fmax(-beyond_any_double, fmin(static_cast<double>(normal.exponent), beyond_any_double));
    return state.times(normal.digits).times_two_to(static_cast<int>(power));
  }
};

/// The largest size that a product of neighbouring gates reaches, among some gates. It may be infinite.
struct GatePeak {
  double whole, from_start, to_end, anywhere;

  __host__ __device__ static GatePeak of(double gate) {
    const double most = larger(1, fabs(gate));
    return {fabs(gate), most, most, most};
  }

  __host__ __device__ void absorb(const GatePeak& later) {
    anywhere = larger(larger(anywhere, later.anywhere), to_end * later.from_start);
    from_start = larger(from_start, whole * later.from_start);
    to_end = larger(later.to_end, to_end * later.whole);
    whole *= later.whole;
  }

 private:
  /// It passes over a `product` that is NaN, as zero times infinity is.
  __host__ __device__ static double larger(double known, double product) { return product > known ? product : known; }
};

}  // namespace sumscan::bench
