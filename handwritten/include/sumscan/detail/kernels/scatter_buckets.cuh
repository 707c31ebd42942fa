// Sums floats by unsorted index, where the parts are too many to have an exact accumulator each.
//
// A bucket is some consecutive parts. Each tile of the input is sorted by bucket, and stored whole, since scattered
// stores are far slower than scattered loads. A block then gathers one bucket's piece of every tile, and adds those up
// in shared memory. A crowded bucket would keep its block too long, so it gets accumulators, and a scatter follows.
#pragma once

#include <sumscan/detail/kernels/scatter.cuh>

namespace sumscan::detail {
namespace {

template <class T>
struct alignas(2 * sizeof(T)) BucketEntry {
  T value;
  unsigned part;
};

struct Buckets {
  static constexpr unsigned uncrowded = UINT32_MAX;
  unsigned bits;  // Each has 2 to this many parts.
  unsigned count;
  unsigned tile_size;
  unsigned tiles;
  unsigned crowd;                // the fewest elements of a crowded bucket
  unsigned* first_accumulators;  // of each bucket, and then the first that is free
  std::uint16_t* starts;         // for each tile, where each piece starts, and where the last one ends
  void* entries;

  [[nodiscard]] __device__ std::uint16_t* starts_in(unsigned tile) const {
    return starts + std::size_t{tile} * (count + 1);
  }

  // For a scatter, these choose the parts of the crowded buckets.

  [[nodiscard]] __device__ bool is_empty() const { return first_accumulators[count] == 0; }
  template <class Add>
  __device__ void with_accumulator(unsigned part, const Add& add) const {
    const unsigned first = first_accumulators[part >> bits];
    if (first != uncrowded) add(first + (part & ((1U << bits) - 1)));
  }
};

struct Counted {
  unsigned all;
  unsigned before;  // this thread's
};

/// Adds up the block's counts. A barrier must come between two calls.
template <int Block>
__device__ Counted count_before(unsigned own) {
  __shared__ WarpTotals<Block, unsigned> warp_totals;
  const BlockScan<Adder<unsigned>> scan = block_scan(Adder<unsigned>{}, own, warp_totals);
  return {scan.total, scan.before.part[0]};
}

template <class M, class Source>
__global__ __launch_bounds__(
    tuning::bucket_sort_block,
    within_limits(2, tuning::bucket_sort_block)) void sort_tiles_kernel(const Source source, const IndexArray indices,
                                                                        const Accumulators accumulators,
                                                                        const Buckets buckets) {
  using T = typename M::Value;
  constexpr unsigned block = tuning::bucket_sort_block;
  constexpr unsigned items = tuning::bucket_tile_bytes / sizeof(BucketEntry<T>) / block;
  auto* const sorted = reinterpret_cast<BucketEntry<T>*>(dynamic_shared_memory());
  auto* const places = reinterpret_cast<unsigned*>(sorted + buckets.tile_size);  // at first, the buckets' counts
  for (unsigned bucket = threadIdx.x; bucket <= buckets.count; bucket += block) places[bucket] = 0;
  __syncthreads();
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  if (thread_in_grid() == 0) buckets.first_accumulators[buckets.count] = 0;

  const unsigned first = blockIdx.x * buckets.tile_size;
  const unsigned end = first + left_of(indices.n, first, buckets.tile_size);
  const auto position = [&](unsigned i) { return first + threadIdx.x + i * block; };
  const auto clamped = [&](unsigned i) { return smaller(position(i), end - 1); };
  T values[items];
  unsigned parts[items];
#pragma unroll
  for (unsigned i = 0; i < items; ++i) values[i] = M::lift(source[clamped(i)]);
  indices.load(parts, clamped);
  BinRange used = JoinRanges::identity();
  unsigned stray = IndexArray::no_stray;
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    if (parts[i] == indices.parts) stray = smaller(stray, clamped(i));
    if (position(i) >= end) parts[i] = indices.parts;
    if (parts[i] < indices.parts) atomicAdd(&places[parts[i] >> buckets.bits], 1);
    ExactSum<T>::split(values[i], [&](int bin, Bin /*term*/) { used = JoinRanges{}(used, {bin, bin}); });
  }
  indices.report_stray(stray);
  accumulators.note_used<block>(used);

  const unsigned share = (buckets.count / block + 1) | 1U;
  const unsigned own_end = smaller((threadIdx.x + 1) * share, buckets.count + 1);
  unsigned own = 0;
  for (unsigned bucket = threadIdx.x * share; bucket < own_end; ++bucket) own += places[bucket];
  auto [entries, place] = count_before<block>(own);
  for (unsigned bucket = threadIdx.x * share; bucket < own_end; ++bucket) {
    place += places[bucket];
    places[bucket] = place;
  }
  __syncthreads();

