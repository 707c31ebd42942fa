// The tile loader of every layout. It stages a source's raw elements in shared memory, and returns the same kind of
// source with its arrays there. So transforms, conversions and products all happen in registers, as the tile is read.
//
// Each array has its own plane of shared memory. The last array has plane 0, where a scan also leaves its outputs.
#pragma once

#include <sumscan/detail/tiles/clumps.cuh>
#include <sumscan/detail/tiles/copy.cuh>
#include <sumscan/detail/tiles/elementwise.cuh>

namespace sumscan::detail {
namespace {

template <class Source>
__host__ __device__ const auto& last_array(const Source& source) {
  if constexpr (Source::arrays == 2) {
    return source.b;
  } else {
    return source;
  }
}

template <class Source>
using LastItem = typename std::decay_t<decltype(last_array(any_value<const Source&>()))>::Item;

/// What a source takes of shared memory, if plane 0 has these cells.
template <class Source, class Cell = LastItem<Source>>
struct Footprint {
  __host__ __device__ static constexpr unsigned second_plane() {
    if constexpr (Source::arrays == 2) return sizeof(typename decltype(Source::a)::Item);
    return 0;
  }
  static constexpr unsigned element_bytes = sizeof(Cell) + second_plane();

  /// The cells are a multiple of 32. They may start anywhere in the first line, and one more may follow.
  __host__ __device__ static constexpr unsigned of_plane(unsigned cells, unsigned cell_bytes = sizeof(Cell)) {
    return cell_bytes > 0 ? cells * cell_bytes + line_bytes + sector_bytes : 0;
  }
  __host__ __device__ static constexpr unsigned of(unsigned cells) {
    return of_plane(cells) + of_plane(cells, second_plane());
  }
};

__device__ __forceinline__ unsigned char* dynamic_shared_memory() {
  extern __shared__ __align__(line_bytes) unsigned char all_planes[];
  return all_planes;
}

/// A warp's share of one plane.
struct SharedBuffer {
  unsigned char* bytes;
  unsigned cells;
  std::uint64_t* barriers;  // Two take turns, since racecheck cannot tell that copies on one do not overlap.
  unsigned bulk_loads = 0;

  /// Bulk copies are fastest if both of their ends start at the same place in a line.
  template <class Cell>
  [[nodiscard]] __device__ Cell* aligned_like(std::uintptr_t address) const {
    return reinterpret_cast<Cell*>(bytes + (address - ptx::shared_address(bytes)) % line_bytes);
  }

  template <class T, class Meanwhile>
  __device__ void copy_in(T* to, const T* elements, unsigned count, const Meanwhile& meanwhile) {
    if (stage_in<2048, true>(to, elements, count, &barriers[bulk_loads % 2], meanwhile, bulk_loads / 2)) ++bulk_loads;
  }

  /// A whole warp calls this between two uses.
  __device__ static void vacate() {
#if SUMSCAN_HAS_BULK_COPY
    ptx::fence_for_bulk_copy();
#endif
    __syncwarp();
  }
};

/// A slice is the elements that a warp stages at once. This one's are neighbours both in the input and in their cells.
struct DenseSlice {
  std::size_t first;
  unsigned count;

  // The slice's element i is the input's element first_input() + place(i), and has the cell slot(i).

