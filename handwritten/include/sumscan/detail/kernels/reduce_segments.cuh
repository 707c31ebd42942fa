// Reduces segments. A warp takes its span in rounds, each of up to a slice of elements and a batch of marks. Only a
// segment that began before the span has to wait for other warps.
#pragma once

#include <sumscan/detail/carries/segmented_route.cuh>
#include <sumscan/detail/tiles/segment_slicer.cuh>

namespace sumscan::detail {
namespace {

template <class Problem>
struct SegmentRounds {
  using M = typename Problem::Monoid;
  using L = Local<M>;
  using Source = typename Problem::Input;
  static constexpr unsigned cells = tuning::segment_reduce_run(Footprint<Source>::element_bytes) * warp_size;
  static constexpr int batch = tuning::marks_a_lane(sizeof(typename L::Value));
  /// Behind its planes, a warp keeps the end flags, and then in their place the totals of the segments that end.
  static constexpr unsigned plane_bytes = Footprint<Source>::of(cells);
  static constexpr unsigned warp_bytes =
      plane_bytes + larger<unsigned>(EndFlags::size_for(cells), sizeof(typename L::Value) * batch * warp_size);

  const Problem& problem;
  const SegmentSlicer& slicer;
  const SegmentSpan span;
  Storage<Maybe<M>>& first_total;  // of a segment that began before the span
  WarpPlanes planes = WarpPlanes::of<Footprint<Source>>(cells, warp_bytes);
  Cursor at = span.begin;
  typename Segmented<M>::Value so_far = Segmented<M>(problem.combine).identity();

  /// Lane l reads the marks of the segments that are l modulo 32, so that it stores their totals in whole lines.
  struct Round {
    int skew;        // the lane of the first mark
    int marks;       // The round reads so many marks.
    unsigned count;  // The round has so many elements.
    int closed = 0;  // the segments that end among those
    RunPlace run = {};
    unsigned ends[batch] = {};

    [[nodiscard]] __device__ int mark(int i) const { return lane_id() - skew + i * warp_size; }

    /// Calls visit(i) for the entries of `ends` that hold the first so many marks.
    template <class Visit>
    __device__ void for_first(int some, const Visit& visit) const {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if ((i < 2 || i % 2 == 0) && i * warp_size >= skew + some) break;
        visit(i);
      }
    }
  };

  [[nodiscard]] __device__ unsigned elements_left() const {
    return static_cast<unsigned>(span.end.element - at.element);
  }
  [[nodiscard]] __device__ int marks_left() const { return static_cast<int>(span.end.segment - at.segment); }

  /// A round asks for its elements before it has seen its marks. It expects the mix that the rest of the span has.
  [[nodiscard]] __device__ Round plan_round() const {
    const auto skew = static_cast<int>(at.segment % warp_size);
    const unsigned left = elements_left();
    const int marks = marks_left();
    const bool all_fit = marks + skew <= batch * warp_size;
    const unsigned likely_elements = all_fit ? left : left * (batch * warp_size * 9 / 8) / marks + 4 * warp_size;
    const unsigned likely_marks = marks <= warp_size || left <= cells ? marks : marks * (cells * 5 / 4) / left;
    return {skew, smaller(marks, smaller<int>(likely_marks / warp_size + 2, batch) * warp_size - skew),
            smaller(smaller(left, +cells), likely_elements)};
  }

  /// Cuts the round short at its last mark, if more follow, and flags the ends of its segments.
  __device__ void read_marks(Round& round) const {
    const auto word_of = slicer.words_from(at);
    const auto origin = static_cast<unsigned>(at.element);
    // Branches between the loads would make each wait for the one before.
#pragma unroll
    for (int i = 0; i < batch; ++i)
      round.ends[i] = (i > 0 || round.mark(i) >= 0) && round.mark(i) < round.marks ? word_of(round.mark(i)) : origin;
    if (round.marks < marks_left()) round.count = smaller(word_of(round.marks - 1) - origin, round.count);
    // A run is an odd number of words, or of wider elements.
    constexpr unsigned unit = larger<unsigned>(4 / sizeof(LastItem<Source>), 1);
    const unsigned items = ((round.count + unit * warp_size - 1) / (unit * warp_size) | 1U) * unit;
    round.run = RunPlace::in_slice(round.count, items, false);
    if (round.marks == 0) return;

    const EndFlags flags{planes.plane[0].bytes + plane_bytes, round.count};
    flags.clear();
    round.for_first(round.marks, [&](int i) {
      const unsigned end = round.ends[i] = smaller(round.ends[i] - origin, elements_left());
      if (end <= round.count) flags.set(end);
      round.closed += end <= round.count && round.mark(i) < round.marks ? 1 : 0;
    });
    round.closed = broadcast(warp_reduce(Adder<int>{}, round.closed), 0) - round.skew;
    if (round.closed > 0) round.run.ends = flags.of_run(round.run.start, round.run.length);
    slicer.prefetch_offsets(at.segment + round.marks, round.closed);
  }

