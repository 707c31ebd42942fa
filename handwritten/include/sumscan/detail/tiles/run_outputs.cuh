// Turns the totals within a thread's run into a scan's outputs, one after another.
#pragma once

#include <sumscan/detail/threads/prefix.cuh>
#include <sumscan/detail/threads/warp.cuh>

namespace sumscan::detail {
namespace {

/// Returns a function output(total, in_first_part, ends_part), to be called for each element in turn with the total of
/// its part within the run. The prefixes are the totals of the first part's elements in earlier tiles, and in this
/// tile's earlier threads.
template <class Problem, class M>
__device__ __forceinline__ auto outputs_of_run(const Problem& problem, const Prefix<M>& tiles, Prefix<M> threads) {
  using Value = typename M::Value;
  const Padded<M> padded(problem.combine);
  if constexpr (!M::monotonic) threads.part[0] = padded(tiles.part[0], threads.part[0]);
  const Maybe<M> initial = problem.initial.get(padded);
  const auto inclusive = [=](Maybe<M> total, bool in_first_part) {
    if (in_first_part) total = threads.followed_by(padded, total);
    if (in_first_part && M::monotonic) total = tiles.followed_by(padded, total);
    return padded.unwrap(padded(initial, total));
  };
  return [=, exclusive = problem.exclusive, previous = inclusive(padded.identity(), true)](
             const Value& total, bool in_first_part, bool ends_part) mutable {
    const Value own = inclusive(padded.wrap(total), in_first_part);
    const Value output = pick(exclusive, previous, own);
    previous = pick(ends_part, padded.unwrap(initial), own);
    return output;
  };
}

}  // namespace
}  // namespace sumscan::detail
