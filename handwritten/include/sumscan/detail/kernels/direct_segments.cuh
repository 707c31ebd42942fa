// Reduces or scans the segments of a small problem, where every instruction of a thread adds to the time. A block reads
// its offsets, then its elements, and scans those in registers. Only the tiles of a crowded bunch trade carries.
#pragma once

#include <optional>
#include <sumscan/detail/base/launch.cuh>
#include <sumscan/detail/carries/routes.cuh>
#include <sumscan/detail/operands/part_problem.cuh>
#include <sumscan/detail/threads/segmented.cuh>
#include <sumscan/detail/tiles/bunches.cuh>
#include <sumscan/detail/tiles/loader.cuh>
#include <sumscan/detail/tiles/run_outputs.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {
namespace {

template <bool Scans, class Problem>
struct DirectSegments {
  using M = typename Problem::Monoid;
  using L = std::conditional_t<Scans, M, Local<M>>;  // Its places count from the start of the array.
  using Value = typename L::Value;
  using S = Segmented<L, Scans ? Purpose::scan : Purpose::reduce>;
  static constexpr int block = tuning::direct_block;
  static constexpr unsigned items = tuning::direct_run(sizeof(Value));
  using Cut = Bunches<block * items>;
  using Box = Mailbox<Value, words_per_line>;

  /// This is dynamic shared memory, since a debug link adds up the static arrays of several kernels.
  struct Shared {
    Run<Value, block * items> cells;
    unsigned end_flags[block];
    unsigned open_length;  // The tile's first segment has so many elements in earlier tiles.
    WarpTotals<block, typename S::Value> warp_totals;
    WarpTotals<block, Maybe<L>> group_totals;
  };

  const Problem& problem;
  const Cut& bunches;
  const BunchTile tile;
  Shared& shared;
  // This thread looks after the bunch's segments i * block + threadIdx.x.
  unsigned begins[tuning::direct_marks] = {};
  unsigned ends[tuning::direct_marks] = {};

  /// Helpers post to the odd slots, even if they are not needed, so that wrong offsets leave nobody waiting.
  [[nodiscard]] __device__ unsigned slot_of(unsigned number) const {
    return 2 * (tile.first_helper + number) - (number > 0 ? 1 : 0);
  }

  /// A warp moves the runs of its own lanes, which take turns at the cells.
  __device__ static unsigned cell(unsigned turn) { return (warp_id() * items + turn) * warp_size + lane_id(); }
  [[nodiscard]] __device__ bool warp_is_busy() const { return warp_id() * items * warp_size < tile.count; }
  [[nodiscard]] __device__ Storage<Value>* own_cells() const { return shared.cells.item + threadIdx.x * items; }
  [[nodiscard]] __device__ unsigned index_of(unsigned cell) const {
    return Scans && problem.reverse ? bunches.n - 1 - tile.first - cell : tile.first + cell;
  }

  /// Cells beyond the tile's end repeat its last element. `meanwhile` runs while the elements are on their way.
  template <class Meanwhile>
  __device__ void load_cells(const Meanwhile& meanwhile) const {
    Run<decltype(problem.source[0]), items> loaded;
    if (warp_is_busy()) {
      const auto in = from(problem.source, index_of(0));
      const int step = Scans && problem.reverse ? -1 : 1;
#pragma unroll
      for (unsigned i = 0; i < items; ++i) {
        const int index = static_cast<int>(smaller(cell(i), tile.count - 1)) * step;
        loaded.item[i].value = in[std::ptrdiff_t{index}];
      }
    }
    meanwhile();
    if (!warp_is_busy()) return;
    using Lifter = std::conditional_t<Scans, Lifting<M>, L>;
#pragma unroll
    for (unsigned i = 0; i < items; ++i)
      shared.cells.item[cell(i)].value = Lifter::of(loaded.item[i].value, tile.first + cell(i));
  }

  /// Calls visit(i) for each of this thread's segments.
  template <class Visit>
  __device__ void for_marks(const Visit& visit) const {
#pragma unroll
    for (unsigned i = 0; i < tuning::direct_marks && i * block + threadIdx.x < tile.segments; ++i) visit(i);
  }

