// How a problem's elements fall into parts, as --layout names it.
#pragma once

#include <compare>
#include <vector>

#include "platform/names.hpp"

namespace sumscan::bench {

/// How the lengths of segments or of runs of keys are distributed; or, from `even` on, the indices.
// clang-format off
enum class Spread : std::uint8_t { fixed, geometric, power_law, giant, mostly_empty, file, even, skewed, sorted, equal };
// clang-format on

constexpr auto names_of(Spread /*tag*/) {
  return std::array{"fixed", "geometric", "power_law", "giant",  "mostly_empty",
                    "file",  "even",      "skewed",    "sorted", "equal"};
}

constexpr std::size_t max_elements = std::size_t{1} << 40U;
constexpr std::size_t max_width = std::size_t{1} << 20U;
/// The reference sorts the indices on the host, which for more would take too long. The parts have the same limit.
constexpr std::size_t max_indices = std::size_t{1} << 28U;

/// `n` is the size that was asked for. A *row* is one element, unless the layout is wide.
struct Layout {
  LayoutKind kind = LayoutKind::flat;
  Spread spread{};
  /// The width of a matrix; the number of parts, with indices or a file; or else the mean length of ordinary parts.
  std::size_t size = 0;
  std::size_t width = 1;  // of a wide layout's rows

  auto operator<=>(const Layout&) const = default;

  [[nodiscard]] bool is_flat() const { return kind == LayoutKind::flat; }
  [[nodiscard]] bool is_matrix() const { return kind == LayoutKind::rows || kind == LayoutKind::columns; }
  /// Whether its parts differ in length, so that the reference needs offsets.
  [[nodiscard]] bool is_ragged() const { return !is_flat() && !is_matrix(); }
  [[nodiscard]] bool is_wide() const { return wide_layouts.contains(kind); }
  [[nodiscard]] bool is_indexed() const {
    return layouts_for_reductions_only.contains(kind) && kind != LayoutKind::wide_segments;
  }
  /// Whether a kernel gets offsets too.
  [[nodiscard]] bool gives_offsets() const {
    return LayoutKinds{LayoutKind::segments, LayoutKind::wide_segments, LayoutKind::prepared_indices}.contains(kind);
  }
  /// Whether a larger `size` makes more parts, and not longer ones.
  [[nodiscard]] bool size_counts_parts() const { return kind == LayoutKind::columns || is_indexed(); }

  /// The elements come in multiples of this.
  [[nodiscard]] std::size_t unit() const { return is_matrix() ? size : width; }
  [[nodiscard]] std::size_t elements(std::size_t n) const { return n - n % unit(); }
  [[nodiscard]] std::size_t rows(std::size_t n) const { return n / width; }
  [[nodiscard]] std::size_t parts(std::size_t n) const;
  /// How many totals a reduction stores in each output.
  [[nodiscard]] std::size_t totals(std::size_t n) const { return parts(n) * width; }
  /// The length of every part, or if they are ragged, the most that one could have.
  [[nodiscard]] std::size_t longest_part(std::size_t n) const;
};

/// The layout that the name of its kind alone stands for.
Layout usual_layout(LayoutKind kind);

/// The distributions that a kind of layout can be drawn from. Only a ragged one has a choice.
std::vector<Spread> spreads_of(LayoutKind kind);

/// Whether offsets up to n fit in 32 bits.
constexpr bool has_narrow_offsets(std::size_t n) { return n <= INT32_MAX; }

}  // namespace sumscan::bench
