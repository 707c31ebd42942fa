// Sorts the elements' positions by their parts, and keeps their order within a part (a radix sort, lowest digit first).
//
// A pass counts each tile's digits, scans those counts, and moves the entries. Strays end up behind the last part.
//
// These kernels are templates only so that a file that never sorts does not compile them.
#pragma once

#include <sumscan/detail/kernels/flat_launches.cuh>
#include <sumscan/detail/tiles/index_array.cuh>

namespace sumscan::detail {
namespace {

struct SortPass {
  IndexArray indices;
  const SortEntry* from;  // null in the first pass, which reads the indices
  SortEntry* to;
  unsigned* counts;
  unsigned shift;
  unsigned mask;
  unsigned digits;
  unsigned digit_bits;

  [[nodiscard]] __device__ unsigned digit_of(const SortEntry& entry) const { return entry.part >> shift & mask; }
  [[nodiscard]] __device__ unsigned& count_of(unsigned digit) const { return counts[digit * gridDim.x + blockIdx.x]; }

  /// A warp has consecutive entries, and its lanes take turns at them.
  __device__ static unsigned place_of(unsigned item) {
    return blockIdx.x * sort_tile + (warp_id() * tuning::sort_items + item) * warp_size + lane_id();
  }

  /// Places beyond the end repeat the last entry.
  __device__ void load(SortEntry (&entries)[tuning::sort_items]) const {
    const auto place = [&](unsigned item) { return smaller(place_of(item), indices.n - 1); };
    if (from != nullptr) {
#pragma unroll
      for (unsigned i = 0; i < tuning::sort_items; ++i) entries[i] = from[place(i)];
      return;
    }
    unsigned parts[tuning::sort_items];
    indices.load(parts, place);
#pragma unroll
    for (unsigned i = 0; i < tuning::sort_items; ++i) entries[i] = {parts[i], place(i)};
  }
};

template <int Block>
__global__ __launch_bounds__(Block) void count_digits_kernel(const SortPass pass) {
  __shared__ unsigned counts[most_digits];
  for (unsigned digit = threadIdx.x; digit < pass.digits; digit += Block) counts[digit] = 0;
  __syncthreads();
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  SortEntry entries[tuning::sort_items];
  pass.load(entries);
#pragma unroll
  for (unsigned i = 0; i < tuning::sort_items; ++i) {
    if (pass.place_of(i) < pass.indices.n) atomicAdd(&counts[pass.digit_of(entries[i])], 1);
  }
  __syncthreads();
  for (unsigned digit = threadIdx.x; digit < pass.digits; digit += Block) pass.count_of(digit) = counts[digit];
}

/// How many entries with this digit the warp has had before this lane's. `counts` are the warp's own.
__device__ inline unsigned rank_in_warp(unsigned digit, unsigned digit_bits, std::uint16_t* counts) {
  unsigned alike = all_lanes;
  for (unsigned bit = 1; bit < 1U << digit_bits; bit *= 2) {
    const unsigned set = __ballot_sync(all_lanes, (digit & bit) != 0);
    alike &= (digit & bit) != 0 ? set : ~set;
  }
  const unsigned rank = counts[digit] + __popc(alike & ((1U << lane_id()) - 1));
  __syncwarp();
  if (alike >> lane_id() == 1) counts[digit] = static_cast<std::uint16_t>(rank + 1);
  __syncwarp();
  return rank;
}

/// The tile is sorted in shared memory first, so that neighbouring threads store to neighbouring places.
template <int Block>
__global__ __launch_bounds__(Block) void move_entries_kernel(const SortPass pass) {
  constexpr unsigned warps = Block / warp_size;
  constexpr unsigned digits_a_thread = divide_up(most_digits, Block);
  __shared__ std::uint16_t starts[warps][most_digits];  // at first the counts of each warp's digits
  __shared__ unsigned distances[most_digits];           // from a digit's places in the tile to those in the output
  __shared__ SortEntry sorted[sort_tile];
  __shared__ WarpTotals<Block, unsigned> warp_totals;
  for (unsigned digit = lane_id(); digit < pass.digits; digit += warp_size) starts[warp_id()][digit] = 0;
  __syncwarp();
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});

  SortEntry entries[tuning::sort_items];
  unsigned ranks[tuning::sort_items];
  pass.load(entries);
  // Places beyond the end take the last digit, which sorts them behind all entries.
  const auto digit_of = [&](unsigned i) {
    return pass.place_of(i) < pass.indices.n ? pass.digit_of(entries[i]) : pass.digits - 1;
  };
#pragma unroll
  for (unsigned i = 0; i < tuning::sort_items; ++i)
    ranks[i] = rank_in_warp(digit_of(i), pass.digit_bits, starts[warp_id()]);
  __syncthreads();

