// Cuts rows into runs in a way that depends on their width alone, which is why a row's bits do not depend on its batch.
//
// A bundle is the elements that a number of lanes share evenly:
//
//   a row fits in   a bundle is       lanes
//   a run           several rows      1
//   a slice         a row             2 to 32
//   neither         a piece of a row  32; the row takes half a tile or whole tiles
//
// If too many runs would start in one bank, the image pads the bundles so that all runs lie the same odd distance
// apart.
#pragma once

#include <sumscan/detail/parts/divisors.cuh>
#include <sumscan/detail/parts/slices.cuh>
#include <sumscan/detail/parts/stretch.cuh>
#include <sumscan/layouts.cuh>

namespace sumscan::detail {
namespace {

struct RowShape {
  SmallDivisor bundle;
  SmallDivisor lanes;
  SmallDivisor piece;      // the most elements that a slice has of one row
  unsigned pitch = 0;      // the length of a whole run, or one more
  unsigned rows = 1;       // in a slice
  unsigned slices = 1;     // in a row
  unsigned conflicts = 1;  // without padding
  unsigned padding = 0;
  std::uint64_t tails = 0;  // of a run that holds whole rows
};

/// The most runs that start in one bank, without padding.
inline unsigned bank_conflicts(const RowShape& shape) {
  unsigned in_bank[warp_size]{};
  unsigned most = 0;
  for (unsigned bundle = 0; bundle < smaller<unsigned>(shape.rows, warp_size); ++bundle) {
    for (unsigned lane = 0; lane < shape.lanes.value; ++lane)
      most = larger(most, ++in_bank[(bundle * shape.bundle.value + lane * shape.pitch) % warp_size]);
  }
  return most;
}

/// For runs of up to `items` elements, which is odd.
inline RowShape shape_of_rows(std::size_t width, std::size_t items) {
  const auto pitch_for = [&](std::size_t lanes) { return static_cast<unsigned>(divide_up(width, lanes) | 1U); };
  const std::size_t runs = divide_up(width, items);
  RowShape shape;
  if (runs == 1) {
    auto rows = static_cast<unsigned>(items / width);
    if (rows > 2 && rows % 2 == 0) --rows;  // an odd number spreads the runs over more banks
    shape.bundle = SmallDivisor(rows * width);
    shape.pitch = shape.bundle.value | 1U;
    shape.rows = rows * warp_size;
    for (unsigned row = 1; row <= rows; ++row) shape.tails |= std::uint64_t{1} << (row * width - 1);
  } else if (runs <= warp_size) {
    shape.rows = static_cast<unsigned>(warp_size / runs);
    shape.lanes = SmallDivisor(warp_size / shape.rows);
    shape.bundle = SmallDivisor(width);
    shape.pitch = pitch_for(shape.lanes.value);
  } else {
    constexpr std::size_t tile = tuning::part_block;
    const std::size_t team = 2 * runs <= tile ? tile / 2 : tile;
    shape.pitch = pitch_for(divide_up(runs, team) * team);
    shape.slices = static_cast<unsigned>(divide_up(width, team * shape.pitch) * (team / warp_size));
    shape.lanes = SmallDivisor(warp_size);
    shape.bundle = SmallDivisor(std::size_t{warp_size} * shape.pitch);
  }
  shape.piece = SmallDivisor(smaller<std::size_t>(width, shape.bundle.value));
  shape.conflicts = bank_conflicts(shape);
  if (shape.conflicts > tuning::most_bank_conflicts)
    shape.padding = shape.lanes.value * shape.pitch - shape.bundle.value;
  return shape;
}

struct RowSlice : DenseSlice {
  const RowShape& shape;
  std::size_t first_row;
  unsigned rows;
  std::size_t input;
  std::size_t gap;  // between the input's rows

