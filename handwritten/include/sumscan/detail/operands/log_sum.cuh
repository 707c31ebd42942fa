// The monoid of a sum of exponentials, whose result is its logarithm.
#pragma once

#include <sumscan/detail/base/monoid.cuh>

namespace sumscan::detail {
namespace {

/// A power of two takes one instruction. Its argument's rounding matters only where the result is too small to.
__device__ inline float exponential(float x) { return exp2f(x * 1.44269504F); }
__device__ inline double exponential(double x) { return exp(x); }

template <class T>
struct LogSum : PlainMonoid<true> {
  /// It stands for exp(largest) * (1 + others), so no exponential can overflow.
  struct Value {
    T largest;
    T others;
  };

  __device__ static Value identity() { return {Max::identity<T>, 0}; }
  template <class Item>
  __device__ static Value lift(const Item& item) {
    return {number_cast<T>(item), 0};
  }
  __device__ static T lower(const Value& total) { return total.largest + log1p(total.others); }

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
