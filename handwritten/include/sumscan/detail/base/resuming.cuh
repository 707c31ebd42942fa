// A scan usually adds up each thread's run from nothing, and joins every total to the carry. Where that join is costly,
// the thread resumes from the carry instead, as a loop would.
//
// Such a monoid names as `Carry` the monoid in which threads exchange their totals. That one has of_run(), and
// resumed(total) gives the state to go on from. These scans are inclusive, and have no initial value.
#pragma once

#include <sumscan/detail/base/monoid.cuh>

namespace sumscan::detail {
namespace {

template <class M, class = void>
constexpr bool resumes = false;
template <class M>
constexpr bool resumes<M, std::void_t<typename M::Carry>> = true;

/// The monoid in which the threads of any scan exchange their totals.
template <class M>
__host__ __device__ auto for_carries([[maybe_unused]] const M& combine) {
  if constexpr (resumes<M>) {
    return typename M::Carry{};
  } else {
    return combine;
  }
}

template <class M>
using CarryMonoid = decltype(for_carries(any_value<const M&>()));

template <class M>
Initial<CarryMonoid<M>> initial_carry([[maybe_unused]] const Initial<M>& initial) {
  if constexpr (resumes<M>) {
    return {};
  } else {
    return initial;
  }
}

}  // namespace
}  // namespace sumscan::detail
