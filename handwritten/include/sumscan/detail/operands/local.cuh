// How one thread adds up a source's values in turn. Each of these monoids also has
//
//   of(value, place)               the total of one value; `place` counts along the thread's own elements
//   extended(total, value, place)  that total with one more value, which comes later
//   moved(total, places)           the same total, if its elements were so many places further on
//   in_part(total, first, step)    the total as a value of M, if place p is the part's element first + p * step
//
// Lifting<M> works in M's own values. Local<M> may work in cheaper ones, since it covers only a slice or a tile.
#pragma once

#include <sumscan/detail/operands/arg_extreme.cuh>

namespace sumscan::detail {
namespace {

template <class M>
struct Lifting : M {
  using Value = typename M::Value;
  __device__ explicit Lifting(const M& combine = {}) : M(combine) {}

  template <class Item>
  __device__ static Value of(const Item& item, unsigned /*place*/) {
    return M::lift(item);
  }
  template <class T>
  __device__ static Value of(const Factors<T>& factors, unsigned /*place*/) {
    return multiply_add(M::lift(factors.a), M::lift(factors.b), M::identity());
  }
  template <class Item>
  __device__ Value extended(const Value& total, const Item& item, unsigned /*place*/) const {
    return (*this)(total, M::lift(item));
  }
  template <class T>
  __device__ Value extended(const Value& total, const Factors<T>& factors, unsigned /*place*/) const {
    return multiply_add(M::lift(factors.a), M::lift(factors.b), total);
  }
  __device__ static Maybe<M> moved(const Maybe<M>& total, unsigned /*places*/) { return total; }
  __device__ static Maybe<M> in_part(const Maybe<M>& total, std::size_t /*first*/, std::size_t /*step*/ = 1) {
    return total;
  }
};

template <class M, class = void>
struct Local : Lifting<M> {
  __device__ explicit Local(const M& combine) : Lifting<M>(combine) {}
};

template <class T, class Op>
struct Local<FloatExtreme<T, Op>, std::enable_if_t<std::is_same_v<Computed<T>, float>>>
    : Lifting<NativeExtreme<T, Op>> {
  __device__ explicit Local(const FloatExtreme<T, Op>& /*combine*/) {}

  __device__ static std::int32_t in_part(float total, std::size_t /*first*/, std::size_t /*step*/ = 1) {
    return FloatExtreme<T, Op>::lift(total);
  }
};

/// The indices have 32 bits here, and a later element needs no comparison of them.
template <class T, class Op>
struct Local<ArgExtreme<T, Op>> : ArgExtreme<T, Op, unsigned> {
  using Value = Placed<Computed<T>, unsigned>;
  __device__ explicit Local(const ArgExtreme<T, Op>& /*combine*/) {}

  template <class Item>
  __device__ static Value of(const Item& item, unsigned place) {
    return {number_cast<Computed<T>>(item), place};
  }
  template <class Item>
  __device__ Value extended(const Value& best, const Item& item, unsigned place) const {
    return pick(Local::beats(of(item, place).item, best.item), of(item, place), best);
  }
  __device__ static Value moved(const Value& best, unsigned places) {
    return {best.item, best.index == Local::no_index ? best.index : best.index + places};
  }
  __device__ static Placed<Computed<T>> in_part(const Value& best, std::size_t first, std::size_t step = 1) {
    return {best.item, best.index == Local::no_index ? ArgExtreme<T, Op>::no_index : first + best.index * step};
  }
};

}  // namespace
}  // namespace sumscan::detail
