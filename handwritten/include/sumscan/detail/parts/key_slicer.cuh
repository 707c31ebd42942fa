// Cuts keyed elements into slices of equal length, and compares each key with the next.
#pragma once

#include <sumscan/detail/arguments.cuh>
#include <sumscan/detail/parts/slices.cuh>
#include <sumscan/detail/parts/stretch.cuh>
#include <sumscan/layouts.cuh>

namespace sumscan::detail {
namespace {

template <class KeySource, class Key, class Value>
struct KeySlicer {
  static constexpr std::size_t element_bytes = larger(sizeof(Key), sizeof(Value));
  using Room = detail::Room<element_bytes, tuning::key_items(element_bytes)>;
  static constexpr int blocks_resident = tuning::key_blocks_resident(Room::element_bytes);
  KeySource keys;
  std::size_t n;

  __host__ __device__ static constexpr unsigned room_size() { return Room::size_for(); }

  [[nodiscard]] ChainShape chains() const {
    const std::size_t tiles = divide_up(n, std::size_t{Room::places} * part_warps);
    return {tiles, static_cast<unsigned>(tiles)};
  }

  [[nodiscard]] __device__ Key key(std::size_t first, unsigned i) const {
    return from(keys, first).template at<Plain<Key>>(i);
  }

  /// The slice, and its keys in the room, followed by the next slice's first. A whole warp calls it.
  __device__ DenseSlice compare_keys(unsigned tile, Room& room, Key*& image) const {
    constexpr unsigned items = Room::items;
    const std::size_t first = (std::size_t{tile} * part_warps + warp_id()) * Room::places;
    const bool followed = first + Room::places < n;
    DenseSlice slice = DenseSlice::of(first, count_from(first, Room::places, n), items, 0);
    Storage<Key> next = blank<Key>();
    if (followed) next.value = key(first, Room::places);
    image = load_slice<Plain<Key>>(keys, slice, room);
    if (lane_id() == 0) image[slice.count] = next.value;
    __syncwarp();

    const Key* const run = image + slice.start;
    const auto mark = [&](unsigned i, bool is_tail) { slice.tails |= is_tail ? std::uint64_t{1} << i : 0; };
    if (followed) {
#pragma unroll
      for (unsigned i = 0; i < items; ++i) mark(i, !(run[i] == run[i + 1]));
    } else {
#pragma unroll 1
      for (unsigned i = 0; i < slice.length; ++i)
        mark(i, slice.start + i + 1 == slice.count || !(run[i] == run[i + 1]));
    }
    return slice;
  }

  template <class Source>
  __device__ DenseSlice locate(unsigned tile, const Source& /*source*/, Room& room) const {
    Key* image = nullptr;
    const DenseSlice slice = compare_keys(tile, room, image);
    room.vacate();
    return slice;
  }
};

template <bool Reverse, class In, class Problem>
auto slicer_for(const Keys<In>& layout, const Problem& /*problem*/) {
  auto keys = mirrored_if<Reverse>(source_for(layout.keys), layout.n);
  return KeySlicer<decltype(keys), Computed<ValueOf<In>>, typename Problem::Value>{keys, layout.n};
}

}  // namespace
}  // namespace sumscan::detail
