// Which rows each part of a ragged layout has: drawn at random, or from a user's file.
#pragma once

#include <sumscan/reference/parts.hpp>

#include "inputs/layout.hpp"

namespace sumscan::bench {

using Offsets = std::vector<std::int64_t>;

/// Part p is the positions from offsets[p] up to offsets[p + 1]. All are empty in a layout that is not ragged.
struct Grouping {
  Offsets offsets;
  // Without indices, these two are empty, and a row's position is its own number.
  std::vector<std::int32_t> order = {};      // the row at each position; within a part, they increase
  std::vector<std::int32_t> positions = {};  // of each row

  /// For the host to use, while this lasts. They have no milestones.
  [[nodiscard]] Parts parts_of(const Layout& layout, std::size_t n) const;
};

/// How many segments or runs of keys there are, if their mean length is to be `mean`.
std::size_t parts_to_draw(Spread spread, std::size_t rows, std::size_t mean);

/// For any layout but that of a file.
Grouping draw_grouping(const Layout& layout, std::size_t n, std::uint64_t seed);

/// Every index is below `parts`.
Grouping grouped_by(std::vector<std::int32_t> indices, std::size_t parts);

}  // namespace sumscan::bench
