// Scans rows, segments or keys in one pass over memory: a tile a block, a slice a warp, and a run a thread. The layouts
// differ only in their slicer, which locates a warp's slice and flags the ends of parts in it.
#pragma once

#include <sumscan/detail/carries/segmented_route.cuh>
#include <sumscan/detail/operands/arguments.cuh>
#include <sumscan/detail/tiles/key_slicer.cuh>
#include <sumscan/detail/tiles/row_slicer.cuh>
#include <sumscan/detail/tiles/segment_slicer.cuh>

namespace sumscan::detail {
namespace {

template <class Problem>
using ScanJoin = Segmented<CarryOf<Problem>, Purpose::scan>;

/// Spilled registers would cost more than the blocks that they make room for. Scans that resume take the most.
template <class Slicer, class Problem, unsigned Bytes = ScanFootprint<Problem>::element_bytes>
constexpr int part_scans_resident =
    within_limits(smaller(Slicer::most_blocks(Bytes), Bytes >= 16                         ? 5
                                                      : resumes<typename Problem::Monoid> ? 7
                                                                                          : 9),
                  tuning::part_block);

template <class Slicer, class Problem>
__global__ __launch_bounds__(tuning::part_block, (part_scans_resident<Slicer, Problem>)) void scan_parts_kernel(
    const SegmentedRoute<ScanJoin<Problem>> route, const Slicer slicer, const Problem problem,
    const unsigned warp_bytes) {
  using S = ScanJoin<Problem>;
  using Cell = ScanCell<Problem>;
  __shared__ WarpTotals<tuning::part_block, typename S::Value> warp_totals;
  auto planes = WarpPlanes::of<ScanFootprint<Problem>>(slicer.cells(), warp_bytes);
  const S join(for_carries(problem.combine));
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  Link link = route.link();

  RunPlace place{};
  const auto slice = slicer.locate(problem, link, planes.plane[0], place);
  SliceLoader<decltype(slice)> loader{slice, planes, bulk_target<Cell>(problem.sink, slice.first)};
  const auto staged = stage<Cell>(problem.source, loader, [&] { route.begin(link); });
  const auto run_at = [&](const RunPlace& known) { return ScanRun<Problem, decltype(staged)>{problem, staged, known}; };
  const typename S::Value own{place.with_known_step([&](const RunPlace& known) { return run_at(known).open_total(); }),
                              place.ends != 0 ? 1U : 0U};
  route.check_in(link);
  const WarpScan<S> lanes = warp_scan<tuning::part_block>(join, own);
  const Padded<S> padded(join);
  BlockScan<S> block{Prefix<S>::of(padded, join.identity(), lanes.before), lanes.total};
  Prefix<S> carry = Prefix<S>::empty(padded);
  if (slicer.cuts_parts()) {
    block = scan_warps(join, lanes, warp_totals);
    carry = route.trade(join, link, block.total, [] {});
  }

  bool hidden = false;
  const auto in_tile = open_in(join, block.before, hidden);
  const auto in_chain = open_in(join, carry, hidden);
  place.with_known_step([&](const RunPlace& known) { run_at(known).finish(in_chain, in_tile); });
  store_slice(problem.sink, slice, run_at(place).outputs());
}

template <class Slicer, class Problem>
cudaError_t scan_slices(const Slicer& slicer, const Problem& problem, Scratch scratch, cudaStream_t stream,
                        unsigned least_warp_bytes = 0) {
  const unsigned warp_bytes = larger(ScanFootprint<Problem>::of(slicer.cells()), least_warp_bytes);
  return launch_chains(scan_parts_kernel<Slicer, Problem>, chains_of(slicer), tuning::part_block,
                       tuning::part_warps * warp_bytes, scratch, stream, slicer, problem, warp_bytes);
}

template <class Problem>
cudaError_t scan_layout(const Rows& rows, const Problem& problem, Scratch scratch, cudaStream_t stream) {
  constexpr bool is_busy = sizeof(LastItem<typename Problem::Input>) < 4 || resumes<typename Problem::Monoid>;
  const RowShape shape =
      shape_to_scan(rows.width, ScanFootprint<Problem>::element_bytes, sizeof(ScanCell<Problem>), is_busy);
  return scan_slices(RowSlicer{rows, shape}, problem, scratch, stream);
}

template <class Offset, class Problem>
cudaError_t scan_layout(const Segments<Offset>& segments, const Problem& problem, Scratch scratch,
                        cudaStream_t stream) {
  constexpr unsigned bytes = ScanFootprint<Problem>::element_bytes;
  constexpr unsigned cells =
      (resumes<typename Problem::Monoid> ? tuning::stretched_run(bytes) : tuning::scan_run(bytes)) * warp_size;
  return scan_slices(SegmentSlicer::of(segments, problem.reverse, cells, 0, 1), problem, scratch, stream,
                     EndFlags::size_for(cells));
}

template <class In, class Problem>
cudaError_t scan_layout(const Keys<In>& keys, const Problem& problem, Scratch scratch, cudaStream_t stream) {
  const KeySlicer<decltype(source_for(keys.keys)), ScanFootprint<Problem>::element_bytes> slicer{source_for(keys.keys),
                                                                                                 keys.n};
  return scan_slices(slicer, problem, scratch, stream, slicer.key_bytes());
}

}  // namespace
}  // namespace sumscan::detail
