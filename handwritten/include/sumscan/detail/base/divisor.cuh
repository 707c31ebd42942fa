// Division by a number that the host knows. A GPU has no instruction for it, and would take about twenty.
#pragma once

#include <cstdint>
#include <sumscan/detail/base/numbers.cuh>

namespace sumscan::detail {
namespace {

struct Quotient {
  unsigned whole;
  unsigned rest;
};

struct Divisor {
  unsigned value;
  unsigned reciprocal;

  /// Zero counts as one, for a divisor that is never used.
  explicit Divisor(std::size_t divisor = 1)
      : value(static_cast<unsigned>(larger<std::size_t>(divisor, 1))), reciprocal(UINT32_MAX / value) {}

  [[nodiscard]] __device__ Quotient into(unsigned dividend) const {
    const unsigned whole = __umulhi(dividend, reciprocal);  // right, or one too few
    const unsigned rest = dividend - whole * value;
    return rest < value ? Quotient{whole, rest} : Quotient{whole + 1, rest - value};
  }
};

/// This takes only a multiplication and a shift. The quotient must be below 2^9, and the dividend times the divisor
/// below 2^23.
struct SmallDivisor {
  static constexpr unsigned shift = 23;
  unsigned value;
  unsigned reciprocal;

  explicit SmallDivisor(std::size_t divisor)
      : value(static_cast<unsigned>(divisor)), reciprocal(((1U << shift) - 1) / value + 1) {}
  [[nodiscard]] __host__ __device__ unsigned into(unsigned dividend) const { return dividend * reciprocal >> shift; }
  [[nodiscard]] __device__ unsigned rest_of(unsigned dividend) const { return dividend - into(dividend) * value; }
};

}  // namespace
}  // namespace sumscan::detail
