// The spare memory of a workspace, which Indices and wide layouts need. It may hold anything between calls.
//
// Each struct here names the arrays that one step keeps there. Without memory, it only counts their bytes.
#pragma once

#include <sumscan/layouts.cuh>
#include <sumscan/tuning/speed.cuh>

namespace sumscan::detail {

/// Indices take up to so many elements and parts. Positions then fit in 32 bits, and no bin can overflow.
constexpr std::size_t most_indexed = INT32_MAX;

/// Hands out consecutive arrays.
struct Spare {
  static constexpr std::size_t alignment = 256;
  char* memory = nullptr;
  std::size_t taken = 0;  // bytes

  template <class T>
  T* take(std::size_t count) {
    constexpr std::size_t too_many = std::size_t{1} << 56U;  // for any GPU, and yet a few of them do not wrap
    char* const array = memory == nullptr ? nullptr : memory + taken;
    taken += divide_up(smaller(times(count, sizeof(T)), too_many), alignment) * alignment;
    return reinterpret_cast<T*>(array);
  }
};

/// The first and the last bin that any element adds to.
struct BinRange {
  int first;
  int last;
};

/// The bins that a part takes in an exact sum.
template <class T>
constexpr int exact_bins_a_part = sizeof(T) == sizeof(float) ? 33 : 67;

constexpr unsigned most_buckets = 1U << tuning::most_bucket_count_bits;
/// The tiles that are sorted into buckets have at least so many elements, whatever the GPU and the type.
constexpr unsigned least_bucket_tile = 2048;

struct BinArrays {
  struct alignas(16) WidestEntry {
    char bytes[16];
  };
  std::size_t count;
  BinRange* used;
  unsigned long long* bins;
  // The rest is for buckets, which an exact sum takes if its parts need more bins than there are.
  unsigned* first_accumulators = nullptr;
  std::uint16_t* starts = nullptr;
  WidestEntry* entries = nullptr;

  BinArrays(Spare& spare, std::size_t n, std::size_t parts)
      : count(smaller(times(parts, exact_bins_a_part<double>),
                      larger(parts, tuning::most_accumulators(n) * exact_bins_a_part<float>))),
        used(spare.take<BinRange>(1)),
        bins(spare.take<unsigned long long>(count)) {
    if (count == times(parts, exact_bins_a_part<double>)) return;
    first_accumulators = spare.take<unsigned>(most_buckets + 1);
    starts = spare.take<std::uint16_t>(divide_up(n, least_bucket_tile) * (most_buckets + 1));
    entries = spare.take<WidestEntry>(n);
  }
};

/// An element, as a sort moves it.
struct alignas(8) SortEntry {
  unsigned part;
  unsigned position;
};

constexpr unsigned sort_tile = tuning::sort_block * tuning::sort_items;
/// There is one digit more than the bits can spell, for the indices that are out of range.
constexpr unsigned most_digits = (1U << tuning::most_digit_bits) + 1;

struct SortArrays {
  SortEntry* entries[2];
  unsigned* counts;  // for each digit, and in that for each tile

  SortArrays(Spare& spare, std::size_t n)
      : entries{spare.take<SortEntry>(n), spare.take<SortEntry>(n)},
        counts(spare.take<unsigned>(divide_up(n, sort_tile) * most_digits)) {}
};

template <class Index>
PreparedIndices take_prepared(Spare& spare, const Indices<Index>& indices) {
  return {spare.take<std::int32_t>(indices.n), spare.take<std::int32_t>(indices.parts + 1), indices.n, indices.parts};
}

/// The rows of a wide layout are its level 0. Each later level has the totals of the pieces of the one before.
__host__ __device__ constexpr std::size_t rows_at_level(std::size_t rows, unsigned level) {
  return rows == 0 ? 0 : ((rows - 1) >> level * tuning::piece_bits) + 1;
}

struct PieceArrays {
  struct WidestValue {
    char bytes[32];
  };
  std::size_t* owners;     // the part of each piece of level 0
  WidestValue* totals[2];  // the odd levels, and the even ones

  PieceArrays(Spare& spare, std::size_t n, std::size_t width)
      : owners(spare.take<std::size_t>(rows_at_level(n, 1))),
        totals{spare.take<WidestValue>(times(rows_at_level(n, 1), width)),
               spare.take<WidestValue>(times(rows_at_level(n, 2), width))} {}
};

/// The bytes that follow `spare`'s own, and those too, if Arrays are made of these arguments.
template <class Arrays, class... Sizes>
std::size_t bytes_with(Spare spare, Sizes... sizes) {
  [[maybe_unused]] const Arrays arrays(spare, sizes...);
  return spare.taken;
}

template <class Index>
std::size_t spare_bytes_for(const Indices<Index>& indices) {
  return bytes_with<BinArrays>({}, indices.n, indices.parts);
}

template <class Layout>
std::size_t spare_bytes_for(const Wide<Layout>& rows) {
  return bytes_with<PieceArrays>({}, rows.layout.n, rows.width);
}

/// The pieces take the place of the sort's arrays once it is done.
template <class Index>
std::size_t spare_bytes_for(const Wide<Indices<Index>>& rows) {
  Spare spare;
  const std::size_t n = take_prepared(spare, rows.layout).n;
  return larger(bytes_with<SortArrays>(spare, n), bytes_with<PieceArrays>(spare, n, rows.width));
}

template <class Index>
std::size_t numbers_in(const Indices<Index>& indices) {
  return indices.n;
}

template <class Layout>
std::size_t numbers_in(const Wide<Layout>& rows) {
  return times(rows.layout.n, rows.width);
}

}  // namespace sumscan::detail
