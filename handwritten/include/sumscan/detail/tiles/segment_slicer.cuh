// Cuts segments into spans of equal work, one for each warp, by merge path (Merrill and Garland, 2016).
//
// Think of the elements in a line, with a mark after each segment's last. A span takes a fixed number of places in that
// line, so a million empty segments spread over as many spans as a million elements do. A cut that falls soon after
// the start of a segment moves back to that start. So short segments are never cut, and their tiles wait for no carry.
//
// The offsets may cover only a window of the array. Elements outside it keep their places in the line, since the host
// cannot know of them, but spans leave them out.
//
// Offsets are only compared and clamped, so wrong ones cannot lead outside the arrays or into an endless loop.
#pragma once

#include <sumscan/detail/tiles/end_flags.cuh>
#include <sumscan/detail/tiles/offset_array.cuh>
#include <sumscan/detail/tiles/scan_run.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {
namespace {

struct Cursor {
  std::size_t element;
  std::size_t segment;
};

struct SegmentSpan {
  Cursor begin;
  Cursor end;
  bool starts_midway;  // in a segment
};

struct SegmentSlicer {
  OffsetArray offsets;
  std::size_t count;
  std::size_t n;
  unsigned capacity;     // of a slice
  unsigned mark_places;  // Each mark takes so many places in the line.
  unsigned span = 0;
  unsigned slack = 0;          // A cut moves back by up to so many elements.
  std::size_t long_spans = 0;  // So many spans at the start have extra places.
  unsigned extra_places = 0;
  int search_shift = 0;
  std::size_t lookahead = 0;  // A scan asks L2 for the offsets that lie so many further on.

  /// A span has up to `longest` places, or fewer if that would leave the GPU idle.
  template <class Offset>
  static SegmentSlicer of(const Segments<Offset>& segments, bool reverse, unsigned cells, std::size_t longest,
                          unsigned mark_places) {
    SegmentSlicer slicer{OffsetArray::of(segments, reverse), segments.count, segments.n, cells, mark_places};
    const std::size_t short_span =
        larger(slicer.places() / tuning::slices_to_fill_a_gpu, std::size_t{tuning::shortest_run} * warp_size);
    const unsigned least_slack = smaller<unsigned>(tuning::least_segment_slack, cells / 8);
    slicer.span = static_cast<unsigned>(smaller(larger<std::size_t>(longest, cells - least_slack), short_span));
    slicer.slack = larger(cells - smaller(slicer.span, cells), least_slack);
    while (std::size_t{warp_size} << slicer.search_shift <= segments.count) ++slicer.search_shift;
    slicer.lookahead = segments.count / slicer.slices() * tuning::segment_lookahead_slices;
    return slicer;
  }

  static constexpr int most_blocks(unsigned element_bytes) { return element_bytes <= 4 ? 9 : 6; }
  [[nodiscard]] __host__ __device__ unsigned cells() const { return capacity; }
  [[nodiscard]] __host__ __device__ std::size_t places() const { return n + count * mark_places; }
  [[nodiscard]] __device__ unsigned longest_span() const { return span + extra_places; }
  [[nodiscard]] std::size_t slices() const { return divide_up(places() - long_spans * extra_places, span); }
  [[nodiscard]] std::size_t slices_in_a_chain() const { return slices(); }
  __device__ static bool cuts_parts() { return true; }

  template <class Index>
  [[nodiscard]] __device__ Index start_of(Index segment) const {
    return offsets.start_of(segment, static_cast<Index>(n));
  }

  /// Returns a function from j to the lower word of the offset that ends `segment + j`. Inside a span, that is enough.
  // NOLINTNEXTLINE(modernize-use-nodiscard): for the host, CUDA 12 makes this return void.
  __device__ auto words_from(std::size_t segment) const {
    return [first = ptx::as_base(offsets.address_of(segment + 1)), words = offsets.step](int j) {
      return first[static_cast<std::ptrdiff_t>(j * words)];
    };
  }

  [[nodiscard]] __device__ unsigned offsets_a_line() const {
    return offsets.has_upper_words() ? line_bytes / 8 : line_bytes / 4;
  }

  /// A whole warp asks L2 for up to a line of offsets for each lane.
  __device__ void prefetch_offsets(std::size_t first, unsigned some) const {
    const unsigned skipped = lane_id() * offsets_a_line();
    if (skipped < some + 32 && first + skipped <= count) ptx::prefetch_line(offsets.address_of(first + skipped));
  }

