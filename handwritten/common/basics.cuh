// What every teaching kernel uses.
#pragma once

#include <algorithm>
#include <climits>
#include <sumscan/detail/threads/warp.cuh>
#include <sumscan/dispatch.hpp>
#include <sumscan/implementation.hpp>

namespace sumscan::bench {

using detail::all_lanes;
using detail::lane_id;
using detail::warp_id;
using detail::warp_size;

/// The launch's dynamic shared memory.
template <class T>
__device__ T* shared_array() {
  extern __shared__ __align__(16) unsigned char dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

/// Where this block's tile starts, if every block has `size` elements.
__device__ inline std::size_t tile_start(unsigned size) { return std::size_t{blockIdx.x} * size; }

/// Even no elements need a block, to write the zero.
inline std::size_t blocks_for(std::size_t n, std::size_t per_block) {
  return std::max<std::size_t>(1, divide_up(n, per_block));
}

/// As blocks_for, but no more than the blocks-per-SM setting allows.
inline std::size_t capped_blocks_for(std::size_t n, std::size_t per_block, const Shape& shape) {
  return std::min(blocks_for(n, per_block), static_cast<std::size_t>(shape.blocks_per_sm) * shape.multiprocessors);
}

constexpr std::size_t max_grid = INT_MAX;
constexpr Plan grid_too_large = refuse("needs more blocks than a grid can hold");

/// Calls `body` with the items-per-thread setting as a constant.
template <class Kernel, class Body>
auto with_items(const Shape& shape, const Body& body) {
  return with_power_of_two<Kernel::items.least, Kernel::items.most>(shape.items, body);
}

}  // namespace sumscan::bench
