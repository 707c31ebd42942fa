// Reduces or scans columns that are short and many. A thread walks down a few of them, and meets no other thread.
#pragma once

#include <sumscan/detail/parts/problem.cuh>
#include <sumscan/layouts.cuh>
#include <sumscan/tuning.cuh>

namespace sumscan::detail {
namespace {

/// Whether a thread for each column beats tiles: the columns must be many for their length, or the tiles nearly empty.
inline bool columns_are_short(const Columns& layout, std::size_t columns_a_row) {
  if (layout.length <= tuning::always_short_column) return true;
  if (layout.length * layout.width <= tuning::small_matrix) columns_a_row = tuning::columns_a_row_if_small;
  return layout.length <= tuning::longest_short_column && layout.count * layout.width >= layout.length * columns_a_row;
}

template <class Value>
constexpr unsigned columns_a_thread = larger<std::size_t>(16 / larger<std::size_t>(sizeof(Value), 4), 1);

template <bool Scans, class Problem>
__global__ __launch_bounds__(tuning::part_block) void short_columns_kernel(const Columns layout,
                                                                           const Problem problem) {
  using M = typename Problem::Monoid;
  using Value = typename M::Value;
  constexpr unsigned across = columns_a_thread<Value>;
  constexpr unsigned down = Scans ? 4 : 2;  // rows in flight; with more, fewer blocks would fit
  const Padded<M> padded(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});

  // A warp has neighbouring columns, and its lanes take turns at them.
  const std::size_t first_part = (std::size_t{blockIdx.x} * tuning::part_block + threadIdx.x - lane_id()) * across;
  const unsigned columns = count_from(first_part, across * warp_size, layout.count * layout.width);
  const auto own = [](unsigned i) { return i * warp_size + lane_id(); };
  const auto exists = [&](unsigned i) { return own(i) < columns; };
  if (columns == 0) return;
  std::size_t tops[across];
  Maybe<M> totals[across];
#pragma unroll
  for (unsigned i = 0; i < across; ++i) {
    tops[i] = first_part + smaller(own(i), columns - 1);
    if (layout.count > 1) tops[i] += tops[i] / layout.width * (layout.length - 1) * layout.width;
    totals[i] = padded.identity();
  }

  const auto length = static_cast<unsigned>(layout.length);
#pragma unroll 1
  for (unsigned first_row = 0; first_row < length; first_row += down) {
    Run<Value, down * across> loaded;
#pragma unroll
    for (unsigned row = 0; row < down; ++row) {
      const auto in = from(problem.source, smaller(first_row + row, length - 1) * layout.width);
#pragma unroll
      for (unsigned i = 0; i < across; ++i) loaded.item[row * across + i].value = in.template at<M>(tops[i]);
    }
#pragma unroll
    for (unsigned row = 0; row < down; ++row) {
      if (first_row + row >= length) break;
      [[maybe_unused]] Run<Value, across> outputs;
#pragma unroll
      for (unsigned i = 0; i < across; ++i) {
        [[maybe_unused]] const Maybe<M> previous = totals[i];
        totals[i] = padded(totals[i], padded.wrap(loaded.item[row * across + i].value));
        if constexpr (Scans) {
          outputs.item[i].value =
              padded.unwrap(padded(problem.initial.get(padded), pick(problem.exclusive, previous, totals[i])));
        }
      }
      if constexpr (Scans) {
        const std::size_t row_start = (first_row + row) * layout.width;
        if (layout.count == 1) {
          store_in_sectors(from(problem.sink, row_start + first_part), outputs, columns,
                           [](const Value& value) { return Problem::result(value); });
        } else {
#pragma unroll
          for (unsigned i = 0; i < across; ++i) {
            if (exists(i)) from(problem.sink, row_start).put(tops[i], problem.result(outputs.item[i].value));
          }
        }
      }
    }
  }
  if constexpr (!Scans) {
#pragma unroll
    for (unsigned i = 0; i < across; ++i) {
      if (exists(i)) problem.put_total(first_part + own(i), padded.unwrap(totals[i]), tops[i], layout.width);
    }
  }
}

template <bool Scans, class Problem>
cudaError_t walk_short_columns(const Columns& layout, const Problem& problem, cudaStream_t stream) {
  const std::size_t a_block = std::size_t{tuning::part_block} * columns_a_thread<typename Problem::Value>;
  return launch(short_columns_kernel<Scans, Problem>, divide_up(layout.count * layout.width, a_block),
                tuning::part_block, 0, stream, layout, problem);
}

}  // namespace
}  // namespace sumscan::detail