  [[nodiscard]] __device__ unsigned last_cell_of(unsigned i) const { return ends[i] - tile.first - 1; }

  __device__ void flag_ends() {
#pragma unroll
    for (unsigned i = 0; i < tuning::direct_marks; ++i) {
      if (const unsigned mark = i * block + threadIdx.x; mark < tile.segments) {
        begins[i] = bunches.start_of(tile.first_segment + mark);
        ends[i] = bunches.start_of(tile.first_segment + mark + 1);
      }
    }
    unsigned open_length = 0;
    for_marks([&](unsigned i) {
      const unsigned last = last_cell_of(i);
      if (last < tile.count && ends[i] > begins[i]) atomicOr(&shared.end_flags[last / items], 1U << last % items);
      if (begins[i] < tile.first && ends[i] > tile.first) open_length = tile.first - begins[i];
    });
    if (open_length > 0) atomicMax(&shared.open_length, open_length);
  }

  /// Leaves the total of each element's segment so far in the run, and returns the totals of the lanes.
  __device__ WarpScan<S> scan_runs(const S& join, unsigned flags, Run<Value, items>& run) const {
    if (!warp_is_busy()) return {join.identity(), join.identity()};
#pragma unroll
    for (unsigned i = 0; i < items; ++i) run.item[i] = own_cells()[i];
#pragma unroll
    for (unsigned i = 0; i + 1 < items; ++i) {
      Value& next = run.item[i + 1].value;
      if ((flags >> i & 1U) == 0) next = join.padded.unpadded()(run.item[i].value, next);
    }
    const auto open =
        pick(flags >> (items - 1) != 0, join.padded.identity(), join.padded.wrap(run.item[items - 1].value));
    return warp_scan<block>(join, {open, flags != 0 ? 1U : 0U});
  }

  /// The whole block calls this. A reduction needs a carry only in the tile that ends the segment.
  __device__ Prefix<L> await_carry(const Padded<L>& padded, const Box& mailbox, bool has_ends) const {
    const unsigned tiles = smaller((shared.open_length + block * items - 1) / (block * items), tile.number);
    if (tiles == 0 || !(Scans || has_ends)) return Prefix<L>::empty(padded);
    Maybe<L> earlier = padded.identity();
    if (threadIdx.x < tiles)
      earlier = padded.wrap(mailbox.await(block_stamp(), slot_of(tile.number - tiles + threadIdx.x)));
    return add_earlier_tiles(padded, padded.identity(), earlier, tiles, shared.group_totals);
  }

  __device__ void store_scan(unsigned flags, Run<Value, items> run, const Prefix<L>& tiles,
                             const Prefix<L>& threads) const {
    const unsigned first_part = flags ^ (flags - 1);  // a bit for each of its elements
    auto output = outputs_of_run(problem, tiles, threads);
#pragma unroll
    for (unsigned i = 0; i < items; ++i)
      own_cells()[i].value = output(run.item[i].value, (first_part >> i & 1U) != 0, (flags >> i & 1U) != 0);
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < items; ++i) run.item[i] = shared.cells.item[cell(i)];
    const auto out = from(problem.sink, index_of(cell(0)));
    const int left = static_cast<int>(tile.count - cell(0));
    const auto store = [&](std::ptrdiff_t step) {
#pragma unroll
      for (int i = 0; i < static_cast<int>(items); ++i) {
        if (i * warp_size < left) out.put(i * step, Problem::result(run.item[i].value));
      }
    };
    problem.reverse ? store(-warp_size) : store(warp_size);
  }

