// Reduces or scans the columns of a small matrix, where every instruction of a thread adds to the time. Each thread
// loads its run of one column into registers, and a tile's carry is one hop away.
#pragma once

#include <sumscan/detail/kernels/short_columns.cuh>
#include <sumscan/detail/tiles/column_tiles.cuh>
#include <sumscan/detail/tiles/direct_strips.cuh>
#include <sumscan/detail/tiles/run_outputs.cuh>

namespace sumscan::detail {
namespace {

template <bool Scans, class Problem>
struct DirectColumns {
  using M = typename Problem::Monoid;
  using Value = typename M::Value;
  static constexpr unsigned fan = DirectStrips::fan;
  static constexpr unsigned block = tuning::direct_block;
  static constexpr unsigned items = tuning::direct_run(sizeof(Value));
  using Tile = Run<Value, block * items>;

  const Problem& problem;
  const Mailbox<Value>& mailbox;
  const DirectStrips& shape;
  const Padded<M> padded{problem.combine};
  const unsigned strip = shape.strip.value;
  const unsigned tier = shape.strip.into(threadIdx.x);
  const unsigned column = threadIdx.x - tier * strip;
  const unsigned matrix = shape.strips.into(blockIdx.x).whole;
  const unsigned in_matrix = shape.strips.into(blockIdx.x).rest * strip + column;
  const bool is_busy = tier < shape.tiers && in_matrix < shape.width;
  const unsigned top = blockIdx.y * shape.rows();
  const unsigned rows = left_of(shape.length, top, shape.rows());  // in the tile
  Ticket ticket = {};

  [[nodiscard]] __device__ bool is_last_tile() const { return blockIdx.y + 1 == gridDim.y; }
  [[nodiscard]] __device__ unsigned slot_of(unsigned tile) const {
    return (blockIdx.x * (gridDim.y - 1) + tile) * shape.slots_a_tile() + column;
  }
  [[nodiscard]] __device__ unsigned index_of(unsigned row) const {
    return (matrix * shape.length + (Scans && problem.reverse ? shape.length - 1 - row : row)) * shape.width +
           in_matrix;
  }

  __device__ void begin() {
    if (gridDim.y > 1 && threadIdx.x == 0) ticket = mailbox.take_ticket();
    if (!is_last_tile() && tier == 0) mailbox.prefetch(slot_of(blockIdx.y));
  }

  /// The total of fewer than `fan` values of this thread's column, from the tier `first` on.
  [[nodiscard]] __device__ Maybe<M> add_in_turn(const Storage<Maybe<M>>* values, unsigned first, unsigned count) const {
    Maybe<M> total = padded.identity();
#pragma unroll
    for (unsigned i = 0; i + 1 < fan; ++i) {
      if (i < count) total = padded(total, values[(first + i) * strip + column].value);
    }
    return total;
  }

  /// Returns the total of the earlier tiers, and posts the tile's. The whole block calls this.
  __device__ Prefix<M> scan_tiers(const Maybe<M>& own) const {
    __shared__ Storage<Maybe<M>> of_tier[block];
    __shared__ Storage<Maybe<M>> of_squad[block / fan];
    of_tier[threadIdx.x].value = own;
    if (threadIdx.x == 0) block_stamp() = ticket.stamp();
    __syncthreads();
    const Maybe<M> tiers = add_in_turn(of_tier, tier - tier % fan, tier % fan);
    Maybe<M> squads = padded.identity();
    if (shape.tiers > fan) {
      if (tier % fan == fan - 1 && tier < shape.tiers) of_squad[tier / fan * strip + column].value = padded(tiers, own);
      __syncthreads();
      squads = add_in_turn(of_squad, 0, tier < shape.tiers ? tier / fan : 0);
    }
    const auto before = Prefix<M>::of(padded, squads, tiers);
    if (!is_last_tile() && tier + 1 == shape.tiers)
      mailbox.post(block_stamp(), slot_of(blockIdx.y), padded.unwrap(before.followed_by(padded, own)));
    if (gridDim.y > 1 && threadIdx.x == 0) mailbox.hand_in(ticket, gridDim.x * gridDim.y * shape.slots_a_tile());
    return before;
  }

  /// Each tier adds up one group of the earlier tiles. The whole block calls this.
  [[nodiscard]] __device__ Prefix<M> await_carry() const {
    constexpr unsigned batch = fan / Mailbox<Value>::width;
    __shared__ Storage<Maybe<M>> of_group[block];
    const unsigned earlier = blockIdx.y;
    if (earlier == 0) return Prefix<M>::empty(padded);
    Maybe<M> group = padded.identity();
#pragma unroll 1
    for (unsigned first = tier * fan; is_busy && first < smaller(earlier, (tier + 1) * fan); first += batch) {
      group = mailbox.template add_spaced<batch>(padded, group, block_stamp(), slot_of(first),
                                                 smaller(earlier - first, batch), shape.slots_a_tile());
    }
    of_group[threadIdx.x].value = group;
    __syncthreads();
    const Maybe<M> groups = earlier < fan ? padded.identity() : add_in_turn(of_group, 0, earlier / fan);
    return Prefix<M>::of(padded, groups, of_group[earlier / fan * strip + column].value);
  }

