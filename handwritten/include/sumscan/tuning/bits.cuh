// The settings that decide the order of additions, and so a float result's bits. They are the same on every GPU.
// `sumscan tune` measures other shapes of the flat kernels on the GPU at hand.
#pragma once

#include <cstdint>
#include <sumscan/detail/base/numbers.cuh>

namespace sumscan::tuning {

constexpr std::size_t any_size = SIZE_MAX;

struct ReduceShape {
  std::size_t up_to_bytes;  // of input
  int block;
  int loads;  // of 16 bytes, in flight for each thread
  unsigned max_blocks;
};

// clang-format off
constexpr ReduceShape reduce_table[] = {
    {16 << 10,  256, 4,    1},  // One block saves the exchange between blocks.
    {32 << 10,  256, 8,    1},
    {64 << 10,  512, 8,    1},
    {256 << 20, 256, 8,  512},  // These blocks are one wave.
    {any_size,  512, 8, 2048},  // In many waves, faster multiprocessors take more of the work.
};
// clang-format on

constexpr int last_reduce_shape = sizeof reduce_table / sizeof *reduce_table - 1;

/// The direct route serves up to `block` tiles, and the scanner any number.
enum class Route : std::uint8_t { direct, scanner };

struct ScanShape {
  Route route;
  int block;
  int items;  // for each thread, of 4 bytes; wider types take fewer
};

/// The first shape that can serve a size does. Long rows always take the last.
constexpr ScanShape scan_table[] = {
    {Route::direct, 256, 9}, {Route::direct, 256, 17}, {Route::direct, 256, 33}, {Route::scanner, 128, 55}};
constexpr ScanShape scan_of_any_size = scan_table[3];

/// An odd number, with about as many bytes as the shape's. The longest runs must not outgrow a thread's registers.
constexpr int items_for(const ScanShape& shape, std::size_t element_bytes) {
  constexpr int most_run_bytes = 220;
  const int bytes = element_bytes < 4 ? 4 : static_cast<int>(element_bytes);
  const int items = (4 * shape.items + bytes - 1) / bytes | 1;
  return items * bytes > most_run_bytes ? items - 2 : items;
}

// The layouts. `bytes` is what an element takes in a tile, in all of its arrays together.

constexpr int part_block = 128;
constexpr int part_warps = part_block / 32;

/// A small problem is cut into about so many slices, with runs no shorter than the next setting.
constexpr std::size_t slices_to_fill_a_gpu = 1056;
constexpr unsigned shortest_run = 5;

/// A thread that loads straight from global memory adds up so many elements at a time.
__host__ __device__ constexpr unsigned loads_in_flight(std::size_t bytes) {
  return bytes <= 8 ? 16 : detail::larger<std::size_t>(128 / bytes, 2);
}

/// The longest run in a scan of rows, segments or keys. It is odd, which spreads the runs over the banks.
__host__ __device__ constexpr unsigned scan_run(std::size_t bytes) { return bytes <= 4 ? 43 : 256 / bytes | 1U; }
__host__ __device__ constexpr unsigned key_run(std::size_t bytes) { return bytes <= 4 ? 45 : scan_run(bytes); }
/// Runs may be this long instead, if a row then fits in one run or one tile, or if the scan is busy: it has much to do
/// for each byte, and long runs spread each thread's fixed costs.
constexpr unsigned stretched_run(std::size_t bytes) { return bytes <= 5 ? 63 : (344 / bytes - 1) | 1U; }
/// Runs of 65 cut a width that is a power of two with no lane to spare.
constexpr unsigned stretched_row_run(std::size_t bytes) { return bytes <= 4 ? 65 : stretched_run(bytes); }
/// A scan of wider rows takes the flat scan's kernel.
constexpr std::size_t widest_row_to_slice(std::size_t bytes) {
  return std::size_t{part_block} * (bytes > 4 && bytes <= 8 ? 2 * scan_run(bytes) : stretched_row_run(bytes));
}
constexpr unsigned harmless_bank_conflicts = 2;
constexpr std::size_t least_run_bytes = 108;  // Shorter runs cost more than the conflicts that they avoid.

/// Runs of two arrays take more, since copies of less than 4 KB from two places at once slow the H200 by a quarter.
constexpr unsigned row_reduce_run_bytes(int arrays) { return arrays > 1 ? 344 : 272; }
constexpr std::size_t widest_padded_row = 512;  // in a reduction; a SmallDivisor can take no more
/// The longest run in a reduction of segments is an odd number of words, or of wider elements.
__host__ __device__ constexpr unsigned segment_reduce_run(std::size_t bytes) {
  return bytes == 1 ? 60 : bytes == 2 ? 62 : 172 / bytes | 1U;
}
/// Each lane closes up to so many segments in a round, whose totals have these bytes.
__host__ __device__ constexpr int marks_a_lane(std::size_t bytes) { return bytes <= 4 ? 12 : bytes <= 8 ? 8 : 4; }
// A reduction of segments takes whole waves of warps, each with up to so many rounds.
constexpr std::size_t segment_warps_in_a_wave = std::size_t{132} * 28;
constexpr std::size_t most_segment_rounds = 32;
/// From so many rounds on, each wave takes a few shares of the work, and leaves one share to short spans.
constexpr std::size_t rounds_worth_short_spans = 12;
constexpr std::size_t long_span_shares = 7;
constexpr unsigned least_segment_slack = 64;  // elements by which a cut may move back to the start of a segment

// The direct kernels, for small problems of segments and columns.
constexpr int direct_block = 256;
/// A run is odd, and its totals of so many bytes stay in registers.
__host__ __device__ constexpr unsigned direct_run(std::size_t bytes) { return bytes <= 4 ? 17 : 9; }
constexpr unsigned direct_marks = 4;  // for each thread
constexpr std::size_t most_direct_segments = 1 << 20;
/// A bunch fills so much of a tile on average. While blocks are to spare, fewer bunches then need a second one.
constexpr std::size_t bunch_percent(std::size_t tiles) { return tiles <= 64 ? 50 : 80; }
constexpr unsigned direct_strip = 32;
constexpr unsigned least_direct_strip = 16;
// Larger matrices than of so many elements do better in staged tiles.
constexpr std::size_t direct_column_scan(unsigned run) { return std::size_t{run} << 17U; }
constexpr std::size_t direct_column_reduction = 1 << 23;

constexpr int column_block = 256;
/// A scan's tile and its carries take up to so much shared memory. Costly carries want the most that every GPU has.
constexpr unsigned column_scan_bytes(bool resumes) { return resumes ? 63'488 : 45'056; }
/// The usual strip has so many columns. A matrix up to twice as wide is one strip.
constexpr unsigned usual_strip(std::size_t bytes) { return bytes <= 4 ? 64 : bytes <= 8 ? 32 : 16; }
/// Strips that overlap may be wider, so that they lose a smaller share.
constexpr unsigned overlapping_strip(unsigned usual) { return usual * 3 / 2; }
/// A group has 2 to this many tiles. Small groups are quicker to read, but their sections wait for each other in turn,
/// which only several strips side by side can hide.
constexpr unsigned column_scan_fan_bits(std::size_t strips) { return strips > 3 ? 2 : 3; }
constexpr unsigned column_reduce_fan_bits(std::size_t bytes) { return bytes <= 8 ? 5 : 4; }
/// A matrix of up to so many elements is bound by latency, and takes narrow strips.
constexpr std::size_t small_matrix = 1 << 21;
constexpr unsigned small_strip = 32;
constexpr std::size_t small_tile = 4096;
constexpr std::size_t wide_matrix(std::size_t bytes) { return bytes < 4 ? 128 : 320; }  // columns
/// Tall matrices get larger blocks, whose threads divide more evenly among a strip's columns.
constexpr int tall_column_block = 384;
constexpr std::size_t tall_matrix = 32768;  // rows
/// A reduction takes the fewest waves of blocks that it can fill this far, unless a thread would have too many batches.
constexpr std::size_t threads_in_a_wave = std::size_t{132} * 1024;
constexpr std::size_t full_wave_percent = 85;
constexpr std::size_t most_column_batches = 64;

// A thread walks down a whole column if there are so many columns in all, and so many for each row.
constexpr std::size_t many_columns = 1 << 17;
constexpr std::size_t columns_a_row_to_scan = 256;
constexpr std::size_t columns_a_row_to_reduce = 2048;
constexpr std::size_t columns_a_row_if_tiny = 128;
constexpr std::size_t tiny_matrix = 1024;  // elements
constexpr std::size_t always_short_column = 16;
constexpr std::size_t longest_short_column = 512;

/// A part of a wide layout is cut into pieces of at least 2 to this many rows, whose totals are added up likewise.
constexpr unsigned piece_bits = 6;

}  // namespace sumscan::tuning
