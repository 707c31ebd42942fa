// Exact sums in one launch: each block tallies a span, adds its rows to the workspace's, and the last to finish rounds.
#pragma once

#include <sumscan/detail/exact_terms.cuh>
#include <sumscan/detail/mailbox.cuh>

namespace sumscan::detail {

/// That a multiprocessor has the registers for.
constexpr unsigned exact_threads = 1024;

/// The most batches for which a thread's terms, and the two that each flush adds, cannot overfill the tally.
constexpr unsigned max_exact_rounds(unsigned block, unsigned batch) {
  return tally_capacity / (block / warp_size) / (batch + 2) - 1;
}

/// Each counts, in a row after the tally's, the warps whose aside shows it.
enum Sighting : std::uint8_t { not_negative_zero, infinity_or_nan, negative_infinity_or_nan, sightings };

__device__ inline void report_aside(float aside, unsigned* seen) {
  const bool saw[sightings] = {aside != 0 || !signbit(aside), !(aside <= 0), !(aside >= 0)};
#pragma unroll
  for (int kind = 0; kind < sightings; ++kind) {
    if (__any_sync(all_lanes, saw[kind]) && lane_id() == 0) atomicAdd(&seen[kind], 1);
  }
}

template <class Out>
__device__ Out with_asides(Out sum, const long long* seen) {
  if (seen[infinity_or_nan] != 0) return seen[negative_infinity_or_nan] != 0 ? NAN : INFINITY;
  if (seen[negative_infinity_or_nan] != 0) return -INFINITY;
  return seen[not_negative_zero] != 0 ? sum : -sum;
}

/// This lane's terms of the warp's slice that starts at pack `first`. Those past the end are -0.
template <int Packs, bool Aligned, class Source, class Term, int Count>
__device__ void load_terms(const Source& source, std::size_t first, std::size_t n, Term (&terms)[Count]) {
  using Terms = ExactTerms<Source>;
  constexpr int pack_size = Count / Packs;
  const std::size_t end = first + std::size_t{warp_size} * Packs;
  if (Aligned ? end <= n / pack_size : first > 0 && end < n / pack_size) {
    typename Source::Loaded loaded[Packs];
#pragma unroll
    for (std::size_t i = 0; i < Packs; ++i)
      loaded[i] = source.template load<Aligned ? Fetch::aligned : Fetch::straddling>(first + lane_id() + i * warp_size);
#pragma unroll
    for (int i = 0; i < Count; ++i) terms[i] = Terms::of(loaded[i / pack_size], i % pack_size);
  } else {
    const unsigned count = count_from(first * pack_size, warp_size * Count, n);
#pragma unroll
    for (unsigned i = 0; i < Count; ++i) {
      const unsigned place = lane_id() + i * warp_size;
      terms[i] =
          place < count ? Terms::at(source, first * pack_size + lane_id() + std::size_t{i} * warp_size) : Term(-0.0);
    }
  }
}

template <int Packs, bool Aligned, class Source, class Out>
__global__ __launch_bounds__(exact_threads) void exact_kernel(const Source source, Out* const out, const std::size_t n,
                                                              const unsigned rounds, ScratchHeader* const header) {
  using Terms = ExactTerms<Source>;
  using Rows = typename Terms::Rows;
  constexpr int pack_size = Pack<typename Source::Item>::size;
  constexpr int all_rows = Rows::rows + sightings;
  static_assert(all_rows * sizeof(long long) <= sizeof header->exact_rows);
  __shared__ Rows tally;
  __shared__ unsigned seen[sightings];
  __shared__ long long totals[all_rows];

  tally.clear();
  if (threadIdx.x < sightings) seen[threadIdx.x] = 0;
  __syncthreads();

  ExactShare<Terms> share;
  const std::size_t tile = std::size_t{blockDim.x} * Packs;
  std::size_t first = blockIdx.x * tile * rounds + std::size_t{warp_size} * Packs * warp_id();
#pragma unroll 1
  for (unsigned round = 0; round < rounds && first * pack_size < n; ++round, first += tile) {
    typename Terms::Term terms[Packs * pack_size];
    load_terms<Packs, Aligned>(source, first, n, terms);
    share.add(terms, tally);
  }
  report_aside(n == 0 ? 0 : share.aside(), seen);
  share.flush(tally);
  __syncthreads();

  const bool alone = gridDim.x == 1;
  for (int row = threadIdx.x; row < all_rows; row += blockDim.x) {
    const long long total = row < Rows::rows ? tally.row_total(row) : seen[row - Rows::rows];
    if (alone) {
      totals[row] = total;
    } else if (total != 0) {
      atomicAdd(&header->exact_rows[row], total);
    }
  }
  __syncthreads();
  if (warp_id() > 0) return;

  if (!alone) {
    __threadfence();
    const unsigned ticket = lane_id() == 0 ? atomicInc(&header->blocks_done, gridDim.x - 1) : 0;
    if (broadcast(ticket, 0) != gridDim.x - 1) return;
    __threadfence();
#pragma unroll
    for (int start = 0; start < all_rows; start += warp_size) {
      const int row = start + lane_id();
      if (row < all_rows) totals[row] = atomicExch(&header->exact_rows[row], 0);
    }
    __syncwarp();
  }
  const Out sum = round_totals<Out, Rows>(totals);
  if (lane_id() == 0) *out = with_asides(sum, totals + Rows::rows);
}

}  // namespace sumscan::detail
