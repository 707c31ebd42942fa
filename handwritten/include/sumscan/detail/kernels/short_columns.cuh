// Reduces or scans columns that are short and many. A thread walks down a few of them, and meets no other thread.
#pragma once

#include <sumscan/detail/base/launch.cuh>
#include <sumscan/detail/operands/part_problem.cuh>
#include <sumscan/detail/threads/run.cuh>
#include <sumscan/detail/tiles/loader.cuh>
#include <sumscan/layouts.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {
namespace {

/// Whether a thread for each column beats tiles: the columns must be many for their length, or the tiles nearly empty.
template <bool Scans>
bool columns_are_short(const Columns& layout) {
  constexpr std::size_t columns_a_row = Scans ? tuning::columns_a_row_to_scan : tuning::columns_a_row_to_reduce;
  if (layout.length <= tuning::always_short_column) return true;
  const std::size_t enough = layout.length * layout.width <= tuning::tiny_matrix
                                 ? layout.length * tuning::columns_a_row_if_tiny
                                 : larger(layout.length * columns_a_row, tuning::many_columns);
  return layout.length <= tuning::longest_short_column && layout.count * layout.width >= enough;
}

template <class Problem>
using ColumnItem = decltype(any_value<const typename Problem::Input&>()[0]);

template <class Problem>
constexpr unsigned columns_a_thread = larger<std::size_t>(16 / larger<std::size_t>(sizeof(ColumnItem<Problem>), 4), 1);

template <bool Scans, class Problem>
__global__ __launch_bounds__(tuning::part_block) void short_columns_kernel(const Columns layout,
                                                                           const Problem problem) {
  using M = typename Problem::Monoid;
  using L = std::conditional_t<Scans, Lifting<M>, Local<M>>;
  constexpr unsigned across = columns_a_thread<Problem>;
  constexpr unsigned down = Scans ? 4 : 2;  // With more rows in flight, fewer blocks would fit.
  const L local(problem.combine);
  const Padded<M> padded(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});

  // A warp has neighbouring columns, and its lanes take turns at them.
  const std::size_t first_part = (std::size_t{blockIdx.x} * tuning::part_block + threadIdx.x - lane_id()) * across;
  const unsigned columns = count_from(first_part, across * warp_size, layout.count * layout.width);
  const auto own = [](unsigned i) { return i * warp_size + lane_id(); };
  if (columns == 0) return;
  std::size_t tops[across];
  Run<typename L::Value, across> totals;
#pragma unroll
  for (unsigned i = 0; i < across; ++i) {
    tops[i] = first_part + smaller(own(i), columns - 1);
    if (layout.count > 1) tops[i] += tops[i] / layout.width * (layout.length - 1) * layout.width;
    totals.item[i] = blank<typename L::Value>();
  }

  const auto length = static_cast<unsigned>(layout.length);
  const auto start_of = [&](unsigned row) {
    return (Scans && problem.reverse ? length - 1 - row : row) * layout.width;
  };
  [[maybe_unused]] const Maybe<M> initial = problem.initial.get(padded);
#pragma unroll 1
  for (unsigned first_row = 0; first_row < length; first_row += down) {
    Run<ColumnItem<Problem>, down * across> loaded;
#pragma unroll
    for (unsigned i = 0; i < down * across; ++i)
      loaded.item[i].value =
          from(problem.source, start_of(smaller(first_row + i / across, length - 1)))[tops[i % across]];
#pragma unroll
    for (unsigned step = 0; step < down; ++step) {
      const unsigned row = first_row + step;
      if (Scans && row >= length) break;  // In a reduction, the compiler would move the loads behind this.
      [[maybe_unused]] Run<typename Problem::Out, across> outputs;
#pragma unroll
      for (unsigned i = 0; i < across; ++i) {
        auto& total = totals.item[i].value;
        const auto& item = loaded.item[step * across + i].value;
        [[maybe_unused]] const auto previous = pick(row == 0, Padded<L>(local).identity(), Padded<L>::wrap(total));
        if (step == 0) {
          total = row == 0 ? L::of(item, 0) : local.extended(total, item, row);
        } else {
          total = pick(row < length, local.extended(total, item, row), total);
        }
        if constexpr (Scans) {
          const Maybe<M> shown = pick(problem.exclusive, previous, padded.wrap(total));
          outputs.item[i].value = problem.result(padded.unwrap(resumes<M> ? shown : padded(initial, shown)));
          if (layout.count > 1 && own(i) < columns)
            from(problem.sink, start_of(row)).put(tops[i], outputs.item[i].value);
        }
      }
      if constexpr (Scans) {
        if (layout.count == 1)
          store_in_sectors(from(problem.sink, start_of(row) + first_part), outputs, columns, Unchanged{});
      }
    }
  }
  if constexpr (!Scans) {
    const auto put = problem.results_from(first_part + lane_id());
#pragma unroll
    for (unsigned i = 0; i < across; ++i) {
      if (own(i) < columns) put(i * warp_size, L::in_part(Padded<L>::wrap(totals.item[i].value), 0), length > 0);
    }
  }
}

template <bool Scans, class Problem>
cudaError_t walk_short_columns(const Columns& layout, const Problem& problem, cudaStream_t stream) {
  const std::size_t blocks =
      divide_up(layout.count * layout.width, std::size_t{tuning::part_block} * columns_a_thread<Problem>);
  return launch(short_columns_kernel<Scans, Problem>, blocks, tuning::part_block, 0, stream, layout, problem);
}

}  // namespace
}  // namespace sumscan::detail
