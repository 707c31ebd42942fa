// Each thread adds one element to its part's total in global memory. Additions to one address take turns, so the time
// follows the busiest part. Their order changes from run to run, and with it a float sum's last bits.
#include "indexed/indices.cuh"

namespace sumscan::bench {
namespace {

template <class T>
__global__ void add_each(IndexedArrays<T> arrays) {
  const std::size_t i = tile_start(blockDim.x) + threadIdx.x;
  if (i < arrays.n) add_atomically(&arrays.out[arrays.index[i]], arrays.in[i]);
}

struct GlobalAtomics : AtomicStep<GlobalAtomics> {
  static constexpr const char* name = "handwritten/global_atomics";
  static constexpr const char* idea = "One atomic addition in global memory for each element";
  static constexpr int ladder_step = 1;

  template <class T>
  static void launch(const IndexedArrays<T>& arrays, const Call<T>& call) {
    add_each<<<blocks_for(call.n, call.block), call.block, 0, call.stream>>>(arrays);
  }
};
SUMSCAN_REGISTER(GlobalAtomics);

}  // namespace
}  // namespace sumscan::bench
