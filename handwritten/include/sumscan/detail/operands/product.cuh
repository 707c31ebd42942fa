// The monoid of a running product.
#pragma once

#include <sumscan/detail/base/monoid.cuh>

namespace sumscan::detail {
namespace {

/// The product of a few neighbours may leave the type's range although no running product does, so it has an exponent
/// of its own. A running product that has once underflowed stays zero, as a loop's does.
template <class T>
struct ScaledProduct : PlainMonoid<false> {
  struct Value {
    T digits;  // from 0.5 up to 1 in size, unless zero, infinite or NaN
    int exponent;
    int lowest;  // about the least exponent on the way here, while the digits were finite
  };

  __device__ static Value identity() { return {0.5, 1, 1}; }
  template <class Item>
  __device__ static Value lift(const Item& item) {
    const auto number = number_cast<T>(item);
    int exponent = 0;
    const T digits = frexp(number, &exponent);
    return {digits, exponent, exponent};
  }
  __device__ static T lower(const Value& product) {
    using Limits = std::numeric_limits<T>;
    return product.lowest < Limits::min_exponent - Limits::digits ? product.digits * 0
                                                                  : ldexp(product.digits, product.exponent);
  }

  __device__ Value operator()(const Value& a, const Value& b) const {
    constexpr int far = 1 << 29;  // Beyond it a loop is long since zero or infinite, and two of them do not overflow.
    const T digits = a.digits * b.digits;
    const bool is_small = fabs(digits) < T(0.5);
    const int exponent = smaller(larger(a.exponent + b.exponent - (is_small ? 1 : 0), -far), far);
    const int lowest = larger(smaller(a.exponent + b.lowest, isfinite(digits) ? exponent : far), -far);
    return {is_small ? 2 * digits : digits, exponent, isfinite(a.digits) ? smaller(a.lowest, lowest) : a.lowest};
  }
};

/// Integers wrap.
struct Times {
  static constexpr bool commutes = true;
  [[nodiscard]] __device__ int identity() const { return 1; }
  template <class T>
  __device__ T operator()(T a, T b) const {
    return T(std::make_unsigned_t<T>(a) * std::make_unsigned_t<T>(b));
  }
};

template <class T>
using Multiplier = std::conditional_t<std::is_integral_v<T>, UserMonoid<T, Times>, ScaledProduct<T>>;

}  // namespace
}  // namespace sumscan::detail
