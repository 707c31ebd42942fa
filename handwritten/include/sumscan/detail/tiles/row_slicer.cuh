// Cuts rows into runs in a way that depends on their width alone, which is why a row's bits do not depend on its batch.
//
// A bundle is the elements that a number of lanes share evenly:
//
//   a row fits in   a bundle is                         lanes
//   a run           a row, or in a scan several rows    1
//   a slice         a row                               2 to 32
//   neither         a piece of a row                    32; the row takes half a tile or whole tiles
//
// If too many runs of a scan would start in one bank, the bundles are padded: by a few clumps, or else so that all runs
// lie the same odd distance apart. A reduction avoids such conflicts by its choice of lanes, and reads whole vectors
// where it can.
#pragma once

#include <sumscan/detail/base/divisor.cuh>
#include <sumscan/detail/tiles/scan_run.cuh>
#include <sumscan/layouts.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {
namespace {

struct RowShape {
  SmallDivisor bundle;
  SmallDivisor lanes;
  unsigned pitch;       // the length of a whole run, or a little more
  unsigned rows = 1;    // in a slice
  unsigned slices = 1;  // in a row
  unsigned padding = 0;
  std::uint64_t ends = 0;  // of a run that holds whole rows

  /// A row that takes several slices, in runs of up to `longest` elements. The pitch is an odd number of units.
  static RowShape in_pieces(std::size_t width, unsigned longest, unsigned unit = 1) {
    const std::size_t runs = divide_up(width, longest);
    const std::size_t team = runs <= tuning::part_block / 2 ? tuning::part_block / 2 : tuning::part_block;
    const auto pitch = static_cast<unsigned>(divide_up(width, divide_up(runs, team) * team * unit) | 1U) * unit;
    const auto slices = static_cast<unsigned>(divide_up(width, team * pitch) * (team / warp_size));
    return {SmallDivisor(std::size_t{warp_size} * pitch), SmallDivisor(warp_size), pitch, 1, slices};
  }

  /// Counts the cells of a slice whose rows or pieces have this width.
  [[nodiscard]] __host__ __device__ unsigned cells(std::size_t width) const {
    const auto elements = static_cast<unsigned>(rows * width);
    return larger(pitch, (elements + bundle.into(elements) * padding + warp_size - 1) / warp_size) * warp_size;
  }

