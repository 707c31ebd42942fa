// Reduces segments. A warp takes a span of several slices in turn, so it searches the offsets only once, and only the
// first segment that ends in the span has to wait for other warps.
#pragma once

#include <sumscan/detail/parts/segment_slicer.cuh>

namespace sumscan::detail {
namespace {

template <class Slicer, class Problem>
__global__ __launch_bounds__(tuning::part_block, resident<Slicer>) void reduce_segments_kernel(
    const StretchChains<ReduceStretches<Problem>> chains, const Slicer slicer, const Problem problem,
    const unsigned rounds) {
  using M = typename Problem::Monoid;
  using Value = typename M::Value;
  using S = ReduceStretches<Problem>;
  struct Waiting {
    Storage<Value> total;
    std::size_t segment;
  };
  auto room = Slicer::Room::of_this_warp(slicer.room_size());
  __shared__ Waiting all_waiting[part_warps];  // lane 0 alone uses its warp's
  const S join(problem.combine);
  const Padded<M> padded(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const Link link = chains.begin();

  Waiting& waiting = all_waiting[warp_id()];
  bool waits = false;
  typename S::Value span = join.identity();
  Cursor next = slicer.seek((std::size_t{chains.tile()} * part_warps + warp_id()) * rounds);
#pragma unroll 1
  for (unsigned round = 0; round < rounds && next.segment < slicer.count; ++round) {
    const Cursor cursor = next;
    const DenseSlice slice = slicer.template take<true>(next, room);
    Value* const image = load_slice<M>(problem.source, slice, room);
    const Maybe<M> open = total_at_tails(problem.combine, image + slice.start, slice.length, slice.tails);
    const WarpScan<S> lanes = warp_scan<tuning::part_block>(join, {open, slice.tails != 0 ? 1U : 0U});
    complete_first_tail(padded, image + slice.start, slice.tails, join(span, lanes.before).open);
    __syncwarp();

    const auto marks = static_cast<int>(next.segment - cursor.segment);
    const auto has_elements = [&](int j) {
      return slicer.end_of(room, j - 1) < slicer.end_of(room, j) && slicer.end_of(room, j) <= slice.count;
    };
    const int deferred = span.ends == 0 && marks > 0 && has_elements(0) ? 1 : 0;
    if (deferred > 0 && lane_id() == 0) {
      waiting = {image[slicer.end_of(room, 0) - 1], cursor.segment};
      waits = true;
    }
    const auto put = [&](int j) {
      const std::size_t segment = cursor.segment + j;
      auto total = problem.of_empty();
      if (has_elements(j)) total = problem.of_part(image[slicer.end_of(room, j) - 1], slicer.start_of(segment));
      problem.sink.put(segment, problem.result(total));
    };
    const int own = lane_id() - first_lane(problem.sink, cursor.segment);
    if (own >= deferred && own < marks) put(own);
#pragma unroll 4
    for (int j = own + warp_size; j < marks; j += warp_size) put(j);
    room.vacate();
    span = join(span, broadcast(lanes.total, warp_size - 1));
  }

  const auto earlier = scan_stretches(join, pick(lane_id() == 0, span, join.identity()), chains, link);
  if (waits) {
    const Maybe<M> total = padded(earlier.joined(join).open, padded.wrap(waiting.total.value));
    problem.put_total(waiting.segment, padded.unwrap(total), slicer.start_of(waiting.segment));
  }
}

template <class Offset, class Problem>
cudaError_t reduce_layout(const Segments<Offset>& segments, const Problem& problem, Scratch scratch,
                          cudaStream_t stream) {
  auto slicer = slicer_for<false>(segments, problem);
  const auto rounds = static_cast<unsigned>(
      smaller(divide_up(slicer.slices(), tuning::segment_blocks * part_warps), tuning::most_segment_rounds));
  return launch_chains(reduce_segments_kernel<decltype(slicer), Problem>, slicer.chains(rounds), block_for(slicer),
                       scratch, stream, slicer, problem, rounds);
}

}  // namespace
}  // namespace sumscan::detail
