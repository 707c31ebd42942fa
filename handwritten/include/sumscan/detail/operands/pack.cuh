// Loads of 16 bytes a thread, from a pointer of any alignment.
//
// Pack p is always elements [p * size, (p + 1) * size), wherever the array starts: alignment changes how a
// pack is fetched but never who adds what, so it cannot change a float result.
#pragma once

#include <cstdint>
#include <sumscan/detail/base/iterators.cuh>
#include <sumscan/detail/threads/warp.cuh>

namespace sumscan::detail {
namespace {

constexpr unsigned vector_bytes = sizeof(uint4);
constexpr unsigned line_bytes = 128;

__host__ __device__ inline unsigned misalignment(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer) % vector_bytes;
}

/// How many of the `most` elements from `first` on exist.
__device__ inline unsigned count_from(std::size_t first, unsigned most, std::size_t n) {
  return first < n ? static_cast<unsigned>(smaller(n - first, std::size_t{most})) : 0;
}

/// This counts as count_from() does, but in 32-bit arithmetic.
__device__ inline unsigned left_of(unsigned n, unsigned first, unsigned most) {
  return smaller(n - smaller(first, n), most);
}

/// Kept as words until it is used: unpacked, every byte would take a register.
template <class T>
struct Pack {
  static constexpr bool is_vector = vector_bytes % sizeof(T) == 0;
  static constexpr int size = is_vector ? vector_bytes / sizeof(T) : 1;
  using Items = Run<T, size>;
  Words<Items> bits;

  __device__ T operator[](int index) const {
    Words<T> item;
    const unsigned byte = index * sizeof(T);
#pragma unroll
    for (int i = 0; i < item.count; ++i) item.word[i] = bits.word[byte / 4 + i] >> byte % 4 * 8;
    return item.value();
  }
};

enum class Fetch : std::uint8_t {
  aligned,     // one vector
  straddling,  // the two vectors that the pack overlaps; reads outside it, so not for an array's ends
  by_element,
};

/// The 16 bytes that start `offset` bytes into low.
__device__ inline uint4 shift_window(uint4 low, uint4 high, unsigned offset) {
  unsigned word[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
  // Two rounds of selects, since a run-time index would move the array to local memory.
#pragma unroll
  for (int i = 0; i < 6; ++i) word[i] = offset & 8U ? word[i + 2] : word[i];
#pragma unroll
  for (int i = 0; i < 5; ++i) word[i] = offset & 4U ? word[i + 1] : word[i];
  Words<uint4> window;
#pragma unroll
  for (int i = 0; i < 4; ++i) window.word[i] = __funnelshift_r(word[i], word[i + 1], offset * 8);
  return window.value();
}

/// Only a pointer to T can be read by vectors. They are plain loads, not __ldg: a kernel may start while its input is
/// still being written.
template <Fetch How, class T, class In>
__device__ Pack<T> load_pack(const In& in, std::size_t index) {
  using Bits = decltype(Pack<T>::bits);
  if constexpr (How == Fetch::by_element || !Pack<T>::is_vector || !std::is_same_v<In, const T*>) {
    typename Pack<T>::Items items;
#pragma unroll
    for (int i = 0; i < Pack<T>::size; ++i)
      items.item[i].value = number_cast<T>(element_at(in, index * Pack<T>::size + i));
    return {Bits::of(items)};
  } else {
    const unsigned offset = How == Fetch::aligned ? 0 : misalignment(in);
    const auto* low = reinterpret_cast<const uint4*>(reinterpret_cast<const char*>(in) - offset) + index;
    uint4 vector = low[0];
    if constexpr (How == Fetch::straddling) vector = shift_window(vector, low[1], offset);
    return {Bits{{vector.x, vector.y, vector.z, vector.w}}};
  }
}

}  // namespace
}  // namespace sumscan::detail
