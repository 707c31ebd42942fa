// Scans columns in one pass over memory. A tile waits in shared memory, and each thread has a run of one column.
#pragma once

#include <sumscan/detail/kernels/short_columns.cuh>
#include <sumscan/detail/tiles/scan_run.cuh>
#include <sumscan/detail/tiles/strip_loader.cuh>

namespace sumscan::detail {
namespace {

/// Asks L2 for rows further on. Where one band spans the matrix, those are consecutive elements, which its tiles' warps
/// share.
template <class Problem>
__device__ void prefetch_rows(const Problem& problem, const ColumnTiles& tiles, const ColumnSeat& seat,
                              const Link& link) {
  constexpr unsigned warps = tuning::column_block / warp_size;
  constexpr std::size_t bytes = ScanFootprint<Problem>::element_bytes;
  const std::size_t n = tiles.layout.count * tiles.layout.length * tiles.layout.width;
  if (tiles.bands.value > 1 || n < tuning::prefetch_from / bytes) return;
  const std::size_t row = link.chain * tiles.layout.length + std::size_t{link.place} * tiles.rows();
  const std::size_t ahead = row * tiles.layout.width + tuning::prefetch_distance / bytes;
  const unsigned elements = seat.rows * static_cast<unsigned>(tiles.layout.width);
  const unsigned share = (elements / (tiles.band * tuning::column_block) + 1) * warp_size;
  const std::size_t first = ahead + std::size_t{share} * (link.in_band * warps + warp_id());
  const unsigned count = count_from(first, share, n);
  prefetch_elements(problem.source, lowest_of(first, count, n, problem.reverse), count);
}

template <class Problem>
using StripLoaderOf =
    StripLoader<ScanCell<Problem>, ScanFootprint<Problem>::second_plane() == 2 || sizeof(ScanCell<Problem>) == 2>;

template <class Problem>
using ScanColumnRoute = ColumnRoute<CarryOf<Problem>, true>;

template <class Problem>
constexpr unsigned column_scan_bytes = tuning::column_scan_bytes(resumes<typename Problem::Monoid>);

template <class Problem>
constexpr int column_scans_resident = within_limits(resumes<typename Problem::Monoid> ? 3 : 5, tuning::column_block);

template <class Problem>
__global__ __launch_bounds__(tuning::column_block, column_scans_resident<Problem>) void scan_columns_kernel(
    const ScanColumnRoute<Problem> route, const ColumnTiles tiles, const Problem problem) {
  using Cell = ScanCell<Problem>;
  const auto combine = for_carries(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  Link link = route.link();

  const ColumnSeat seat = tiles.seat(link, problem.reverse);
  const StripLoaderOf<Problem> loader{tiles, seat, bulk_target<Cell>(problem.sink, seat.corner)};
  const auto staged = stage<Cell>(problem.source, loader, [&] {
    route.begin(link);
    prefetch_rows(problem, tiles, seat, link);
  });
  route.check_in(link);
  __syncthreads();

  const unsigned skipped = seat.tier * tiles.run;
  const auto pitch = static_cast<int>(loader.pitch());
  const auto top = static_cast<int>(problem.reverse ? seat.rows - 1 - skipped : skipped);
  const RunPlace place{top * pitch + static_cast<int>(seat.column), problem.reverse ? -pitch : pitch,
                       seat.busy ? left_of(seat.rows, skipped, tiles.run) : 0};
  const ScanRun<Problem, decltype(staged), false> run{problem, staged, place};
  const auto block = route.scan_tiers(combine, link, run.open_total(), tiles.tiers_in(seat.rows));
  const auto carry = route.trade(combine, link, block.total, [] {});
  if (place.length > 0) run.finish(carry, block.before);
  loader.store(problem.sink, run.outputs());
}

/// Whether strips should overlap, so that no two of them store to one sector. In place they cannot, since one would
/// overwrite another's input.
template <class Problem>
bool wants_overlap([[maybe_unused]] const Columns& layout, [[maybe_unused]] const Problem& problem) {
  if constexpr (decltype(Problem::sink)::in_memory) {
    const auto address = reinterpret_cast<std::uintptr_t>(problem.sink.out);
    const bool splits_sectors = (address | layout.width * sizeof(typename Problem::Out)) % sector_bytes != 0;
    return splits_sectors && !may_read(problem.source, problem.sink.out);
  }
  return false;
}

/// All that decides the order of additions follows from the layout alone, and not from `overlaps`.
template <class Problem>
ColumnTiles tiles_to_scan(const Columns& layout, bool overlaps) {
  using Loader = StripLoaderOf<Problem>;
  constexpr unsigned bytes = ScanFootprint<Problem>::element_bytes;
  const std::size_t n = layout.count * layout.length * layout.width;
  // Wide strips move more with each instruction, but their short tiles make long chains, which only many strips can
  // hide.
  constexpr std::size_t plane_bytes =
      larger(sizeof(ScanCell<Problem>), sizeof(typename Problem::Value) / Problem::Input::arrays);
  const unsigned usual =
      ColumnTiles::usual_strip(layout, layout.width > tuning::wide_matrix(sizeof(LastItem<typename Problem::Input>))
                                           ? plane_bytes
                                           : plane_bytes * Problem::Input::arrays);
  // Strips of a few sectors would lose more by an overlap than they gain.
  const unsigned overlap = usual >= 4 * sector_items && !is_small(layout) ? sector_items : 0;
  constexpr unsigned cells = (column_scan_bytes<Problem> - ScanColumnRoute<Problem>::scan_shared_bytes) /
                             larger(bytes, 4U) / tuning::column_block * tuning::column_block;
  // An odd run spreads a narrow matrix over the banks.
  const auto longest_run = [&](unsigned strip) {
    return (cells / (tuning::column_block / strip * Loader::pitch_for(strip, layout.width)) - 1) | 1U;
  };
  const unsigned lost = layout.width % sector_items == 0 ? 0 : overlap;
  const auto tiles_a_row = [&](unsigned strip) {
    const unsigned rows = tuning::column_block / strip * longest_run(strip);
    return static_cast<double>(divide_up(layout.width - lost, strip - lost)) / rows;
  };
  // Narrow strips beat one wide strip only if they divide the matrix evenly.
  const bool is_one_strip =
      layout.width <=
      std::size_t{2} * (layout.width % usual == 0 ? usual : ColumnTiles::usual_strip(layout, plane_bytes));
  auto best = static_cast<unsigned>(is_one_strip ? layout.width : lost > 0 ? tuning::overlapping_strip(usual) : usual);
  for (unsigned strip = best; best < layout.width && strip > usual / 2; strip -= sector_items) {
    if (tiles_a_row(strip) < tiles_a_row(best)) best = strip;
  }
  ColumnTiles tiles = ColumnTiles::of<ScanColumnRoute<Problem>>(layout, tuning::column_block, best,
                                                                overlaps && best < layout.width ? overlap : 0);
  const std::size_t short_run = larger<std::size_t>(n / warp_size / tuning::slices_to_fill_a_gpu, tuning::shortest_run);
  tiles.run = static_cast<unsigned>(smaller<std::size_t>(longest_run(best), short_run | 1U));
  return tiles;
}

template <class Problem>
cudaError_t scan_layout(const Columns& layout, const Problem& problem, Scratch scratch, cudaStream_t stream) {
  if (columns_are_short<true>(layout)) return walk_short_columns<true>(layout, problem, stream);
  using Loader = StripLoaderOf<Problem>;
  const ColumnTiles tiles = tiles_to_scan<Problem>(layout, wants_overlap(layout, problem));
  if constexpr (resumes<typename Problem::Monoid>) {
    constexpr unsigned most = column_scan_bytes<Problem> - ScanColumnRoute<Problem>::scan_shared_bytes + 512;
    if (const cudaError_t error = allow_shared(scan_columns_kernel<Problem>, most)) return error;
  }
  return launch_chains(scan_columns_kernel<Problem>, tiles.chains(), tuning::column_block,
                       ScanFootprint<Problem>::of(Loader::warps * Loader::share_of(tiles)), scratch, stream, tiles,
                       problem);
}

}  // namespace
}  // namespace sumscan::detail
