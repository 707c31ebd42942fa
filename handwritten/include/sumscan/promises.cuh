// What an operator of your own can tell the library. It may have either of these members:
//
//   static constexpr bool commutes = true;  // op(a, b) equals op(b, a)
//   __device__ T identity() const;          // op(identity(), a) and op(a, identity()) equal a
//
// The functions here add them to an operator that you cannot change, such as a lambda.
#pragma once

#include <sumscan/detail/base/numbers.cuh>

namespace sumscan {
namespace detail {

template <class Op, class = void>
constexpr bool promises_to_commute = false;
template <class Op>
constexpr bool promises_to_commute<Op, std::enable_if_t<Op::commutes>> = true;

template <class Op>
using IdentityOf = decltype(any_value<const Op&>().identity());

template <class Op, class = void>
constexpr bool has_identity = false;
template <class Op>
constexpr bool has_identity<Op, std::void_t<IdentityOf<Op>>> = true;

}  // namespace detail

template <class Op>
struct Commutative {
  static constexpr bool commutes = true;
  Op op;

  template <class Same = Op>
  [[nodiscard]] __device__ detail::IdentityOf<Same> identity() const {
    return op.identity();
  }
  template <class T>
  __device__ T operator()(const T& a, const T& b) const {
    return op(a, b);
  }
};

template <class Op, class Identity>
struct WithIdentity {
  static constexpr bool commutes = detail::promises_to_commute<Op>;
  Op op;
  Identity value;

  [[nodiscard]] __device__ Identity identity() const { return value; }
  template <class T>
  __device__ T operator()(const T& a, const T& b) const {
    return op(a, b);
  }
};

template <class Op>
Commutative<Op> commutative(Op op) {
  return {op};
}

template <class Op, class Identity>
WithIdentity<Op, Identity> with_identity(Op op, Identity identity) {
  return {op, identity};
}

}  // namespace sumscan
