// Reduces numbers by unsorted index, with atomic operations on integers, whose order cannot matter.
//
// Each part has an accumulator in the spare memory. A block keeps the first bins that it meets in shared memory, and
// busy bins are met early, so few additions contend in global memory. Many parts take several passes over the input.
#pragma once

#include <sumscan/detail/exact/accumulators.cuh>
#include <sumscan/detail/kernels/flat_launches.cuh>
#include <sumscan/detail/operands/arguments.cuh>
#include <sumscan/detail/operands/part_problem.cuh>
#include <sumscan/detail/tiles/index_array.cuh>
#include <sumscan/detail/tiles/loader.cuh>

namespace sumscan::detail {
namespace {

/// The accumulators of the parts that one pass takes. Those parts' first bins come first, then their second ones.
struct Accumulators {
  Bin* bins;
  const BinRange* range;  // null if any bin may be used
  unsigned stride;        // from one bin of a part to its next
  unsigned first_part;
  unsigned parts;

  template <class Accumulator>
  [[nodiscard]] __device__ BinRange used() const {
    return range != nullptr ? *range : BinRange{0, Accumulator::bins - 1};
  }
  [[nodiscard]] __device__ unsigned place_of(unsigned part, int bin) const { return bin * stride + part; }
  __device__ void clear(unsigned part, BinRange cleared) const {
    for (int bin = cleared.first; bin <= cleared.last; ++bin) bins[place_of(part, bin)] = 0;
  }
};

/// Bins in shared memory. A slot belongs to the first bin that asks for it, and the others go to global memory.
template <class Atomics>
struct BinCache {
  static constexpr std::size_t slot_bytes = sizeof(unsigned) + sizeof(Bin);
  const Accumulators& accumulators;
  unsigned bits;
  SharedBins held{reinterpret_cast<unsigned*>(dynamic_shared_memory()), 1U << bits};
  /// Each is one more than its bin's place in global memory, or 0 if the slot is free.
  unsigned* owners = held.words + std::size_t{2} * held.count;

  __device__ void clear() const {
    for (unsigned i = threadIdx.x; i < 3 * held.count; i += blockDim.x) held.words[i] = 0;
  }

  __device__ void add(unsigned part, int bin, Bin term) const {
    // Neighbouring bins of a few thousand parts get different slots, and so do those of any one part.
    constexpr unsigned any_odd_number = 2531;
    const unsigned spacing = smaller(accumulators.parts, held.count / 2) + 1;
    const unsigned slot = (part + (part >> bits) * any_odd_number + bin * spacing) & (held.count - 1);
    const unsigned place = accumulators.place_of(part, bin);
    unsigned owner = ptx::load_shared_relaxed(owners + slot);
    if (owner == 0) owner = atomicCAS(owners + slot, 0, place + 1);
    if (owner == 0 || owner == place + 1) {
      Atomics::add(held, slot, term);
    } else {
      Atomics::add(accumulators.bins + place, term);
    }
  }

  __device__ void flush() const {
    for (unsigned slot = threadIdx.x; slot < held.count; slot += blockDim.x) {
      if (owners[slot] != 0) Atomics::add(accumulators.bins + (owners[slot] - 1), Atomics::read(held, slot));
    }
  }
};

template <class Accumulator>
__global__ void clear_accumulators_kernel(const Accumulators accumulators, const IndexArray indices) {
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const std::size_t part = thread_in_grid();
  if (part == 0) indices.set_first_stray(IndexArray::no_stray);
  if (part < accumulators.parts) accumulators.clear(part, accumulators.used<Accumulator>());
}

/// A block takes `span` consecutive elements, so that sorted indices need few slots too.
template <class M, class Source>
__global__ __launch_bounds__(tuning::scatter_block,
                             within_limits(tuning::scatter_blocks_a_multiprocessor,
                                           tuning::scatter_block)) void scatter_kernel(const Source source,
                                                                                       const IndexArray indices,
                                                                                       const Accumulators accumulators,
                                                                                       const unsigned span,
                                                                                       const unsigned cache_bits) {
  using Accumulator = AccumulatorFor<M>;
  constexpr unsigned batch = tuning::scatter_loads;
  const BinCache<typename Accumulator::Atomics> cache{accumulators, cache_bits};
  cache.clear();
  __syncthreads();
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});

  const unsigned end = smaller(indices.n, (blockIdx.x + 1) * span);
  unsigned stray = IndexArray::no_stray;
#pragma unroll 1
  for (unsigned first = blockIdx.x * span + threadIdx.x; first < end; first += batch * tuning::scatter_block) {
    const auto position = [&](unsigned i) { return first + i * tuning::scatter_block; };
    const auto clamped = [&](unsigned i) { return smaller(position(i), end - 1); };
    Run<typename Source::Value, batch> values;
    unsigned parts[batch];
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) values.item[i].value = source[clamped(i)];
    indices.load(parts, clamped);
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      const unsigned part = parts[i] - accumulators.first_part;
      if (parts[i] == indices.parts) stray = smaller(stray, clamped(i));
      if (part < accumulators.parts && position(i) < end)
        Accumulator::split(M::lift(values.item[i].value), [&](int bin, Bin term) { cache.add(part, bin, term); });
    }
  }
  indices.report_stray(stray);
  __syncthreads();
  cache.flush();
}

