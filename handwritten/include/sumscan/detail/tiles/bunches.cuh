// Cuts the segments of a small problem into tiles, mostly without a search.
//
// A bunch is a fixed number of consecutive segments, which on average fill most of a tile. Its first tile belongs to
// the block with its number. Further tiles belong to helpers, which follow in the grid. Helper h looks for the bunch
// that holds the element h tiles into the array, and takes the next tile that starts in that bunch, if there is one.
//
// Offsets are only compared and clamped, so wrong ones cannot lead outside the arrays.
#pragma once

#include <sumscan/detail/operands/pack.cuh>
#include <sumscan/detail/tiles/offset_array.cuh>
#include <sumscan/tuning/bits.cuh>

namespace sumscan::detail {
namespace {

struct BunchTile {
  unsigned first_segment;  // of the bunch
  unsigned segments;
  unsigned first_helper;  // This one takes the bunch's second tile.
  unsigned number;        // in the bunch
  unsigned first;
  unsigned count;
  bool is_last;
};

/// A tile has up to Cells elements.
template <unsigned Cells>
struct Bunches {
  static constexpr unsigned most_segments = tuning::direct_marks * tuning::direct_block;  // in a bunch
  OffsetArray offsets;
  unsigned segments;
  unsigned n;
  unsigned size;
  unsigned count;
  unsigned search_shift = 0;

  /// A tile's carry is one hop away, with a thread for each earlier tile.
  template <class Offset>
  static bool can_cut(const Segments<Offset>& layout) {
    return layout.n <= std::size_t{tuning::direct_block} * Cells && layout.count <= tuning::most_direct_segments;
  }

  template <class Offset>
  static Bunches of(const Segments<Offset>& layout, bool reverse) {
    const std::size_t count = layout.count;
    const std::size_t n = layout.n;
    const std::size_t that_fill = count * Cells * tuning::bunch_percent(n / Cells) / 100 / n;
    const auto size = static_cast<unsigned>(larger<std::size_t>(smaller<std::size_t>(that_fill, most_segments), 1));
    Bunches bunches{OffsetArray::of(layout, reverse), static_cast<unsigned>(count), static_cast<unsigned>(n), size,
                    static_cast<unsigned>(divide_up(count, size))};
    while (bunches.count > tuning::direct_block && bunches.count > 1U << 2 * bunches.search_shift)
      ++bunches.search_shift;
    return bunches;
  }

  [[nodiscard]] __host__ __device__ unsigned helpers() const { return n > Cells ? (n + Cells - 2) / Cells : 0; }
  [[nodiscard]] __device__ bool is_helper() const { return blockIdx.x >= count; }

  [[nodiscard]] __device__ unsigned start_of(unsigned segment) const {
    return smaller(offsets.start_of(segment, n), n);
  }

  /// The last bunch that starts no later than the element. The whole block finds it, in one step or two.
  [[nodiscard]] __device__ unsigned holding(unsigned element) const {
    unsigned bunch = 0;
    unsigned end = count;
#pragma unroll 1
    for (unsigned shift = search_shift;; shift = 0) {
      const unsigned probed = bunch + ((threadIdx.x + 1) << shift);
      bunch += __syncthreads_count(probed < end && start_of(probed * size) <= element) << shift;
      if (shift == 0) return bunch;
      end = smaller(bunch + (1U << shift), count);
    }
  }

  /// The whole block calls this. A helper that is not needed gets no elements.
  [[nodiscard]] __device__ BunchTile own_tile() const {
    constexpr unsigned offsets_a_line = line_bytes / sizeof(std::int64_t);
    const unsigned sought = (blockIdx.x - count) * Cells;
    const unsigned first_segment = (is_helper() ? holding(sought) : blockIdx.x) * size;
    const unsigned some = smaller(size, segments - first_segment);
    const unsigned begin = start_of(first_segment);
    const unsigned end = start_of(first_segment + some);
    if (threadIdx.x * offsets_a_line < some)
      ptx::prefetch_line(offsets.address_of(first_segment + threadIdx.x * offsets_a_line));
    const unsigned number = is_helper() ? (sought - begin) / Cells + 1 : 0;
    const unsigned first = begin + number * Cells;
    const unsigned elements = is_helper() && sought < begin ? 0 : left_of(end, first, Cells);
    return {first_segment, some, (begin + Cells - 1) / Cells, number, first, elements, first + elements >= end};
  }
};

}  // namespace
}  // namespace sumscan::detail
