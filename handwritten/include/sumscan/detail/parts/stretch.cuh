// A stretch is consecutive elements, in which parts may end. Stretches form a monoid, so the warp and block layers
// carry totals across threads for any layout, and a part's values never meet another part's.
#pragma once

#include <sumscan/detail/block.cuh>
#include <sumscan/detail/parts/chain.cuh>
#include <sumscan/tuning.cuh>

namespace sumscan::detail {
namespace {

using tuning::part_warps;

enum class Purpose : std::uint8_t {
  scan,    // keeps a float sum monotonic
  reduce,  // has no need to
  count,   // also counts the parts that end
};

template <class M, Purpose For>
struct Stretches {
  static constexpr bool counts = For == Purpose::count;
  static constexpr bool monotonic = For == Purpose::scan && M::monotonic;
  struct Value {
    Maybe<M> open;                                             // the total of what follows the last end
    std::conditional_t<counts, std::uint64_t, unsigned> ends;  // if not counted, 0 or 1
  };
  Padded<M> padded;

  __device__ explicit Stretches(const M& combine) : padded(combine) {}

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

template <class Problem>
using ReduceStretches = Stretches<typename Problem::Monoid, Purpose::reduce>;

template <class S>
using StretchChains = Chains<typename S::Value, ChainShape>;

/// A tile's first warp, as the team that trades for it. Each lane takes one entry.
template <class S>
struct WarpTeam {
  using Value = typename S::Value;
  const S& join;
  const StretchChains<S>& chains;
  unsigned stamp;

  __device__ static bool hides_past(const Value& value) { return !S::counts && value.ends != 0; }

  __device__ void post(const Address& to, const Value& value) const {
    if (lane_id() == 0) chains.mailbox.post(stamp_after(stamp, to.lap), to.slot, value);
  }

  /// Entries that a later one hides are not waited for.
  [[nodiscard]] __device__ Value total(const Request& request) const {
    const Address from = chains.address(request.level, request.poster(lane_id()));
    const unsigned expected = stamp_after(stamp, from.lap);
    unsigned waiting = all_lanes >> (warp_size - request.count);  // a bit for each lane
    unsigned hiding = 0;
    Value entry = join.identity();
    do {
      bool missing = (waiting >> lane_id() & 1U) != 0;
      if (missing) {
        const Letter<Value> letter = chains.mailbox.peek(from.slot);
        missing = !letter.bears(expected);
        if (!missing) entry = letter.value();
      }
      waiting = __ballot_sync(all_lanes, missing);
      hiding = __ballot_sync(all_lanes, hides_past(entry));
    } while (waiting > hiding);
    if (hiding >> lane_id() > 1) entry = join.identity();

    if constexpr (S::monotonic) {  // the same as below, and quicker
      return {warp_scan<tuning::part_block>(join.padded, entry.open).total, hiding != 0 ? 1U : 0U};
    } else {
      return broadcast(warp_reduce(join, entry), 0);
    }
  }
};

/// The stretches before a thread's own.
template <class S>
struct Earlier {
  Prefix<S> tiles;
  Prefix<S> threads;

  [[nodiscard]] __device__ typename S::Value joined(const S& join) const {
    const Padded<S> padded(join);
    return tiles.followed_by(padded, threads.followed_by(padded, join.identity()));
  }
};

/// The whole block calls this, once. The earlier tiles are left out unless `wants_carry`.
template <class S>
__device__ Earlier<S> scan_stretches(const S& join, const typename S::Value& own, const StretchChains<S>& chains,
                                     const Link& link, bool wants_carry = true) {
  __shared__ WarpTotals<tuning::part_block, typename S::Value> warp_totals;
  __shared__ Storage<Prefix<S>> carry;
  const Padded<S> padded(join);
  const unsigned ticket = chains.check_in(link);
  const BlockScan<S> block = block_scan(join, own, warp_totals);
  if (!chains.linked()) return {Prefix<S>::of(padded, join.identity(), join.identity()), block.before};

  if (warp_id() == 0) {
    const WarpTeam<S> team{join, chains, broadcast(link.stamp, 0)};
    const Traded<S> traded = chains.trade(padded, team, link, block.total, wants_carry);
    if (lane_id() == 0) carry.value = Prefix<S>::of(padded, traded.groups, traded.tiles);
    if (chains.laps > 1) __threadfence();  // a total that nobody waits for must still land before the next lap's
  }
  __syncthreads();
  chains.check_out(link, ticket);
  return {carry.value, block.before};
}

}  // namespace
}  // namespace sumscan::detail