  /// `before` is what the run's first segment has before the run. The bunch's first tile stores the empty segments.
  __device__ void store_totals(const Padded<L>& padded, unsigned flags, const Run<Value, items>& run,
                               const Maybe<L>& before) const {
    if (flags != 0) {
#pragma unroll
      for (unsigned i = 0; i < items; ++i) own_cells()[i] = run.item[i];
      Value& first = own_cells()[__ffs(static_cast<int>(flags)) - 1].value;
      first = padded.unwrap(padded(before, padded.wrap(first)));
    }
    __syncthreads();
    const auto put = problem.results_from(tile.first_segment + threadIdx.x);
    for_marks([&](unsigned i) {
      const bool is_filled = ends[i] > begins[i];
      if (is_filled ? last_cell_of(i) >= tile.count : tile.number > 0) return;
      const auto total = is_filled ? padded.wrap(shared.cells.item[last_cell_of(i)].value) : padded.identity();
      put(std::ptrdiff_t{i} * block, L::in_part(total, 0 - std::size_t{begins[i]}), is_filled);
    });
  }
};

template <bool Scans, class Problem, class Direct = DirectSegments<Scans, Problem>>
__global__ __launch_bounds__(tuning::direct_block, within_limits(4, tuning::direct_block)) void direct_segments_kernel(
    const typename Direct::Box mailbox, const typename Direct::Cut bunches, const Problem problem) {
  using L = typename Direct::L;
  auto& shared = *reinterpret_cast<typename Direct::Shared*>(dynamic_shared_memory());
  const typename Direct::S join{L(problem.combine)};
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const Ticket ticket = threadIdx.x == 0 ? mailbox.take_ticket() : Ticket{};
  shared.end_flags[threadIdx.x] = 0;
  if (threadIdx.x == 0) shared.open_length = 0;

  Direct direct{problem, bunches, bunches.own_tile(), shared};
  const unsigned slot = bunches.is_helper() ? 2 * (blockIdx.x - bunches.count) + 1 : direct.slot_of(0);
  const bool posts = threadIdx.x == 0 && (bunches.is_helper() || !direct.tile.is_last);
  const auto post_and_hand_in = [&](const typename Direct::Value& total) {
    if (posts) mailbox.post(ticket.stamp(), slot, total);
    if (threadIdx.x == 0) mailbox.hand_in(ticket, 2 * bunches.helpers());
  };
  if (bunches.is_helper() && direct.tile.count == 0) return post_and_hand_in(blank<typename Direct::Value>().value);

  __syncthreads();
  direct.load_cells([&] {
    if (posts) mailbox.prefetch(slot);
    direct.flag_ends();
  });
  if (threadIdx.x == 0) block_stamp() = ticket.stamp();
  __syncthreads();

  const unsigned flags = shared.end_flags[threadIdx.x];
  Run<typename Direct::Value, Direct::items> run;
  const auto [before, total] = scan_warps(join, direct.scan_runs(join, flags, run), shared.warp_totals);
  post_and_hand_in(join.padded.unwrap(total.open));
  Prefix<L> carry = direct.await_carry(join.padded, mailbox, total.ends != 0);

  bool hidden = false;
  const Prefix<L> in_tile = open_in(join, before, hidden);
  carry = pick(hidden, Prefix<L>::empty(join.padded), carry);
  if constexpr (Scans) {
    if (direct.warp_is_busy()) direct.store_scan(flags, run, carry, in_tile);
  } else {
    const auto& padded = join.padded;
    direct.store_totals(padded, flags, run, carry.followed_by(padded, in_tile.followed_by(padded, padded.identity())));
  }
}

/// Launches nothing if the problem is not for this kernel.
template <bool Scans, class Offset, class Problem>
std::optional<cudaError_t> launch_direct([[maybe_unused]] const Segments<Offset>& segments,
                                         [[maybe_unused]] const Problem& problem, [[maybe_unused]] Scratch scratch,
                                         [[maybe_unused]] cudaStream_t stream) {
  using M = typename Problem::Monoid;
  if constexpr (suits_direct_kernels<std::conditional_t<Scans, M, Local<M>>>) {
    using Direct = DirectSegments<Scans, Problem>;
    if (Direct::Cut::can_cut(segments)) {
      const auto bunches = Direct::Cut::of(segments, problem.reverse);
      return launch(direct_segments_kernel<Scans, Problem>, bunches.count + bunches.helpers(), Direct::block,
                    sizeof(typename Direct::Shared), stream, typename Direct::Box{scratch}, bunches, problem);
    }
  }
  return std::nullopt;
}

}  // namespace
}  // namespace sumscan::detail
