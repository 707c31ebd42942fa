// The monoid of a running product.
#pragma once

#include <sumscan/detail/base/resuming.cuh>

namespace sumscan::detail {
namespace {

/// The product of a few neighbours may leave the type's range although no running product does, so it has an exponent
/// of its own. A running product that has once underflowed stays zero, as a loop's does.
template <class T>
struct ScaledProduct : PlainMonoid<false> {
  using Limits = std::numeric_limits<T>;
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
  __device__ static T resumed(const Value& product) {
    return product.lowest < Limits::min_exponent - Limits::digits ? product.digits * 0
                                                                  : ldexp(product.digits, product.exponent);
  }

  /// A plain product serves while it stays among the normal numbers. It starts high, since most products shrink.
  template <class Item, class Later>
  __device__ static Value of_run(const Item& first, const Later& later) {
    constexpr int boost = 40;
    T product = number_cast<T>(first) * T(1LL << boost);
    T least = fabs(product);
    later([&](const Item& item) { least = fmin(least, fabs(product *= number_cast<T>(item))); });
    if (__builtin_expect(least >= least_normal && isfinite(product), true)) {
      const Value boosted = lift(product);
      return {boosted.digits, boosted.exponent - boost, lift(least).exponent - boost};
    }
    // A zero among the items is common, and then the plain product is right unless it is NaN.
    bool has_zero = number_cast<T>(first) == 0;
    later([&](const Item& item) { has_zero |= number_cast<T>(item) == 0; });
    if (has_zero && product == 0) return lift(product);
    Value total = lift(first);
    later([&](const Item& item) { total = extended(total, number_cast<T>(item)); });
    return total;
  }

  __device__ Value operator()(const Value& a, const Value& b) const {
    constexpr int far = 1 << 29;  // Beyond it a loop is long since zero or infinite, and two of them do not overflow.
    const T digits = a.digits * b.digits;
    const bool is_small = fabs(digits) < T(0.5);
    const int exponent = smaller(larger(a.exponent + b.exponent - (is_small ? 1 : 0), -far), far);
    const int lowest = larger(smaller(a.exponent + b.lowest, isfinite(digits) ? exponent : far), -far);
    return {is_small ? 2 * digits : digits, exponent, isfinite(a.digits) ? smaller(a.lowest, lowest) : a.lowest};
  }

 private:
  static constexpr T least_normal = (Limits::min)();

  /// Copies of this for each item of a run would crowd the usual path out of the instruction cache.
  __device__ __noinline__ static Value extended(Value total, T number) { return ScaledProduct{}(total, lift(number)); }
};

/// Integers wrap.
struct Times {
  static constexpr bool commutes = true;
  [[nodiscard]] __device__ int identity() const { return 1; }
  template <class T>
  __device__ T operator()(T a, T b) const {
    if constexpr (std::is_integral_v<T>) {
      return T(std::make_unsigned_t<T>(a) * std::make_unsigned_t<T>(b));
    } else {
      return a * b;
    }
  }
};

template <class T>
struct FloatProduct : UserMonoid<T, Times> {
  using Carry = ScaledProduct<T>;
};

template <class T>
using Multiplier = std::conditional_t<std::is_integral_v<T>, UserMonoid<T, Times>, FloatProduct<T>>;

}  // namespace
}  // namespace sumscan::detail
