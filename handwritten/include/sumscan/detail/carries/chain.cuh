// What the layouts' routes share: how the tiles of a long part trade their totals for their carries.
//
// A group is `fan` consecutive tiles of a chain, and a section is `fan` groups. A tile posts its own total, the last of
// a group the group's instead, and the last of a section the total of the chain so far. Each tile then reads two short
// lists: the earlier tiles of its group, and the previous section with the earlier groups of its own. So it waits only
// for earlier blocks.
//
// A launch with more tiles than the mailbox has room for goes round its slots in several laps, each with its own stamp.
#pragma once

#include <sumscan/detail/base/launch.cuh>
#include <sumscan/detail/carries/link.cuh>
#include <sumscan/detail/carries/slot_barrier.cuh>

namespace sumscan::detail {
namespace {

/// The slots of so many totals, which lie evenly spaced in a ring.
struct List {
  Address first;
  unsigned spacing;
  unsigned ring_end;
  unsigned ring_size;
  unsigned count;

  [[nodiscard]] __device__ Address at(unsigned entry) const {
    const unsigned slot = first.slot + entry * spacing;
    return slot < ring_end ? Address{slot, first.stamp} : Address{slot - ring_size, stamp_after(first.stamp, 1)};
  }
};

/// The totals of a tile's two lists.
template <class M>
struct Lists {
  Maybe<M> groups;
  Maybe<M> tiles;
  bool ends_section;
};

struct ChainShape {
  std::size_t tiles;  // of all chains
  unsigned links;     // the tiles in each
  // Only columns have other values of these.
  SmallDivisor width{1};  // the totals that a tile has
  unsigned fan_bits = 5;  // This gives each lane of a warp one entry of a list.
  Divisor band{1};        // So many chains take turns in the grid.
};

template <class Value, bool OfColumns>
struct Chains {
  Mailbox<Value> mailbox;
  ChainShape shape;
  Divisor chain_length = Divisor(shape.links);
  // The sizes of two rings of slots. They reach back from any tile that may post to all that is still to be read.
  Divisor tile_ring = Divisor();
  Divisor group_ring = Divisor();
  unsigned group_slots = 0;  // Many tiles poll a group's total, so that has a line to itself.
  unsigned laps = 1;
  Divisor barrier_batch = Divisor();

  [[nodiscard]] __host__ __device__ unsigned width() const { return OfColumns ? shape.width.value : 1; }
  [[nodiscard]] __host__ __device__ unsigned band() const { return OfColumns ? shape.band.value : 1; }
  [[nodiscard]] __host__ __device__ unsigned fan_bits() const { return OfColumns ? shape.fan_bits : 5; }
  [[nodiscard]] __host__ __device__ unsigned fan() const { return 1U << fan_bits(); }
  [[nodiscard]] __device__ Quotient turn_of(unsigned tile) const {
    return OfColumns ? shape.band.into(tile) : Quotient{tile, 0};
  }
  [[nodiscard]] __device__ bool linked() const { return shape.links > 1; }
  [[nodiscard]] __device__ bool is_last(const Link& link) const { return link.place + 1 == shape.links; }
  [[nodiscard]] __device__ SlotBarrier barrier() const { return {mailbox.scratch.header, barrier_batch}; }

  /// Whether this tile is the last of a group or a section of `size` tiles, and the chain goes on after it.
  [[nodiscard]] __device__ bool completes(unsigned size, const Link& link) const {
    return ((link.place + 1) & (size - 1)) == 0 && !is_last(link);
  }

  /// The totals of `count` tiles of a chain, or of its groups, from the one that the block `poster` posts.
  [[nodiscard]] __device__ List list_from(unsigned poster, bool of_groups, unsigned count = 1) const {
    const auto [turn, in_band] = turn_of(poster);
    const Divisor ring = of_groups ? group_ring : tile_ring;
    const unsigned slots = of_groups ? group_slots : width();
    const unsigned ring_start = of_groups ? tile_ring.value * width() : 0;
    const auto [lap, place] = ring.into(of_groups ? (turn >> fan_bits()) * band() + in_band : poster);
    return {
        {ring_start + place * slots, lap}, band() * slots, ring_start + ring.value * slots, ring.value * slots, count};
  }

  [[nodiscard]] __device__ Link link() const {
    const auto [turn, in_band] = turn_of(blockIdx.x);
    const auto [chain, place] = chain_length.into(turn);
    return {place, chain, in_band};
  }

  __device__ void begin(Link& link) const {
    if (!linked() || threadIdx.x >= width()) return;
    if (threadIdx.x == 0) link.ticket = mailbox.take_ticket();
    if (threadIdx.x == 0 && laps > 1) link.tiles_done = barrier().read(barrier().own_batch());
    mailbox.prefetch(list_from(blockIdx.x, completes(fan(), link)).first.slot + threadIdx.x);
  }