  const unsigned first_digit = threadIdx.x * digits_a_thread;
  const unsigned end_digit = smaller(first_digit + digits_a_thread, pass.digits);
  unsigned own = 0;
  for (unsigned digit = first_digit; digit < end_digit; ++digit) {
    for (const auto& of_warp : starts) own += of_warp[digit];
  }
  const Adder<unsigned> plus{};
  unsigned start = block_scan(plus, own, warp_totals).before.followed_by(Padded<Adder<unsigned>>(plus), 0U);
  for (unsigned digit = first_digit; digit < end_digit; ++digit) {
    distances[digit] = pass.count_of(digit) - start;
    for (auto& of_warp : starts) {
      const unsigned count = of_warp[digit];
      of_warp[digit] = static_cast<std::uint16_t>(start);
      start += count;
    }
  }
  __syncthreads();

#pragma unroll
  for (unsigned i = 0; i < tuning::sort_items; ++i) sorted[starts[warp_id()][digit_of(i)] + ranks[i]] = entries[i];
  __syncthreads();
  for (unsigned i = threadIdx.x; i < left_of(pass.indices.n, blockIdx.x * sort_tile, sort_tile); i += Block)
    pass.to[distances[pass.digit_of(sorted[i])] + i] = sorted[i];
}

template <int Block>
__global__ __launch_bounds__(Block) void store_prepared_kernel(const SortEntry* const sorted, const IndexArray indices,
                                                               const PreparedIndices prepared) {
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const auto i = static_cast<unsigned>(thread_in_grid());
  if (i < indices.n) prepared.order[i] = static_cast<std::int32_t>(sorted[i].position);
  if (i > indices.parts) return;
  const unsigned offset = count_passing(indices.n, [&](unsigned place) { return sorted[place].part < i; });
  prepared.offsets[i] = static_cast<std::int32_t>(offset);
  if (i == indices.parts) indices.set_first_stray(offset < indices.n ? sorted[offset].position : IndexArray::no_stray);
}

/// Turns the counts into the place in the output of each digit of each tile.
template <class Count>
cudaError_t scan_counts(Count* counts, std::size_t n, Scratch scratch, cudaStream_t stream) {
  using M = Adder<Count>;
  constexpr tuning::ScanShape shape = tuning::scan_of_any_size;
  const ScanProblem<false, false, Elements<Count>, M, Outputs<Count>> problem{{counts}, {counts}, n, {}};
  return launch_scan<shape.block, shape.items, shape.route, tuning::copies_in_bulk(shape)>(problem, starting_from<M>(0),
                                                                                           scratch, stream);
}

template <class Index>
cudaError_t sort_indices(const Indices<Index>& layout, const PreparedIndices& prepared, Scratch scratch, Spare spare,
                         cudaStream_t stream) {
  constexpr int block = tuning::sort_block;
  const SortArrays arrays(spare, layout.n);
  const std::size_t tiles = divide_up(layout.n, sort_tile);
  const unsigned bits = larger(bits_in(larger<std::size_t>(layout.parts, 1) - 1), 1U);
  const auto passes = static_cast<unsigned>(divide_up(bits, tuning::most_digit_bits));
  const auto bits_a_pass = static_cast<unsigned>(divide_up(bits, passes));

  SortPass pass{IndexArray::of(layout, scratch), nullptr, nullptr, arrays.counts, 0, 0, 0, 0};
  for (unsigned number = 0; number < passes && tiles > 0; ++number) {
    const bool is_last = number + 1 == passes;
    pass.to = arrays.entries[number % 2];
    pass.shift = number * bits_a_pass;
    pass.mask = is_last ? UINT32_MAX : (1U << bits_a_pass) - 1;
    pass.digits = (is_last ? pass.indices.parts >> pass.shift : pass.mask) + 1;
    pass.digit_bits = bits_in(pass.digits - 1);
    if (const cudaError_t error = launch(count_digits_kernel<block>, tiles, block, 0, stream, pass)) return error;
    if (const cudaError_t error = scan_counts(pass.counts, pass.digits * tiles, scratch, stream)) return error;
    if (const cudaError_t error = launch(move_entries_kernel<block>, tiles, block, 0, stream, pass)) return error;
    pass.from = pass.to;
  }
  const std::size_t blocks = divide_up(larger(layout.n, layout.parts + 1), block);
  return launch(store_prepared_kernel<block>, blocks, block, 0, stream, pass.from, pass.indices, prepared);
}

}  // namespace
}  // namespace sumscan::detail
