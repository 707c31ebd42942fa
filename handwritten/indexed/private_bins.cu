// Changes from warp_aggregated: a block keeps totals of its own in shared memory for its whole share of the input, and
// adds them to the output once. Only a few thousand parts fit there, and the others go to global memory as before.
#include "indexed/indices.cuh"

namespace sumscan::bench {
namespace {

template <class T>
__global__ void add_in_bins(IndexedArrays<T> arrays, int bin_count) {
  T* const bins = shared_array<T>();
  for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();

  for (std::size_t i = tile_start(blockDim.x) + threadIdx.x; i < arrays.n; i += std::size_t{gridDim.x} * blockDim.x) {
    const int part = arrays.index[i];
    if (part < bin_count) {
      add_atomically(&bins[part], arrays.in[i]);
    } else {
      add_atomically(&arrays.out[part], arrays.in[i]);
    }
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) add_atomically(&arrays.out[bin], bins[bin]);
}

struct PrivateBins : AtomicStep<PrivateBins> {
  static constexpr const char* name = "handwritten/private_bins";
  static constexpr const char* idea = "Each block adds into totals of its own in shared memory";
  static constexpr int ladder_step = 3;
  static constexpr Setting blocks_per_sm = any_of(1, 16, 6);

  template <class T>
  static void launch(const IndexedArrays<T>& arrays, const Call<T>& call) {
    const std::size_t bins = std::min(call.parts, (32U << 10U) / sizeof(T));
    // A block should have at least as many elements as bins.
    const std::size_t blocks = capped_blocks_for(call.n, std::max<std::size_t>(call.block, bins), call);
    add_in_bins<<<blocks, call.block, bins * sizeof(T), call.stream>>>(arrays, static_cast<int>(bins));
  }
};
SUMSCAN_REGISTER(PrivateBins);

}  // namespace
}  // namespace sumscan::bench
