// Element i of an input, as a pure function of the seed and i, on either processor.
#pragma once

#include <cmath>

#include "inputs/hard_floats.cuh"

namespace sumscan::bench {

template <class T>
__host__ __device__ T from_real(double value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<std::int64_t>(value));
  } else {
    return static_cast<T>(static_cast<Result<T>>(value));
  }
}

/// Never zero, so that any one dropped element shows. Floats are ±1 to ±7: with random signs, partial sums stay far
/// below 2^24 in any order, and so are exact. A minimum or maximum is the last element.
template <class T>
__host__ __device__ T exact_element(const Pattern& pattern, std::size_t i, std::uint64_t bits) {
  if (is_extremum(pattern.op) && i + 1 == pattern.n) return from_real<T>(pattern.op == Op::min ? -8 : 8);
  if constexpr (std::is_integral_v<T>) {
    if (!is_extremum(pattern.op)) return static_cast<T>(bits | 1U);
  }
  const auto magnitude = static_cast<double>(static_cast<std::uint32_t>(bits) % 7 + 1);
  return from_real<T>(bits >> 63U ? -magnitude : magnitude);
}

template <class T>
__host__ __device__ T element(const Pattern& pattern, int operand, std::size_t i) {
  const std::uint64_t bits = random_bits(pattern, operand, i);
  switch (pattern.data) {
    case Data::uniform:
      if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(bits);
      } else {
        return from_real<T>(unit_interval<T>(bits));
      }
    case Data::normal: {  // Box-Muller; integers have a standard deviation of 1000
      const double radius = sqrt(-2 * log(1 - unit_interval<double>(bits)));
      const double angle = 2 * M_PI * unit_interval<double>(scramble(bits));
      return from_real<T>((std::is_integral_v<T> ? 1000 : 1) * radius * cos(angle));
    }
    case Data::harmonic:
      return from_real<T>((operand + 1) / static_cast<double>(i + 1));
    case Data::ones:
      return from_real<T>(1);
    case Data::digits:
      return from_real<T>(static_cast<std::uint32_t>(bits) % 10);
    case Data::ramp:
      return from_real<T>(static_cast<double>(i + 1));
    case Data::sorted:  // integers are the index itself
      return from_real<T>((static_cast<double>(i) + unit_interval<float>(bits)) /
                          static_cast<double>(std::is_integral_v<T> ? 1 : pattern.n));
    case Data::wide:
    case Data::cancelling:
    case Data::subnormal:
    case Data::infinite:
    case Data::nan:
    case Data::overflow:
      if constexpr (std::is_floating_point_v<T>) return hard_float<T>(pattern, operand, i);
      break;
    case Data::file:
      return static_cast<const T*>(pattern.file[operand])[i];
    case Data::exact:
      break;
  }
  return exact_element<T>(pattern, i, bits);
}

}  // namespace sumscan::bench
