// Moves a warp's slice a few neighbours at a time, where it cannot go in bulk but its gaps and padding keep them
// together. slot(i) is the cell of the slice's element i, and both ends of each move are aligned.
#pragma once

#include <sumscan/detail/operands/pack.cuh>

namespace sumscan::detail {
namespace {

/// Four elements, or fewer if a vector cannot hold so many.
template <class T>
constexpr unsigned clump_size = smaller(Pack<T>::size, 4);

template <class T, unsigned Size = clump_size<T>>
struct alignas(Size * sizeof(T)) Clump {
  Words<Run<T, Size>> bits;

  __device__ static bool starts_at(const void* address) { return misalignment(address) % sizeof(Clump) == 0; }
};

/// Each lane must then await its asynchronous copies.
template <unsigned Size, class T, class Place, class Slot>
__device__ void gather_clumps(const T* array, T* cells, unsigned count, const Place& place, const Slot& slot) {
#pragma unroll 4
  for (unsigned i = lane_id() * Size; i < count; i += warp_size * Size) {
    if constexpr (Size * sizeof(T) == vector_bytes) {
      ptx::start_vector_copy(cells + slot(i), array + place(std::size_t{i}));
    } else {
      ptx::start_async_copy<Size * sizeof(T)>(cells + slot(i), array + place(std::size_t{i}), true);
    }
  }
}

/// Gives a word to each of the narrow elements that lie at the end of those same words.
template <class T, class Slot>
__device__ void spread_clumps(const T* narrow, void* cells, unsigned count, const Slot& slot) {
  constexpr unsigned batch = 4;
  constexpr unsigned step = warp_size * 4;
#pragma unroll 1
  for (unsigned first = lane_id() * 4; first - lane_id() * 4 < count; first += batch * step) {
    Clump<T> loaded[batch] = {};
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      if (first + i * step < count) loaded[i] = *reinterpret_cast<const Clump<T>*>(narrow + first + i * step);
    }
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      const auto word = [&](unsigned k) { return loaded[i].bits.word[k * sizeof(T) / 4] >> k * sizeof(T) % 4 * 8; };
      unsigned* const clump = static_cast<unsigned*>(cells) + slot(first + i * step);
      if (first + i * step < count) ptx::store_shared_vector(clump, {word(0), word(1), word(2), word(3)});
    }
  }
}

template <class T, class Slot>
__device__ void store_clumps(T* array, const T* cells, unsigned count, const Slot& slot) {
#pragma unroll 4
  for (unsigned i = lane_id() * clump_size<T>; i < count; i += warp_size * clump_size<T>)
    *reinterpret_cast<Clump<T>*>(array + i) = *reinterpret_cast<const Clump<T>*>(cells + slot(i));
}

}  // namespace
}  // namespace sumscan::detail
