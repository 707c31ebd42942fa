// Reduces rows. A few lanes share a short row, and take the rows of their slice in turn. A long row takes several
// warps.
#pragma once

#include <sumscan/detail/carries/segmented_route.cuh>
#include <sumscan/detail/tiles/row_slicer.cuh>

namespace sumscan::detail {
namespace {

/// As add_up_run, for a run of whole, aligned packs that starts at the element `first`.
template <class L, class Staged>
__device__ Maybe<L> add_up_packs(const L& local, const Staged& staged, unsigned first, unsigned length) {
  constexpr int size = Pack<typename Staged::Item>::size;
  if (length == 0) return Padded<L>(local).identity();
  const auto head = staged.template load<Fetch::aligned>(first / size);
  return Padded<L>::wrap(add_up_items(local, staged.get(head, 0), 0, [&](const auto& take) {
#pragma unroll
    for (int i = 1; i < size; ++i) take(staged.get(head, i));
#pragma unroll 2
    for (unsigned later = 1; later < length / size; ++later) {
      const auto pack = staged.template load<Fetch::aligned>(first / size + later);
#pragma unroll
      for (int i = 0; i < size; ++i) take(staged.get(pack, i));
    }
  }));
}

/// Each lane takes several rows side by side, which shares out the cost of the loops. Returns how many rows are done.
template <class L, class Staged, class Put>
__device__ unsigned add_up_tiny_rows(const L& local, const Staged& staged, unsigned rows, unsigned width,
                                     const Put& put) {
  constexpr unsigned at_once = 4;
  unsigned done = 0;
#pragma unroll 1
  for (; done + at_once * warp_size <= rows; done += at_once * warp_size) {
    const auto element = [&](unsigned k, unsigned i) { return staged[(done + k * warp_size + lane_id()) * width + i]; };
    Run<typename L::Value, at_once> totals;
#pragma unroll
    for (unsigned k = 0; k < at_once; ++k) totals.item[k].value = L::of(element(k, 0), 0);
#pragma unroll 1
    for (unsigned i = 1; i < width; ++i) {
#pragma unroll
      for (unsigned k = 0; k < at_once; ++k)
        totals.item[k].value = local.extended(totals.item[k].value, element(k, i), i);
    }
#pragma unroll
    for (int k = 0; k < at_once; ++k)
      put(std::ptrdiff_t{done + lane_id() + k * warp_size}, L::in_part(Padded<L>::wrap(totals.item[k].value), 0));
  }
  return done;
}

template <class Problem>
using ReduceJoin = Segmented<typename Problem::Monoid>;

template <class Problem>
__global__ __launch_bounds__(tuning::part_block, within_limits(8, tuning::part_block)) void reduce_rows_kernel(
    const SegmentedRoute<ReduceJoin<Problem>> route, const RowSlicer slicer, const Problem problem,
    const bool by_packs) {
  using L = Local<typename Problem::Monoid>;
  using Source = typename Problem::Input;
  auto planes = WarpPlanes::of<Footprint<Source>>(slicer.cells(), Footprint<Source>::of(slicer.cells()));
  const L local(problem.combine);
  const Padded<L> padded(local);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  Link link = route.link();

  const RowSlice slice = slicer.slice_of(link, false);
  SliceLoader<RowSlice> loader{slice, planes};
  const auto [own_row, skipped] = slice.seat();
  const unsigned length = slice.run_length();
  const unsigned lanes = slicer.shape.lanes.value;
  const unsigned spacing = slicer.width.value + slicer.shape.padding;
  const auto put = problem.results_from(slice.first_row);
  const auto staged = stage<LastItem<Source>>(problem.source, loader, [&] { route.begin(link); });
  const bool are_tiny = lanes == 1 && !by_packs && !adds_up_runs<L>;
  const unsigned done = are_tiny ? add_up_tiny_rows(local, staged, slice.rows, spacing, put) : 0;
  Maybe<L> total = padded.identity();
#pragma unroll 1
  for (unsigned row = done + own_row; row - own_row < slice.rows; row += slicer.shape.lanes.into(warp_size)) {
    const unsigned first = row * spacing + skipped;
    const unsigned count = row < slice.rows ? length : 0;
    total = by_packs ? add_up_packs(local, staged, first, count)
                     : add_up_run(local, [&](unsigned i) { return staged[first + i]; }, 0, count);
    total = L::moved(total, skipped);
#pragma unroll 1
    for (int step = 1; step < static_cast<int>(lanes); step *= 2) total = padded(total, shuffle_down(total, step));
    if (slicer.shape.slices == 1 && skipped == 0 && count > 0) put(row, L::in_part(total, 0));
  }
  if (slicer.shape.slices == 1) return;

  const ReduceJoin<Problem> join(problem.combine);
  const auto own = L::in_part(broadcast(total, 0), std::size_t{slice.piece} * slicer.width.value);
  const bool ends_row = slice.piece + 1 == slicer.shape.slices;
  link.wants_carry = route.is_last(link);
  const auto before = route.before_warp(join, link, {pick(ends_row, join.padded.identity(), own), ends_row ? 1U : 0U});
  if (ends_row && slice.rows > 0 && lane_id() == 0) put(0, join.padded(before.open, own));
}

template <class Problem>
cudaError_t reduce_layout(const Rows& rows, const Problem& problem, Scratch scratch, cudaStream_t stream) {
  using Source = typename Problem::Input;
  constexpr unsigned bytes = Footprint<Source>::element_bytes;
  constexpr unsigned pack_size = Pack<LastItem<Source>>::size;
  constexpr bool is_costly =
      adds_up_runs<typename Problem::Monoid> && sizeof(typename Problem::Value) > 2 * sizeof(LastItem<Source>);
  RowShape shape = shape_to_reduce(rows.width, Source::arrays, bytes, sizeof(LastItem<Source>), pack_size, is_costly);
  if (shape.slices == 1) {
    int multiprocessors = 0;
    if (const cudaError_t error = count_multiprocessors(multiprocessors)) return error;
    const std::size_t to_fill_the_gpu =
        rows.count / shape.rows / (tuning::row_slices_a_multiprocessor * multiprocessors);
    const std::size_t in_a_round = shape.rows * (rows.width + shape.padding);
    const std::size_t to_fill_a_copy = divide_up(tuning::row_copy_bytes, in_a_round * sizeof(LastItem<Source>));
    const std::size_t that_fit =
        std::size_t{warp_size} * tuning::row_reduce_run_bytes(Source::arrays) / (in_a_round * bytes);
    const std::size_t rounds = larger<std::size_t>(
        smaller(smaller(to_fill_a_copy + (to_fill_a_copy > 4 ? 2 : 0), that_fit), to_fill_the_gpu), 1);
    shape.rows *= rounds > 4 ? rounds / 4 * 4 : rounds;  // Tiny rows go four rounds at a time.
  }
  const RowSlicer slicer{rows, shape};
  const bool by_packs = problem.source.aligned() && (rows.width | rows.stride) % pack_size == 0;
  return launch_chains(reduce_rows_kernel<Problem>, chains_of(slicer), tuning::part_block,
                       tuning::part_warps * Footprint<Source>::of(slicer.cells()), scratch, stream, slicer, problem,
                       by_packs);
}

}  // namespace
}  // namespace sumscan::detail
