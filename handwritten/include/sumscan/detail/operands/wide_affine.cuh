// What a span of a linear recurrence does to the state, with a slope that can take any finite number to any other.
//
// A product of many slopes can overflow or underflow where a loop's state does not, as when a tiny state is doubled 200
// times. So the slope here has an exponent of its own.
#pragma once

#include <cmath>
#include <limits>
#include <sumscan/detail/operands/affine.cuh>

namespace sumscan::detail {
namespace {

/// x -> significand * 2^exponent * x + offset, unless x underflows on the way. A loop would lose such a state, so later
/// growth must not bring it back. Zero is always lost, and so never multiplied.
template <class T>
struct WideAffine {
  using Limits = std::numeric_limits<T>;
  /// This exponent takes every number out of the range, and its opposite takes them all to zero.
  static constexpr int beyond = 3 * (Limits::max_exponent - 4);

  T significand = 1;  // from 1 to 2 in size, unless it is zero or not finite
  T offset = 0;
  int exponent = 0;
  int lowest = 0;  // the least exponent that the slope has had while it was finite

  /// Takes one step, or several that never make the state grow. Their slope is step.slope * 2^scale.
  __device__ static WideAffine of(const Affine<T>& step, int scale = 0) {
    int exponent = 0;
    const T significand = 2 * frexp(step.slope, &exponent);
    exponent = step.slope == 0 ? -beyond : exponent - 1 + scale;
    return {significand, step.offset, exponent, smaller(exponent, 0)};
  }

  [[nodiscard]] __device__ T applied_to(T state) const {
    return scaled(state, lowest) == 0 ? offset : multiply_add(significand, scaled(state, exponent), offset);
  }

  /// The caller gives the offset, which it may have a quicker way to find.
  [[nodiscard]] __device__ WideAffine followed_by(const WideAffine& then, T joint_offset) const {
    const T product = significand * then.significand;
    const bool carries = fabs(product) >= 2;
    return {carries ? product * T(0.5) : product, joint_offset, exponent + then.exponent + (carries ? 1 : 0),
            isfinite(significand) ? smaller(lowest, exponent + then.lowest) : lowest};
  }

  /// Limits the exponents to those that `scaled` takes. Too large a slope stays infinite, as a loop's state would.
  [[nodiscard]] __device__ WideAffine limited() const {
    return {exponent > beyond ? significand * INFINITY : significand, offset,
            smaller(larger(exponent, -beyond), +beyond), larger(lowest, -beyond)};
  }

 private:
  __device__ static T power_of_two(int power) {
    Words<T> words{};
    words.word[words.count - 1] = static_cast<unsigned>(power + Limits::max_exponent - 1) << (Limits::digits - 1) % 32;
    return words.value();
  }

  /// number * 2^power, which takes three factors. This is several times quicker than scalbn.
  __device__ static T scaled(T number, int power) {
    const int third = power / 3;
    return number * power_of_two(power - 2 * third) * power_of_two(third) * power_of_two(third);
  }
};

}  // namespace
}  // namespace sumscan::detail
