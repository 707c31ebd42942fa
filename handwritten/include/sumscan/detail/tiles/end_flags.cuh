// A warp turns the ends of a slice's segments into each lane's end flags, in shared memory. Each element has a byte at
// first, since bits would need atomics, which short segments make slow.
#pragma once

#include <sumscan/detail/tiles/elementwise.cuh>

namespace sumscan::detail {
namespace {

struct EndFlags {
  unsigned char* buffer;
  unsigned count;  // of elements

  __host__ __device__ static constexpr unsigned size_for(unsigned cells) {
    return cells + (cells / 8 / sector_bytes + 2) * sector_bytes;
  }

  [[nodiscard]] __device__ uint4* vectors() const { return reinterpret_cast<uint4*>(buffer) + 1; }

  __device__ void clear() const {
    for (unsigned i = lane_id(); i * vector_bytes < count; i += warp_size) vectors()[i] = {};
    __syncwarp();
  }

  /// A segment ends after so many elements. An empty one at the slice's start sets a spare byte.
  __device__ void set(unsigned end) const { buffer[vector_bytes - 1 + end] = 1; }

  /// The flags of this lane's run. The buffer is free once all lanes have theirs.
  [[nodiscard]] __device__ std::uint64_t of_run(unsigned start, unsigned length) const {
    auto* const bits = reinterpret_cast<std::uint16_t*>(vectors() + (count + vector_bytes - 1) / vector_bytes);
    const auto eight_bits = [](unsigned low, unsigned high) { return (low | high << 4U) * 0x01020408U >> 24U; };
    __syncwarp();
#pragma unroll 2
    for (unsigned i = lane_id(); i * vector_bytes < count; i += warp_size) {
      const uint4 bytes = vectors()[i];
      bits[i] = static_cast<std::uint16_t>(eight_bits(bytes.x, bytes.y) | eight_bits(bytes.z, bytes.w) << 8U);
    }
    __syncwarp();
    const unsigned* const word = reinterpret_cast<const unsigned*>(bits) + smaller(start, count) / 32;
    const std::uint64_t ends =
        ptx::join_words(__funnelshift_r(word[0], word[1], start), __funnelshift_r(word[1], word[2], start));
    return ends & ((std::uint64_t{1} << length) - 1);
  }
};

}  // namespace
}  // namespace sumscan::detail