  [[nodiscard]] __device__ std::size_t first_input() const { return first; }
  __device__ static bool has_gaps() { return false; }
  __device__ static std::size_t place(std::size_t i) { return i; }
  __device__ static bool is_padded() { return false; }
  __device__ static unsigned slot(unsigned i) { return i; }
  /// Whether the elements are known to come in whole clumps of this size.
  __device__ static bool keeps_together(unsigned /*size*/) { return false; }
};

/// Moves narrow elements from the end of the buffer to their cells.
template <class T, class Cell, class Slice>
__device__ void spread(const T* narrow, const Cells<T, Cell>& cells, const Slice& slice) {
  const auto slot = [&](unsigned i) { return slice.slot(i); };
  if constexpr (sizeof(Cell) == 4 && Pack<T>::is_vector) {
    if (slice.keeps_together(4) && Clump<T>::starts_at(narrow) && misalignment(cells.first) == 0)
      return spread_clumps(narrow, cells.first, slice.count, slot);
  }
  slice.is_padded()
      ? gather<true>(Elements<T>{narrow}, cells, slice.count, lane_id(), warp_size, Unchanged{}, slot)
      : gather<true>(Elements<T>{narrow}, cells, slice.count, lane_id(), warp_size, Unchanged{}, Unchanged{});
}

/// Stages a slice of one array, and returns its cells. A whole warp calls it, and `meanwhile` runs while the elements
/// are on their way. Cells that cannot be aligned like the input are aligned like the address `output`.
template <class Cell, class T, class F, class In, class Slice, class Meanwhile>
__device__ Cell* load_slice(const Elements<T, F, In>& array, const Slice& slice, SharedBuffer& buffer,
                            std::uintptr_t output, const Meanwhile& meanwhile) {
  const auto in = from(array, slice.first_input());
  const auto slot = [&](unsigned i) { return slice.slot(i); };
  Cells<T, Cell> cells{buffer.aligned_like<Cell>(output)};
  if constexpr (Elements<T, F, In>::in_memory && fills<T, Cell>) {
    if (!slice.has_gaps() && !slice.is_padded()) {
      cells = {buffer.aligned_like<Cell>(reinterpret_cast<std::uintptr_t>(in.in))};
      buffer.copy_in(&cells[0], in.in, slice.count, meanwhile);
      return cells.first;
    }
  } else if constexpr (Elements<T, F, In>::in_memory && sizeof(T) < sizeof(Cell)) {
    // Narrow elements arrive at the end of the buffer. Each batch is read before the growing cells reach it.
    if (!slice.has_gaps()) {
      auto* raw = reinterpret_cast<unsigned char*>(cells.first + buffer.cells) - slice.count * sizeof(T);
      raw += slice.is_padded() ? vector_bytes : 0;
      raw -= (misalignment(raw) - misalignment(in.in)) % vector_bytes;
      buffer.copy_in(reinterpret_cast<T*>(raw), in.in, slice.count, meanwhile);
      spread(reinterpret_cast<const T*>(raw), cells, slice);
      __syncwarp();
      return cells.first;
    }
  }
  const auto place = [&](std::size_t i) { return slice.place(i); };
  const auto start = [&](const auto& place_of) {
    if constexpr (Elements<T, F, In>::by_vectors && fills<T, Cell> && ptx::has_async_copy) {
      constexpr unsigned size = clump_size<T>;
      if (size < Pack<T>::size && slice.keeps_together(Pack<T>::size) &&
          misalignment(in.in) + misalignment(cells.first) == 0)
        return gather_clumps<Pack<T>::size>(in.in, &cells[0], slice.count, place_of, slot);
      if (slice.keeps_together(size) && Clump<T>::starts_at(in.in) && Clump<T>::starts_at(cells.first))
        return gather_clumps<size>(in.in, &cells[0], slice.count, place_of, slot);
    }
    if constexpr (Elements<T, F, In>::in_memory && sizeof(T) < 4) {
      if (!slice.has_gaps()) prefetch_slice(in.in, slice.count);
    }
    gather(in, cells, slice.count, lane_id(), warp_size, place_of, slot);
  };
  slice.has_gaps() ? start(place) : start(Unchanged{});
  meanwhile();
  ptx::await_async_copies();
  __syncwarp();
  return cells.first;
}

template <class Cell, class T, class F, class In>
__device__ auto staged_in(Cell* cells, const Elements<T, F, In>& array) {
  if constexpr (std::is_same_v<Cell, T>) {
    return Elements<T, F>{cells, array.f};
  } else {
    return Elements<T, F, Cells<T, Cell>>{{cells}, array.f};
  }
}

/// `loader.load<Cell, Plane>(array, meanwhile)` stages one array, and returns its cells.
template <class Cell, class T, class F, class In, class Loader, class Meanwhile>
__device__ auto stage(const Elements<T, F, In>& array, Loader& loader, const Meanwhile& meanwhile) {
  return staged_in(loader.template load<Cell, 0>(array, meanwhile), array);
}

/// The second array starts on its way while the first is still on its own.
template <class Cell, template <class, class, class> class Pair, class T, class A, class B, class Loader,
          class Meanwhile, class = decltype(Pair<T, A, B>::b)>
__device__ auto stage(const Pair<T, A, B>& pair, Loader& loader, const Meanwhile& meanwhile) {
  Cell* cells = nullptr;
  const auto load_b = [&] { cells = loader.template load<Cell, 0>(pair.b, meanwhile); };
  auto a = staged_in(loader.template load<typename A::Item, 1>(pair.a, load_b), pair.a);
  return Pair<T, decltype(a), decltype(staged_in(cells, pair.b))>{a, staged_in(cells, pair.b)};
}

/// The planes of one warp, in a block of `tuning::part_warps`.
struct WarpPlanes {
  SharedBuffer plane[2];