  /// The most runs that start in one bank, if each lane reads `read_bytes` at once.
  [[nodiscard]] unsigned conflicts(unsigned element_bytes, unsigned read_bytes) const {
    const unsigned shift = read_bytes % 32 == 0 ? 5 : read_bytes % 16 == 0 ? 4 : read_bytes % 8 == 0 ? 3 : 2;
    const unsigned banks = line_bytes >> shift;
    unsigned in_bank[warp_size]{};
    unsigned most = 0;
    for (unsigned own = 0, lane = 0; own < rows && lane + lanes.value <= warp_size && lane < banks; ++own) {
      for (unsigned rank = 0; rank < lanes.value && lane < banks; ++rank, ++lane)
        most = larger(
            most, ++in_bank[(own * (bundle.value + padding) + rank * pitch) * element_bytes >> shift & (banks - 1)]);
    }
    return most;
  }
};

/// A run has up to `longest` elements, an odd number.
inline RowShape shape_with_runs(std::size_t width, unsigned longest) {
  const std::size_t runs = divide_up(width, longest);
  if (runs > warp_size) return RowShape::in_pieces(width, longest);
  if (runs > 1) {
    const auto rows = static_cast<unsigned>(warp_size / runs);
    const SmallDivisor lanes(warp_size / rows);
    return {SmallDivisor(width), lanes, static_cast<unsigned>(divide_up(width, lanes.value) | 1U), rows};
  }
  auto rows = static_cast<unsigned>(longest / width);
  if (rows > 2 && rows % 2 == 0) --rows;  // An odd number spreads the runs over more banks.
  RowShape shape{SmallDivisor(rows * width), SmallDivisor(1), static_cast<unsigned>(rows * width | 1U),
                 rows * warp_size};
  for (unsigned row = 1; row <= rows; ++row) shape.ends |= std::uint64_t{1} << (row * width - 1);
  return shape;
}

/// The shape with the padding, in whole clumps, that has the fewest conflicts and fits in so many cells.
inline RowShape padded_by_clumps(const RowShape& shape, std::size_t width, unsigned cell_bytes, unsigned most_cells) {
  RowShape best = shape;
  unsigned fewest = UINT32_MAX;
  for (RowShape other = shape; width % 4 == 0 && fewest > 1 && (other.padding += 4) < warp_size;) {
    const unsigned conflicts = other.conflicts(cell_bytes, cell_bytes);
    if (conflicts >= fewest || other.cells(width) > most_cells) continue;
    best = other;
    fewest = conflicts;
  }
  return best;
}

/// An element takes `bytes` of the tile, and `cell_bytes` of its last plane.
inline RowShape shape_to_scan(std::size_t width, unsigned bytes, unsigned cell_bytes, bool is_busy) {
  // End flags have 64 bits, so no longer run may end with its row.
  const bool would_end_late = width % 65 == 0 || 65 % width == 0;
  const unsigned stretched = would_end_late ? tuning::stretched_run(bytes) : tuning::stretched_row_run(bytes);
  const std::size_t usual = tuning::scan_run(bytes);
  const bool fills_a_run = width > usual && width <= tuning::stretched_run(bytes);
  const bool fills_a_tile = width > usual * tuning::part_block && width <= std::size_t{stretched} * tuning::part_block;
  RowShape shape = shape_with_runs(width, is_busy || fills_a_run || fills_a_tile ? stretched : usual);
  const auto conflicts = [&](const RowShape& one) { return one.conflicts(cell_bytes, cell_bytes); };
  const auto is_good = [&](const RowShape& one) { return conflicts(one) <= tuning::harmless_bank_conflicts; };
  if (is_good(shape)) return shape;

  // Shorter runs may start in different banks, and still go in bulk. Two planes need that more than long runs.
  const RowShape padded = padded_by_clumps(shape, width, cell_bytes, warp_size * (stretched + 1));
  const bool keeps_its_runs = is_busy && bytes == cell_bytes && is_good(padded);
  for (RowShape other = shape; !keeps_its_runs && other.pitch >= 3;) {
    other = shape_with_runs(width, other.pitch - 2);
    if (std::size_t{other.pitch} * bytes < tuning::least_run_bytes) break;
    if (is_good(other)) return other;
  }
  if (is_good(padded)) return padded;
  if (conflicts(shape) > tuning::most_bank_conflicts)
    shape.padding = shape.lanes.value * shape.pitch - shape.bundle.value;
  return shape;
}

/// The fewest lanes, a power of two, and then the shortest runs, that have no harmful conflicts. If totals are costly
/// to join, rows of whole packs are padded instead of taking more lanes.
inline RowShape shape_to_reduce(std::size_t width, int arrays, unsigned bytes, unsigned item_bytes, unsigned pack_size,
                                bool is_costly) {
  const unsigned unit = width % pack_size == 0 ? pack_size : 1;
  const unsigned step = larger(unit, 4 / item_bytes);
  const unsigned longest = (tuning::row_reduce_run_bytes(arrays) / bytes / step | 1U) * step;
  for (unsigned lanes = 1; lanes <= warp_size; lanes *= 2) {
    const std::size_t least = divide_up(width, std::size_t{lanes} * step) * step;
    for (std::size_t pitch = least; pitch <= smaller<std::size_t>(least + (lanes > 1 ? 3 * step : 0), longest);
         pitch += step) {
      const RowShape shape{SmallDivisor(width), SmallDivisor(lanes), static_cast<unsigned>(pitch), warp_size / lanes};
      if (width * item_bytes <= vector_bytes ||
          shape.conflicts(item_bytes, unit * item_bytes) <= tuning::harmless_bank_conflicts)
        return shape;
    }
    if (const std::size_t pitch = (least / unit | 1U) * unit;
        is_costly && unit > 1 && pitch <= longest && width <= tuning::widest_padded_row) {
      RowShape padded{SmallDivisor(width), SmallDivisor(lanes), static_cast<unsigned>(pitch), warp_size / lanes};
      padded.padding = static_cast<unsigned>(lanes * pitch - width);
      return padded;
    }
  }
  return RowShape::in_pieces(width, longest, step);
}

struct RowSlice : DenseSlice {
  const RowShape& shape;
  std::size_t first_row;
  unsigned rows;
  unsigned piece;  // of its row, in the scan's order
  std::size_t input;
  std::size_t gap;  // between the input's rows
  Divisor width;
  unsigned shift = 0;  // A reverse scan counts its padded bundles from the slice's end.