  __device__ void check_in(const Link& link) const {
    if (!linked() || threadIdx.x != 0) return;
    const unsigned stamp = block_stamp() = link.ticket.stamp();
    if (link.ticket.number() == gridDim.x - 1) mailbox.advance(stamp_after(stamp, laps - 1));
    if (blockIdx.x < laps) ptx::prefetch_line(mailbox.due_word(stamp_after(stamp, blockIdx.x)));
    if (laps > 1) barrier().await(barrier().own_batch(), 0, link.tiles_done);
  }

  /// Every thread calls this once the block has read its lists.
  __device__ void check_out() const {
    __syncthreads();
    if (threadIdx.x != 0) return;
    const unsigned stamp = block_stamp();
    if (laps > 1) barrier().leave();
    if (blockIdx.x < laps) mailbox.sweep(stamp_after(stamp, blockIdx.x), stamp_after(stamp, laps - 1));
  }

  /// Posts `own` and returns the carry, which is incomplete unless the tile wants it. A route supplies
  ///
  ///   total(padded, link, list)  which waits for the entries, and combines them from left to right
  ///   reads(level, ends_section) which says whether this thread helps with the list of tiles, 0, or of groups, 1
  ///   hides_past(value)          which says whether a part ends in it, so that nothing earlier matters
  template <class M, class Route, class Meanwhile>
  __device__ static Lists<M> exchange(const Route& route, const Padded<M>& padded, const Link& link,
                                      const Maybe<M>& own, const Meanwhile& meanwhile) {
    const unsigned fan = route.fan();
    const unsigned rank = link.place & (fan - 1);
    const bool posts_later = route.completes(fan, link) && !Route::hides_past(own);
    const bool ends_section = posts_later && route.completes(fan * fan, link);
    const auto post = [&](const Maybe<M>& total) {
      if (threadIdx.x >= link.columns) return;
      const auto [slot, lap] = route.list_from(blockIdx.x, route.completes(fan, link)).first;
      route.mailbox.post(stamp_after(block_stamp(), lap), slot + threadIdx.x, Padded<M>::unwrap(total));
    };
    if (!posts_later && !route.is_last(link)) post(own);
    meanwhile();

    // A loop reads both lists, since code that runs for the first time is slow.
    Maybe<M> tiles = padded.identity();
    Maybe<M> groups = padded.identity();
#pragma unroll 1
    for (int level = 0; level < 2 && (link.wants_carry || (level == 0 ? posts_later : ends_section)); ++level) {
      if (!route.reads(level, ends_section)) continue;
      const unsigned earlier_groups = (link.place >> route.fan_bits() & (fan - 1)) + (link.place >= fan * fan ? 1 : 0);
      const unsigned count = level == 0 ? rank : Route::hides_past(tiles) ? 0 : earlier_groups;
      List list = route.list_from(blockIdx.x - (level == 0 ? rank : rank + 1 + (count - 1) * fan) * route.band(),
                                  level > 0, count);
      list.first.stamp = stamp_after(block_stamp(), list.first.stamp);
      if (count > 0) groups = route.total(padded, link, list);
      if (level == 0) {
        tiles = groups;
        groups = padded.identity();
      }
      if (posts_later && level == (ends_section ? 1 : 0)) post(padded(groups, padded(tiles, own)));
    }
    return {groups, tiles, ends_section};
  }

  /// Sizes the rings for the mailbox, and returns how many tiles may be under way at once.
  std::size_t share_out_slots() {
    if (shape.links == 1) return shape.tiles;
    const unsigned width = this->width();
    group_slots = larger(width, words_per_line / mailbox.stride);
    const std::size_t slots = mailbox.scratch.words / mailbox.stride;
    const std::size_t group = std::size_t{fan()} * shape.band.value;
    const auto use = [&](std::size_t tile_reach, std::size_t group_reach) {
      const std::size_t groups = shape.links > fan() ? (group_reach / group + 2) * shape.band.value : 0;
      tile_ring = Divisor(tile_reach);
      group_ring = Divisor(groups);
      return tile_reach * width + groups * group_slots;
    };
    if (use(shape.tiles, shape.tiles) <= slots) return shape.tiles;
    const std::size_t reserved = use(group, (fan() + 1) * group);
    const std::size_t at_once = slots > reserved ? (slots - reserved) * fan() / (fan() * width + group_slots) : 0;
    use(at_once + group, at_once + fan() * group);
    laps = static_cast<unsigned>(shape.tiles / tile_ring.value + 2);  // enough for either ring
    barrier_batch = Divisor(at_once / SlotBarrier::counters);
    return at_once / SlotBarrier::counters * SlotBarrier::counters;
  }
};

/// Runs kernel(route, arguments...) with a block for each tile.
template <class Route, class... Parameters>
cudaError_t launch_chains(void (*kernel)(Route, Parameters...), const ChainShape& shape, unsigned block,
                          unsigned shared_bytes, Scratch scratch, cudaStream_t stream, Parameters... arguments) {
  Route route{{{scratch}, shape}};
  if (shape.tiles > most_grid_blocks || route.share_out_slots() == 0) return cudaErrorInvalidValue;
  return launch(kernel, shape.tiles, block, shared_bytes, stream, route, arguments...);
}

}  // namespace
}  // namespace sumscan::detail