  /// The launch gives each warp `warp_bytes`, of which these planes take the first.
  template <class Footprint>
  __device__ static WarpPlanes of(unsigned cells, unsigned warp_bytes) {
    __shared__ std::uint64_t barriers[tuning::part_warps][4];
    std::uint64_t* const own = barriers[warp_id()];
    prepare_barriers<(Footprint::second_plane() > 0 ? 4 : 2)>(own);
    unsigned char* const bytes = dynamic_shared_memory() + std::size_t{warp_bytes} * warp_id();
    return {{{bytes, cells, own}, {bytes + Footprint::of_plane(cells), cells, own + 2}}};
  }
};

template <class Slice>
struct SliceLoader {
  const Slice& slice;
  WarpPlanes& planes;
  std::uintptr_t output = 0;

  template <class Cell, int Plane, class Array, class Meanwhile>
  __device__ Cell* load(const Array& array, const Meanwhile& meanwhile) {
    return load_slice<Cell>(array, slice, planes.plane[Plane], Plane == 0 ? output : 0, meanwhile);
  }
};

/// The address of a sink's element, if cells can be stored there in bulk, or else 0.
template <class Cell, class Sink>
__device__ std::uintptr_t bulk_target([[maybe_unused]] const Sink& sink, [[maybe_unused]] std::size_t index) {
  if constexpr (Sink::in_memory && fills<typename Sink::Item, Cell>)
    return reinterpret_cast<std::uintptr_t>(sink.out + index);
  return 0;
}

/// Each lane calls this once it has written its outputs.
template <class Sink, class Slice, class Out, class Cell>
__device__ void store_slice(const Sink& sink, const Slice& slice, const Cells<Out, Cell>& outputs) {
  const auto out = from(sink, slice.first);
  if constexpr (Sink::in_memory && fills<Out, Cell>) {
    if (!slice.is_padded() && misalignment(out.out) == misalignment(outputs.first))
      return stage_out<2048, true>(out.out, &outputs[0], slice.count);
  }
  __syncwarp();
  if constexpr (Sink::in_memory && fills<Out, Cell> && Pack<Out>::is_vector) {
    if (slice.keeps_together(clump_size<Out>) && Clump<Out>::starts_at(out.out) && Clump<Out>::starts_at(outputs.first))
      return store_clumps(out.out, &outputs[0], slice.count, [&](unsigned i) { return slice.slot(i); });
  }
  scatter(out, slice.count, [&](unsigned i) { return outputs[slice.slot(i)]; });
}

}  // namespace
}  // namespace sumscan::detail
