// Cuts long columns into tiles. A strip is some neighbouring columns, and its tiles, from the top down, form a chain
// with one total for each column. A block's threads stand in tiers across the strip, so they read rows side by side.
#pragma once

#include <sumscan/detail/carries/column_route.cuh>
#include <sumscan/detail/operands/part_problem.cuh>
#include <sumscan/detail/threads/run.cuh>
#include <sumscan/layouts.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {
namespace {

/// A seat is one thread's place in a tile.
struct ColumnSeat {
  unsigned column;  // in the strip
  unsigned tier;
  bool busy;
  std::size_t part;
  std::size_t corner;  // the index of the tile's first element
  unsigned rows;       // in this tile
  unsigned columns;    // in this tile
  std::size_t left;    // the strip's first column
};

/// What a tile has of one column.
struct ColumnPiece {
  std::size_t first;  // the index of its top element
  std::size_t width;  // of the matrix
  std::size_t top;    // the rows above it
  unsigned rows;
};

/// The total of one tier's run. The tiers take turns at the rows, which reads a narrow matrix in order, unless the
/// operands must keep their order.
template <class Problem, class M = typename Problem::Monoid>
__device__ Maybe<M> add_up_tier(const Problem& problem, const ColumnPiece& piece, unsigned tier, unsigned tiers,
                                unsigned run) {
  const Local<M> local(problem.combine);
  const unsigned step = M::commutes ? tiers : 1;
  const unsigned first_row = M::commutes ? tier : tier * run;
  const unsigned left = piece.rows - smaller(first_row, piece.rows);
  const unsigned count = left >= step * run ? run : (left + step - 1) / step;
  const auto in = from(problem.source, piece.first + first_row * piece.width);
  return local.in_part(add_up_spaced(local, in, count, step * piece.width), piece.top + first_row, step);
}

inline bool is_small(const Columns& layout) {
  return layout.count * layout.length * layout.width <= tuning::small_matrix;
}

struct ColumnTiles {
  Columns layout;
  SmallDivisor strip;  // columns
  unsigned tiers;
  unsigned band;     // So many strips go down together, which reads longer pieces of each row.
  Divisor bands;     // in a matrix
  unsigned overlap;  // columns that a strip shares with the next
  unsigned fan_bits;
  unsigned run = 0;  // A whole tile has so many rows for each tier.

  /// A small matrix is bound by latency. Narrow strips give it short chains, unless it has too few rows for their
  /// tiers.
  static unsigned usual_strip(const Columns& layout, std::size_t element_bytes) {
    unsigned strip = tuning::usual_strip(element_bytes);
    while (is_small(layout) && strip > tuning::small_strip && strip * layout.length > tuning::small_tile) strip /= 2;
    return strip;
  }

  /// Cuts a matrix into strips of `strip` columns, and puts those in bands.
  template <class Route>
  static ColumnTiles of(const Columns& layout, unsigned block, unsigned strip, unsigned overlap = 0) {
    const std::size_t strips = divide_up(layout.width - overlap, strip - overlap);
    // The fan decides the order of additions, so it does not count the strips that an overlap adds.
    const unsigned fan_bits = Route::scans
                                  ? tuning::column_scan_fan_bits(is_small(layout) ? 1 : divide_up(layout.width, strip))
                                  : tuning::column_reduce_fan_bits(sizeof(typename Route::Value));
    const std::size_t tile_words = std::size_t{strip} * Words<typename Route::Value>::count;
    const std::size_t that_fit = tuning::words_of_a_band(tile_words) / (tile_words << fan_bits);
    const Divisor bands(divide_up(strips, smaller(that_fit, tuning::most_strips_in_band)));
    return {layout,        SmallDivisor(strip),
            block / strip, static_cast<unsigned>(divide_up(strips, bands.value)),
            bands,         overlap,
            fan_bits};
  }

  [[nodiscard]] __host__ __device__ unsigned rows() const { return tiers * run; }
  /// The tiers that have a run, if each in turn takes a whole one of so many rows.
  [[nodiscard]] __device__ unsigned tiers_in(unsigned some) const {
    return some == rows() ? tiers : (some + run - 1) / run;
  }
  [[nodiscard]] std::size_t strips() const { return layout.count * bands.value * band; }

  [[nodiscard]] ChainShape chains() const {
    const std::size_t links = divide_up(layout.length, rows());
    return {strips() * links, static_cast<unsigned>(links), strip, fan_bits, Divisor(band)};
  }

  /// A reverse scan takes both the matrices and their tiles from the end.
  [[nodiscard]] __device__ ColumnSeat seat(Link& link, bool reverse) const {
    const auto [turn, own_band] = bands.into(link.chain);
    const unsigned tier = strip.into(threadIdx.x);
    const unsigned column = strip.rest_of(threadIdx.x);
    const std::size_t matrix = lowest_of(turn, 1, layout.count, reverse);
    const std::size_t left = (std::size_t{own_band} * band + link.in_band) * (strip.value - overlap);
    const unsigned own_rows = count_from(std::size_t{link.place} * rows(), rows(), layout.length);
    const std::size_t top = lowest_of(std::size_t{link.place} * rows(), own_rows, layout.length, reverse);
    link.columns = left + overlap < layout.width ? count_from(left, strip.value, layout.width) : 0;
    return {column,
            tier,
            tier < tiers && column < link.columns,
            matrix * layout.width + left + column,
            (matrix * layout.length + top) * layout.width + left,
            own_rows,
            link.columns,
            left};
  }
};

}  // namespace
}  // namespace sumscan::detail
