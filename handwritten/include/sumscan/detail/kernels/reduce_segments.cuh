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
  using Total = typename L::Value;
  static constexpr unsigned cells = tuning::segment_reduce_run(Footprint<Source>::element_bytes) * warp_size;
  static constexpr int batch = tuning::marks_a_lane(sizeof(Total));
  /// A segment's total takes the cell of its last element if it has that type. Other totals are packed side by side.
  static constexpr bool packs_totals = !std::is_same_v<Total, LastItem<Source>>;
  /// Behind its planes, a warp keeps the end flags, and then in their place any packed totals.
  static constexpr unsigned plane_bytes = Footprint<Source>::of(cells);
  static constexpr unsigned warp_bytes =
      plane_bytes + larger<unsigned>(EndFlags::size_for(cells), sizeof(Total) * batch * warp_size);

  const Problem& problem;
  const SegmentSlicer& slicer;
  const SegmentSpan span;
  Storage<Maybe<M>>& waiting_total;  // of a segment that began before the span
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
    unsigned begins[batch] = {};  // Each segment begins after so many of the round's elements.
    /// An entry first holds its segment's closing offset, and then the index after that segment's total, or 0 if it has
    /// none. A second array would cost an instruction for each entry.
    unsigned ends[batch] = {};

    [[nodiscard]] __device__ int mark(int i) const { return lane_id() - skew + i * warp_size; }

    /// Tells whether this lane's i-th entry is one of the first so many marks.
    [[nodiscard]] __device__ bool is_among(int i, int some) const {
      return (i > 0 || mark(0) >= 0) && i * warp_size < some - mark(0);
    }

    /// Calls visit(i) for the entries of `ends` that hold the first so many marks.
    template <class Visit>
    __device__ void for_first(int some, const Visit& visit) const {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if ((i < 3 || i % 4 == 0) && i * warp_size >= skew + some) break;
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

  /// Cuts the round short at its last mark, if more follow.
  __device__ void read_marks(Round& round) const {
    const auto word_of = slicer.words_from(at.segment + round.mark(0));
    const auto origin = static_cast<unsigned>(at.element);
    // Branches between the loads would make each wait for the one before.
#pragma unroll
    for (int i = 0; i < batch; ++i) round.ends[i] = round.is_among(i, round.marks) ? word_of(i * warp_size) : origin;
    if (round.marks < marks_left())
      round.count = smaller(word_of(round.marks - 1 - round.mark(0)) - origin, round.count);
    // A run is an odd number of words, or of wider elements.
    constexpr unsigned unit = larger<unsigned>(4 / sizeof(LastItem<Source>), 1);
    const unsigned items = ((round.count + unit * warp_size - 1) / (unit * warp_size) | 1U) * unit;
    round.run = RunPlace::in_slice(round.count, items, false);
  }

  /// Counts the segments that close, flags their ends, and notes where their totals will be.
  __device__ void flag_ends(Round& round) const {
    const EndFlags flags{planes.plane[0].bytes + plane_bytes, round.count};
    flags.clear();
    int still_open = 0;
    unsigned packed = 0;
    unsigned earlier = 0;
    round.for_first(round.marks, [&](int i) {
      const unsigned end = smaller(round.ends[i] - static_cast<unsigned>(at.element), elements_left());
      round.begins[i] = broadcast(lane_id() < warp_size - 1 ? end : earlier, lane_id() + warp_size - 1);
      earlier = end;
      still_open += end > round.count ? 1 : 0;
      const bool has_total = end > round.begins[i] && end <= round.count;
      if (has_total) flags.set(end);
      round.ends[i] = has_total ? end : 0;
      if constexpr (packs_totals) {
        const unsigned with_total = __ballot_sync(all_lanes, has_total);
        if (has_total) round.ends[i] = packed + __popc(with_total << (warp_size - 1 - lane_id()));
        packed += __popc(with_total);
      }
    });
    round.closed = round.marks - broadcast(warp_reduce(Adder<int>{}, still_open), 0);
    if (round.closed > 0) round.run.ends = flags.of_run(round.run.start, round.run.length);
    slicer.prefetch_offsets(at.segment + round.marks, round.closed);
  }

  __device__ void take_round() {
    const L local(problem.combine);
    const Segmented<L> join(local);
    Round round = plan_round();
    const DenseSlice slice{at.element, round.count};
    SliceLoader<DenseSlice> loader{slice, planes};
    const auto staged = stage<LastItem<Source>>(problem.source, loader, [&] {
      read_marks(round);
      if (round.marks > 0) flag_ends(round);
    });

    // The first total in each run lacks what came before the run.
    const RunPlace& run = round.run;
    Total* const totals = totals_of(staged);
    Total* const first = totals + first_total_of(round);
    Total* next = first;
    const auto open = close_parts(
        local, [&](unsigned i) { return staged[i]; }, run.start, run.length, run.ends,
        [&](unsigned i, const Total& total) { (packs_totals ? *next++ : totals[i]) = total; });
    const auto lanes = warp_scan<tuning::part_block>(join, {open, run.ends != 0 ? 1U : 0U});
    if (run.ends != 0) *first = join.padded.unwrap(join.padded(lanes.before.open, join.padded.wrap(*first)));
    SharedBuffer::vacate();  // Its fence would wait for the stores, so it comes before them.
    if (round.closed > 0) store_totals(round, totals);

    const auto [rest, has_ends] = broadcast(lanes.total, warp_size - 1);
    at = {at.element + round.count, at.segment + round.closed};
    so_far =
        Segmented<M>(problem.combine)(so_far, {L::in_part(rest, slice.first - slicer.start_of(at.segment)), has_ends});
    __syncwarp();
  }

  template <class Staged>
  [[nodiscard]] __device__ Total* totals_of([[maybe_unused]] const Staged& staged) const {
    if constexpr (packs_totals) {
      return reinterpret_cast<Total*>(planes.plane[0].bytes + plane_bytes);
    } else {
      return const_cast<Total*>(last_array(staged).in);
    }
  }

  /// Returns the index of the first total in this lane's run, if it has any. A whole warp calls it.
  __device__ static unsigned first_total_of(const Round& round) {
    if (!packs_totals) return round.run.start + larger(first_closed_by(round.run.ends), 1U) - 1;
    return round.closed > 0 ? warp_scan<tuning::part_block>(Adder<unsigned>{}, __popcll(round.run.ends)).before : 0;
  }

  __device__ void store_totals(const Round& round, const Total* totals) {
    const Padded<M> padded(problem.combine);
    const auto out = from(problem.sink, at.segment + round.mark(0));
    const auto result_of = problem.results();
    round.for_first(round.closed, [&](int i) {
      const bool has_total = round.ends[i] > 0;
      const auto total_from = [&](std::size_t first) {
        return L::in_part(Padded<L>::wrap(totals[round.ends[i] - 1]), first);
      };
      if (i == 0 && round.mark(0) == 0) {
        const Maybe<M> total =
            has_total ? padded(so_far.open, total_from(at.element - slicer.start_of(at.segment))) : padded.identity();
        if (span.starts_midway && at.segment == span.begin.segment) {
          waiting_total.value = total;
        } else {
          out.put(0, result_of(total, has_total));
        }
      } else {
        // With the result ready before its condition, the store needs no branch.
        auto result = result_of(padded.identity(), false);
        if (has_total) result = result_of(total_from(0 - std::size_t{round.begins[i]}), true);
        if (round.is_among(i, round.closed)) out.put(std::ptrdiff_t{i} * warp_size, result);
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
  __shared__ Run<Maybe<M>, tuning::part_warps> waiting_totals;
  const Segmented<M> join(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  Link link = route.link();
  route.begin(link);

  SegmentRounds<Problem> rounds{problem, slicer, slicer.seek(), waiting_totals.item[warp_id()]};
  const auto [begin, end, starts_midway] = rounds.span;
  // With many rounds the memory is busy anyway, and a prefetch only costs.
  if (slicer.longest_span() <= 2 * rounds.cells)
    prefetch_elements(problem.source, begin.element + rounds.cells,
                      count_from(begin.element + rounds.cells, rounds.cells, end.element));
#pragma unroll 1
  while (rounds.at.element < end.element || rounds.at.segment < end.segment) rounds.take_round();

  // A tile that lies inside one segment only passes its total on.
  const bool waits = starts_midway && rounds.so_far.ends != 0;
  link.wants_carry = __syncthreads_or(waits) != 0 && starts_midway;
  const auto before = route.before_warp(join, link, rounds.so_far);
  if (waits && lane_id() == 0)
    problem.results_from(begin.segment)(0, join.padded(before.open, rounds.waiting_total.value));
}

/// Whole waves of warps take equal spans. Long spans finish at different times, so short ones then fill the gaps.
template <class Offset>
SegmentSlicer slicer_for_rounds(const Segments<Offset>& segments, unsigned cells, unsigned mark_places) {
  const std::size_t in_one_wave = divide_up(segments.n + segments.count * mark_places, tuning::segment_warps_in_a_wave);
  if (in_one_wave < tuning::rounds_worth_short_spans * cells)
    return SegmentSlicer::of(segments, false, cells, in_one_wave, mark_places);

  const std::size_t waves = divide_up(in_one_wave, tuning::most_segment_rounds * cells);
  const std::size_t share = in_one_wave / (waves * tuning::long_span_shares + 1);
  // A short span has a little less than a share, but enough to repay its search.
  const std::size_t short_span = larger(share * 3 / 4, std::size_t{2} * cells);
  SegmentSlicer slicer = SegmentSlicer::of(segments, false, cells, short_span, mark_places);
  slicer.long_spans = waves * tuning::segment_warps_in_a_wave;
  slicer.extra_places = static_cast<unsigned>(share * tuning::long_span_shares - short_span);
  return slicer;
}

template <class Offset, class Problem>
cudaError_t reduce_layout(const Segments<Offset>& segments, const Problem& problem, Scratch scratch,
                          cudaStream_t stream) {
  using Rounds = SegmentRounds<Problem>;
  // A round's marks take about as many places as its elements could.
  const unsigned mark_places = larger<unsigned>(Rounds::cells / (Rounds::batch * warp_size), 1);
  const SegmentSlicer slicer = slicer_for_rounds(segments, Rounds::cells, mark_places);
  return launch_chains(reduce_segments_kernel<Problem>, chains_of(slicer), tuning::part_block,
                       tuning::part_warps * Rounds::warp_bytes, scratch, stream, slicer, problem);
}

}  // namespace
}  // namespace sumscan::detail
