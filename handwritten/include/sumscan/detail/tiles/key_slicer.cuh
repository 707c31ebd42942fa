// Cuts keyed elements into slices of equal length, and compares each key with the next.
#pragma once

#include <sumscan/detail/tiles/scan_run.cuh>

namespace sumscan::detail {
namespace {

/// A slice's keys pass through plane 0 before its values do, which take ValueBytes in all.
template <class KeySource, unsigned ValueBytes>
struct KeySlicer {
  using Raw = typename KeySource::Item;
  using Key = Computed<typename KeySource::Value>;
  using KeyCell = CellFor<Raw, Raw>;
  static constexpr unsigned element_bytes = larger<unsigned>(sizeof(Raw), ValueBytes);
  static constexpr unsigned items = tuning::key_run(element_bytes);
  KeySource keys;
  std::size_t n;

  static constexpr int most_blocks(unsigned /*value_bytes*/ = 0) { return element_bytes <= 4 ? 8 : 6; }
  __host__ __device__ static constexpr unsigned key_bytes() { return Footprint<KeySource>::of(cells()); }
  __host__ __device__ static constexpr unsigned cells() { return items * warp_size; }
  [[nodiscard]] std::size_t slices() const { return larger<std::size_t>(divide_up(n, cells()), 1); }
  [[nodiscard]] std::size_t slices_in_a_chain() const { return slices(); }
  __device__ static bool cuts_parts() { return true; }

  [[nodiscard]] __device__ Key key_of(const Raw& raw) const { return number_cast<Key>(keys.f(raw)); }

  /// Leaves the slice's keys in `staged`, followed by the next slice's first. A whole warp calls it.
  __device__ DenseSlice compare_keys(bool reverse, SharedBuffer& buffer, RunPlace& run,
                                     Cells<Raw, KeyCell>& staged) const {
    const std::size_t first = (std::size_t{blockIdx.x} * tuning::part_warps + warp_id()) * cells();
    const bool followed = first + cells() < n;
    const unsigned count = count_from(first, cells(), n);
    const DenseSlice slice{lowest_of(first, count, n, reverse), count};
    Storage<Raw> next = blank<Raw>();
    if (followed) next.value = keys.item(reverse ? slice.first - 1 : first + count);
    // In a reverse scan the next key goes before the others.
    buffer.bytes += reverse ? sector_bytes : 0;
    staged = {load_slice<KeyCell>(keys, slice, buffer, 0, [] {})};
    buffer.bytes -= reverse ? sector_bytes : 0;
    if (lane_id() == 0) staged[reverse ? -1 : static_cast<int>(count)] = next.value;
    __syncwarp();

    run = RunPlace::in_slice(count, items, reverse);
    const auto flag_if_differs = [&](const RunPlace& place, unsigned i) {
      const bool is_end = !(key_of(staged[place.cell(i)]) == key_of(staged[place.cell(i + 1)]));
      run.ends |= is_end ? std::uint64_t{1} << i : 0;
    };
    if (followed) {
      run.with_known_step([&](const RunPlace& place) {
#pragma unroll
        for (unsigned i = 0; i < items; ++i) flag_if_differs(place, i);
      });
    } else {
      const unsigned compared = left_of(count, lane_id() * items + 1, items);
#pragma unroll 8
      for (unsigned i = 0; i < compared; ++i) flag_if_differs(run, i);
      if (compared < run.length) run.ends |= std::uint64_t{1} << compared;
    }
    return slice;
  }

  template <class Problem>
  __device__ DenseSlice locate(const Problem& problem, Link& /*link*/, SharedBuffer& buffer, RunPlace& run) const {
    Cells<Raw, KeyCell> staged{};
    const DenseSlice slice = compare_keys(problem.reverse, buffer, run, staged);
    buffer.vacate();
    return slice;
  }
};

}  // namespace
}  // namespace sumscan::detail
