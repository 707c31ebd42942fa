// The route of rows, segments and keys. S is a segmented monoid. A tile's first warp trades for it, and each of its
// lanes takes one entry of a list.
#pragma once

#include <sumscan/detail/carries/chain.cuh>
#include <sumscan/detail/threads/segmented.cuh>
#include <sumscan/tuning/bits.cuh>

namespace sumscan::detail {
namespace {

template <class S>
struct SegmentedRoute : Chains<typename S::Value, false> {
  using Value = typename S::Value;

  /// It fills whole vectors. The compiler widens the loads of its neighbours, and racecheck would call that a race.
  struct alignas(larger(alignof(uint4), alignof(Prefix<S>))) Carry {
    Storage<Prefix<S>> prefix;
  };

  template <class Meanwhile>
  __device__ Prefix<S> trade(const S& join, const Link& link, const Value& total, const Meanwhile& meanwhile) const {
    __shared__ Carry carry;
    const Padded<S> padded(join);
    if (!this->linked() || warp_id() > 0) meanwhile();
    if (!this->linked()) return Prefix<S>::empty(padded);
    if (warp_id() == 0) {
      const Lists<S> lists = this->exchange(*this, padded, link, total, meanwhile);
      if (lane_id() == 0) carry.prefix.value = Prefix<S>::of(padded, lists.groups, lists.tiles);
      // A total that nobody waits for must still land before the next lap's.
      if (this->laps > 1) __threadfence();
    }
    this->check_out();
    return carry.prefix.value;
  }

  /// The total of all earlier warps in the chain. The last lane of each warp has that warp's own.
  __device__ Value before_warp(const S& join, const Link& link, const Value& own) const {
    __shared__ WarpTotals<tuning::part_block, Value> totals;
    const Padded<S> padded(join);
    this->check_in(link);
    const BlockScan<S> block = scan_warps(join, WarpScan<S>{join.identity(), own}, totals);
    return trade(join, link, block.total, [] {}).followed_by(padded, block.before.part[0]);
  }

  __device__ static bool reads(int /*level*/, bool /*ends_section*/) { return true; }
  __device__ static bool hides_past(const Value& value) { return !S::counts && value.ends != 0; }

  /// Entries that a later one hides are not waited for.
  [[nodiscard]] __device__ Value total(const S& join, const Link& /*link*/, const List& list) const {
    const Address from = list.at(lane_id());
    unsigned waiting = all_lanes >> (warp_size - list.count);  // a bit for each lane
    unsigned hiding = 0;
    Value entry = join.identity();
    do {
      bool missing = (waiting >> lane_id() & 1U) != 0;
      if (missing) {
        const Letter<Value> letter = this->mailbox.peek(from.slot);
        missing = !letter.bears(from.stamp);
        if (!missing) entry = letter.value();
      }
      waiting = __ballot_sync(all_lanes, missing);
      hiding = __ballot_sync(all_lanes, hides_past(entry));
    } while (waiting > hiding);
    if (hiding >> lane_id() > 1) entry = join.identity();

    if constexpr (S::monotonic) {
      return {warp_scan<tuning::part_block>(join.padded, entry.open).total, hiding != 0 ? 1U : 0U};
    } else {
      return broadcast(warp_reduce(join, entry), 0);
    }
  }
};

/// A block takes `tuning::part_warps` of a slicer's slices.
template <class Slicer>
ChainShape chains_of(const Slicer& slicer) {
  return {divide_up(slicer.slices(), tuning::part_warps),
          static_cast<unsigned>(divide_up(slicer.slices_in_a_chain(), tuning::part_warps))};
}

}  // namespace
}  // namespace sumscan::detail
