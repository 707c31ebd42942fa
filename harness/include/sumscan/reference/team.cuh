// Whoever works through one chunk: a block on the GPU, or one thread on the CPU. Only this order of work differs
// between the processors, so the tests that need no GPU prove the references that GPU results rest on.
//
// A `State` has `none()`, and `absorb(later)`, which need not commute.
#pragma once

#include <sumscan/reference/bits.hpp>

namespace sumscan::bench::team {

constexpr unsigned block_size = 256;
constexpr std::size_t longest_run = 16;  // Longer runs would spread a warp's loads over too many lines.

#ifdef __CUDA_ARCH__

constexpr unsigned size = block_size;

__device__ inline unsigned rank() { return threadIdx.x; }

/// Also waits for the whole team.
__device__ inline bool any(bool own) { return __syncthreads_or(own) != 0; }

template <class State>
__device__ State from_earlier_lane(State state, unsigned distance) {
  unsigned words[divide_up(sizeof(State), sizeof(unsigned))] = {};
  memcpy(words, &state, sizeof state);
  for (unsigned& word : words) word = __shfl_up_sync(0xffffffffU, word, distance);
  memcpy(&state, words, sizeof state);
  return state;
}

/// Adds every thread's `own` to `running`, in order, and returns what it was before this thread's.
template <class State>
__device__ State add_in_order(State& running, State own) {
  __shared__ State of_warp[size / 32];
  const unsigned lane = rank() % 32;
#pragma unroll 1
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    State joined = from_earlier_lane(own, distance);
    joined.absorb(own);
    if (lane >= distance) own = joined;
  }
  if (lane == 31) of_warp[rank() / 32] = own;
  const State earlier_lanes = from_earlier_lane(own, 1);
  __syncthreads();

  State before = running;
#pragma unroll 1
  for (unsigned warp = 0; warp < size / 32; ++warp) {
    if (warp == rank() / 32) before = running;
    running.absorb(of_warp[warp]);
  }
  if (lane > 0) before.absorb(earlier_lanes);
  __syncthreads();
  return before;
}

/// Cuts a range into runs, one for each thread at a time, and calls visit(start, length, before) for each. `before` is
/// `running` and the total_of(start, length) of every earlier run. Returns what the whole range adds up to.
template <class State, class TotalOf, class Visit>
__device__ State in_runs(std::size_t first, std::size_t end, State running, const TotalOf& total_of,
                         const Visit& visit) {
  const std::size_t run = min(divide_up(end - first, size), longest_run);
  for (; first < end; first += size * run) {
    const std::size_t start = first + rank() * run;
    const unsigned length = start < end ? min(end - start, run) : 0;
    visit(start, length, add_in_order(running, total_of(start, length)));
  }
  return running;
}

template <class State, class TotalOf, class Visit>
__device__ void walk(std::size_t first, std::size_t end, const State& before, const TotalOf& total_of,
                     const Visit& visit) {
  in_runs(first, end, before, total_of, visit);
}

template <class State, class TotalOf>
__device__ State add_up(std::size_t first, std::size_t end, const TotalOf& total_of) {
  return in_runs(first, end, State::none(), total_of, [](std::size_t, unsigned, const State&) {});
}

#else

constexpr unsigned size = 1;

__host__ __device__ inline unsigned rank() { return 0; }
__host__ __device__ inline bool any(bool own) { return own; }

template <class State>
__host__ __device__ State add_in_order(State& running, State own) {
  const State before = running;
  running.absorb(own);
  return before;
}

/// One thread takes the whole range as one run.
template <class State, class TotalOf, class Visit>
__host__ __device__ void walk(std::size_t first, std::size_t end, const State& before, const TotalOf& /*total_of*/,
                              const Visit& visit) {
  visit(first, static_cast<unsigned>(end - first), before);
}

template <class State, class TotalOf>
__host__ __device__ State add_up(std::size_t first, std::size_t end, const TotalOf& total_of) {
  return total_of(first, static_cast<unsigned>(end - first));
}

#endif

}  // namespace sumscan::bench::team
