// An exact sum that is not yet rounded, as an array of integers. Each term adds amounts that depend on itself alone, so
// the states of any pieces of an array add up to that of the whole.
#pragma once

#include <sumscan/detail/kernels/flat_launches.cuh>

namespace sumscan::detail {
namespace {

/// A term adds less than 256 to any bin, so there is room for 2^54 terms and for the carries of rounding.
template <class Term>
using StateTally =
    std::conditional_t<std::is_same_v<Term, float>, Tally<-149, 128, warp_size, 1>, Tally<-1074, 1024, warp_size, 1>>;

/// A state has the bins of doubles, whatever its terms are. The sightings follow, and then the number of terms.
using StateBins = StateTally<double>;
constexpr int state_terms = StateBins::bins + sightings;
constexpr std::size_t state_words = state_terms + 1;

template <int Packs, bool Aligned, class Source>
__global__ __launch_bounds__(exact_threads) void exact_state_kernel(const Source source, const std::size_t n,
                                                                    const unsigned rounds,
                                                                    unsigned long long* const state) {
  using Term = typename TermsOf<Source>::Term;
  using Bins = StateTally<Term>;
  constexpr int pack_size = Pack<typename Source::Item>::size;
  Bins& tally = block_tally<Bins>();
  tally.clear();
  __syncthreads();
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});

  unsigned seen[sightings] = {};
  const std::size_t tile = std::size_t{blockDim.x} * Packs;
  std::size_t first = blockIdx.x * tile * rounds + std::size_t{warp_size} * Packs * warp_id();
#pragma unroll 1
  for (unsigned round = 0; round < rounds && first * pack_size < n; ++round, first += tile) {
    Term terms[Packs * pack_size];
    load_terms<Packs, Aligned>(source, first, n, terms);
#pragma unroll
    for (const Term term : terms) {
      if (isfinite(term)) tally.add(term);
      // Only its bits tell a subnormal term from zero under every flag.
      const bool is_special = !isfinite(term) || binned(term).whole == 0;
      const Sightings saw(is_special ? static_cast<float>(term) : 0);
#pragma unroll
      for (int kind = 0; kind < sightings; ++kind) seen[kind] += saw.of[kind] ? 1 : 0;
    }
  }
  __syncthreads();

  const auto add = [&](int word, long long amount) {
    if (amount != 0) atomicAdd(state + word, static_cast<unsigned long long>(amount));
  };
  for (int bin = threadIdx.x; bin < Bins::bins; bin += blockDim.x) add(Bins::first_bin + bin, tally.bin_total(bin));
#pragma unroll
  for (int kind = 0; kind < sightings; ++kind) {
    const unsigned of_warp = warp_reduce(Adder<unsigned>{}, seen[kind]);
    if (lane_id() == 0) add(StateBins::bins + kind, of_warp);
  }
  if (thread_in_grid() == 0) add(state_terms, static_cast<long long>(n));
}

template <class Source>
cudaError_t device_exact_state(const Workspace& workspace, Source source, std::int64_t* state, std::size_t n,
                               cudaStream_t stream) {
  using Bins = StateTally<typename TermsOf<Source>::Term>;
  constexpr int packs = tuning::exact_narrow.loads;
  constexpr unsigned block = smaller<unsigned>(tuning::exact_block, exact_threads);
  constexpr std::size_t tile = std::size_t{block} * packs * Pack<typename Source::Item>::size;
  int multiprocessors = 0;
  if (const cudaError_t error = check_reduction(workspace, source, Outputs<std::int64_t>{state}, n)) return error;
  if (const cudaError_t error = count_multiprocessors(multiprocessors)) return error;
  if (const cudaError_t error = cudaMemsetAsync(state, 0, state_words * sizeof *state, stream)) return error;
  if (n == 0) return cudaSuccess;

  const std::size_t tiles = divide_up(n, tile);
  const std::size_t rounds = smaller(divide_up(tiles, std::size_t{exact_threads / block} * multiprocessors),
                                     Bins::capacity / (tile / Bins::copies) - 1);
  const auto kernel = source.aligned() ? exact_state_kernel<packs, true, Source>
                                       : exact_state_kernel<packs, !Source::by_vectors, Source>;
  return launch(kernel, divide_up(tiles, rounds), block, 0, stream, source, n, static_cast<unsigned>(rounds),
                reinterpret_cast<unsigned long long*>(state));
}

/// One warp rounds a state.
template <class Sink>
__global__ void exact_result_kernel(const long long* const state, const Sink sink) {
  using Out = typename Sink::Item;
  take_turn_in_stream(true, [] {});
  const auto sum = round_totals<Out, StateBins>(state);
  if (lane_id() == 0)
    sink.put(0, number_cast<Out>(state[state_terms] == 0 ? sum : with_specials(sum, state + StateBins::bins)));
}

}  // namespace
}  // namespace sumscan::detail
