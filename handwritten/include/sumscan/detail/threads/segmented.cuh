// The segmented monoid describes consecutive elements, among which parts may end. With it, the warp and block layers
// carry totals across threads for any layout, and a part's values never meet another part's.
#pragma once

#include <sumscan/detail/threads/prefix.cuh>
#include <sumscan/detail/threads/warp.cuh>

namespace sumscan::detail {
namespace {

enum class Purpose : std::uint8_t {
  scan,    // keeps a float sum monotonic
  reduce,  // may add in any grouping
  count,   // also counts the parts that end
};

template <class M, Purpose For = Purpose::reduce>
struct Segmented {
  static constexpr bool counts = For == Purpose::count;
  static constexpr bool monotonic = For == Purpose::scan && M::monotonic;
  struct Value {
    Maybe<M> open;                                             // the total of what follows the last end
    std::conditional_t<counts, std::uint64_t, unsigned> ends;  // if not counted, 0 or 1
  };
  Padded<M> padded;

  __device__ explicit Segmented(const M& combine) : padded(combine) {}

  [[nodiscard]] __device__ Value identity() const { return {padded.identity(), 0}; }
  __device__ Value operator()(const Value& a, const Value& b) const {
    const auto ends = counts ? a.ends + b.ends : a.ends | b.ends;
    if constexpr (std::is_arithmetic_v<Maybe<M>> && M::built_in) {
      return {padded(b.ends == 0 ? a.open : padded.identity(), b.open), ends};  // the same, without a branch
    } else {
      return {b.ends == 0 ? padded(a.open, b.open) : b.open, ends};
    }
  }
};

/// The part of a prefix that follows its last end. An end at one level hides the levels beyond it, so `hidden` says
/// whether a nearer level had one.
template <class M, Purpose For>
__device__ Prefix<M> open_in(const Segmented<M, For>& join, const Prefix<Segmented<M, For>>& prefix, bool& hidden) {
  Prefix<M> open = Prefix<M>::empty(join.padded);
#pragma unroll
  for (int i = prefix.parts - 1; i >= 0; --i) {
    open.part[i] = pick(hidden, join.padded.identity(), prefix.part[i].open);
    hidden |= prefix.part[i].ends != 0;
  }
  return open;
}

/// One vote tells every lane where parts end, which is quicker than passing that on with the totals.
template <int Block, class M, Purpose For>
__device__ WarpScan<Segmented<M, For>> warp_scan(const Segmented<M, For>& join,
                                                 const typename Segmented<M, For>::Value& own) {
  const unsigned ends = __ballot_sync(all_lanes, own.ends != 0);
  const auto open = warp_scan<Block, Padded<M>, Segmented<M, For>::monotonic>(join.padded, own.open, warp_size, ends);
  if constexpr (For == Purpose::count) {
    const auto counted = warp_scan<Block>(Adder<unsigned>{}, static_cast<unsigned>(own.ends));
    return {{open.before, counted.before}, {open.total, counted.total}};
  } else {
    return {{open.before, (ends & ((1U << lane_id()) - 1)) != 0 ? 1U : 0U}, {open.total, ends != 0 ? 1U : 0U}};
  }
}

}  // namespace
}  // namespace sumscan::detail
