// The monoids of a mean and of a variance. Both count in the floats' own type, since only the count's ratio matters.
#pragma once

#include <sumscan/detail/operands/views.cuh>

namespace sumscan::detail {
namespace {

template <class T>
struct Averaging : PlainMonoid<true> {
  struct Value {
    T sum;
    T count;
  };

  __device__ static Value identity() { return {Plus::identity<T>, 0}; }
  template <class Item>
  __device__ static Value lift(const Item& item) {
    return {number_cast<T>(item), 1};
  }
  __device__ static T lower(const Value& total) { return total.sum / total.count; }
  __device__ Value operator()(const Value& a, const Value& b) const {
    return {Plus{}(a.sum, b.sum), a.count + b.count};
  }
};

/// The sums of some elements' distances from a pivot, and of the squares of those. Distances from a nearby pivot are
/// exact, so large elements with a small spread keep their digits.
template <class T>
struct Moments {
  T count;
  T pivot;
  T distances;
  T squares;

  [[nodiscard]] __device__ Moments about(T other_pivot) const {
    const T shift = pivot - other_pivot;
    const T moved = fma(count, shift, distances);
    return {count, other_pivot, moved, fma(shift, distances + moved, squares)};
  }
};

/// Any pivot near the mean serves. So a guess from the count's bits and one step of Newton's method replace a division.
template <class T>
__device__ T rough_mean(T sum, T count) {
  const auto divisor = static_cast<float>(count);
  const float guess = __uint_as_float(0x7ef311c7U - __float_as_uint(divisor));
  return sum * (guess * fmaf(-divisor, guess, 2));
}

__device__ inline bool is_power_of_four(float number) { return (__float_as_uint(number) & 0xffffffU) == 0x800000U; }

/// A single element is measured from the pivot of those before it. The pivot moves to the mean where longer stretches
/// join, and whenever the count has grown fourfold. So the squares never add up to much more than they would about the
/// mean, even if the first element is an outlier.
template <class T>
struct Spreading : PlainMonoid<true> {
  using Value = Moments<T>;

  template <class Item, class = std::enable_if_t<is_real<Item>>>
  __device__ static Value lift(const Item& item) {
    return {1, number_cast<T>(item), 0, 0};
  }
  __device__ static Value lower(const Value& total) { return total; }

  /// A first pass finds the pivot, and a second the squares.
  template <class Item, class Later>
  __device__ static Value of_run(const Item& first, const Later& later) {
    const auto origin = number_cast<T>(first);
    T distances = 0;
    unsigned items = 1;
    later([&](const Item& item) {
      distances += number_cast<T>(item) - origin;
      ++items;
    });
    const auto count = static_cast<T>(items);
    const T pivot = Plus{}(origin, rough_mean(distances, count));
    const T shift = origin - pivot;
    T squares = shift * shift;
    later([&](const Item& item) {
      const T apart = number_cast<T>(item) - pivot;
      squares = fma(apart, apart, squares);
    });
    return {count, pivot, fma(count, shift, distances), squares};
  }

  __device__ Value operator()(const Value& a, const Value& b) const {
    const T count = a.count + b.count;
    const T apart = b.pivot - a.pivot;
    if (b.count == 1 && !is_power_of_four(static_cast<float>(count)))
      return {count, a.pivot, a.distances + apart, fma(apart, apart, a.squares)};
    const T mean = Plus{}(a.pivot, rough_mean(fma(b.count, apart, a.distances + b.distances), count));
    const Value first = a.about(mean);
    const Value second = b.about(mean);
    return {count, mean, first.distances + second.distances, first.squares + second.squares};
  }
};

/// Stores the variance that some moments stand for.
template <class T, class Sink>
struct Variances {
  using Item = Moments<T>;
  static constexpr bool in_memory = false;
  Sink sink;
  T correction;

  [[nodiscard]] bool is_null() const { return sink.is_null(); }

  __device__ void put(std::size_t index, const Item& moments) const {
    const T about_mean = fma(-moments.distances, moments.distances / moments.count, moments.squares);
    // Rounding may leave that just below zero. A lone infinity or NaN shows only in the pivot.
    const T squares = !isfinite(moments.pivot) ? T(NAN) : about_mean < 0 ? 0 : about_mean;
    sink.put(index, number_cast<typename Sink::Item>(squares / larger(moments.count - correction, T(0))));
  }
};

template <class T, class Sink>
__device__ auto from(const Variances<T, Sink>& variances, std::size_t first) {
  return Variances<T, decltype(from(variances.sink, 0))>{from(variances.sink, first), variances.correction};
}

}  // namespace
}  // namespace sumscan::detail