  [[nodiscard]] __device__ std::size_t first_input() const { return input; }
  [[nodiscard]] __device__ bool has_gaps() const { return gap != 0 && rows > 1; }
  [[nodiscard]] __device__ std::size_t place(std::size_t i) const {
    return i + width.into(static_cast<unsigned>(i)).whole * gap;
  }
  [[nodiscard]] __device__ bool is_padded() const { return shape.padding != 0; }
  [[nodiscard]] __device__ unsigned slot(unsigned i) const { return i + shape.bundle.into(i + shift) * shape.padding; }

  [[nodiscard]] __device__ bool keeps_together(unsigned size) const {
    return (width.value | count | gap | shape.padding) % size == 0;
  }

  /// This lane's bundle, and how many of that bundle's elements come before its run.
  [[nodiscard]] __device__ Quotient seat() const {
    const unsigned bundle = shape.lanes.into(lane_id());
    return {bundle, (lane_id() - bundle * shape.lanes.value) * shape.pitch};
  }

  [[nodiscard]] __device__ unsigned run_length() const {
    const auto [bundle, skipped] = seat();
    return left_of(left_of(count, bundle * shape.bundle.value, shape.bundle.value), skipped, shape.pitch);
  }
};

struct RowSlicer {
  Rows layout;
  RowShape shape;
  Divisor width = Divisor(smaller<std::size_t>(layout.width, shape.bundle.value));  // of a row's piece in a slice
  SmallDivisor row_slices = SmallDivisor(smaller<unsigned>(shape.slices, tuning::part_warps));  // in a tile

  /// Rows take only as much shared memory as their runs need, so short runs leave room for more blocks.
  static constexpr int most_blocks(unsigned /*element_bytes*/) { return 9; }

  [[nodiscard]] __host__ __device__ unsigned cells() const { return shape.cells(width.value); }

  [[nodiscard]] std::size_t slices() const { return divide_up(layout.count, shape.rows) * shape.slices; }
  [[nodiscard]] std::size_t slices_in_a_chain() const { return shape.slices; }
  [[nodiscard]] __device__ bool cuts_parts() const { return shape.slices > 1; }

  /// A row's slices are a whole number of tiles, or divide one.
  [[nodiscard]] __device__ RowSlice slice_of(const Link& link, bool reverse) const {
    const std::size_t own_row =
        (std::size_t{link.chain} * row_slices.into(tuning::part_warps) + row_slices.into(warp_id())) * shape.rows;
    const unsigned piece = link.place * tuning::part_warps + row_slices.rest_of(warp_id());
    const unsigned rows = count_from(own_row, shape.rows, layout.count);
    const unsigned columns = count_from(std::size_t{piece} * width.value, width.value, layout.width);
    const std::size_t row = lowest_of(own_row, rows, layout.count, reverse);
    const std::size_t column = lowest_of(std::size_t{piece} * width.value, columns, layout.width, reverse);
    const unsigned ragged = reverse ? shape.bundle.rest_of(rows * columns) : 0;
    return {{row * layout.width + column, rows * columns},
            shape,
            row,
            rows,
            piece,
            row * layout.stride + column,
            layout.stride - layout.width,
            width,
            ragged > 0 ? shape.bundle.value - ragged : 0};
  }

  template <class Problem>
  __device__ RowSlice locate(const Problem& problem, Link& link, SharedBuffer& /*buffer*/, RunPlace& run) const {
    const RowSlice slice = slice_of(link, problem.reverse);
    const auto [bundle, skipped] = slice.seat();
    const unsigned start = bundle * shape.bundle.value + skipped;
    const unsigned length = slice.run_length();
    const std::uint64_t own = length >= 64 ? UINT64_MAX : (std::uint64_t{1} << length) - 1;  // a bit for each element
    const bool ends_row = std::size_t{slice.piece} * width.value + skipped + length == layout.width;
    run = {static_cast<int>(slice.slot(problem.reverse ? slice.count - 1 - start : start)), problem.reverse ? -1 : 1,
           length, (shape.ends & own) | (ends_row ? own ^ own >> 1U : 0)};
    return slice;
  }
};

}  // namespace
}  // namespace sumscan::detail
