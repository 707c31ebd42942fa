// Changes from global_atomics: the lanes of a warp that share a part add up their elements first, and one of them makes
// the atomic addition. With few parts, or sorted indices, that saves up to 31 in 32. With many it saves none.
#include "indexed/indices.cuh"

namespace sumscan::bench {
namespace {

template <class T>
__global__ void add_by_warps(IndexedArrays<T> arrays) {
  const std::size_t i = tile_start(blockDim.x) + threadIdx.x;
  const int part = i < arrays.n ? arrays.index[i] : -1;
  const T own = i < arrays.n ? arrays.in[i] : T(0);
  const unsigned peers = __match_any_sync(all_lanes, part);

  // Every lane must take part in a shuffle, so the warp goes on until its largest group is done.
  T sum = 0;
  for (unsigned left = peers; __any_sync(all_lanes, left != 0); left &= left - 1) {
    const T theirs = __shfl_sync(all_lanes, own, left != 0 ? __ffs(left) - 1 : 0);
    if (left != 0) sum += theirs;
  }
  if (part >= 0 && lane_id() == __ffs(peers) - 1) add_atomically(&arrays.out[part], sum);
}

struct WarpAggregated : AtomicStep<WarpAggregated> {
  static constexpr const char* name = "handwritten/warp_aggregated";
  static constexpr const char* idea = "One atomic addition for each part that a warp meets";
  static constexpr int ladder_step = 2;

  template <class T>
  static void launch(const IndexedArrays<T>& arrays, const Call<T>& call) {
    add_by_warps<<<blocks_for(call.n, call.block), call.block, 0, call.stream>>>(arrays);
  }
};
SUMSCAN_REGISTER(WarpAggregated);

}  // namespace
}  // namespace sumscan::bench
