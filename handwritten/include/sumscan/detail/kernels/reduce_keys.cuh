// Reduces by key. The carry also counts the parts so far, which says where a slice's results go.
//
// A slice has room for its keys or its values, but not for both, and by the time the carry comes L2 may have dropped
// either. So if few parts end in the slice, their keys wait in registers while the values are added up. Otherwise the
// keys keep the buffer until they are stored, and the values come last.
#pragma once

#include <sumscan/detail/carries/segmented_route.cuh>
#include <sumscan/detail/operands/arguments.cuh>
#include <sumscan/detail/tiles/key_slicer.cuh>
#include <sumscan/detail/tiles/part_ends.cuh>
#include <sumscan/layouts.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {
namespace {

template <class Problem>
using CountingJoin = Segmented<typename Problem::Monoid, Purpose::count>;

/// A total takes the place of its part's last element.
template <class Problem>
using TotalCell = CellFor<LastItem<typename Problem::Input>, typename Problem::Value>;

template <class KeySink, class CountSink>
struct KeyOutputs {
  KeySink keys;
  CountSink count;

  __device__ void put_count(std::uint64_t parts) const { count.put(0, static_cast<typename CountSink::Item>(parts)); }
};

/// For each end of a part, it stores that part's total, and the key that follows as the next part's.
template <class Slicer, class Problem, class Others>
__global__ __launch_bounds__(
    tuning::part_block,
    within_limits(Slicer::most_blocks(),
                  tuning::part_block)) void reduce_keys_kernel(const SegmentedRoute<CountingJoin<Problem>> route,
                                                               const Slicer slicer, const Problem problem,
                                                               const Others others, const unsigned warp_bytes) {
  using M = typename Problem::Monoid;
  using Value = typename M::Value;
  using Cell = TotalCell<Problem>;
  using Raw = typename Slicer::Raw;
  constexpr int held = tuning::keys_held(Slicer::element_bytes);
  __shared__ WarpTotals<tuning::part_block, typename CountingJoin<Problem>::Value> warp_totals;
  auto planes = WarpPlanes::of<Footprint<typename Problem::Input, Cell>>(slicer.cells(), warp_bytes);
  const CountingJoin<Problem> join(problem.combine);
  const Lifting<M> local(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  Link link = route.link();

  RunPlace run{};
  Cells<Raw, typename Slicer::KeyCell> staged_keys{};
  const DenseSlice slice = slicer.compare_keys(false, planes.plane[0], run, staged_keys);
  route.begin(link);
  const PartEnds<held> ends(run);
  Cells<Value, Cell> totals{};
  const auto add_up_values = [&] {
    SharedBuffer::vacate();
    SliceLoader<DenseSlice> loader{slice, planes};
    const auto staged = stage<Cell>(problem.source, loader, [] {});
    totals = {staged.in.first};
    return close_parts(
        local, [&](unsigned i) { return staged[i]; }, run.start, run.length, run.ends,
        [&](unsigned i, const Value& total) { totals[i] = total; });
  };
  const auto complete_first_total = [&](const Maybe<M>& before) {
    if (run.ends != 0) {
      Value& total = totals[run.start + first_closed_by(run.ends) - 1];
      total = join.padded.unwrap(join.padded(before, join.padded.wrap(total)));
    }
    __syncwarp();
  };
  // With many ends, the total after the slice's last comes straight from the source.
  const auto total_after_ends = [&] {
    const bool is_hidden = __ballot_sync(all_lanes, run.ends != 0) >> lane_id() > 1;
    const auto in = from(problem.source, slice.first + run.start + closed_by(run.ends));
    return add_up_spaced(local, in, is_hidden ? 0 : run.length - closed_by(run.ends), 1);
  };
  Run<Raw, held> keys;
  if (ends.are_few()) keys = ends.gather(staged_keys + 1);
  const typename CountingJoin<Problem>::Value own{ends.are_few() ? add_up_values() : total_after_ends(),
                                                  static_cast<std::uint64_t>(__popcll(run.ends))};
  route.check_in(link);
  const auto block = block_scan(join, own, warp_totals);
  const auto before = join(route.trade(join, link, block.total, [] {}).part[0], block.before.part[0]);

  const auto to_key = [&](const Raw& raw) {
    return number_cast<typename decltype(others.keys)::Item>(slicer.key_of(raw));
  };
  const auto to_result = [](const Value& total) { return Problem::result(total); };
  if (blockIdx.x == 0 && threadIdx.x == 0 && slicer.n > 0) others.keys.put(0, to_key(slicer.keys.item(0)));
  if (route.is_last(link) && threadIdx.x + 1 == blockDim.x) others.put_count(before.ends + own.ends);
  const std::size_t part = broadcast(before.ends, 0);
  const bool ends_input = slice.count > 0 && slice.first + slice.count == slicer.n;
  const unsigned following_keys = ends.count() - (ends_input ? 1 : 0);
  if (ends.are_few()) {
    complete_first_total(before.open);
    store_in_sectors(from(others.keys, part + 1), keys, following_keys, to_key);
    store_in_sectors(from(problem.sink, part), ends.gather(totals), ends.count(), to_result);
    return;
  }

  const auto store_ends = [&](const auto& out, const auto& cells, unsigned count, const auto& convert) {
    ends.template pack<Slicer::items>(cells);
    scatter(out, count, [&](unsigned i) { return convert(cells[i]); });
  };
  prefetch_elements(problem.source, slice.first, slice.count);
  store_ends(from(others.keys, part + 1), staged_keys + 1, following_keys, to_key);
  const Segmented<M> lanes(problem.combine);
  const auto in_slice = warp_scan<tuning::part_block>(lanes, {add_up_values(), run.ends != 0 ? 1U : 0U}).before;
  complete_first_total(lanes({broadcast(before.open, 0), 0}, in_slice).open);
  store_ends(from(problem.sink, part), totals, ends.count(), to_result);
}

template <class In, class Problem, class Others>
cudaError_t reduce_keys(const Keys<In>& keys, const Problem& problem, const Others& others, Scratch scratch,
                        cudaStream_t stream) {
  using Values = Footprint<typename Problem::Input, TotalCell<Problem>>;
  using Slicer = KeySlicer<decltype(source_for(keys.keys)), Values::element_bytes>;
  const Slicer slicer{source_for(keys.keys), keys.n};
  const unsigned warp_bytes = larger(Values::of(Slicer::cells()), Slicer::key_bytes());
  return launch_chains(reduce_keys_kernel<Slicer, Problem, Others>, chains_of(slicer), tuning::part_block,
                       tuning::part_warps * warp_bytes, scratch, stream, slicer, problem, others, warp_bytes);
}

}  // namespace
}  // namespace sumscan::detail