/// Stores the pass's results, and clears its accumulators for the next pass.
template <class M, class Sink>
__global__ void finish_accumulators_kernel(const Accumulators accumulators, const M combine, const Initial<M> initial,
                                           const Sink sink) {
  using Accumulator = AccumulatorFor<M>;
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const auto part = static_cast<unsigned>(thread_in_grid());
  if (part >= accumulators.parts) return;
  const BinRange used = accumulators.used<Accumulator>();
  auto total = Accumulator::total([&](int bin) { return accumulators.bins[accumulators.place_of(part, bin)]; }, used);
  // Even adding the identity would flush a subnormal sum under --ftz=true.
  if (initial.exists) total = combine(initial.get(Padded<M>(combine)), total);
  sink.put(accumulators.first_part + part, number_cast<typename Sink::Item>(M::lower(total)));
  accumulators.clear(part, used);
}

/// The bins that a value adds to, and a monoid that joins such ranges.
template <class M>
struct UsedBins {
  static constexpr bool commutes = true;
  [[nodiscard]] __device__ BinRange identity() const { return {AccumulatorFor<M>::bins, -1}; }
  __device__ BinRange operator()(BinRange a, BinRange b) const {
    return {smaller(a.first, b.first), larger(a.last, b.last)};
  }
  template <class Item>
  __device__ BinRange operator()(const Item& item) const {
    BinRange range = identity();
    AccumulatorFor<M>::split(M::lift(item), [&](int bin, Bin /*term*/) { range = (*this)(range, {bin, bin}); });
    return range;
  }
};

/// Most data uses few bins. If there are many parts, finding those bins costs less than clearing and reading all.
template <class M, class T, class F, class In>
cudaError_t find_used_bins(const Workspace& workspace, const Elements<T, F, In>& source, std::size_t n, BinRange* range,
                           cudaStream_t stream) {
  using Source = Elements<T, Composed<F, UsedBins<M>>, In>;
  using Join = UserMonoid<BinRange, UsedBins<M>>;
  const ReduceProblem<Source, Join, BinRange> problem{{source.in, {source.f, {}}}, {range}, n, {}, {}};
  return device_reduce<tuning::last_reduce_shape>(workspace, problem, stream);
}

struct ScatterShape {
  unsigned blocks;
  unsigned span;
  unsigned cache_bits;
  unsigned shared_bytes;
};

template <class Cache>
cudaError_t choose_scatter_shape(std::size_t n, std::size_t parts, ScatterShape& shape) {
  int multiprocessors = 0;
  int most_shared = 0;
  if (const cudaError_t error = count_multiprocessors(multiprocessors)) return error;
  if (const cudaError_t error = ask_device(cudaDevAttrMaxSharedMemoryPerBlockOptin, most_shared)) return error;
  const unsigned most_bits = smaller(tuning::most_cache_bits, bits_in(most_shared / Cache::slot_bytes) - 1);
  const unsigned bits = smaller(larger(bits_in(4 * parts), tuning::least_cache_bits), most_bits);

  // A block should have at least as many elements as it has slots to clear and flush.
  constexpr std::size_t round = std::size_t{tuning::scatter_block} * tuning::scatter_loads;
  const std::size_t share = divide_up(n, std::size_t{tuning::scatter_blocks_a_multiprocessor} * multiprocessors);
  const std::size_t span = divide_up(larger(share, std::size_t{1} << bits), round) * round;
  shape = {static_cast<unsigned>(divide_up(n, span)), static_cast<unsigned>(span), bits,
           static_cast<unsigned>(Cache::slot_bytes << bits)};
  return cudaSuccess;
}

template <class Index, class Source, class M, class Sink>
cudaError_t reduce_layout(const Indices<Index>& layout, const PartProblem<Source, M, Sink>& problem,
                          const Workspace& workspace, cudaStream_t stream) {
  static_assert(has_accumulator<M> && Source::arrays == 1,
                "Indices take sums, minima and maxima of numbers; for anything else, pass wide(indices, 1)");
  using Accumulator = AccumulatorFor<M>;
  constexpr unsigned block = 256;
  Spare spare = workspace.spare();
  const BinArrays arrays(spare, layout.n, layout.parts);
  const IndexArray indices = IndexArray::of(layout, workspace.scratch());
  const auto stride = static_cast<unsigned>(smaller(layout.parts, arrays.count / Accumulator::bins));
  const std::size_t part_blocks = larger<std::size_t>(divide_up(stride, block), 1);
  Accumulators accumulators{arrays.bins, nullptr, stride, 0, stride};

  const auto kernel = scatter_kernel<M, Source>;
  ScatterShape shape{};
  cudaError_t error = choose_scatter_shape<BinCache<typename Accumulator::Atomics>>(layout.n, stride, shape);
  if (error == cudaSuccess && shape.shared_bytes > 48 << 10)
    error =
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shape.shared_bytes));
  if constexpr (Accumulator::bins > 1) {
    if (error == cudaSuccess &&
        2 * layout.parts * Accumulator::bins * sizeof(Bin) > layout.n * sizeof(typename Source::Item)) {
      accumulators.range = arrays.range;
      error = find_used_bins<M>(workspace, problem.source, layout.n, arrays.range, stream);
    }
  }
  if (error == cudaSuccess)
    error = launch(clear_accumulators_kernel<Accumulator>, part_blocks, block, 0, stream, accumulators, indices);

  // Even with no parts there is one pass, which reports the first index.
  do {
    accumulators.parts = smaller(stride, indices.parts - accumulators.first_part);
    if (error == cudaSuccess && layout.n > 0) {
      error = launch(kernel, shape.blocks, tuning::scatter_block, shape.shared_bytes, stream, problem.source, indices,
                     accumulators, shape.span, shape.cache_bits);
    }
    if (error == cudaSuccess) {
      error = launch(finish_accumulators_kernel<M, Sink>, part_blocks, block, 0, stream, accumulators, problem.combine,
                     problem.initial, problem.sink);
    }
    accumulators.first_part += stride;
  } while (error == cudaSuccess && accumulators.first_part < indices.parts);
  return error;
}

}  // namespace
}  // namespace sumscan::detail
