// Reduces rows. They are cut up as for a scan, and whichever thread holds a row's last element stores its total. If the
// operands may come in any order, rows that are longer than a tile go straight to registers instead.
#pragma once

#include <sumscan/detail/parts/row_slicer.cuh>

namespace sumscan::detail {
namespace {

template <class Slicer, class Problem>
__global__ __launch_bounds__(tuning::part_block, resident<Slicer>) void reduce_rows_kernel(
    const StretchChains<ReduceStretches<Problem>> chains, const Slicer slicer, const Problem problem) {
  using M = typename Problem::Monoid;
  auto room = Slicer::Room::of_this_warp(slicer.room_size());
  const ReduceStretches<Problem> join(problem.combine);
  const Padded<M> padded(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const Link link = chains.begin();

  const RowSlice slice = slicer.locate(chains.tile(), problem.source, room);
  const auto* const image = load_slice<M>(problem.source, slice, room);
  const auto put = [&](std::size_t row, const Maybe<M>& total) {
    problem.put_total(row, padded.unwrap(total), row * slicer.layout.stride);
  };

  if (slicer.shape.lanes.value == 1) {
    // Lanes take whole rows in turn, so that they store side by side.
    const unsigned width = slicer.shape.piece.value;
    for (unsigned row = lane_id(); row < slice.rows; row += warp_size)
      put(slice.first_row + row, add_up_run(problem.combine, image + slice.slot(row * width), 0, width));
    return;
  }
  const Maybe<M> own = add_up_run(problem.combine, image + slice.start, 0, slice.length);
  const bool ends = slice.tails != 0;
  const auto earlier =
      scan_stretches(join, {pick(ends, padded.identity(), own), ends ? 1U : 0U}, chains, link, chains.is_last(link));
  if (ends) put(slice.first_row + slicer.shape.lanes.into(lane_id()), padded(earlier.joined(join).open, own));
}

/// A block takes `span` elements of a row.
template <class Problem>
__global__ __launch_bounds__(tuning::part_block) void reduce_long_rows_kernel(
    const StretchChains<ReduceStretches<Problem>> chains, const Rows rows, const unsigned span, const Problem problem) {
  constexpr unsigned block = tuning::part_block;
  const ReduceStretches<Problem> join(problem.combine);
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const Link link = chains.begin();

  const std::size_t row = link.chain;
  const std::size_t column = std::size_t{link.place} * span + threadIdx.x;
  const unsigned count = (count_from(column, span, rows.width) + block - 1) / block;
  const auto own = add_up_spaced(problem.combine, from(problem.source, row * rows.stride + column), count, block);
  const auto earlier = scan_stretches(join, {own, 0}, chains, link, chains.is_last(link));
  if (chains.is_last(link) && threadIdx.x == block - 1)
    problem.put_total(row, join.padded.unwrap(join.padded(earlier.joined(join).open, own)), row * rows.stride);
}

template <class Problem>
cudaError_t reduce_layout(const Rows& rows, const Problem& problem, Scratch scratch, cudaStream_t stream) {
  auto slicer = slicer_for<false>(rows, problem);
  if constexpr (Problem::Monoid::commutes) {
    if (rows.width > std::size_t{decltype(slicer)::Room::places} * part_warps) {
      constexpr std::size_t batch =
          std::size_t{tuning::part_block} * tuning::loads_in_flight(sizeof(typename Problem::Value));
      const std::size_t span = divide_up(rows.width, divide_up(rows.width, tuning::long_row_span) * batch) * batch;
      const std::size_t links = divide_up(rows.width, span);
      return launch_chains(reduce_long_rows_kernel<Problem>, {rows.count * links, static_cast<unsigned>(links)},
                           {tuning::part_block}, scratch, stream, rows, static_cast<unsigned>(span), problem);
    }
  }
  return launch_chains(reduce_rows_kernel<decltype(slicer), Problem>, slicer.chains(), block_for(slicer), scratch,
                       stream, slicer, problem);
}

}  // namespace
}  // namespace sumscan::detail
