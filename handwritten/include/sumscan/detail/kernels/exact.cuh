// Exact sums in one launch: each block tallies a span, adds its bins to the workspace's, and the last to finish rounds.
#pragma once

#include <sumscan/detail/base/launch.cuh>
#include <sumscan/detail/carries/scratch.cuh>
#include <sumscan/detail/exact/rounding.cuh>
#include <sumscan/detail/exact/terms.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {
namespace {

/// A multiprocessor has the registers for so many threads, which may be one block.
constexpr unsigned exact_threads = is_debug_build ? 256 : 1024;

/// The most batches for which a thread's terms, and the parts that each flush adds, cannot overfill the tally.
template <class Terms>
constexpr unsigned max_exact_rounds(unsigned block, unsigned batch) {
  return Terms::Bins::capacity / (block / Terms::Bins::copies) / (batch + Terms::Running::parts) - 1;
}

__device__ inline void report_special(float special, unsigned* seen) {
  const Sightings saw(special);
#pragma unroll
  for (int kind = 0; kind < sightings; ++kind) {
    if (__any_sync(all_lanes, saw.of[kind]) && lane_id() == 0) atomicAdd(&seen[kind], 1);
  }
}

/// This lane's terms of the warp's slice that starts at pack `first`. Those past the end are -0.
template <int Packs, bool Aligned, class Source, class Term, int Count>
__device__ void load_terms(const Source& source, std::size_t first, std::size_t n, Term (&terms)[Count]) {
  using Terms = TermsOf<Source>;
  constexpr int pack_size = Count / Packs;
  const std::size_t end = first + std::size_t{warp_size} * Packs;
  if (Aligned ? end <= n / pack_size : first > 0 && end < n / pack_size) {
    typename Source::Loaded loaded[Packs];
#pragma unroll
    for (std::size_t i = 0; i < Packs; ++i)
      loaded[i] = source.template load<Aligned ? Fetch::aligned : Fetch::straddling>(first + lane_id() + i * warp_size);
#pragma unroll
    for (int i = 0; i < Count; ++i) terms[i] = Terms::of(source.get(loaded[i / pack_size], i % pack_size));
  } else {
    const unsigned count = count_from(first * pack_size, warp_size * Count, n);
#pragma unroll
    for (unsigned i = 0; i < Count; ++i) {
      const unsigned place = lane_id() + i * warp_size;
      auto value = blank<typename Source::Value>();  // converted outside the branch, so that the loads overlap
      if (place < count) value.value = source[first * pack_size + lane_id() + std::size_t{i} * warp_size];
      terms[i] = pick(place < count, Terms::of(value.value), Terms::nothing());
    }
  }
}

/// Tries to add up the block's shares in registers, which spares a small sum the tally and its serial rounding.
template <class Terms, class Sink>
__device__ bool finish_in_registers(const ExactShare<Terms>& share, int busy_warps, const Sink& sink) {
  using Running = typename Terms::Running;
  __shared__ Storage<Running> warp_sums[exact_threads / warp_size];
  const Absorbing<Running> combine;
  Running sum = share.running;
  if (share.tallied) sum.add(NAN);
  if (warp_id() < busy_warps) {
    sum = warp_reduce(combine, sum);
    if (lane_id() == 0) warp_sums[warp_id()].value = sum;
  }
  __syncthreads();
  sum = {};
  if (lane_id() < busy_warps) sum = warp_sums[lane_id()].value;
#pragma unroll 1
  for (int step = 1; step < busy_warps; step *= 2) sum = combine(sum, shuffle_down(sum, step));
  if (!broadcast(sum.is_exact(), 0)) return false;
  if (threadIdx.x == 0) sink.put(0, nearest<typename Terms::Result>(sum));
  return true;
}

/// All kernels name the same variable. A debug build would otherwise give one kernel the room for two.
template <class Bins>
__device__ __forceinline__ Bins& block_tally() {
  __shared__ Bins tally;
  return tally;
}

/// A whole block adds up one of the sum's `spans` spans. If there are several, they meet in the header.
template <int Packs, bool Aligned, class Source, class Sink>
__device__ __forceinline__ void add_span_exactly(const Source& source, const Sink& sink, std::size_t n, unsigned rounds,
                                                 unsigned span, unsigned spans, ScratchHeader* header) {
  using Terms = TermsOf<Source>;
  using Bins = typename Terms::Bins;
  constexpr int pack_size = Pack<typename Source::Item>::size;
  constexpr int all_bins = Bins::bins + sightings;
  static_assert(all_bins * sizeof(long long) <= sizeof header->exact_bins);
  Bins& tally = block_tally<Bins>();
  __shared__ unsigned seen[sightings];
  __shared__ long long totals[all_bins];

  tally.clear();
  if (threadIdx.x < sightings) seen[threadIdx.x] = 0;
  __syncthreads();

  ExactShare<Terms> share;
  const std::size_t tile = std::size_t{blockDim.x} * Packs;
  std::size_t first = span * tile * rounds + std::size_t{warp_size} * Packs * warp_id();
#pragma unroll 1
  for (unsigned round = 0; round < rounds && first * pack_size < n; ++round, first += tile) {
    typename Terms::Term terms[Packs * pack_size];
    load_terms<Packs, Aligned>(source, first, n, terms);
    share.add(terms, tally);
  }
  const bool alone = spans == 1;
  if constexpr (Terms::Running::parts <= 2) {
    const auto slices = divide_up(n, std::size_t{warp_size} * Packs * pack_size);
    const auto busy_warps = static_cast<int>(smaller<std::size_t>(slices, blockDim.x / warp_size));
    if (alone && n > 0 && finish_in_registers(share, busy_warps, sink)) return;
  }
  report_special(n == 0 ? 0 : share.special(), seen);
  share.flush(tally);
  __syncthreads();

  for (int bin = threadIdx.x; bin < all_bins; bin += blockDim.x) {
    const long long total = bin < Bins::bins ? tally.bin_total(bin) : seen[bin - Bins::bins];
    if (alone) {
      totals[bin] = total;
    } else if (total != 0) {
      atomicAdd(&header->exact_bins[bin], total);
    }
  }
  __syncthreads();
  if (warp_id() > 0) return;

  if (!alone) {
    __threadfence();
    const unsigned ticket = lane_id() == 0 ? atomicInc(&header->blocks_done, spans - 1) : 0;
    if (broadcast(ticket, 0) != spans - 1) return;
    __threadfence();
#pragma unroll
    for (int start = 0; start < all_bins; start += warp_size) {
      const int bin = start + lane_id();
      if (bin < all_bins) totals[bin] = atomicExch(&header->exact_bins[bin], 0);
    }
    __syncwarp();
  }
  const auto sum = round_totals<typename Terms::Result, Bins>(totals);
  if (lane_id() == 0) sink.put(0, with_specials(sum, totals + Bins::bins));
}

template <int Packs, bool Aligned, class Source, class Sink>
__global__ __launch_bounds__(exact_threads) void exact_kernel(const Source source, const Sink sink, const std::size_t n,
                                                              const unsigned rounds, ScratchHeader* const header) {
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [&] { prefetch_tile<Packs>(source, n); });
  add_span_exactly<Packs, Aligned>(source, sink, n, rounds, blockIdx.x, gridDim.x, header);
}

}  // namespace
}  // namespace sumscan::detail
