// Which shape of kernel serves which size. `sumscan tune` measures the candidates on the GPU at hand.
//
// The tables hold for every GPU on purpose: the shape decides the order of additions, and so a float result's bits.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace sumscan::tuning {

constexpr std::size_t any_size = SIZE_MAX;

struct ReduceRow {
  std::size_t up_to_bytes;  // of input
  int block;
  int loads;  // of 16 bytes, in flight for each thread
  unsigned max_blocks;
};

// clang-format off
constexpr ReduceRow reduce_table[] = {
    {16 << 10,  256, 4,    1},  // one block saves the exchange between blocks
    {32 << 10,  256, 8,    1},
    {64 << 10,  512, 8,    1},
    {256 << 20, 256, 8,  512},  // one wave
    {any_size,  512, 8, 2048},  // many waves, so that faster multiprocessors take more of the work
};
// clang-format on

constexpr int last_reduce_row = sizeof reduce_table / sizeof *reduce_table - 1;

/// A reduction in up to this many blocks overlaps its start with the call before. So does a scan by vectors.
constexpr unsigned brief_blocks = 128;

/// An exact sum takes one wave of blocks while its tally has room. These shapes change no bit of a result.
struct ExactRow {
  int loads;
  std::size_t block_bytes;  // of input, once there are several waves
};

constexpr int exact_block = 512;
constexpr int exact_short_terms = 8;            // for each thread, in a sum that one block takes
constexpr ExactRow exact_light{8, 256 << 10};   // for aligned floats
constexpr ExactRow exact_narrow{4, 256 << 10};  // for half precision, which has twice the terms in a load
constexpr ExactRow exact_heavy{4, 2 << 20};     // for terms that take twice the registers, or a larger tally

enum class Route : std::uint8_t {
  direct,   // serves up to `block` tiles
  scanner,  // serves any size
};

enum class Copy : std::uint8_t {
  vectors,
  bulk,  // the copy engine, where there is one, has more bandwidth but starts later
};

struct ScanRow {
  Route route;
  Copy copy;
  int block;
  int items;  // for each thread, of 4 bytes; wider types take fewer
};

// The first row that can serve a size does.
// clang-format off
constexpr ScanRow scan_table[] = {
    {Route::direct,  Copy::vectors, 256,  9},
    {Route::direct,  Copy::vectors, 256, 17},
    {Route::direct,  Copy::bulk,    256, 33},
    {Route::scanner, Copy::bulk,    128, 55},
};
// clang-format on

/// The shape for the long rows of a matrix.
constexpr ScanRow long_rows_scan{Route::scanner, Copy::bulk, 128, 55};

/// An odd number, with about as many bytes as the row's. The longest runs must not outgrow a thread's registers.
constexpr int items_for(const ScanRow& row, std::size_t element_bytes) {
  constexpr int most_run_bytes = 220;
  const int bytes = element_bytes < 4 ? 4 : static_cast<int>(element_bytes);
  const int items = (4 * row.items + bytes - 1) / bytes | 1;
  return items * bytes > most_run_bytes ? items - 2 : items;
}

/// Long scans fetch their input into L2 this far ahead; both figures count bytes of output.
constexpr std::size_t prefetch_distance = 4 << 20;
constexpr std::size_t prefetch_from = 128 << 20;

// The layouts. `bytes` is the size of the values that a kernel combines.

__host__ __device__ constexpr unsigned by_size(std::size_t bytes, unsigned up_to_4, unsigned up_to_8, unsigned wider) {
  return bytes <= 4 ? up_to_4 : bytes <= 8 ? up_to_8 : wider;
}

/// For a thread that loads element by element.
__host__ __device__ constexpr unsigned loads_in_flight(std::size_t bytes) { return by_size(bytes, 16, 12, 6); }

// Rows, segments and keys.

constexpr int part_block = 128;
constexpr int part_warps = part_block / 32;

/// The longest run of a thread. It is odd, and fills Hopper's shared memory with the number of blocks below.
__host__ __device__ constexpr unsigned part_items(std::size_t bytes) { return by_size(bytes, 43, 33, 11); }
__host__ __device__ constexpr unsigned part_blocks_resident(std::size_t bytes) { return by_size(bytes, 9, 6, 8); }

/// Rows take only as much shared memory as their runs need, so short runs leave room for more blocks.
__host__ __device__ constexpr unsigned row_blocks_resident(std::size_t bytes) { return by_size(bytes, 9, 9, 8); }
/// A row's runs may be this long instead, if it then fits in one run or one tile.
constexpr unsigned stretched_row_items(std::size_t bytes) { return by_size(bytes, 63, 43, 11); }
/// A scan of rows with more tiles than this takes the flat scan's kernel.
constexpr unsigned most_row_tiles(std::size_t bytes) { return by_size(bytes, 1, 2, 1); }

