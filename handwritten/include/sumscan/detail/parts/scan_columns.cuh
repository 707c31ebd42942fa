// Scans columns in one pass over memory. A tile waits in shared memory, and each thread has a run of one column.
#pragma once

#include <sumscan/detail/parts/short_columns.cuh>
#include <sumscan/detail/parts/strips.cuh>

namespace sumscan::detail {
namespace {

[[maybe_unused]] constexpr int scan_resident = within_limits(tuning::column_scan_blocks_resident, tuning::column_block);

template <class Value>
using ScanColumnChains = Chains<Value, tuning::column_scan_fan>;

template <class Value>
constexpr unsigned widest_strip = tuning::widest_scan_strip(sizeof(Value));

template <class Problem>
__global__ __launch_bounds__(tuning::column_block, scan_resident) void scan_columns_kernel(
    const ScanColumnChains<typename Problem::Value> chains, const ColumnTiles tiles, const Problem problem) {
  using M = typename Problem::Monoid;
  using Value = typename M::Value;
  constexpr unsigned items = tuning::column_items(sizeof(Value));
  const Padded<M> padded(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const Link link = chains.begin();

  const ColumnSeat seat = tiles.seat(chains, link);
  TileImage<Value> image(tiles, seat);
  image.template load<M>(problem.source);

  const unsigned rows = seat.busy ? seat.rows : 0;
  const unsigned length = count_from(std::size_t{seat.tier} * items, items, rows);
  Value* const run = image.start() + seat.tier * items * image.pitch() + seat.column;
  const Maybe<M> own = add_up_run(problem.combine, run, 0, length, image.pitch());
  const Above<M> above = scan_tiers<tuning::column_block, widest_strip<Value>>(
      problem.combine, own, (rows + items - 1) / items, tiles, seat, chains, link, true);
  if (length > 0) {
    if constexpr (M::monotonic) {
      const Maybe<M> before[] = {above.tiers, above.tiles.part[1], above.tiles.part[0]};
      finish_scan(problem, run, length, image.pitch(), 0, before);
    } else {
      const Maybe<M> before[] = {above.tiles.followed_by(padded, above.tiers)};
      finish_scan(problem, run, length, image.pitch(), 0, before);
    }
  }
  image.store(problem);
}

/// The columns that strips need in common so that no two of them store to one sector. Narrow strips would lose more
/// by that than they gain.
template <class Value>
constexpr unsigned strip_overlap = widest_strip<Value> >= 4 * sector_items ? sector_items : 0;

/// Whether strips should overlap. In place they cannot, since one would overwrite another's input.
template <class Source, class M, class Sink>
bool wants_overlap([[maybe_unused]] const Columns& layout,
                   [[maybe_unused]] const PartProblem<Source, M, Sink>& problem) {
  if constexpr (Sink::in_memory) {
    const auto address = reinterpret_cast<std::uintptr_t>(problem.sink.out);
    const bool splits_sectors = (address | layout.width * sizeof(typename Sink::Item)) % sector_bytes != 0;
    return splits_sectors && !may_read(problem.source, problem.sink.out);
  } else {
    return false;
  }
}

/// The strip that keeps most threads busy. It decides the order of additions, so it follows from the width alone.
template <class Value>
unsigned strip_to_scan(std::size_t width) {
  if (width <= widest_strip<Value>) return static_cast<unsigned>(width);
  const unsigned overlap = width % sector_items == 0 ? 0 : strip_overlap<Value>;
  const auto cost = [&](unsigned strip) {
    return divide_up(width - overlap, strip - overlap) * tuning::column_block / (tuning::column_block / strip);
  };
  unsigned best = widest_strip<Value>;
  for (unsigned strip = best; strip >= tuning::narrowest_scan_strip(sizeof(Value)); strip -= sector_items) {
    if (cost(strip) < cost(best)) best = strip;
  }
  return best;
}

template <class Value>
ColumnTiles tiles_to_scan(const Columns& layout, bool overlap) {
  const unsigned strip = strip_to_scan<Value>(layout.width);
  ColumnTiles tiles =
      ColumnTiles::of(layout, tuning::column_block, strip, overlap && strip < layout.width ? strip_overlap<Value> : 0);
  tiles.rows = tiles.tiers * tuning::column_items(sizeof(Value));
  return tiles;
}

template <class Problem>
cudaError_t scan_columns(const Columns& layout, const Problem& problem, bool overlap, Scratch scratch,
                         cudaStream_t stream) {
  if (columns_are_short(layout, tuning::columns_a_row_to_scan))
    return walk_short_columns<true>(layout, problem, stream);
  const ColumnTiles tiles = tiles_to_scan<typename Problem::Value>(layout, overlap);
  return launch_chains(scan_columns_kernel<Problem>, tiles.chains(), {tuning::column_block}, scratch, stream, tiles,
                       problem);
}

}  // namespace
}  // namespace sumscan::detail
