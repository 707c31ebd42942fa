// The source and monoid that make a linear recurrence out of a scan.
#pragma once

#include <sumscan/detail/operands/sources.cuh>

namespace sumscan::detail {
namespace {

/// x -> slope * x + offset
template <class T>
struct alignas(2 * sizeof(T)) Affine {
  T slope;
  T offset;

  /// A state of zero is not multiplied, so the slope at the start of a part has no effect, whatever it is.
  [[nodiscard]] __device__ T applied_to(T state) const {
    return state == 0 ? offset : multiply_add(slope, state, offset);
  }
};

template <class T>
struct CarriedComposition;

/// Serves a thread that takes its elements in turn, where the offset so far is a loop's state. Between threads, the
/// product of the slopes needs more range than a T has; see carried_affine.cuh.
template <class T>
struct Composition : PlainMonoid<false> {
  using Value = Affine<T>;
  using Carry = CarriedComposition<T>;

  __device__ static Value identity() { return {1, 0}; }
  __device__ static Value lift(const Value& map) { return map; }
  __device__ static T lower(const Value& map) { return map.offset; }
  __device__ Value operator()(const Value& first, const Value& then) const {
    return {then.slope * first.slope, then.applied_to(first.offset)};
  }
};

/// The maps whose slopes are `a` and whose offsets are `b`.
template <class T, class A = Elements<T>, class B = A>
struct Steps {
  using Item = Affine<T>;
  static constexpr int arrays = 2;
  static constexpr bool in_memory = false;
  A a;
  B b;

  [[nodiscard]] bool is_null() const { return a.is_null() || b.is_null(); }

  __device__ static Item f(const Item& map) { return map; }
  [[nodiscard]] __device__ Item item(std::size_t index) const { return (*this)[index]; }
  __device__ Item operator[](std::size_t index) const { return {number_cast<T>(a[index]), number_cast<T>(b[index])}; }
};

}  // namespace
}  // namespace sumscan::detail
