// The scanner: the block that turns the tiles' totals into their carries.
//
// It looks at one total a thread, from the first group that is not yet complete. Each warp scans a group, side by side
// with the others, so that only one addition a group is serial.
#pragma once

#include <sumscan/detail/carries/routes.cuh>

namespace sumscan::detail {
namespace {

/// What the warps tell each other about their groups.
template <int Block, class Value>
struct ScannerBoard {
  Storage<Value> total[Block / warp_size];
  unsigned arrived[Block / warp_size];  // how many of the group's totals have come, up to the first gap
};

template <int Block, class M, class Memory>
struct Scanner {
  using Value = typename M::Value;
  using Instalment = typename Instalments<Value>::Instalment;
  static constexpr unsigned warps = Block / warp_size;

  const M& combine;
  const ScannerRoute<Block, M, Memory>& route;
  unsigned stamp;
  typename FromStart<Maybe<M>>::Type before_start;
  unsigned start = 0;   // the first tile in view
  unsigned served = 0;  // tiles that have their carry

  [[nodiscard]] __device__ bool done() const { return start == route.chunk.tiles; }

  [[nodiscard]] __device__ Letter<Instalment> look(unsigned ahead) const {
    return route.mailbox.peek(smaller(start + ahead + threadIdx.x, route.chunk.tiles - 1));
  }

  /// Posts every carry that this view allows, and moves past the complete groups. Returns whether all were.
  __device__ bool serve(const Letter<Instalment>& letter, ScannerBoard<Block, Value>& board) {
    const unsigned arrived = leading_lanes(start + threadIdx.x < route.chunk.tiles && letter.bears(stamp));
    const Instalment instalment =
        pick(lane_id() < static_cast<int>(arrived), letter.value(), blank<Instalment>().value);
    const Value total = route.total_of(stamp, start + threadIdx.x, instalment);
    return with_quickest(combine, total, [&](const M& quickest) { return serve(quickest, total, arrived, board); });
  }

  /// The first `arrived` lanes of each warp have a tile's total.
  __device__ bool serve(const M& quickest, const Value& total, unsigned arrived, ScannerBoard<Block, Value>& board) {
    const Padded<M> padded(quickest);
    const unsigned tiles = route.chunk.tiles;
    const unsigned tile = start + threadIdx.x;
    const WarpScan<M> in_group = warp_scan<Block>(quickest, total, arrived);
    if (lane_id() == warp_size - 1) {
      board.total[warp_id()].value = in_group.total;
      board.arrived[warp_id()] = arrived;
    }
    __syncthreads();

    Maybe<M> before_group = before_start;
    unsigned first_gap = start;
    bool complete = true;
#pragma unroll
    for (unsigned group = 0; group < warps; ++group) {
      if (group == warp_id()) before_group = before_start;
      if (complete) first_gap += board.arrived[group];
      complete &= board.arrived[group] == warp_size;
      if (complete) before_start = padded(before_start, padded.wrap(board.total[group].value));
    }
    // The first tile whose total is missing can have its carry too.
    const unsigned servable = smaller(first_gap + (complete ? 0 : 1), tiles);
    if (tile >= served && tile < servable) {
      route.post_carry(stamp, tile, Prefix<M>::of(padded, before_group, in_group.before));
    }
    served = larger(served, servable);
    start = first_gap == tiles ? tiles : first_gap - first_gap % warp_size;
    return complete;
  }
};

template <int Block, class M, class Memory>
__device__ void run_scanner(const M& combine, const ScannerRoute<Block, M, Memory>& route) {
  static_assert(sizeof(Maybe<M>) <= sizeof(ScratchHeader::carry_in));
  __shared__ Run<ScannerBoard<Block, typename M::Value>, 2> boards;  // used in turn, which saves a second barrier
  Maybe<M>& carry_in = *reinterpret_cast<Maybe<M>*>(route.mailbox.scratch.header->carry_in);
  Scanner<Block, M, Memory> scanner{combine, route, route.mailbox.read_stamp(),
                                    route.chunk.initial.get(Padded<M>(combine))};
  if (route.chunk.first_tile > 0) scanner.before_start = carry_in;

  // When it falls behind, it reads two views in one round trip. Otherwise the second would only delay the first.
  bool behind = true;
  for (unsigned views = 0; !scanner.done();) {
    const bool looks_ahead = behind;
    const auto letter = scanner.look(0);
    std::decay_t<decltype(letter)> next{};
    if (looks_ahead) next = scanner.look(Block);
    behind = scanner.serve(letter, boards.item[views++ % 2].value);
    if (behind && looks_ahead && !scanner.done()) scanner.serve(next, boards.item[views++ % 2].value);
  }
  if (threadIdx.x == 0) {
    // A grid of several rows scans each of them whole, so no later launch needs a carry-in.
    if (!route.mailbox.by_rows || gridDim.y == 1) carry_in = scanner.before_start;
    route.close(scanner.stamp);
  }
}

}  // namespace
}  // namespace sumscan::detail
