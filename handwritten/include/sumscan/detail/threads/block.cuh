// The block layer: warps meet in shared memory at one barrier. Operands stay in thread order.
#pragma once

#include <sumscan/detail/threads/prefix.cuh>
#include <sumscan/detail/threads/warp.cuh>

namespace sumscan::detail {
namespace {

/// Returns body(combine). The whole block calls it, and each thread passes the value that it brings to the body. An
/// overload may look at those values, and give the body a quicker monoid that suits them all.
template <class M, class Value, class Body>
__device__ __forceinline__ auto with_quickest(const M& combine, const Value& /*own*/, const Body& body) {
  return body(combine);
}

/// Shared memory for one block-wide step. A second step needs its own, or a barrier in between.
template <int Block, class Value>
struct WarpTotals {
  static constexpr int warps = Block / warp_size;
  Storage<Value> of[warps];
};

/// Takes each warp's total from its lane 0, and gives thread 0 the block's. Adding numbers in turn is quicker than any
/// shuffle, and InTurn says to take other values so too.
template <bool InTurn = false, int Block, class M>
__device__ typename M::Value join_warps(const M& combine, typename M::Value value,
                                        WarpTotals<Block, typename M::Value>& totals) {
  constexpr int warps = Block / warp_size;
  if (lane_id() == 0) totals.of[warp_id()].value = value;
  __syncthreads();
  if constexpr (InTurn || std::is_arithmetic_v<typename M::Value>) {
    value = totals.of[0].value;
#pragma unroll
    for (int warp = 1; warp < warps; ++warp) value = combine(value, totals.of[warp].value);
  } else if (warp_id() == 0) {
    value = warp_reduce<warps>(combine, totals.of[lane_id() % warps].value);
  }
  return value;
}

/// Thread 0 gets the block's total.
template <int Block, class M>
__device__ typename M::Value block_reduce(const M& combine, typename M::Value value,
                                          WarpTotals<Block, typename M::Value>& totals) {
  return join_warps(combine, warp_reduce(combine, value), totals);
}

template <class M>
struct BlockScan {
  Prefix<M> before;         // the threads before this one
  typename M::Value total;  // of the whole block
};

/// The second half of a block's scan. The last lane of each warp has the warp's total.
template <int Block, class M>
__device__ BlockScan<M> scan_warps(const M& combine, const WarpScan<M>& lanes,
                                   WarpTotals<Block, typename M::Value>& totals) {
  const Padded<M> padded(combine);
  if (lane_id() == warp_size - 1) totals.of[warp_id()].value = lanes.total;
  __syncthreads();

  Maybe<M> warps = padded.identity();
  typename M::Value total = totals.of[0].value;
#pragma unroll
  for (int warp = 1; warp < Block / warp_size; ++warp) {
    if (warp == warp_id()) warps = padded.wrap(total);
    total = combine(total, totals.of[warp].value);
  }
  return {Prefix<M>::of(padded, warps, lanes.before), total};
}

template <int Block, class M>
__device__ BlockScan<M> block_scan(const M& combine, typename M::Value value,
                                   WarpTotals<Block, typename M::Value>& totals) {
  return scan_warps(combine, warp_scan<Block>(combine, value), totals);
}

}  // namespace
}  // namespace sumscan::detail
