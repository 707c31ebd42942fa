// What can stand where a call takes its number of elements. A layout cuts the input into parts, and the call then gives
// a result, or a scan, for each part. docs/layouts.md has the details.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sumscan {

/// The rows of a row-major matrix. A scan's output has no gaps between its rows, whatever the stride.
struct Rows {
  std::size_t count;
  std::size_t width;
  std::size_t stride = width;  // in elements, from one row of the input to the next
};

/// The columns of `count` row-major matrices that follow one another. That is any axis of a dense tensor.
struct Columns {
  std::size_t length;
  std::size_t width;
  std::size_t count = 1;
};

/// Segment s is the elements from offsets[s] up to offsets[s + 1]. Elements outside all segments are left alone.
template <class Offset>
struct Segments {
  static_assert(std::is_integral_v<Offset> && (sizeof(Offset) == 4 || sizeof(Offset) == 8),
                "offsets are integers of 32 or 64 bits");
  const Offset* offsets;  // on the device: count + 1 of them, between 0 and n, never decreasing
  std::size_t count;
  std::size_t n;  // the array's length
};
template <class Offset>
Segments(const Offset*, std::size_t, std::size_t) -> Segments<Offset>;

/// Runs of neighbours whose keys are equal.
template <class In>
struct Keys {
  In keys;  // a device pointer or an iterator
  std::size_t n;
};
template <class In>
Keys(In, std::size_t) -> Keys<In>;

/// Element i belongs to the part index[i]. The indices may come in any order.
template <class Index>
struct Indices {
  static_assert(std::is_integral_v<Index> && (sizeof(Index) == 4 || sizeof(Index) == 8),
                "indices are integers of 32 or 64 bits");
  const Index* index;  // on the device
  std::size_t n;
  std::size_t parts;
};
template <class Index>
Indices(const Index*, std::size_t, std::size_t) -> Indices<Index>;

/// Indices that `prepare_indices` has sorted. Part p is the elements order[offsets[p]] to order[offsets[p + 1] - 1].
struct PreparedIndices {
  std::int32_t* order;    // on the device: n of them
  std::int32_t* offsets;  // on the device: parts + 1 of them
  std::size_t n;
  std::size_t parts;
};

template <class Layout>
struct Wide {
  Layout layout;
  std::size_t width;
};

/// Makes each element of Segments, Indices or PreparedIndices, and each result, a row of `width` numbers.
template <class Layout>
constexpr Wide<Layout> wide(const Layout& layout, std::size_t width) {
  return {layout, width};
}

namespace detail {

template <class Layout>
constexpr bool is_indices = false;
template <class Index>
constexpr bool is_indices<Indices<Index>> = true;

/// Only reductions take such a layout, and they need a workspace that was made for it.
template <class Layout>
constexpr bool needs_spare = is_indices<Layout>;
template <class Layout>
constexpr bool needs_spare<Wide<Layout>> = true;

template <class Layout>
using IfNeedsSpare = std::enable_if_t<needs_spare<Layout>, int>;

template <class Layout>
constexpr bool is_keys = false;
template <class In>
constexpr bool is_keys<Keys<In>> = true;

template <class Layout>
constexpr bool has_parts =
    std::is_same_v<Layout, Rows> || std::is_same_v<Layout, Columns> || is_keys<Layout> || needs_spare<Layout>;
template <class Offset>
constexpr bool has_parts<Segments<Offset>> = true;

/// Whether the host knows the number of parts, which a reduction needs.
template <class Layout>
using IfCounted = std::enable_if_t<has_parts<Layout> && !is_keys<Layout>, int>;

template <class Layout>
using IfRows = std::enable_if_t<std::is_same_v<Layout, Rows>, int>;

template <class Layout>
using IfRowsOrIndices = std::enable_if_t<std::is_same_v<Layout, Rows> || is_indices<Layout>, int>;

template <class Layout>
using IfParts = std::enable_if_t<has_parts<Layout>, int>;

}  // namespace detail

template <class Layout>
struct Reversed {
  Layout layout;
};

/// Makes a scan run from the last element to the first. Each output stays at its element's index.
constexpr Reversed<std::size_t> reversed(std::size_t n) { return {n}; }

/// Likewise within each part.
template <class Layout, detail::IfParts<Layout> = 0>
constexpr Reversed<Layout> reversed(const Layout& layout) {
  return {layout};
}

}  // namespace sumscan