  /// A whole warp finds both ends of its span at once, with 32 probes for each in a step. Index can count all places.
  template <class Index>
  __device__ SegmentSpan search(Index warp) const {
    const auto segments = static_cast<Index>(count);
    const auto cut_before = [&](Index k) { return k * span + smaller<Index>(k, long_spans) * extra_places; };
    const Index cuts[] = {cut_before(warp), cut_before(warp + 1)};
    // A mark that lies right at a cut stays with its segment's last element, unless no span comes before.
    const Index limits[] = {cuts[0] + (warp > 0 ? mark_places : 0), cuts[1] + mark_places};
    Index marks[2] = {};
#pragma unroll 1
    for (int shift = search_shift + 5; shift > 0;) {
      shift = larger(shift - 5, 0);
      const Index ahead = Index{lane_id() + 1U} << shift;
      const Index probed[] = {marks[0] + ahead, marks[1] + ahead};
      // Scattered loads are slow, and both ends share their probes until they part.
      const bool have_parted = marks[0] != marks[1];
      const Index later = have_parted ? start_of(smaller(probed[1], segments)) : 0;
      const Index earlier = start_of(smaller(probed[0], segments));
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        const Index place = (i > 0 && have_parted ? later : earlier) + probed[i] * mark_places;
        const unsigned passed = __ballot_sync(all_lanes, place <= limits[i] && probed[i] <= segments);
        marks[i] += static_cast<Index>(__popc(passed)) << shift;
      }
    }
    const Index starts[] = {smaller<Index>(start_of(marks[0]), n), smaller<Index>(start_of(marks[1]), n)};
    const auto element_at_cut = [&](int i) {
      const Index taken = marks[i] * mark_places;
      return marks[i] == segments || cuts[i] <= starts[i] + taken + slack ? starts[i]
                                                                          : smaller<Index>(cuts[i] - taken, n);
    };
    const auto within = [](Index end, Index begin, Index most) { return smaller(larger(end, begin), begin + most); };
    const Index first = element_at_cut(0);
    return {{first, marks[0]},
            {within(element_at_cut(1), first, longest_span() + slack), within(marks[1], marks[0], longest_span() + 1)},
            first != starts[0]};
  }

  [[nodiscard]] __device__ SegmentSpan seek() const {
    const std::size_t warp = std::size_t{blockIdx.x} * tuning::part_warps + warp_id();
    // The first warps together ask for the start of the offsets, so only one step of their search waits for DRAM.
    if (warp < tuning::segment_lookahead_slices && span <= capacity)
      prefetch_offsets(warp * warp_size * offsets_a_line(), UINT16_MAX);
    return places() < 1U << 30U ? search(static_cast<unsigned>(warp)) : search(warp);
  }

  template <class Problem>
  __device__ DenseSlice locate(const Problem& problem, Link& link, SharedBuffer& buffer, RunPlace& run) const {
    const bool reverse = problem.reverse;
    const auto [begin, end, starts_midway] = seek();
    const auto elements = static_cast<unsigned>(end.element - begin.element);
    const auto marks = static_cast<int>(end.segment - begin.segment);
    link.wants_carry = starts_midway;
    prefetch_offsets(begin.segment + lookahead, marks);

    const unsigned items = (elements + warp_size - 1) / warp_size | 1U;
    run = RunPlace::in_slice(elements, items, reverse);
    if (marks > 0) {
      const EndFlags flags{buffer.bytes, elements};
      const auto bias = static_cast<unsigned>((reverse ? n : 0) - begin.element);
      const auto end_of = [&, word_of = words_from(begin.segment)](int j) {
        return word_of(j) * (reverse ? -1 : 1) + bias;
      };
      flags.clear();
      if (marks <= warp_size) flags.set(smaller(end_of(smaller(lane_id(), marks - 1)), elements));
#pragma unroll 1
      for (int first = 0; marks > warp_size && first < marks; first += tuning::offsets_in_flight * warp_size) {
        unsigned ends[tuning::offsets_in_flight];
#pragma unroll
        for (int i = 0; i < tuning::offsets_in_flight; ++i)
          ends[i] = end_of(smaller(first + i * warp_size + lane_id(), marks - 1));
#pragma unroll
        for (const unsigned one : ends) flags.set(smaller(one, elements));
      }
      run.ends = flags.of_run(lane_id() * items, run.length);
      buffer.vacate();
    }
    return {lowest_of(begin.element, elements, n, reverse), elements};
  }
};

}  // namespace
}  // namespace sumscan::detail