  // Each piece fills from its end, which leaves its start.
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    if (parts[i] < indices.parts) sorted[atomicSub(&places[parts[i] >> buckets.bits], 1) - 1] = {values[i], parts[i]};
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < entries; i += block)
    static_cast<BucketEntry<T>*>(buckets.entries)[first + i] = sorted[i];
  for (unsigned bucket = threadIdx.x; bucket <= buckets.count; bucket += block)
    buckets.starts_in(blockIdx.x)[bucket] = static_cast<std::uint16_t>(places[bucket]);
}

/// The pieces of the block's bucket in some tiles, laid end to end.
struct Pieces {
  static constexpr unsigned most = tuning::bucket_block * tuning::tiles_a_thread;
  unsigned starts[most];
  unsigned shifts[most];  // from a place among the pieces to its entry

  /// Returns how many entries they have. The whole block calls it, and a barrier must follow.
  __device__ unsigned find(const Buckets& buckets, unsigned first_tile) {
    constexpr unsigned batch = tuning::tiles_a_thread;
    unsigned firsts[batch];
    unsigned lengths[batch];
    unsigned own = 0;
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      const unsigned tile = first_tile + i * tuning::bucket_block + threadIdx.x;
      const std::uint16_t* const bounds = buckets.starts_in(tile) + blockIdx.x;
      firsts[i] = tile < buckets.tiles ? bounds[0] : 0;
      lengths[i] = tile < buckets.tiles ? bounds[1] : 0;
    }
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) own += lengths[i] -= firsts[i];
    auto [entries, start] = count_before<tuning::bucket_block>(own);
#pragma unroll
    for (unsigned i = 0; i < batch; start += lengths[i++]) {
      const unsigned tile = first_tile + i * tuning::bucket_block + threadIdx.x;
      starts[threadIdx.x * batch + i] = start;
      shifts[threadIdx.x * batch + i] = tile * buckets.tile_size + firsts[i] - start;
    }
    return entries;
  }

  [[nodiscard]] __device__ unsigned entry_at(unsigned place) const {
    unsigned piece = 0;
#pragma unroll
    for (unsigned step = most / 2; step > 0; step /= 2) piece += starts[piece + step] <= place ? step : 0;
    return place + shifts[piece];
  }
};

/// Calls visit(entry) for this thread's share of the block's bucket. Returns false as soon as that turns out crowded.
template <class T, class Visit>
__device__ bool visit_bucket(const Buckets& buckets, Pieces& pieces, const Visit& visit) {
  constexpr unsigned batch = tuning::bucket_loads;
  constexpr unsigned block = tuning::bucket_block;
  for (unsigned tile = 0, seen = 0; tile < buckets.tiles; tile += Pieces::most) {
    const unsigned count = pieces.find(buckets, tile);
    seen += count;
    if (seen >= buckets.crowd) return false;
    __syncthreads();
    for (unsigned first = threadIdx.x; first < count; first += batch * block) {
      BucketEntry<T> entries[batch];
#pragma unroll
      for (unsigned i = 0; i < batch; ++i)
        entries[i] =
            static_cast<BucketEntry<T>*>(buckets.entries)[pieces.entry_at(smaller(first + i * block, count - 1))];
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        if (first + i * block < count) visit(entries[i]);
      }
    }
  }
  return true;
}

/// Shared memory has `room` for so many bins. If the data uses many, the bucket's parts take several rounds.
template <class Problem>
__global__ __launch_bounds__(tuning::bucket_block) void add_up_buckets_kernel(const Problem problem,
                                                                              const Accumulators accumulators,
                                                                              const Buckets buckets,
                                                                              const unsigned parts,
                                                                              const unsigned room) {
  using T = typename Problem::Value;
  constexpr unsigned block = tuning::bucket_block;
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const BinRange used = *accumulators.used;
  unsigned first = blockIdx.x << buckets.bits;
  const unsigned end = first + left_of(parts, first, 1U << buckets.bits);
  const unsigned bins = larger(used.last - used.first + 1, 1);
  const unsigned at_once = smaller(room / bins, end - first);
  auto& pieces = *reinterpret_cast<Pieces*>(dynamic_shared_memory());
  const SharedBins held{reinterpret_cast<unsigned*>(&pieces + 1), at_once * bins};
  const auto slot_of = [&](unsigned own, int bin) { return (bin - used.first) * at_once + own; };
  const auto add = [&](const BucketEntry<T>& entry) {
    if (const unsigned own = entry.part - first; own < at_once)
      ExactSum<T>::split(entry.value, [&](int bin, Bin term) { Adding::add(held, slot_of(own, bin), term); });
  };

  for (; first < end; first += at_once) {
    for (unsigned i = threadIdx.x; i < held.count; i += block) reinterpret_cast<Bin*>(held.words)[i] = 0;
    if (!visit_bucket<T>(buckets, pieces, add)) break;
    __syncthreads();
    for (unsigned own = threadIdx.x; own < smaller(at_once, end - first); own += block) {
      const auto bin_at = [&](int bin) { return Adding::read(held, slot_of(own, bin)); };
      put_total(problem, first + own, ExactSum<T>::total(bin_at, used));
    }
    __syncthreads();
  }

  __shared__ unsigned first_accumulator;
  const bool is_crowded = first < end;
  if (threadIdx.x == 0) {
    buckets.first_accumulators[blockIdx.x] = first_accumulator =
        is_crowded ? atomicAdd(&buckets.first_accumulators[buckets.count], 1U << buckets.bits) : Buckets::uncrowded;
  }
  if (!is_crowded) return;
  __syncthreads();
  for (unsigned own = threadIdx.x; own < end - first; own += block)
    accumulators.clear(first_accumulator + own, ExactSum<T>::bins);
}

