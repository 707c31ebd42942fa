// Reduces columns. Tiles are tall, and each thread adds up its share of one column in a register.
#pragma once

#include <sumscan/detail/parts/column_tiles.cuh>
#include <sumscan/detail/parts/short_columns.cuh>

namespace sumscan::detail {
namespace {

[[maybe_unused]] constexpr int reduce_resident =
    within_limits(tuning::tall_column_blocks_resident, tuning::tall_column_block);

template <class Value>
using ReduceColumnChains = Chains<Value, tuning::column_reduce_fan>;

template <class Value>
constexpr unsigned reduce_strip = tuning::column_reduce_strip(sizeof(Value));

template <class Problem>
__global__ __launch_bounds__(tuning::tall_column_block, reduce_resident) void reduce_columns_kernel(
    const ReduceColumnChains<typename Problem::Value> chains, const ColumnTiles tiles, const Problem problem) {
  using M = typename Problem::Monoid;
  using Value = typename M::Value;
  const Padded<M> padded(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const Link link = chains.begin();

  // The tiers take turns at the rows, which reads a narrow matrix in order, unless the operands must keep their order.
  const ColumnSeat seat = tiles.seat(chains, link);
  const unsigned share = (seat.rows + tiles.tiers - 1) / tiles.tiers;
  const unsigned first_row = M::commutes ? seat.tier : seat.tier * share;
  const unsigned left = seat.busy ? seat.rows - smaller(first_row, seat.rows) : 0;
  const unsigned count = M::commutes ? (left + tiles.tiers - 1) / tiles.tiers : smaller(left, share);
  const unsigned filled = M::commutes ? smaller(seat.rows, tiles.tiers) : (seat.rows + share - 1) / share;
  const std::size_t step = (M::commutes ? tiles.tiers : 1) * tiles.layout.width;

  const auto in = from(problem.source, seat.first + first_row * tiles.layout.width);
  const Maybe<M> own = add_up_spaced(problem.combine, in, count, step);

  const bool finishes = chains.is_last(link);
  const Above<M> above = scan_tiers<tuning::tall_column_block, 2 * reduce_strip<Value>>(
      problem.combine, own, filled, tiles, seat, chains, link, finishes);
  if (finishes && seat.busy && seat.tier == 0) {
    const Maybe<M> total = above.tiles.followed_by(padded, above.whole_tile);
    problem.put_total(seat.part, padded.unwrap(total), seat.top, tiles.layout.width);
  }
}

inline unsigned block_to_reduce(const Columns& layout) {
  return layout.length >= tuning::tall_matrix ? tuning::tall_column_block : tuning::column_block;
}

/// Strips have from about `usual` columns to twice that, in whole sectors if the rows have. A matrix up to that wide is
/// one strip.
inline unsigned strip_to_reduce(std::size_t width, unsigned usual) {
  if (width <= std::size_t{2} * usual) return static_cast<unsigned>(width);
  const std::size_t strips = divide_up(width, usual);
  unsigned bits = 0;
  while (bits < tuning::column_band_bits && strips >> bits > 1) ++bits;
  const std::size_t unit = width % sector_items == 0 ? sector_items : 1;
  // Strips that cut through sectors share them with their neighbours, so those had better be few.
  if (strips >> bits >= 8) return unit > 1 ? usual : 2 * usual;
  return static_cast<unsigned>(divide_up(width, (strips >> bits << bits) * unit) * unit);
}

template <class Value>
ColumnTiles tiles_to_reduce(const Columns& layout) {
  constexpr std::size_t batch = tuning::loads_in_flight(sizeof(Value));
  constexpr unsigned usual = reduce_strip<Value>;
  const unsigned block = block_to_reduce(layout);
  ColumnTiles tiles = ColumnTiles::of(layout, block, strip_to_reduce(layout.width, usual));
  // Rounding down: a few tiles too many would make a nearly empty wave of blocks.
  const std::size_t wanted = tuning::column_reduce_threads / block;
  const std::size_t links = wanted > tiles.strips() ? larger<std::size_t>(wanted / tiles.strips(), 2) : 1;
  const std::size_t step = tiles.tiers * batch;
  const std::size_t batches = divide_up(larger(divide_up(layout.length, links), tuning::least_column_rows), step);
  tiles.rows = static_cast<unsigned>(smaller(batches, tuning::most_column_batches) * step);
  return tiles;
}

template <class Problem>
cudaError_t reduce_layout(const Columns& layout, const Problem& problem, Scratch scratch, cudaStream_t stream) {
  if (columns_are_short(layout, tuning::columns_a_row_to_reduce))
    return walk_short_columns<false>(layout, problem, stream);
  const ColumnTiles tiles = tiles_to_reduce<typename Problem::Value>(layout);
  return launch_chains(reduce_columns_kernel<Problem>, tiles.chains(), {block_to_reduce(layout)}, scratch, stream,
                       tiles, problem);
}

}  // namespace
}  // namespace sumscan::detail
