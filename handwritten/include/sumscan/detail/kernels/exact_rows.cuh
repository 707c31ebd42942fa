// Exact sums of rows. A few lanes add up a short row in registers. If that rounds, or the row is long, the whole block
// takes it, as a lone block takes a flat sum. A row that is too long for one block gets a flat sum of its own.
#pragma once

#include <sumscan/detail/kernels/flat_launches.cuh>
#include <sumscan/detail/operands/views.cuh>
#include <sumscan/layouts.cuh>

namespace sumscan::detail {
namespace {

template <class Source>
constexpr int exact_row_packs = tuning::exact_heavy.loads / Source::arrays;

/// `lanes` neighbours call this for one row. Returns whether the first of them still owes its result.
template <class Source, class Sink>
__device__ bool try_in_registers(const Source& source, const Sink& sink, const Rows& rows, std::size_t row,
                                 unsigned lanes) {
  using Terms = TermsOf<Source>;
  using Running = typename Terms::Running;
  constexpr unsigned batch = 8 / Source::arrays;
  const auto width = static_cast<unsigned>(row < rows.count ? rows.width : 0);
  const unsigned rank = threadIdx.x & (lanes - 1);
  const auto in = from(source, row * rows.stride);
  Running sum;
  if (rows.width == 0) sum.add(0.0);
#pragma unroll 1
  for (unsigned first = rank; first < width; first += batch * lanes) {
    typename Terms::Term terms[batch];
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) terms[i] = Terms::of(in[smaller(first + i * lanes, width - 1)]);
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) sum.add(pick(first + i * lanes < width, terms[i], Terms::nothing()));
  }
  for (unsigned step = 1; step < lanes; step *= 2) sum.absorb(shuffle_down(sum, static_cast<int>(step)));
  if (rank > 0 || row >= rows.count) return false;
  if (sum.is_exact()) sink.put(row, nearest<typename Terms::Result>(sum));
  return !sum.is_exact();
}

template <class Source, class Sink>
__global__ __launch_bounds__(exact_threads) void exact_rows_kernel(const Source source, const Sink sink,
                                                                   const Rows rows, const unsigned lanes,
                                                                   const unsigned rounds) {
  __shared__ unsigned owed[tuning::exact_rows_block / warp_size];  // a bit for each thread
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const int shift = __ffs(static_cast<int>(lanes)) - 1;
  const auto row_of = [&](unsigned thread) { return (std::size_t{blockIdx.x} * blockDim.x + thread) >> shift; };

  bool owes = threadIdx.x == 0;
  if (lanes <= warp_size) owes = try_in_registers(source, sink, rows, row_of(threadIdx.x), lanes);
  const unsigned owing = __ballot_sync(all_lanes, owes);
  if (lane_id() == 0) owed[warp_id()] = owing;
  if (__syncthreads_or(owes) == 0) return;
#pragma unroll 1
  for (unsigned warp = 0; warp < blockDim.x / warp_size; ++warp) {
    for (unsigned bits = owed[warp]; bits != 0; bits &= bits - 1) {
      const std::size_t row = row_of(warp * warp_size + __ffs(static_cast<int>(bits)) - 1);
      add_span_exactly<exact_row_packs<Source>, !Source::by_vectors>(from(source, row * rows.stride), from(sink, row),
                                                                     rows.width, rounds, 0, 1, nullptr);
      __syncthreads();
    }
  }
}

template <class Source, class Sink>
cudaError_t device_exact_rows(const Workspace& workspace, Source source, Sink sink, Rows rows, cudaStream_t stream) {
  using Terms = TermsOf<Source>;
  constexpr unsigned block = tuning::exact_rows_block;
  constexpr unsigned batch = exact_row_packs<Source> * Pack<typename Source::Item>::size;
  const std::size_t rounds = divide_up(rows.width, std::size_t{block} * batch);
  if (rounds > max_exact_rounds<Terms>(block, batch) || rows.count < rows.width / tuning::exact_row_a_launch) {
    for (std::size_t row = 0; row < rows.count; ++row) {
      const auto error = device_exact(workspace, from(source, row * rows.stride), from(sink, row), rows.width, stream);
      if (error != cudaSuccess) return error;
    }
    return cudaSuccess;
  }
  unsigned lanes = block;
  if (rows.width <= tuning::exact_row_in_a_warp) {
    for (lanes = 1; lanes < warp_size && std::size_t{lanes} * 8 < rows.width;) lanes *= 2;
  }
  return launch(exact_rows_kernel<Source, Sink>, divide_up(rows.count, block / lanes), block, 0, stream, source, sink,
                rows, lanes, static_cast<unsigned>(rounds));
}

}  // namespace
}  // namespace sumscan::detail
