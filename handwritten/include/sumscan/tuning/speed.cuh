// The settings that decide only speed. They change no bit of a result, so they may follow the GPU.
#pragma once

#include <sumscan/tuning/bits.cuh>

namespace sumscan::tuning {

/// A kernel of up to this many blocks overlaps its start with the call before. So does a scan by vectors.
constexpr unsigned brief_blocks = 128;

/// The copy engine has more bandwidth than vector loads, but starts later, so only long runs take it.
constexpr bool copies_in_bulk(const ScanShape& shape) { return shape.route == Route::scanner || shape.items > 17; }

/// Long scans fetch their input into L2 this far ahead; these figures count bytes of output.
constexpr std::size_t prefetch_distance = 4 << 20;
constexpr std::size_t prefetch_from = 128 << 20;

/// An exact sum takes one wave of blocks while its tally has room.
struct ExactShape {
  int loads;
  std::size_t block_bytes;  // of input, once there are several waves
};

constexpr int exact_block = 512;
constexpr int exact_short_terms = 8;              // for each thread, in a sum that one block takes
constexpr ExactShape exact_light{8, 256 << 10};   // for aligned floats
constexpr ExactShape exact_narrow{4, 256 << 10};  // for half precision, which has twice the terms in a load
constexpr ExactShape exact_heavy{4, 2 << 20};     // for terms that take twice the registers, or a larger tally
constexpr unsigned exact_rows_block = 256;
constexpr std::size_t exact_row_in_a_warp = 4096;  // elements
constexpr std::size_t exact_row_a_launch = 32768;  // A block adds so many elements in the time that a launch takes.

/// The registers of a thread should not keep out blocks that Hopper's shared memory has room for.
constexpr int blocks_that_fit(std::size_t shared_bytes) {
  return static_cast<int>((228U << 10U) / (shared_bytes + 1280));
}

constexpr unsigned most_bank_conflicts = 4;   // that cost a scan less than padding its rows does
constexpr std::size_t row_copy_bytes = 4096;  // A reduction stages short rows together, in copies of about this size.
constexpr std::size_t row_slices_a_multiprocessor = 16;

constexpr int offsets_in_flight = 6;  // for each thread of a scan
/// So many slices of segments ask L2 for the first offsets before they search. Each slice of a scan then asks for the
/// offsets that lie as many slices ahead.
constexpr std::size_t segment_lookahead_slices = 2048;

/// A reduction by key holds up to so many of a slice's keys in each thread's registers.
__host__ __device__ constexpr unsigned keys_held(std::size_t bytes) { return bytes <= 4 ? 16 : bytes <= 8 ? 6 : 3; }

/// Strips that go down a matrix together read longer pieces of each row. A group of their tiles posts up to so many
/// words, which the tiles under way cannot use. Tiles that post the most can spare the fewest.
constexpr std::size_t words_of_a_band(std::size_t tile_words) { return tile_words <= 384 ? 32768 : 16384; }
constexpr std::size_t most_strips_in_band = 32;

constexpr unsigned wide_block = 128;
constexpr unsigned wide_loads = 8;  // in flight for each thread

constexpr int scatter_block = 768;
constexpr int scatter_blocks_a_multiprocessor = 2;
constexpr unsigned scatter_loads = 6;  // of elements, and as many of indices, in flight for each thread
/// A block holds between 2 to these many bins in shared memory.
constexpr unsigned least_cache_bits = 10;
constexpr unsigned most_cache_bits = 13;
/// Lanes that add to one slot wait for each other, so in a long call each bin of a few parts gets 2 to this many.
constexpr unsigned copy_bits(std::size_t n, std::size_t parts) { return n >= 1 << 23 && parts <= 256 ? 2 : 0; }
/// So many parts of floats can have an exact accumulator each. Clearing them should cost no more than the input does.
constexpr std::size_t most_accumulators(std::size_t n) { return detail::larger<std::size_t>(1 << 16, n / 32); }

/// A bucket has 2 to this many parts, if all the parts are 2 to `bits`.
constexpr unsigned most_bucket_count_bits = 12;
constexpr unsigned bucket_bits(unsigned bits) {
  return detail::larger(bits - most_bucket_count_bits, detail::smaller(bits - 8, 11U));
}
constexpr int bucket_sort_block = 512;
constexpr int bucket_block = 1024;
constexpr unsigned bucket_tile_bytes = 64 << 10;
constexpr unsigned bucket_loads = 4;    // in flight for each thread
constexpr unsigned tiles_a_thread = 2;  // whose pieces of a bucket it looks up at once
constexpr std::size_t usual_bins = 5;   // Shared memory has room for so many of each part of a bucket.
constexpr unsigned least_crowd = 8192;

constexpr int sort_block = 256;
constexpr unsigned sort_items = 16;  // for each thread
constexpr unsigned most_digit_bits = 9;

}  // namespace sumscan::tuning
