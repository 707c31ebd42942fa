// Moves elements between global and shared memory one by one, where they cannot go in bulk.
#pragma once

#include <sumscan/detail/operands/views.cuh>
#include <sumscan/tuning/bits.cuh>

namespace sumscan::detail {
namespace {

/// A tile has a cell for each element. In a scan it holds the raw element at first, and the output at the end.
template <class A, class B>
union CellFor {
  Storage<A> a;
  Storage<B> b;
};

/// Whether an array of T is as good as an array of cells.
template <class T, class Cell>
constexpr bool fills = sizeof(T) == sizeof(Cell) && alignof(T) == alignof(Cell);

/// A pointer to the T at the start of each cell.
template <class T, class Cell>
struct Cells {
  using value_type = T;
  Cell* first;

  __device__ T& operator[](std::ptrdiff_t index) const { return *reinterpret_cast<T*>(first + index); }
  __device__ Cells operator+(std::ptrdiff_t count) const { return {first + count}; }
};

/// For each i below `count`, copies the source's raw element place(i) to cells[slot(i)]. So many threads share the
/// work, and each must then await its asynchronous copies. With Spreads, one warp widens narrow elements that lie at
/// the end of those same cells.
template <bool Spreads = false, class Source, class T, class Cell, class Place, class Slot>
__device__ void gather(const Source& source, const Cells<T, Cell>& cells, unsigned count, unsigned rank,
                       unsigned threads, const Place& place, const Slot& slot) {
  constexpr bool is_direct =
      !Spreads && Source::in_memory && ptx::has_async_copy && std::is_arithmetic_v<T> && sizeof(T) >= 4;
  constexpr unsigned batch = Spreads ? 8 : is_direct ? 11 : smaller(tuning::loads_in_flight(sizeof(T)), 16U);
#pragma unroll 1
  for (unsigned first = rank; first - rank < count; first += batch * threads) {
    if constexpr (is_direct) {
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        const T* const element = source.in + place(std::size_t{first} + std::size_t{i} * threads);
        ptx::start_async_copy<sizeof(T)>(&cells[slot(first + i * threads)], element, first + i * threads < count);
      }
    } else {
      const auto copy_batch = [&](const auto& index) {
        Run<T, batch> loaded;
#pragma unroll
        for (unsigned i = 0; i < batch; ++i) loaded.item[i].value = source.item(place(index(first + i * threads)));
        if (Spreads) __syncwarp();
#pragma unroll
        for (unsigned i = 0; i < batch; ++i) cells[slot(index(first + i * threads))] = loaded.item[i].value;
      };
      // Places beyond the end repeat the last, which is quicker than a branch.
      const auto clamped = [&](unsigned i) { return smaller(i, count - 1); };
      const bool is_whole = Spreads && first - rank + batch * threads <= count;
      is_whole ? copy_batch(Unchanged{}) : copy_batch(clamped);
    }
  }
}

/// The lane that should store a sink's element 0, so that each store of a warp fills whole lines.
template <class Sink>
__device__ int first_lane(const Sink& /*sink*/) {
  return 0;
}
template <class T>
__device__ int first_lane(const Outputs<T>& sink) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(sink.out) / sizeof(T) % warp_size);
}

/// A store that fills only part of a sector costs a read from DRAM. A sector has at most this many elements of 4 bytes.
constexpr unsigned sector_bytes = 32;
constexpr unsigned sector_items = sector_bytes / 4;

/// The first of a sink's elements that starts a sector.
template <class Sink>
__device__ unsigned first_in_sector(const Sink& sink) {
  return static_cast<unsigned>(-first_lane(sink)) % sector_items;
}

/// For each i below `count`, stores item(i) as the sink's element i, in whole lines. A whole warp calls it.
template <class Sink, class Item>
__device__ void scatter(const Sink& out, unsigned count, const Item& item) {
  constexpr int batch = 8;
  const auto end = static_cast<int>(count);
  const int head = (warp_size - first_lane(out)) % warp_size;
  if (lane_id() < smaller(head, end)) out.put(lane_id(), item(lane_id()));
  int first = head + lane_id();
#pragma unroll 1
  for (int whole = (end - head) / (batch * warp_size); whole > 0; --whole, first += batch * warp_size) {
    Run<typename Sink::Item, batch> held;
#pragma unroll
    for (int i = 0; i < batch; ++i) held.item[i].value = item(first + i * warp_size);
#pragma unroll
    for (int i = 0; i < batch; ++i) out.put(std::ptrdiff_t{first} + std::ptrdiff_t{i} * warp_size, held.item[i].value);
  }
#pragma unroll 2
  for (; first < end; first += warp_size) out.put(first, item(first));
}

/// Stores convert(value) for the first `count` of a warp's values, of which lane l holds l, l + 32 and so on. The lanes
/// pass them round, so that each store starts a sector.
template <class Sink, class T, int Each, class Convert>
__device__ void store_in_sectors(const Sink& out, const Run<T, Each>& values, unsigned count, const Convert& convert) {
  const auto shift = static_cast<int>(first_in_sector(out));
#pragma unroll
  for (int i = 0; i < Each; ++i) {
    // Skipping pays only among many stores.
    if (Each > 4 && i + 1 < Each && i * warp_size >= static_cast<int>(count)) continue;
    const T given = pick(lane_id() < shift, values.item[(i + 1) % Each].value, values.item[i].value);
    const T value = broadcast(given, lane_id() + shift);
    int place = i * warp_size + lane_id() + shift;
    if (i + 1 == Each && place >= Each * warp_size) place -= Each * warp_size;
    if (place < static_cast<int>(count)) out.put(place, convert(value));
  }
}

}  // namespace
}  // namespace sumscan::detail
