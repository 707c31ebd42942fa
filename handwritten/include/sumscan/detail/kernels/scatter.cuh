// Reduces numbers by unsorted index, with atomic operations on integers, whose order cannot matter. Each part has an
// accumulator in the spare memory.
#pragma once

#include <sumscan/detail/base/launch.cuh>
#include <sumscan/detail/exact/bin_cache.cuh>
#include <sumscan/detail/operands/part_problem.cuh>
#include <sumscan/detail/tiles/index_array.cuh>

namespace sumscan::detail {
namespace {

template <int Bins>
__global__ void clear_accumulators_kernel(const Accumulators accumulators, const IndexArray indices) {
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const std::size_t part = thread_in_grid();
  if (part == 0) indices.set_first_stray(IndexArray::no_stray);
  if (part == 0) *accumulators.used = JoinRanges::identity();
  if (part < accumulators.count) accumulators.clear(part, Bins);
}

/// Says which parts a scatter takes, and where their accumulators are.
struct AllParts {
  __device__ static bool is_empty() { return false; }
  template <class Add>
  __device__ static void with_accumulator(unsigned part, const Add& add) {
    add(part);
  }
};

constexpr int scatters_resident = within_limits(tuning::scatter_blocks_a_multiprocessor, tuning::scatter_block);

/// A block takes `span` consecutive elements, so that sorted indices need few slots too.
template <class M, class Source, class Chosen>
__global__ __launch_bounds__(tuning::scatter_block, scatters_resident) void scatter_kernel(
    const Source source, const IndexArray indices, const Chosen chosen, const Accumulators accumulators,
    const unsigned span, const unsigned cache_bits, const unsigned copy_bits) {
  constexpr std::size_t step = tuning::scatter_block;
  BinCache<AccumulatorFor<M>> cache{accumulators, cache_bits, copy_bits};
  cache.clear();
  __syncthreads();
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  if (chosen.is_empty()) return;

  const unsigned end = smaller(indices.n, (blockIdx.x + 1) * span);
  unsigned first = blockIdx.x * span + threadIdx.x;
  unsigned stray = IndexArray::no_stray;
  const auto take_batches = [&](auto size) {
    constexpr unsigned batch = decltype(size)::value;
#pragma unroll 1
    for (; first + (batch - 1) * tuning::scatter_block < end; first += batch * step) {
      const auto in = from(source, first);
      Run<typename Source::Value, batch> values;
      unsigned parts[batch];
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) values.item[i].value = in[i * step];
      indices.load(parts, [&](unsigned i) { return first + i * step; });
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        if (parts[i] < indices.parts) {
          chosen.with_accumulator(parts[i], [&](unsigned own) { cache.add(own, M::lift(values.item[i].value)); });
        } else {
          stray = smaller<unsigned>(stray, first + i * step);
        }
      }
    }
  };
  take_batches(std::integral_constant<unsigned, tuning::scatter_loads>{});
  take_batches(std::integral_constant<unsigned, 1>{});
  indices.report_stray(stray);
  cache.flush();
}

template <class Problem, class Chosen>
cudaError_t launch_scatter(const Problem& problem, const IndexArray& indices, const Chosen& chosen,
                           const Accumulators& accumulators, const Resources& gpu, cudaStream_t stream) {
  using M = typename Problem::Monoid;
  constexpr std::size_t slot_bytes = BinCache<AccumulatorFor<M>>::slot_bytes;
  if (indices.n == 0) return cudaSuccess;
  const unsigned most_bits = smaller(tuning::most_cache_bits, bits_in(gpu.shared_bytes / slot_bytes) - 1);
  const unsigned copy_bits = tuning::copy_bits(indices.n, indices.parts);
  const unsigned bits =
      smaller(larger(bits_in(std::size_t{4} * indices.parts) + copy_bits, tuning::least_cache_bits), most_bits);
  // A block should have at least as many elements as it has slots to clear and flush.
  constexpr std::size_t round = std::size_t{tuning::scatter_block} * tuning::scatter_loads;
  const std::size_t share = divide_up(indices.n, tuning::scatter_blocks_a_multiprocessor * gpu.multiprocessors);
  const auto span = static_cast<unsigned>(divide_up(larger(share, std::size_t{1} << bits), round) * round);

  const auto kernel = scatter_kernel<M, typename Problem::Input, Chosen>;
  if (const cudaError_t error = allow_shared(kernel, gpu.shared_bytes)) return error;
  return launch(kernel, divide_up(indices.n, span), tuning::scatter_block, slot_bytes << bits, stream, problem.source,
                indices, chosen, accumulators, span, bits, copy_bits);
}

template <class Problem>
__device__ void put_total(const Problem& problem, unsigned part, typename Problem::Value total) {
  // Even adding the identity would flush a subnormal sum under --ftz=true.
  if (problem.initial.exists)
    total = problem.combine(problem.initial.get(Padded<typename Problem::Monoid>(problem.combine)), total);
  problem.sink.put(part, problem.result(total));
}

template <class Problem>
__global__ void finish_accumulators_kernel(const Accumulators accumulators, const Problem problem) {
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const auto part = static_cast<unsigned>(thread_in_grid());
  if (part < accumulators.count)
    put_total(problem, part, accumulators.total<AccumulatorFor<typename Problem::Monoid>>(part));
}

template <class Problem>
cudaError_t scatter_directly(const IndexArray& indices, const Problem& problem, const BinArrays& arrays,
                             const Resources& gpu, cudaStream_t stream) {
  constexpr int bins = AccumulatorFor<typename Problem::Monoid>::bins;
  constexpr unsigned block = 256;
  const Accumulators accumulators{arrays.bins, arrays.used, indices.parts};
  const std::size_t blocks = larger<std::size_t>(divide_up(indices.parts, block), 1);
  cudaError_t error = launch(clear_accumulators_kernel<bins>, blocks, block, 0, stream, accumulators, indices);
  if (error == cudaSuccess) error = launch_scatter(problem, indices, AllParts{}, accumulators, gpu, stream);
  if (error != cudaSuccess) return error;
  return launch(finish_accumulators_kernel<Problem>, blocks, block, 0, stream, accumulators, problem);
}

}  // namespace
}  // namespace sumscan::detail