  [[nodiscard]] __device__ std::size_t first_input() const { return input; }
  [[nodiscard]] __device__ bool has_gaps() const { return gap != 0 && rows > 1; }
  [[nodiscard]] __device__ std::size_t place(std::size_t i) const {
    return i + shape.piece.into(static_cast<unsigned>(i)) * gap;
  }
  [[nodiscard]] __device__ bool is_padded() const { return shape.padding != 0; }
  [[nodiscard]] __device__ unsigned slot(unsigned i) const { return i + shape.bundle.into(i) * shape.padding; }
};

template <class Value>
struct RowSlicer {
  using Room = detail::Room<sizeof(Value)>;
  static constexpr int blocks_resident = tuning::row_blocks_resident(sizeof(Value));
  static constexpr unsigned most_places = tuning::stretched_row_items(sizeof(Value)) * warp_size;
  static constexpr std::size_t usual_tile = std::size_t{Room::places} * part_warps;
  static constexpr std::size_t stretched_tile = std::size_t{most_places} * part_warps;
  static constexpr std::size_t widest_to_scan =
      larger(usual_tile * tuning::most_row_tiles(sizeof(Value)), stretched_tile);
  static_assert(most_places * most_places / 2 < 1U << SmallDivisor::shift, "bundles must suit a SmallDivisor");
  Rows layout;
  RowShape shape;

  /// Runs of about 32 elements tend to start in the same banks, which runs of half that length may not.
  static RowShape shape_for(std::size_t width) {
    constexpr std::size_t stretched = most_places / warp_size;
    const auto fits_if_stretched = [&](std::size_t runs) {
      return width > runs * Room::items && width <= runs * stretched;
    };
    const RowShape shape =
        shape_of_rows(width, fits_if_stretched(1) || fits_if_stretched(tuning::part_block) ? stretched : Room::items);
    const unsigned half = shape.pitch / 2 | 1U;
    if (shape.conflicts <= tuning::harmless_bank_conflicts || half * sizeof(Value) < tuning::least_halved_run)
      return shape;
    const RowShape halved = shape_of_rows(width, half);
    return halved.conflicts <= tuning::harmless_bank_conflicts ? halved : shape;
  }

  [[nodiscard]] __host__ __device__ unsigned room_size() const { return Room::size_for(shape.pitch); }

  [[nodiscard]] ChainShape chains() const {
    return {divide_up(divide_up(layout.count, shape.rows) * shape.slices, part_warps),
            static_cast<unsigned>(divide_up(shape.slices, part_warps))};
  }

  template <class Source>
  __device__ RowSlice locate(unsigned tile, const Source& /*source*/, Room& /*room*/) const {
    // A row's slices are a whole number of tiles, or divide one.
    const bool tall = shape.slices > part_warps;
    const unsigned links = shape.slices / part_warps;
    const std::size_t index = std::size_t{tile} * part_warps + warp_id();
    const std::size_t row = (tall ? tile / links : index >> (__ffs(static_cast<int>(shape.slices)) - 1)) * shape.rows;
    const auto piece = static_cast<unsigned>(shape.slices == 1 ? 0 : index - row * shape.slices);
    const std::size_t column = std::size_t{piece} * shape.piece.value;
    const unsigned rows = count_from(row, shape.rows, layout.count);
    const unsigned count = rows * count_from(column, shape.piece.value, layout.width);

    const unsigned bundle = shape.lanes.into(lane_id());
    const unsigned in_bundle = smaller(count - smaller(bundle * shape.bundle.value, count), shape.bundle.value);
    const unsigned skipped = (lane_id() - bundle * shape.lanes.value) * shape.pitch;
    const unsigned length = smaller(in_bundle - smaller(skipped, in_bundle), shape.pitch);
    const std::uint64_t past_end = std::uint64_t{1} << length;
    const bool ends_row = column + skipped + length == layout.width;
    const std::uint64_t tails = (shape.tails & (past_end - 1)) | (ends_row ? past_end >> 1U : 0);
    return {
        {row * layout.width + column, count, bundle * (shape.bundle.value + shape.padding) + skipped, length, tails},
        shape,
        row,
        rows,
        row * layout.stride + column,
        layout.stride - layout.width};
  }
};

/// From the first element of the input to its last.
inline std::size_t span_of(const Rows& rows) { return (rows.count - 1) * rows.stride + rows.width; }

template <bool Reverse, class Problem>
RowSlicer<typename Problem::Value> slicer_for(const Rows& rows, const Problem& /*problem*/) {
  return {rows, RowSlicer<typename Problem::Value>::shape_for(rows.width)};
}

}  // namespace
}  // namespace sumscan::detail
