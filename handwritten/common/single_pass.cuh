// What single-pass scans share: tiles that tell each other their totals while the kernel runs.
#pragma once

#include <sumscan/detail/carries/mailbox.cuh>

#include "common/scanned_tile.cuh"

namespace sumscan::bench {

/// A slot holds a value and its ready flag together. The workspace is zeroed before every call.
template <class T>
struct Board {
  unsigned* next_tile;
  detail::Mailbox<T> slots;

  /// In order of arrival, so that a tile only ever waits for blocks that are already running.
  [[nodiscard]] __device__ unsigned take_tile() const {
    __shared__ unsigned tile;
    if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
    __syncthreads();
    return tile;
  }

  __device__ void post(unsigned slot, T value) const { slots.post(0, slot, value); }
  [[nodiscard]] __device__ T await(unsigned slot) const { return slots.await(0, slot); }
  __device__ bool peek(unsigned slot, T& value) const {
    const auto letter = slots.peek(slot);
    value = letter.value();
    return letter.bears(0);
  }
};

/// Kernel supplies `slots_per_tile`, and `kernel<Items, T>`, which takes the arrays and the board.
template <class Kernel>
struct SinglePassScan : Defaults {
  static constexpr Ops ops = scans;
  static constexpr Setting block = tile_block;
  static constexpr Setting items = tile_items;

  static std::size_t tiles(const Shape& shape) {
    return blocks_for(shape.n, static_cast<std::size_t>(shape.block) * shape.items);
  }

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    if (tiles(shape) > max_grid) return grid_too_large;
    const std::size_t words = tiles(shape) * Kernel::slots_per_tile * detail::Mailbox<T>::stride;
    return {sizeof(detail::ScratchHeader) + words * sizeof(std::uint64_t), tiles(shape) + 64};
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    // The stamp stays 0, which leaves the header free to hold the counter.
    const Board<T> board{static_cast<unsigned*>(call.workspace),
                         {{static_cast<detail::ScratchHeader*>(call.workspace), 0}}};
    const auto kernel = with_items<Kernel>(call, [](auto count) { return Kernel::template kernel<count(), T>(); });
    cudaMemsetAsync(call.workspace, 0, call.workspace_bytes, call.stream);
    kernel<<<tiles(call), call.block, 0, call.stream>>>(arrays_of<op>(call), board);
    return cudaGetLastError();
  }
};

}  // namespace sumscan::bench