  __device__ void take_round() {
    const L local(problem.combine);
    const Segmented<L> join(local);
    Round round = plan_round();
    const DenseSlice slice{at.element, round.count};
    SliceLoader<DenseSlice> loader{slice, planes};
    const auto staged = stage<LastItem<Source>>(problem.source, loader, [&] { read_marks(round); });

    // The totals of the segments that end go side by side, and the first in each run lacks what came before the run.
    const RunPlace& run = round.run;
    auto* const totals = reinterpret_cast<typename L::Value*>(planes.plane[0].bytes + plane_bytes);
    auto* const own =
        totals + (round.closed > 0 ? warp_scan<tuning::part_block>(Adder<unsigned>{}, __popcll(run.ends)).before : 0);
    auto* next = own;
    const auto open = close_parts(
        local, [&](unsigned i) { return staged[i]; }, run.start, run.length, run.ends,
        [&](unsigned /*i*/, const typename L::Value& total) { *next++ = total; });
    const auto lanes = warp_scan<tuning::part_block>(join, {open, run.ends != 0 ? 1U : 0U});
    if (run.ends != 0) *own = join.padded.unwrap(join.padded(lanes.before.open, join.padded.wrap(*own)));
    SharedBuffer::vacate();  // Its fence would wait for the stores, so it comes before them.
    if (round.closed > 0) store_totals(round, totals);

    const auto [rest, has_ends] = broadcast(lanes.total, warp_size - 1);
    at = {at.element + round.count, at.segment + round.closed};
    so_far =
        Segmented<M>(problem.combine)(so_far, {L::in_part(rest, slice.first - slicer.start_of(at.segment)), has_ends});
    __syncwarp();
  }

  /// `totals` has those of the closed segments that are not empty.
  __device__ void store_totals(const Round& round, const typename L::Value* totals) {
    const auto put = problem.results_from(at.segment + round.mark(0));
    round.for_first(round.closed, [&](int i) {
      const int mark = round.mark(i);
      const unsigned earlier = lane_id() < warp_size - 1 ? round.ends[i] : i > 0 ? round.ends[larger(i - 1, 0)] : 0;
      const unsigned begin = broadcast(earlier, lane_id() + warp_size - 1);
      const bool is_filled = mark < round.closed && round.ends[i] > begin;
      const unsigned filled = __ballot_sync(all_lanes, is_filled);
      const int rank = __popc(filled & ((1U << lane_id()) - 1));
      const auto own = Padded<L>::wrap(is_filled ? totals[rank] : blank<typename L::Value>().value);
      totals += __popc(filled);
      Maybe<M> total = L::in_part(own, 0 - std::size_t{begin});
      const bool is_first = i == 0 && mark == 0;
      if (is_first && is_filled)
        total = Padded<M>(problem.combine)(so_far.open, L::in_part(own, at.element - slicer.start_of(at.segment)));
      if (is_first && span.starts_midway && at.segment == span.begin.segment) {
        first_total.value = total;
      } else if ((i > 0 || mark >= 0) && mark < round.closed) {
        put(std::ptrdiff_t{i} * warp_size, total, is_filled);
      }
    });
  }
};

template <class Problem>
constexpr int segment_reductions_resident = within_limits(
    smaller(tuning::blocks_that_fit(tuning::part_warps * SegmentRounds<Problem>::warp_bytes), 7), tuning::part_block);

template <class Problem>
__global__ __launch_bounds__(tuning::part_block, segment_reductions_resident<Problem>) void reduce_segments_kernel(
    const SegmentedRoute<Segmented<typename Problem::Monoid>> route, const SegmentSlicer slicer,
    const Problem problem) {
  using M = typename Problem::Monoid;
  __shared__ Run<Maybe<M>, tuning::part_warps> first_totals;
  const Segmented<M> join(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  Link link = route.link();
  route.begin(link);

  SegmentRounds<Problem> rounds{problem, slicer, slicer.seek(), first_totals.item[warp_id()]};
  const auto [begin, end, starts_midway] = rounds.span;
  // With many rounds the memory is busy anyway, and a prefetch only costs.
  if (slicer.span <= 2 * rounds.cells)
    prefetch_elements(problem.source, begin.element + rounds.cells,
                      count_from(begin.element + rounds.cells, rounds.cells, end.element));
#pragma unroll 1
  while (rounds.at.element < end.element || rounds.at.segment < end.segment) rounds.take_round();

  // A tile that lies inside one segment only passes its total on.
  const bool waits = starts_midway && rounds.so_far.ends != 0;
  link.wants_carry = __syncthreads_or(waits) != 0 && starts_midway;
  const auto before = route.before_warp(join, link, rounds.so_far);
  if (waits && lane_id() == 0)
    problem.results_from(begin.segment)(0, join.padded(before.open, rounds.first_total.value));
}

template <class Offset, class Problem>
cudaError_t reduce_layout(const Segments<Offset>& segments, const Problem& problem, Scratch scratch,
                          cudaStream_t stream) {
  using Rounds = SegmentRounds<Problem>;
  // A round's marks take about as many places as its elements could.
  const unsigned mark_places = larger<unsigned>(Rounds::cells / (Rounds::batch * warp_size), 1);
  const std::size_t in_one_wave = divide_up(segments.n + segments.count * mark_places, tuning::segment_warps_in_a_wave);
  const std::size_t waves =
      smaller<std::size_t>(divide_up(in_one_wave, tuning::rounds_in_a_wave * Rounds::cells), tuning::segment_waves);
  const std::size_t span = smaller(divide_up(in_one_wave, waves), tuning::most_segment_rounds * Rounds::cells);
  const auto slicer = SegmentSlicer::of(segments, false, Rounds::cells, span, mark_places);
  return launch_chains(reduce_segments_kernel<Problem>, chains_of(slicer), tuning::part_block,
                       tuning::part_warps * Rounds::warp_bytes, scratch, stream, slicer, problem);
}

}  // namespace
}  // namespace sumscan::detail
