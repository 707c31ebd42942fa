// Scan in one launch and one pass over memory: a tile a block, a slice a warp, and a run of Items elements a thread.
//
// Items is odd, so that threads reach their own runs in shared memory without bank conflicts or padding.
#pragma once

#include <sumscan/detail/base/launch.cuh>
#include <sumscan/detail/carries/scanner.cuh>
#include <sumscan/detail/operands/carried_affine.cuh>
#include <sumscan/detail/tiles/flat_slice.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {
namespace {

template <bool Inclusive, bool Reverse, class Source, class M, class Sink>
struct ScanProblem {
  using Monoid = M;
  using In = typename Source::Item;
  using Out = typename Sink::Item;
  static constexpr bool inclusive = Inclusive;
  static constexpr bool reverse = Reverse;
  /// The inputs and then the outputs take the same place in shared memory.
  static constexpr std::size_t element_bytes = larger(sizeof(In), sizeof(Out));

  Source source;
  Sink sink;
  std::size_t n;
  M combine;
  unsigned prefetch_tiles = 0;  // how far ahead to fetch into L2; 0 for not at all

  // Rows of a matrix replace these two; see scan_long_rows.cuh.

  /// What this block's row of the grid scans.
  [[nodiscard]] __device__ const ScanProblem& own() const { return *this; }

