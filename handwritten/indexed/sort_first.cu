// Changes from private_bins: no atomics. The library sorts the elements' positions by part, which turns the problem
// into one of segments, and a warp adds up each. The bits are now the same on every run. The price is the sort, and
// loads that land all over the input.
#include "common/library_kernel.cuh"
#include "indexed/indices.cuh"

namespace sumscan::bench {
namespace {

template <class T>
__global__ void sum_each_part(const T* in, PreparedIndices sorted, T* out) {
  const std::size_t part = tile_start(blockDim.x / warp_size) + warp_id();
  if (part >= sorted.parts) return;
  T sum = 0;
  for (int place = sorted.offsets[part] + lane_id(); place < sorted.offsets[part + 1]; place += warp_size)
    sum += in[sorted.order[place]];
  sum = warp_sum(sum);
  if (lane_id() == 0) out[part] = sum;
}

struct SortFirst : IndexedStep {
  static constexpr const char* name = "handwritten/sort_first";
  static constexpr const char* idea = "Sorts the positions by part, and gives each part to a warp";
  static constexpr int ladder_step = 4;
  static constexpr Determinism determinism = Determinism::run_to_run;
  static constexpr LayoutKinds batch_invariant = layouts;

  /// The sorted positions and the offsets follow the library's own memory.
  template <class T>
  static std::size_t bytes_to_sort(const Call<T>& call) {
    return bytes_with_spare(call, wide(indices_of(call), 1));
  }

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    return {bytes_to_sort(Call<T>{shape}) + (shape.n + shape.parts + 1) * sizeof(int), shape.n / warp_size + 32};
  }

  template <Op op, class T>
  static cudaError_t prepare(const Call<T>& call) {
    return LibraryKernel::prepare<op>(call);
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    int* const order = reinterpret_cast<int*>(static_cast<char*>(call.workspace) + bytes_to_sort(call));
    const PreparedIndices sorted{order, order + call.n, call.n, call.parts};
    if (const cudaError_t error = prepare_indices(workspace_with_spare(call), indices_of(call), sorted, call.stream))
      return error;
    sum_each_part<<<blocks_for(call.parts, call.block / warp_size), call.block, 0, call.stream>>>(call.a, sorted,
                                                                                                  call.out);
    return cudaGetLastError();
  }
};
SUMSCAN_REGISTER(SortFirst);

}  // namespace
}  // namespace sumscan::bench
