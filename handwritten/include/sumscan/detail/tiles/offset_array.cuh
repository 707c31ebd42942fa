// Reads the offsets of a call's segments. One kernel serves both widths of offset, and both directions.
#pragma once

#include <sumscan/detail/base/ptx.cuh>
#include <sumscan/layouts.cuh>

namespace sumscan::detail {
namespace {

/// For a reverse scan, it describes the segments of the mirrored array.
struct OffsetArray {
  const unsigned* first;  // This is the lower word of the first offset.
  int step;               // The next offset lies so many words on.

  template <class Offset>
  static OffsetArray of(const Segments<Offset>& segments, bool reverse) {
    constexpr int words = sizeof(Offset) / sizeof(unsigned);
    const auto* const first = reinterpret_cast<const unsigned*>(segments.offsets + (reverse ? segments.count : 0));
    return {first, reverse ? -words : words};
  }

  [[nodiscard]] __device__ bool has_upper_words() const { return step % 2 == 0; }

  /// Index can count the words of the offsets, with a sign.
  template <class Index>
  [[nodiscard]] __device__ const unsigned* address_of(Index segment) const {
    return first + static_cast<std::ptrdiff_t>(static_cast<std::make_signed_t<Index>>(segment) * step);
  }

  /// Index can count the array's n elements.
  template <class Index>
  [[nodiscard]] __device__ Index start_of(Index segment, Index n) const {
    const unsigned* const words = address_of(segment);
    Index offset = words[0];
    if constexpr (sizeof(Index) > 4) offset = ptx::join_words(words[0], has_upper_words() ? words[1] : 0);
    return step < 0 ? n - offset : offset;
  }
};

}  // namespace
}  // namespace sumscan::detail
