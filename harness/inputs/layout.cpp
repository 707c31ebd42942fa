#include "inputs/layout.hpp"

#include "inputs/grouping.hpp"

namespace sumscan::bench {

std::size_t Layout::parts(std::size_t n) const {
  if (is_flat()) return 1;
  if (size_counts_parts() || spread == Spread::file) return size;
  if (kind == LayoutKind::rows) return n / size;
  // No elements make no runs of keys, but they can make empty segments.
  const bool has_empty_parts = kind != LayoutKind::keys && rows(n) == 0;
  return parts_to_draw(spread, has_empty_parts ? 1 : rows(n), size);
}

std::size_t Layout::longest_part(std::size_t n) const {
  if (is_matrix()) return kind == LayoutKind::rows ? size : n / size;
  return rows(n);
}

Layout usual_layout(LayoutKind kind) {
  Layout layout{kind};
  if (layout.is_matrix()) layout.size = 256;
  if (layout.is_ragged())
    layout = layout.is_indexed() ? Layout{kind, Spread::even, 4096} : Layout{kind, Spread::geometric, 64};
  if (layout.is_wide()) layout.width = 64;
  return layout;
}

std::vector<Spread> spreads_of(LayoutKind kind) {
  using enum Spread;
  const Layout bare{kind};
  if (!bare.is_ragged()) return {Spread{}};
  if (bare.is_indexed()) return {even, skewed, sorted, equal};
  // A run of keys cannot be empty.
  return kind == LayoutKind::keys ? std::vector{fixed, geometric, power_law, giant}
                                  : std::vector{fixed, geometric, power_law, giant, mostly_empty};
}

}  // namespace sumscan::bench