  template <class OwnSlice>
  __device__ void prefetch_ahead(std::size_t position, std::size_t tile_size) const {
    OwnSlice(position + prefetch_tiles * tile_size, n).prefetch(source);
  }
};

/// The arrays that a slice is copied from.
template <class Problem>
constexpr int planes_of = is_planar<std::decay_t<decltype(Problem::source)>> ? 2 : 1;

/// Each warp's shared buffer: whole lines, for each plane of its slice at any place in the first.
template <int Items, class Problem>
constexpr unsigned buffer_bytes =
    (divide_up(Problem::element_bytes * warp_size * Items, line_bytes) + planes_of<Problem>)*line_bytes;

/// Long runs fill 56 registers, and need more than the 64 that 1024 threads would leave them.
template <int Items, class Problem>
constexpr int most_threads = Items * Problem::element_bytes > 192 ? 896 : 1024;

template <int Block, int Items, class Problem>
constexpr int resident_blocks =
    within_limits(smaller<int>(larger(tuning::blocks_that_fit(Block / warp_size * buffer_bytes<Items, Problem>), 1),
                               most_threads<Items, Problem> / Block),
                  Block);

/// Whether a run's totals wait for the carry in registers, and are not worked out again after it. Structs of several
/// words would spill, and built-in operators on integers have nothing to gain.
template <class Problem, class M = CarryMonoid<typename Problem::Monoid>, class Value = typename M::Value>
constexpr bool holds_totals =
    !resumes<typename Problem::Monoid> && sizeof(Value) <= larger<std::size_t>(Problem::element_bytes, 4) &&
    (std::is_arithmetic_v<Value> || (sizeof(Value) == 4 && alignof(Value) == 4)) &&
    !(M::built_in && std::is_integral_v<Value>);

/// Returns a function from i to the i-th item of the thread's run. The whole warp reads before it returns, since
/// outputs overwrite the inputs and may be wider or aligned differently.
template <int Items, class Problem, class Staged>
__device__ auto read_run(const Problem& problem, const Staged& staged) {
  using OwnSlice = FlatSlice<Items, Problem::reverse>;
  const auto run = load_run<Items>(staged + OwnSlice::own_run());
  __syncwarp();
  return [&problem, run](int i) { return problem.source.f(run.item[OwnSlice::place(i)].value); };
}

/// Calls visit(i, total of the run's elements 0 to i), and returns the last total. A scan that resumes has only that.
template <int Items, class Problem, class Staged, class Visit>
__device__ auto scan_run(const Problem& problem, const Staged& staged, [[maybe_unused]] const Visit& visit) {
  using M = typename Problem::Monoid;
  const auto item = read_run<Items>(problem, staged);
  if constexpr (resumes<M>) {
    return M::Carry::of_run(item(0), [&](const auto& take) {
#pragma unroll
      for (int i = 1; i < Items; ++i) take(item(i));
    });
  } else {
    auto total = M::lift(item(0));
    visit(0, total);
#pragma unroll
    for (int i = 1; i < Items; ++i) {
      total = problem.combine(total, M::lift(item(i)));
      visit(i, total);
    }
    return total;
  }
}

template <int Block, int Items, bool Bulk, class Problem, class Route>
__global__ __launch_bounds__(Block, resident_blocks<Block, Items, Problem>)  //
    void scan_kernel(const Problem whole, const Route route) {
  using M = CarryMonoid<typename Problem::Monoid>;
  using Value = typename M::Value;
  using Out = typename Problem::Out;
  using OwnSlice = FlatSlice<Items, Problem::reverse>;
  constexpr std::size_t tile_size = std::size_t{Block} * Items;
  constexpr bool held = holds_totals<Problem>;
  extern __shared__ __align__(128) char buffers[];
  __shared__ std::uint64_t arrivals[Block / warp_size][planes_of<Problem>];
  __shared__ WarpTotals<Block, Value> warp_totals;
  const auto& problem = whole.own();
  const M combine = for_carries(problem.combine);
  const Padded<M> padded(combine);

  if constexpr (Bulk) prepare_barriers<planes_of<Problem>>(arrivals[warp_id()]);
  Link link = route.link();
  const std::size_t position =
      (route.chunk.first_tile + link.place) * tile_size + std::size_t{OwnSlice::size} * warp_id();
  const OwnSlice slice(position, problem.n);
  take_turn_in_stream(!Bulk, [&] { slice.prefetch(problem.source); });
  if constexpr (Route::has_scanner) {
    if (blockIdx.x == 0) return run_scanner(combine, route);
  }
  route.begin(link);

  // Load: each warp brings in its own slice, and asks L2 for one that a later tile will want.
  char* const buffer = buffers + warp_id() * buffer_bytes<Items, Problem>;
  const auto inputs = slice.staged_in(problem.source, buffer);
  if (Route::has_scanner && whole.prefetch_tiles > 0) {
    whole.template prefetch_ahead<OwnSlice>(position, tile_size);
  }
  slice.template load<Bulk>(problem.source, inputs, arrivals[warp_id()]);
  route.check_in(link);

  // Add up the tile. Runs start from nothing, not from the carry: small floats added one by one to it would be lost.
  Run<Value, held ? Items : 1> totals;
  const Value run_total = scan_run<Items>(problem, inputs, [&](int i, const Value& total) {
    if constexpr (held) totals.item[i].value = total;
  });
  const BlockScan<M> block = with_quickest(
      combine, run_total, [&](const M& quickest) { return block_scan(quickest, run_total, warp_totals); });

  // Trade its total for its carry. A monotonic sum makes use of the wait for its additions within the tile.
  const auto within_tile = [&](const Maybe<M>& total) {
    return M::monotonic ? block.before.followed_by(padded, total) : total;
  };
  Prefix<M> carry = route.trade(combine, link, block.total, [&] {
    if constexpr (held && M::monotonic) {
#pragma unroll
      for (auto& total : totals.item) total.value = within_tile(total.value);
    }
  });
  if constexpr (!M::monotonic) carry = Prefix<M>::of(padded, carry.part[0], block.before.part[0]);

  // Store. An exclusive scan puts each total one place further on.
  Out* const outputs = slice.staged_in(problem.sink, buffer);
  write_run(outputs + OwnSlice::own_run(), [&](const auto& write) {
    using Own = typename Problem::Monoid;
    const auto show = [&](int i, const auto& total) { write(OwnSlice::place(i), number_cast<Out>(Own::lower(total))); };
    if constexpr (resumes<Own>) {
      const auto item = read_run<Items>(problem, inputs);
      auto state = M::resumed(carry.part[0]);
#pragma unroll
      for (int i = 0; i < Items; ++i) show(i, state = problem.combine(state, Own::lift(item(i))));
    } else {
      const auto put = [&](int i, const Maybe<M>& total) {
        if (i < Items) show(i, padded.unwrap(carry.followed_by(padded, total)));
      };
      constexpr int shift = Problem::inclusive ? 0 : 1;
      if constexpr (held) {
#pragma unroll
        for (int i = 0; i < Items; ++i) put(i + shift, padded.wrap(totals.item[i].value));
      } else {
        scan_run<Items>(problem, inputs,
                        [&](int i, const Value& total) { put(i + shift, within_tile(padded.wrap(total))); });
      }
      if constexpr (!Problem::inclusive) put(0, within_tile(padded.identity()));
    }
  });
  slice.template store<Bulk>(problem.sink, outputs);
}

}  // namespace
}  // namespace sumscan::detail
