// Reduce in one launch: each block posts the total of its span, and the last block combines them in order.
#pragma once

#include <sumscan/detail/base/launch.cuh>
#include <sumscan/detail/carries/mailbox.cuh>
#include <sumscan/detail/operands/sinks.cuh>
#include <sumscan/detail/threads/block.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {
namespace {

template <class Source, class M, class Result, class Sink = Outputs<Result>>
struct ReduceProblem {
  Source source;
  Sink sink;
  std::size_t n;
  M combine;
  Initial<M> initial;
};

/// Adds this thread's packs of a whole tile to sum. They lie Team packs apart.
template <unsigned Team, class Source, class M, class Loaded, int Packs>
__device__ Maybe<M> add_packs(const Source& source, const M& combine, Maybe<M> sum, const Loaded (&loaded)[Packs]) {
  const Padded<M> padded(combine);
  Run<typename M::Value, Packs> totals;
#pragma unroll
  for (int i = 0; i < Packs; ++i) {
    totals.item[i].value = source.total(combine, loaded[i]);
    if constexpr (M::commutes) sum = padded(sum, padded.wrap(totals.item[i].value));
  }
  if constexpr (!M::commutes) sum = padded(sum, padded.wrap(warp_reduce_layers<false>(combine, totals)));
  return sum;
}

/// Adds this thread's Packs packs of one tile to sum. AtEnd, the tile may hold the first pack, the last, or gaps.
template <unsigned Team, int Packs, bool Aligned, bool AtEnd, class Source, class M>
__device__ void add_tile(const Source& source, const M& combine, std::size_t first, std::size_t packs, Maybe<M>& sum) {
  const Padded<M> padded(combine);
  const unsigned rank = threadIdx.x % Team;
  const unsigned count = AtEnd ? count_from(first, Team * Packs + 1, packs) : 0;
  const auto exists = [&](unsigned place) { return !AtEnd || place < count; };
  const auto would_overread = [&](unsigned place) {
    return AtEnd && !Aligned && ((first == 0 && place == 0) || place + 1 == count);
  };

  typename Source::Loaded loaded[Packs]{};
#pragma unroll
  for (unsigned i = 0, place = rank; i < Packs; ++i, place += Team) {
    if (exists(place) && !would_overread(place)) {
      loaded[i] =
          source.template load<Aligned ? Fetch::aligned : Fetch::straddling>(first + rank + std::size_t{i} * Team);
    }
  }
  if constexpr (!AtEnd) {
    sum = add_packs<Team>(source, combine, sum, loaded);
  } else {
    Run<typename M::Value, Packs> totals;
#pragma unroll
    for (unsigned i = 0, place = rank; i < Packs; ++i, place += Team) {
      if (exists(place) && would_overread(place)) loaded[i] = source.template load<Fetch::by_element>(first + place);
      totals.item[i] = blank<typename M::Value>();
      if (exists(place)) totals.item[i].value = source.total(combine, loaded[i]);
      if (M::commutes && exists(place)) sum = padded(sum, padded.wrap(totals.item[i].value));
    }
    if constexpr (!M::commutes) {
      const auto total = warp_reduce_layers<true>(combine, totals, count);
      if (count > 0 && rank == 0) sum = padded(sum, padded.wrap(total));  // other lanes may hold a blank
    }
  }
}

/// This thread's share of its team's span of whole packs, which is `rounds` tiles long. In order, lane 0 has all of it.
template <int Block, int Packs, bool Aligned, class Source, class M>
__device__ Maybe<M> add_span(const Source& source, const M& combine, std::size_t packs, unsigned rounds) {
  // A team reads side by side. To keep the order it must reduce after every tile, which only a warp does cheaply.
  constexpr unsigned team = M::commutes ? Block : warp_size;
  constexpr unsigned tile = team * Packs;

  Maybe<M> sum = Padded<M>(combine).identity();
  std::size_t first = std::size_t{blockIdx.x * (Block / team) + threadIdx.x / team} * rounds * tile;
#pragma unroll 1
  for (unsigned round = 0; round < rounds; ++round, first += tile) {
    if (Aligned ? first + tile <= packs : first > 0 && first + tile < packs) {
      add_tile<team, Packs, Aligned, false>(source, combine, first, packs, sum);
    } else {
      add_tile<team, Packs, Aligned, true>(source, combine, first, packs, sum);
    }
  }
  return sum;
}

/// The threads that a multiprocessor should have the registers for.
template <unsigned MaxBlocks, bool Aligned, class M>
constexpr int reduce_threads = MaxBlocks > 1 && (M::commutes || Aligned) ? 1024 : 512;

template <int Block, int Packs, unsigned MaxBlocks, bool Aligned, class Problem>
__global__ __launch_bounds__(Block,
                             within_limits(reduce_threads<MaxBlocks, Aligned, decltype(Problem::combine)> / Block,
                                           Block))  //
    void reduce_kernel(const Problem problem, const unsigned rounds, const Scratch scratch) {
  using M = std::decay_t<decltype(Problem::combine)>;
  constexpr unsigned pack_size = Pack<typename decltype(Problem::source)::Item>::size;
  constexpr unsigned slots_per_thread = (MaxBlocks + Block - 1) / Block;
  constexpr bool alone = MaxBlocks == 1;
  __shared__ WarpTotals<Block, Maybe<M>> own_totals;
  __shared__ WarpTotals<Block, Maybe<M>> posted_totals;
  const Padded<M> padded(problem.combine);
  const Mailbox<typename M::Value> mailbox{scratch};
  take_turn_in_stream(alone || gridDim.x <= tuning::brief_blocks,
                      [&] { prefetch_tile<Packs>(problem.source, problem.n); });

  // Everything that the finish needs is requested before the data, so that the waits overlap.
  const unsigned others = alone ? 0 : gridDim.x - 1;
  const bool finishes = alone || blockIdx.x == others;
  const unsigned stamp = alone ? 0 : mailbox.read_stamp();
  const unsigned first_slot = threadIdx.x * slots_per_thread;
  const std::size_t packs = problem.n / pack_size;
  const unsigned leftovers = problem.n % pack_size;
  Maybe<M> leftover = padded.identity();
  if (finishes) {
    if constexpr (!alone) {
      if (first_slot < others) mailbox.prefetch(first_slot);
    }
    if (threadIdx.x < leftovers) leftover = padded.wrap(problem.source.template at<M>(packs * pack_size + threadIdx.x));
  }

  // A misaligned pack takes twice the registers, so tiles are taken in halves where that changes no addition.
  constexpr unsigned parts = Aligned || alone || Packs == 1 || !M::commutes ? 1 : 2;
  Maybe<M> total =
      add_span<Block, Packs / parts, Aligned>(problem.source, problem.combine, packs, alone ? 1 : rounds * parts);
  constexpr bool few_totals = alone && Packs * decltype(Problem::source)::arrays <= 4;  // the smallest inputs
  total = join_warps<few_totals>(padded, M::commutes ? warp_reduce(padded, total) : total, own_totals);
  if (!finishes) {
    if (threadIdx.x == 0) mailbox.post(stamp, blockIdx.x, padded.unwrap(total));  // no span is empty
    return;
  }

  if (leftovers > 0 && warp_id() == 0) total = padded(total, warp_reduce<pack_size>(padded, leftover));
  if constexpr (!alone) {
    const Maybe<M> posted = mailbox.template await_total<slots_per_thread>(padded, stamp, first_slot, others);
    total = padded(block_reduce(padded, posted, posted_totals), total);
    if (threadIdx.x == Block - 1) mailbox.close(stamp, others);
  }
  if (threadIdx.x == 0) {
    const auto result = M::lower(padded.unwrap(padded(problem.initial.get(padded), total)));
    problem.sink.put(0, number_cast<typename decltype(Problem::sink)::Item>(result));
  }
}

}  // namespace
}  // namespace sumscan::detail