constexpr unsigned most_bank_conflicts = 4;  // that cost less than padding rows does
constexpr unsigned harmless_bank_conflicts = 2;
constexpr std::size_t least_halved_run = 128;  // bytes; shorter runs cost more than the conflicts that they avoid
constexpr std::size_t long_row_span = 8192;    // elements that a block takes in a reduction of long rows

constexpr unsigned exact_rows_block = 256;
constexpr std::size_t exact_row_in_a_warp = 4096;  // elements
constexpr std::size_t exact_row_a_launch = 32768;  // a block adds so many elements in the time that a launch takes

constexpr int offsets_in_flight = 12;                  // for each thread
constexpr int few_offsets_in_flight = 6;               // if that covers an average slice
constexpr std::size_t offset_lookahead_slices = 3000;  // how far ahead a scan fetches offsets into L2
constexpr std::size_t segment_blocks = 3564;           // of a reduction, until each warp has the most slices
constexpr std::size_t most_segment_rounds = 32;

// The search for a slice's first segment guesses its place if the segments are many, and those nearby short.
constexpr std::size_t segments_worth_a_guess = 1 << 20;
constexpr std::size_t mean_length_worth_a_guess = 32;
constexpr std::size_t guess_step = 256;  // segments between the probes around the guess

/// A reduction by key holds up to so many of a slice's keys in each thread's registers.
__host__ __device__ constexpr unsigned keys_held(std::size_t bytes) { return by_size(bytes, 16, 6, 3); }
/// With more blocks those keys would spill, which costs up to a seventh of the speed.
__host__ __device__ constexpr unsigned key_blocks_resident(std::size_t bytes) { return by_size(bytes, 8, 6, 8); }
/// The runs of so many blocks, and their lists of tails, fill Hopper's shared memory.
__host__ __device__ constexpr unsigned key_items(std::size_t bytes) { return by_size(bytes, 45, 33, 11); }

// Columns.

constexpr int column_block = 256;

/// A scan's tile. It fills Hopper's shared memory with the number of blocks below.
__host__ __device__ constexpr unsigned column_places(std::size_t bytes) { return by_size(bytes, 10752, 5120, 2368); }
constexpr int column_scan_blocks_resident = 5;
/// A matrix up to this wide is one strip.
__host__ __device__ constexpr unsigned widest_single_strip(std::size_t bytes) { return by_size(bytes, 144, 64, 16); }
__host__ __device__ constexpr unsigned widest_overlapping_strip(std::size_t bytes) {
  return by_size(bytes, 96, 48, 16);
}
constexpr unsigned widest_scan_strip(std::size_t bytes) { return by_size(bytes, 64, 32, 16); }
constexpr unsigned narrowest_scan_strip(std::size_t bytes) { return by_size(bytes, 40, 24, 16); }
constexpr std::size_t column_prefetch_distance = 8 << 20;  // bytes

/// A group has 2 to this many tiles; see chain.cuh. Small groups are quicker to read, but their sections wait for each
/// other in turn, which only several strips side by side can hide.
constexpr unsigned column_scan_fan_bits(std::size_t strips) { return strips > 3 ? 2 : 3; }
constexpr unsigned column_reduce_fan_bits = 4;
/// Wider bands are faster, but each of their strips keeps a few groups' slots from the tiles under way.
constexpr std::size_t most_strips_in_band(unsigned fan_bits) { return fan_bits <= 2 ? 32 : 16; }

constexpr unsigned column_reduce_strip(std::size_t bytes) { return by_size(bytes, 64, 32, 16); }
/// Tall matrices get larger blocks, whose threads divide more evenly among a strip's columns.
constexpr int tall_column_block = 384;
constexpr std::size_t tall_matrix = 32768;   // rows
constexpr int column_reduce_threads = 1024;  // that a multiprocessor has the registers for
constexpr std::size_t multiprocessors = 132;
/// A reduction takes the fewest waves of blocks that it can fill this far, unless a tile would have too few rows or
/// too many batches.
constexpr std::size_t full_wave_percent = 85;
constexpr std::size_t least_column_rows = 256;
constexpr std::size_t most_column_batches = 64;  // of loads, for each thread

// A thread walks down a whole column if there are so many columns for each row.
constexpr std::size_t columns_a_row_to_scan = 256;
constexpr std::size_t columns_a_row_to_reduce = 2048;
constexpr std::size_t columns_a_row_if_small = 128;
constexpr std::size_t small_matrix = 1024;  // elements
constexpr std::size_t always_short_column = 16;
constexpr std::size_t longest_short_column = 512;

}  // namespace sumscan::tuning
