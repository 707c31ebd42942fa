// The two routes of a flat scan. Their groups have 32 tiles.
#pragma once

#include <sumscan/detail/carries/link.cuh>

namespace sumscan::detail {
namespace {

/// A scan too long for its workspace takes several launches. Each scans a chunk, and leaves the next a carry-in.
template <class M>
struct Chunk {
  std::size_t first_tile;
  unsigned tiles;
  Initial<M> initial;
};

/// The carry after `start` and so many tiles, whose totals the first threads have. The whole block calls this.
template <int Block, class M>
__device__ Prefix<M> add_earlier_tiles(const Padded<M>& padded, Maybe<M> start, Maybe<M> earlier, unsigned tiles,
                                       WarpTotals<Block, Maybe<M>>& group_totals) {
  const int own_group = static_cast<int>(tiles / warp_size);
  if (warp_id() <= own_group) {
    if constexpr (M::monotonic) {
      earlier = warp_scan<Block>(padded.unpadded(), earlier).total;
    } else {
      earlier = warp_reduce(padded, earlier);
    }
    if (lane_id() == 0) group_totals.of[warp_id()].value = earlier;
  }
  __syncthreads();
#pragma unroll
  for (int group = 0; group + 1 < Block / warp_size; ++group) {
    if (group < own_group) start = padded(start, group_totals.of[group].value);
  }
  return Prefix<M>::of(padded, start, group_totals.of[own_group].value);
}

/// This route serves up to Block tiles, in one hop: each tile reads the totals of all before it.
template <int Block, class M>
struct DirectRoute {
  using Value = typename M::Value;
  using Box = Mailbox<Value, words_per_line>;
  using Shared = WarpTotals<Block, Maybe<M>>;
  static constexpr bool has_scanner = false;
  Box mailbox;
  Chunk<M> chunk;

  static constexpr std::size_t max_tiles(Scratch /*scratch*/) { return Block; }

  __device__ static Link link() { return {blockIdx.x}; }

  __device__ void begin(Link& link) const {
    if (threadIdx.x != 0 || chunk.tiles == 1) return;
    mailbox.prefetch(link.place);
    link.ticket = {mailbox.read_stamp()};
  }

  __device__ static void check_in(const Link& link) {
    if (threadIdx.x == 0) block_stamp() = link.ticket.stamp();
  }

  template <class Meanwhile>
  __device__ Prefix<M> trade(const M& combine, const Link& link, const Value& total, const Meanwhile& meanwhile) const {
    __shared__ Shared group_totals;
    const unsigned tile = link.place;
    const unsigned stamp = block_stamp();
    if (tile + 1 < chunk.tiles) mailbox.template post_from_block<Block - 1>(stamp, tile, total);
    meanwhile();
    const Padded<M> padded(combine);
    if (tile == 0) return Prefix<M>::of(padded, chunk.initial.get(padded), padded.identity());
    const Maybe<M> earlier = threadIdx.x < tile ? padded.wrap(mailbox.await(stamp, threadIdx.x)) : padded.identity();
    __syncwarp();  // The lanes leave their waits one by one, and the shuffles that follow are quicker together.
    const Prefix<M> carry = with_quickest(combine, earlier, [&](const M& quickest) {
      return add_earlier_tiles(Padded<M>(quickest), chunk.initial.get(padded), earlier, tile, group_totals);
    });
    if (threadIdx.x == Block - 1 && tile + 1 == chunk.tiles) mailbox.close(stamp, tile);
    return carry;
  }
};

/// This route serves any number of tiles, in two hops: an extra block, the scanner, scans the totals as they arrive and
/// posts the carries. A slot has few readers, so polling stays cheap however many tiles wait.
///
/// With RowScratch, each row of the grid is a scan of its own, with its own scanner.
template <int Block, class M, class Memory>
struct ScannerRoute {
  using Value = typename M::Value;
  using Instalment = typename Instalments<Value>::Instalment;
  using Box = Mailbox<Instalment, 1, Memory>;
  using Carry = typename FromStart<Value>::Type;
  using CarryBox = Mailbox<Carry, 1, Memory>;
  static constexpr bool has_scanner = true;
  static constexpr int parts = Prefix<M>::parts;
  Box mailbox;  // The totals' first instalments come first, then any second ones, and then the carries.
  Chunk<M> chunk;