template <class Problem>
__global__ __launch_bounds__(tuning::bucket_block) void finish_crowded_kernel(const Problem problem,
                                                                              const Accumulators accumulators,
                                                                              const Buckets buckets,
                                                                              const unsigned parts) {
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  if (buckets.tiles == 0 || buckets.is_empty()) return;
  for (std::size_t part = thread_in_grid(); part < parts; part += std::size_t{gridDim.x} * blockDim.x) {
    buckets.with_accumulator(part, [&](unsigned own) {
      put_total(problem, part, accumulators.total<ExactSum<typename Problem::Value>>(own));
    });
  }
}

template <class Problem>
cudaError_t scatter_by_buckets(const IndexArray& indices, const Problem& problem, const BinArrays& arrays,
                               const Resources& gpu, cudaStream_t stream) {
  using T = typename Problem::Value;
  const Accumulators accumulators{arrays.bins, arrays.used, static_cast<unsigned>(arrays.count / ExactSum<T>::bins)};
  const unsigned bits = tuning::bucket_bits(bits_in(indices.parts - 1));
  const auto count = static_cast<unsigned>(divide_up(indices.parts, std::size_t{1} << bits));
  const std::size_t place_bytes = (count + 1) * sizeof(unsigned);
  const unsigned tile_bytes =
      tuning::bucket_tile_bytes / (tuning::bucket_tile_bytes + place_bytes > gpu.shared_bytes ? 2 : 1);
  static_assert(tuning::bucket_tile_bytes / 2 / sizeof(BucketEntry<T>) >= least_bucket_tile);
  const unsigned tile_size = tile_bytes / sizeof(BucketEntry<T>);
  const auto tiles = static_cast<unsigned>(divide_up(indices.n, tile_size));
  // So there cannot be more crowded buckets than the accumulators have room for.
  const unsigned crowd = larger(indices.n / (accumulators.count >> bits) + 1, tuning::least_crowd);
  const Buckets buckets{bits, count, tile_size, tiles, crowd, arrays.first_accumulators, arrays.starts, arrays.entries};
  const auto room =
      static_cast<unsigned>(smaller(tuning::usual_bins << bits, (gpu.shared_bytes - sizeof(Pieces)) / sizeof(Bin)));

  const auto sort = sort_tiles_kernel<typename Problem::Monoid, typename Problem::Input>;
  const auto add_up = add_up_buckets_kernel<Problem>;
  cudaError_t error = cudaSuccess;
  const auto then = [&](auto* kernel, std::size_t blocks, unsigned block, std::size_t shared_bytes,
                        const auto&... arguments) {
    if (error == cudaSuccess && shared_bytes > 0) error = allow_shared(kernel, gpu.shared_bytes);
    if (error == cudaSuccess && blocks > 0) error = launch(kernel, blocks, block, shared_bytes, stream, arguments...);
  };
  then(clear_accumulators_kernel<ExactSum<T>::bins>, 1, warp_size, 0, Accumulators{nullptr, arrays.used, 0}, indices);
  then(sort, tiles, tuning::bucket_sort_block, tile_bytes + place_bytes, problem.source, indices, accumulators,
       buckets);
  then(add_up, count, tuning::bucket_block, sizeof(Pieces) + room * sizeof(Bin), problem, accumulators, buckets,
       indices.parts, room);
  if (error == cudaSuccess) error = launch_scatter(problem, indices, buckets, accumulators, gpu, stream);
  then(finish_crowded_kernel<Problem>, 2 * gpu.multiprocessors, tuning::bucket_block, 0, problem, accumulators, buckets,
       indices.parts);
  return error;
}

}  // namespace
}  // namespace sumscan::detail
