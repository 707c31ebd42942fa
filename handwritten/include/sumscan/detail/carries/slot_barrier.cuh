// The slot-reuse barrier keeps a tile from posting to a slot that a tile of the lap before has yet to read.
//
// Tiles that have read all they need count themselves, in batches that take turns at a few counters. A tile may post
// once the batch that had its counter before is complete. No batch is complete before the earlier ones are.
#pragma once

#include <sumscan/detail/base/divisor.cuh>
#include <sumscan/detail/base/ptx.cuh>
#include <sumscan/detail/carries/scratch.cuh>

namespace sumscan::detail {
namespace {

/// One thread of each block uses it.
struct SlotBarrier {
  static constexpr unsigned counters = sizeof(ScratchHeader::tiles_done) / sizeof(std::uint64_t);
  ScratchHeader* header;
  Divisor batch_size;

  [[nodiscard]] __device__ unsigned own_batch() const { return batch_size.into(blockIdx.x).whole; }
  [[nodiscard]] __device__ std::uint64_t* counter(unsigned batch) const {
    return &header->tiles_done[batch % counters];
  }
  [[nodiscard]] __device__ unsigned read(unsigned batch) const {
    return static_cast<unsigned>(ptx::load_relaxed(counter(batch)));
  }

  /// Waits until so many of a batch's tiles have counted themselves. `seen` is an earlier reading of its counter.
  __device__ void await(unsigned batch, unsigned tiles, unsigned seen = 0) const {
    while (seen < batch / counters * batch_size.value + tiles) seen = read(batch);
  }

  /// Counts this block's tile. The launch's last leaves the counters at zero.
  __device__ void leave() const {
    const auto [batch, rank] = batch_size.into(blockIdx.x);
    const bool ends_launch = blockIdx.x + 1 == gridDim.x;
    if (batch > 0 && (ends_launch || rank + 1 == batch_size.value)) await(batch - 1, batch_size.value);
    if (ends_launch) {
      await(batch, rank);
      for (std::uint64_t& count : header->tiles_done) ptx::store_relaxed(&count, 0);
    } else {
      atomicAdd(reinterpret_cast<unsigned long long*>(counter(batch)), 1);
    }
  }
};

}  // namespace
}  // namespace sumscan::detail
