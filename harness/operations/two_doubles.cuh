// A number of about 100 bits.
#pragma once

#include <sumscan/reference/total.cuh>

namespace sumscan::bench {

struct TwoDoubles {
  double high, low;

  [[nodiscard]] __host__ __device__ TwoDoubles times(TwoDoubles other) const {
    const Total<double> product = Total<double>::of_product(high, other.high);
    return {product.high, product.low + (high * other.low + low * other.high)};
  }
  [[nodiscard]] __host__ __device__ TwoDoubles plus(TwoDoubles other) const {
    Total<double> sum{high, low, 0};
    sum.absorb({other.high, other.low, 0});
    return {sum.high, sum.low};
  }
  [[nodiscard]] __host__ __device__ TwoDoubles over(double divisor) const {
    const double quotient = high / divisor;
    return {quotient, (fma(-quotient, divisor, high) + low) / divisor};
  }
  [[nodiscard]] __host__ __device__ TwoDoubles times_two_to(int power) const {
    return {ldexp(high, power), ldexp(low, power)};
  }
};

}  // namespace sumscan::bench
