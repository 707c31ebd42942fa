// The monoid of a sum of exponentials, whose result is its logarithm.
#pragma once

#include <sumscan/detail/base/resuming.cuh>

namespace sumscan::detail {
namespace {

/// A power of two takes one instruction. Its argument's rounding matters only where the result is too small to.
__device__ inline float exponential(float x) { return ptx::power_of_two(x * 1.44269504F); }
__device__ inline double exponential(double x) { return exp(x); }

/// x must not be negative. The GPU's logarithm is accurate from 2 on, and a minimax polynomial serves below that.
__device__ inline float log_of_one_plus(float x) {
  float series = 0.00536482874F;
  for (const float coefficient :
       {-0.0300658103F, 0.0792045668F, -0.137538046F, 0.191536561F, -0.248571634F, 0.33321324F, -0.499996483F, 1.0F})
    series = fma(series, x, coefficient);
  return x < 1 ? series * x : ptx::binary_logarithm(1 + x) * 0.693147181F;
}
__device__ inline double log_of_one_plus(double x) { return log1p(x); }

template <class T>
struct LogSum : PlainMonoid<true> {
  /// It stands for exp(largest) * (1 + others), so no exponential can overflow.
  struct Value {
    T largest;
    T others;
  };
  using Carry = LogSum;

  __device__ static Value identity() { return {Max::identity<T>, 0}; }
  template <class Item>
  __device__ static Value lift(const Item& item) {
    return {number_cast<T>(item), 0};
  }
  __device__ static T lower(const Value& total) { return Plus{}(total.largest, log_of_one_plus(total.others)); }
  __device__ static Value resumed(const Value& total) { return total; }

  /// Finding the largest item first saves choosing what to scale at each.
  template <class Item, class Later>
  __device__ static Value of_run(const Item& first, const Later& later) {
    T largest = number_cast<T>(first);
    later([&](const Item& item) { largest = fmax(largest, number_cast<T>(item)); });
    T lesser = 0;
    T ties = -1;
    const auto take = [&](const Item& item) {
      const auto number = number_cast<T>(item);
      const T weight = exponential(number - largest);
      if (number == largest) {
        ties += 1;
      } else {
        lesser += weight;
      }
    };
    take(first);
    later(take);
    return {largest, lesser + ties};
  }

  __device__ Value operator()(const Value& a, const Value& b) const {
    // Equal infinities have no difference.
    const T weight = exponential(a.largest == b.largest ? T(0) : -fabs(a.largest - b.largest));
    const bool rises = b.largest > a.largest;
    const T lesser = fma(weight, rises ? a.others : b.others, weight);
    return {rises ? b.largest : a.largest, Plus{}(rises ? b.others : a.others, lesser)};
  }
};

}  // namespace
}  // namespace sumscan::detail
