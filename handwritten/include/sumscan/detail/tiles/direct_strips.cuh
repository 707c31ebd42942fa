// Cuts the columns of a small matrix into so few tiles that each can read the totals of all before it. The grid has a
// column of blocks for each strip of each matrix, and a block's threads stand in tiers across its strip.
#pragma once

#include <optional>
#include <sumscan/detail/base/divisor.cuh>
#include <sumscan/detail/carries/mailbox.cuh>
#include <sumscan/detail/tiles/elementwise.cuh>
#include <sumscan/layouts.cuh>

namespace sumscan::detail {
namespace {

struct DirectStrips {
  static constexpr unsigned fan = 16;  // tiers in a squad, and tiles in a group
  unsigned length;
  unsigned width;
  SmallDivisor strip;
  Divisor strips;  // in a matrix
  unsigned tiers;
  unsigned run;
  unsigned tiles;  // in a strip

  [[nodiscard]] __device__ unsigned rows() const { return tiers * run; }  // in a whole tile

  /// A tile's totals have cache lines to themselves.
  [[nodiscard]] __device__ unsigned slots_a_tile() const {
    return (strip.value + words_per_line - 1) / words_per_line * words_per_line;
  }

  /// Runs are the shortest multiple of `unit` that gives no more than so many blocks, or without such a limit, one
  /// unit. A short matrix gets wide strips, which fill its tiers. A long one gets narrow strips, whose many tiers can
  /// read the totals of many tiles.
  static std::optional<DirectStrips> of(const Columns& layout, unsigned unit, std::optional<std::size_t> blocks) {
    constexpr unsigned block = tuning::direct_block;
    static_assert(block <= fan * fan);
    std::size_t widest = tuning::direct_strip;
    while (widest < block && block / (2 * widest) * unit >= layout.length) widest *= 2;
    for (; widest >= tuning::least_direct_strip; widest -= sector_items) {
      const std::size_t strips = divide_up(layout.width, widest);
      const std::size_t strip =
          strips == 1 ? layout.width : divide_up(layout.width, strips * sector_items) * sector_items;
      const std::size_t tiers = block / strip;
      const std::size_t most_tiles = fan * smaller<std::size_t>(tiers, fan);
      std::size_t run = unit;
      if (blocks) {
        const std::size_t wanted = larger<std::size_t>(smaller(*blocks / (layout.count * strips), most_tiles), 1);
        run *= divide_up(layout.length, wanted * tiers * unit);
      }
      const std::size_t tiles = divide_up(layout.length, tiers * run);
      if (tiles > most_tiles) continue;
      const auto narrow = [](std::size_t number) { return static_cast<unsigned>(number); };
      return DirectStrips{
          narrow(layout.length), narrow(layout.width), SmallDivisor(strip), Divisor(divide_up(layout.width, strip)),
          narrow(tiers),         narrow(run),          narrow(tiles)};
    }
    return std::nullopt;
  }
};

}  // namespace
}  // namespace sumscan::detail
