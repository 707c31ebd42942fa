// Reduces columns. Tiles are tall, and each thread adds up its share of one column in a register.
#pragma once

#include <sumscan/detail/kernels/short_columns.cuh>
#include <sumscan/detail/tiles/column_tiles.cuh>

namespace sumscan::detail {
namespace {

template <class Problem>
using ReduceColumnRoute = ColumnRoute<typename Problem::Monoid, false>;

template <class Problem>
__global__ __launch_bounds__(is_debug_build ? tuning::tall_column_block : 1024,
                             1) void reduce_columns_kernel(const ReduceColumnRoute<Problem> route,
                                                           const ColumnTiles tiles, const Problem problem) {
  using M = typename Problem::Monoid;
  const Padded<M> padded(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  Link link = route.link();
  route.begin(link);
  link.wants_carry = route.is_last(link);

  const ColumnSeat seat = tiles.seat(link, false);
  const ColumnPiece piece{seat.corner + seat.column, tiles.layout.width, std::size_t{link.place} * tiles.rows(),
                          seat.busy ? seat.rows : 0};
  const Maybe<M> own = add_up_tier(problem, piece, seat.tier, tiles.tiers, tiles.run);
  const unsigned filled = M::commutes ? smaller(seat.rows, tiles.tiers) : tiles.tiers_in(seat.rows);

  route.check_in(link);
  const auto total = route.scan_tiers(problem.combine, link, own, filled).total;
  const Prefix<M> carry = route.trade(problem.combine, link, total, [] {});
  if (link.wants_carry && seat.busy && seat.tier == 0)
    problem.results_from(seat.part)(0, carry.followed_by(padded, padded.wrap(total)));
}

inline unsigned block_to_reduce(const Columns& layout) {
  return layout.length >= tuning::tall_matrix && !is_small(layout) ? tuning::tall_column_block : tuning::column_block;
}

/// The strip that keeps most threads busy, from about `usual` columns to twice that, in whole sectors if the rows have.
inline unsigned strip_to_reduce(std::size_t width, unsigned block, unsigned usual) {
  if (width <= std::size_t{2} * usual) return static_cast<unsigned>(width);
  const unsigned unit = width % sector_items == 0 ? sector_items : 1;
  // Strips that cut through sectors share them with their neighbours, so those had better be few.
  if (width >= std::size_t{8} * usual) return unit > 1 ? usual : 2 * usual;
  const auto blocks_a_row = [&](unsigned strip) {
    const unsigned tiers = block / strip;
    return static_cast<double>(divide_up(width, strip)) / tiers;
  };
  unsigned best = 2 * usual;
  for (std::size_t strips = divide_up(width, best); strips <= divide_up(width, usual); ++strips) {
    const auto strip = static_cast<unsigned>(divide_up(width, strips * unit) * unit);
    if (blocks_a_row(strip) <= blocks_a_row(best)) best = strip;
  }
  return best;
}

/// The tiles of a strip. Their number is rounded down, since a few too many would make a nearly empty wave of blocks.
inline std::size_t links_to_reduce(std::size_t strips, unsigned block) {
  const std::size_t wave = tuning::threads_in_a_wave / 1024 * (1024 / block);
  if (strips > 4 * wave) return 1;
  std::size_t blocks = wave;
  while (blocks / strips * strips * 100 < blocks * tuning::full_wave_percent) blocks += wave;
  return blocks / strips;
}

template <class Problem>
ColumnTiles tiles_to_reduce(const Columns& layout) {
  using Local = typename Local<typename Problem::Monoid>::Value;
  constexpr std::size_t batch = tuning::loads_in_flight(sizeof(typename Problem::Input::Value));
  const unsigned block = block_to_reduce(layout);
  const unsigned usual =
      ColumnTiles::usual_strip(layout, larger(sizeof(LastItem<typename Problem::Input>), sizeof(Local) / 2));
  ColumnTiles tiles =
      ColumnTiles::of<ReduceColumnRoute<Problem>>(layout, block, strip_to_reduce(layout.width, block, usual));
  const std::size_t batches = divide_up(layout.length, links_to_reduce(tiles.strips(), block) * tiles.tiers * batch);
  tiles.run = static_cast<unsigned>(smaller(batches, tuning::most_column_batches) * batch);
  return tiles;
}

template <class Problem>
cudaError_t reduce_layout(const Columns& layout, const Problem& problem, Scratch scratch, cudaStream_t stream) {
  if (columns_are_short<false>(layout)) return walk_short_columns<false>(layout, problem, stream);
  const ColumnTiles tiles = tiles_to_reduce<Problem>(layout);
  return launch_chains(reduce_columns_kernel<Problem>, tiles.chains(), block_to_reduce(layout), 0, scratch, stream,
                       tiles, problem);
}

}  // namespace
}  // namespace sumscan::detail
