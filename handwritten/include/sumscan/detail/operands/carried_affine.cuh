// The monoid in which the threads of a linear recurrence exchange what their elements do to the state.
//
// Most recurrences are damped: no slope is larger than 1. Their products cannot overflow, so they can be kept scaled up
// to the top of the range, where they cannot underflow too soon either. Only a span of steps with a larger slope takes
// the slower arithmetic of WideAffine.
#pragma once

#include <sumscan/detail/base/resuming.cuh>
#include <sumscan/detail/operands/wide_affine.cuh>

namespace sumscan::detail {
namespace {

/// The map of a span of steps. If `exponents` is 0, the span is damped, and its slope is stored times 2^boost.
/// Otherwise these are the members of a WideAffine.
template <class T>
struct CarriedAffine {
  using Limits = std::numeric_limits<T>;
  static constexpr int boost = Limits::max_exponent - 1;
  static constexpr T least_normal = (Limits::min)();
  static constexpr T boosted_one = 2 / least_normal;

  T slope;
  T offset;
  int exponents;

  /// Joins a thread's own elements, for each of which steps(take) calls take(step).
  template <class Steps>
  __device__ static CarriedAffine of_steps(const Steps& steps) {
    Affine<T> boosted{boosted_one, 0};
    bool damped = true;
    steps([&](const Affine<T>& step) {
      boosted = {step.slope * boosted.slope, multiply_add(step.slope, boosted.offset, step.offset)};
      damped &= fabs(step.slope) <= 1;
    });
    if (__builtin_expect(damped, true)) return {boosted.slope, boosted.offset, 0};
    WideAffine<T> wide;
    steps(
        [&](const Affine<T>& step) { wide = wide.followed_by(WideAffine<T>::of(step), step.applied_to(wide.offset)); });
    return of(wide);
  }

  /// Both are damped. The boost comes off the later slope, or if that would underflow, off what it multiplies.
  __device__ static CarriedAffine join_damped(CarriedAffine first, CarriedAffine then) {
    const auto unboost = [](T& number) { number = number * least_normal * T(0.5); };
    if (fabs(then.slope) >= 2) {
      unboost(then.slope);
    } else {
      unboost(first.slope);
      unboost(first.offset);
    }
    return {then.slope * first.slope, multiply_add(then.slope, first.offset, then.offset), 0};
  }

  /// Copies of this at each use would crowd the damped path out of the instruction cache.
  __device__ __noinline__ static CarriedAffine join_any(CarriedAffine first, CarriedAffine then) {
    const WideAffine<T> later = then.widened();
    return of(first.widened().followed_by(later, later.applied_to(first.offset)));
  }

 private:
  /// A span that loses every state is as good as damped.
  __device__ static CarriedAffine of(const WideAffine<T>& unlimited) {
    const WideAffine<T> wide = unlimited.limited();
    if (wide.lowest == -WideAffine<T>::beyond) return {0, wide.offset, 0};
    return {wide.significand, wide.offset, wide.exponent * 0x10000 + 1 - wide.lowest};
  }

  [[nodiscard]] __device__ WideAffine<T> widened() const {
    if (exponents == 0) return WideAffine<T>::of({slope, offset}, -boost);
    return {slope, offset, exponents >> 16, 1 - (exponents & 0xffff)};
  }
};

template <class T>
struct CarriedComposition {
  using Value = CarriedAffine<T>;
  static constexpr bool commutes = false;
  static constexpr bool monotonic = false;
  static constexpr bool built_in = false;
  bool all_damped = false;  // known of every value that it will meet

  __device__ static Value identity() { return {Value::boosted_one, 0, 0}; }
  __device__ static Affine<T> resumed(const Value& map) { return {0, map.offset}; }
  template <class Item, class Later>
  __device__ static Value of_run(const Item& first, const Later& later) {
    return Value::of_steps([&](const auto& take) {
      take(first);
      later(take);
    });
  }
  __device__ Value operator()(const Value& first, const Value& then) const {
    Value both = Value::join_damped(first, then);
    if (__builtin_expect(!all_damped && (first.exponents | then.exponents) != 0, false))
      both = Value::join_any(first, then);
    return both;
  }
};

/// One vote of the block takes the place of a branch in each of the steps that follow.
template <class T, class Body>
__device__ auto with_quickest(const CarriedComposition<T>& combine, const CarriedAffine<T>& own, const Body& body) {
  // The warp's vote changes nothing, but shows the compiler that its lanes stay together.
  if (__builtin_expect(__all_sync(all_lanes, __syncthreads_or(own.exponents) == 0), true))
    return body(CarriedComposition<T>{true});
  return body(combine);
}

/// Nothing comes before the start of a scan, so of a map that begins there only the offset matters.
template <class T>
struct State {
  T number;

  __device__ State(const CarriedAffine<T>& map) : number(map.offset) {}
  __device__ operator CarriedAffine<T>() const { return {0, number, 0}; }
};

template <class T>
struct FromStart<CarriedAffine<T>> {
  using Type = State<T>;
};

/// The first instalment holds the whole of a damped map. For any other map its slope is `too_large`, which sends the
/// scanner to the second.
template <class T>
struct Instalments<CarriedAffine<T>> {
  using Instalment = Affine<T>;
  static constexpr unsigned count = 2;
  static constexpr T too_large = (std::numeric_limits<T>::max)();

  __device__ static Instalment instalment(const CarriedAffine<T>& map, unsigned number) {
    if (number == 0) return {map.exponents == 0 ? map.slope : +too_large, map.offset};
    return {map.slope, Words<T>{{static_cast<unsigned>(map.exponents)}}.value()};
  }
  template <class AwaitSecond>
  __device__ static CarriedAffine<T> joined(const Instalment& first, const AwaitSecond& await_second) {
    if (__builtin_expect(first.slope != too_large, true)) return {first.slope, first.offset, 0};
    const Instalment second = await_second();
    return {second.slope, first.offset, static_cast<int>(Words<T>::of(second.offset).word[0])};
  }
};

}  // namespace
}  // namespace sumscan::detail