  /// The first part of a two-part carry is the same all along a group. This many tiles share one copy of it.
  static constexpr unsigned sharers = 8;

  /// The slots that the carries of so many tiles take.
  __host__ __device__ static constexpr unsigned carry_slots(unsigned tiles) {
    return tiles + (parts - 1) * ((tiles + sharers - 1) / sharers);
  }

  [[nodiscard]] __device__ CarryBox carries() const { return {mailbox.scratch}; }
  [[nodiscard]] __device__ unsigned first_carry_slot() const {
    static_assert(Box::stride % CarryBox::stride == 0);
    return Instalments<Value>::count * chunk.tiles * (Box::stride / CarryBox::stride);
  }
  [[nodiscard]] __device__ unsigned carry_slot(unsigned tile, unsigned part) const {
    return first_carry_slot() + (part + 1 < parts ? carry_slots(tile - tile % sharers) : carry_slots(tile + 1) - 1);
  }

  static constexpr std::size_t words_for(unsigned tiles) {
    return std::size_t{tiles} * Instalments<Value>::count * Box::stride +
           std::size_t{carry_slots(tiles)} * CarryBox::stride;
  }

  /// Whole groups, so that cutting a scan into several launches changes no addition.
  static constexpr std::size_t max_tiles(Scratch scratch) { return scratch.words / words_for(warp_size) * warp_size; }

  /// Block 0 is the scanner.
  __device__ static Link link() { return {blockIdx.x - 1}; }

  __device__ void begin(Link& link) const {
    if (threadIdx.x != 0) return;
    const unsigned soon = smaller(link.place + 2 * warp_size, chunk.tiles - 1);
    mailbox.prefetch(soon);
    carries().prefetch(carry_slot(soon, parts - 1));
    link.ticket = {mailbox.read_stamp()};
  }

  __device__ static void check_in(const Link& link) { DirectRoute<Block, M>::check_in(link); }

  template <class Meanwhile>
  __device__ Prefix<M> trade(const M& combine, const Link& link, const Value& total, const Meanwhile& meanwhile) const {
    __shared__ Run<Value, parts> arrived;
    const Padded<M> padded(combine);
    const unsigned tile = link.place;
    mailbox.template post_from_block<0>(block_stamp(), tile, Instalments<Value>::instalment(total, 0));
    if constexpr (Instalments<Value>::count > 1)
      mailbox.template post_from_block<Block - 1>(block_stamp(), chunk.tiles + tile,
                                                  Instalments<Value>::instalment(total, 1));
    meanwhile();
    if (threadIdx.x < parts)
      arrived.item[threadIdx.x].value = carries().await(block_stamp(), carry_slot(tile, threadIdx.x));
    __syncthreads();
    Prefix<M> carry{{padded.wrap(arrived.item[0].value)}};
    if constexpr (parts > 1) carry.part[1] = arrived.item[1].value;
    if (!has_identity<M> && chunk.first_tile + tile == 0 && !chunk.initial.exists) carry.part[0] = padded.identity();
    return carry;
  }

  [[nodiscard]] __device__ Value total_of(unsigned stamp, unsigned tile, const Instalment& first) const {
    return Instalments<Value>::joined(first, [&] { return mailbox.await(stamp, chunk.tiles + tile); });
  }

  __device__ void post_carry(unsigned stamp, unsigned tile, const Prefix<M>& carry) const {
    const auto post = [&](unsigned part) {
      carries().post(stamp, carry_slot(tile, part), Padded<M>::unwrap(carry.part[part]));
    };
    if (parts > 1 && tile % sharers == 0) post(0);
    post(parts - 1);
  }

  __device__ void close(unsigned stamp) const { carries().close(stamp, first_carry_slot() + carry_slots(chunk.tiles)); }
};

}  // namespace
}  // namespace sumscan::detail
