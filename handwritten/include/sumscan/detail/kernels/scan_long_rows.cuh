// Scans long rows with the flat scan's kernel. Each row of the grid takes a row of the matrix as if it were a whole
// input, in a shape that its width alone decides.
#pragma once

#include <sumscan/detail/kernels/flat_launches.cuh>
#include <sumscan/detail/operands/views.cuh>
#include <sumscan/layouts.cuh>

namespace sumscan::detail {
namespace {

/// `n` is the width.
template <bool Inclusive, bool Reverse, class Source, class M, class Sink>
struct LongRowsProblem : ScanProblem<Inclusive, Reverse, Source, M, Sink> {
  std::size_t stride;
  std::size_t first_row = 0;  // of this launch
  unsigned tiles = 0;         // in a row

  __device__ auto own() const {
    const std::size_t row = first_row + blockIdx.y;
    auto row_in = from(this->source, row * stride);
    auto row_out = from(this->sink, row * this->n);
    return ScanProblem<Inclusive, Reverse, decltype(row_in), M, decltype(row_out)>{row_in, row_out, this->n,
                                                                                   this->combine};
  }

  /// The tile ahead may be in a later row.
  template <class OwnSlice>
  __device__ void prefetch_ahead(std::size_t position, std::size_t tile_size) const {
    const auto tile = static_cast<unsigned>(position / tile_size) + this->prefetch_tiles;
    const unsigned row = blockIdx.y + tile / tiles;
    if (row < gridDim.y) {
      const OwnSlice ahead(tile % tiles * tile_size + position % tile_size, this->n);
      ahead.prefetch(from(this->source, (first_row + row) * stride));
    }
  }
};

template <class Problem, class M>
cudaError_t scan_long_rows(Problem problem, std::size_t count, const Initial<M>& initial, Scratch scratch,
                           cudaStream_t stream) {
  constexpr tuning::ScanShape shape = tuning::scan_of_any_size;
  constexpr int items = tuning::items_for(shape, Problem::element_bytes);
  using Route = ScannerRoute<shape.block, CarryMonoid<M>, RowScratch>;
  problem.tiles = static_cast<unsigned>(divide_up(problem.n, static_cast<std::size_t>(shape.block) * items));

  // A row that needs more than the whole mailbox goes alone, in several chunks.
  const std::size_t row_words = divide_up(Route::words_for(problem.tiles), words_per_line) * words_per_line;
  const RowScratch shared{scratch, static_cast<unsigned>(smaller<std::size_t>(row_words, scratch.words))};
  const std::size_t at_once = smaller<std::size_t>(scratch.words / shared.row_words, most_grid_rows);
  for (; problem.first_row < count; problem.first_row += at_once) {
    const std::size_t rows = smaller(count - problem.first_row, at_once);
    if (const auto error = launch_scan<shape.block, items, shape.route, true>(problem, initial, shared, stream, rows))
      return error;
  }
  return cudaSuccess;
}

}  // namespace
}  // namespace sumscan::detail