  __device__ void reduce() {
    begin();
    const Maybe<M> own =
        add_up_tier(problem, {index_of(top), shape.width, top, is_busy ? rows : 0}, tier, shape.tiers, shape.run);
    const Maybe<M> total = scan_tiers(own).followed_by(padded, own);
    if (!is_last_tile()) return;
    const Prefix<M> carry = await_carry();
    if (is_busy && tier + 1 == shape.tiers)
      problem.results_from(matrix * shape.width + in_matrix)(0, carry.followed_by(padded, total));
  }

  /// A run that reaches beyond the matrix goes on with copies of the tile's first element, which no output depends on.
  __device__ void scan() {
    const Lifting<M> local(problem.combine);
    const unsigned count = is_busy ? left_of(rows, tier * items, items) : 0;
    const unsigned first = index_of(top + tier * items);
    const unsigned corner = index_of(top) - column;
    const unsigned step = problem.reverse ? 0 - shape.width : shape.width;
    Run<decltype(problem.source[0]), items> loaded;
#pragma unroll
    for (unsigned i = 0; i < items; ++i) loaded.item[i].value = problem.source[i < count ? first + i * step : corner];
    begin();
    Run<Value, items> run;
    run.item[0].value = local.of(loaded.item[0].value, 0);
#pragma unroll
    for (unsigned i = 1; i < items; ++i)
      run.item[i].value = local.extended(run.item[i - 1].value, loaded.item[i].value, i);

    const Prefix<M> before = scan_tiers(padded.wrap(run.item[items - 1].value));
    auto output = outputs_of_run(problem, await_carry(), before);
#pragma unroll
    for (auto& total : run.item) total.value = output(total.value, true, false);
    if (strip < tuning::least_direct_strip && shape.strips.value == 1)
      return store_through_cells(run, count, first, step);
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      if (i < count) problem.sink.put(first + i * step, Problem::result(run.item[i].value));
    }
  }

  /// The tiers of a narrow matrix would each store a small part of a sector. Its tiles are consecutive elements.
  __device__ void store_through_cells(const Run<Value, items>& run, unsigned count, unsigned first,
                                      unsigned step) const {
    auto& cells = *reinterpret_cast<Tile*>(dynamic_shared_memory());
    const unsigned lowest = index_of(problem.reverse ? top + rows - 1 : top) - column;
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      if (i < count) cells.item[first - lowest + i * step] = run.item[i];
    }
    __syncthreads();
    const auto out = from(problem.sink, lowest + threadIdx.x);
#pragma unroll
    for (unsigned i = 0; i < items * block; i += block) {
      if (i + threadIdx.x < rows * strip) out.put(i, Problem::result(cells.item[i + threadIdx.x].value));
    }
  }
};

template <bool Scans>
constexpr int direct_columns_resident = within_limits(Scans ? 3 : 4, tuning::direct_block);

template <bool Scans, class Problem>
__global__ __launch_bounds__(tuning::direct_block, direct_columns_resident<Scans>) void direct_columns_kernel(
    const Mailbox<typename Problem::Value> mailbox, const DirectStrips shape, const Problem problem) {
  take_turn_in_stream(gridDim.x * gridDim.y <= tuning::brief_blocks, [] {});
  DirectColumns<Scans, Problem> direct{problem, mailbox, shape};
  if constexpr (Scans) {
    direct.scan();
  } else {
    direct.reduce();
  }
}

/// Launches nothing if the problem is not for this kernel.
template <bool Scans, class Problem>
std::optional<cudaError_t> launch_direct([[maybe_unused]] const Columns& layout,
                                         [[maybe_unused]] const Problem& problem, [[maybe_unused]] Scratch scratch,
                                         [[maybe_unused]] cudaStream_t stream) {
  if constexpr (suits_direct_kernels<typename Problem::Monoid>) {
    using Direct = DirectColumns<Scans, Problem>;
    const std::size_t n = layout.count * layout.length * layout.width;
    const std::size_t most = Scans ? tuning::direct_column_scan(Direct::items) : tuning::direct_column_reduction;
    if (n > most || columns_are_short<Scans>(layout)) return std::nullopt;
    const auto shape = Scans ? DirectStrips::of(layout, Direct::items, std::nullopt)
                             : DirectStrips::of(layout, tuning::loads_in_flight(sizeof(typename Problem::Input::Value)),
                                                tuning::threads_in_a_wave / Direct::block);
    if (shape) {
      return launch(direct_columns_kernel<Scans, Problem>, Grid(layout.count * shape->strips.value, shape->tiles),
                    Direct::block, Scans ? sizeof(typename Direct::Tile) : 0, stream,
                    Mailbox<typename Problem::Value>{scratch}, *shape, problem);
    }
  }
  return std::nullopt;
}

}  // namespace
}  // namespace sumscan::detail
