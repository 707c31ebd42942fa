// The ceiling for reductions: reads the input once, and no block talks to another. Each leaves the sum of its bytes,
// which proves that it read them. It ignores the layout.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <sumscan/implementation.hpp>

#include "every_operation.hpp"

namespace sumscan::bench {
namespace {

struct Inputs {
  const unsigned char* start[2];
  std::size_t bytes;  // of each
};

template <int Block, int Loads>
__global__ __launch_bounds__(Block) void read_tile(Inputs inputs, unsigned* byte_sums) {
  __shared__ unsigned of_warp[Block / 32];
  const unsigned char* const start = blockIdx.y == 0 ? inputs.start[0] : inputs.start[1];
  const std::size_t head = min(inputs.bytes, -reinterpret_cast<std::uintptr_t>(start) % sizeof(uint4));
  const std::size_t vectors = (inputs.bytes - head) / sizeof(uint4);

  uint4 loaded[Loads]{};
#pragma unroll
  for (int i = 0; i < Loads; ++i) {
    const std::size_t at = (std::size_t{blockIdx.x} * Loads + i) * Block + threadIdx.x;
    if (at < vectors) loaded[i] = __ldg(reinterpret_cast<const uint4*>(start + head) + at);
  }
  const std::size_t at_ends = threadIdx.x < head ? threadIdx.x : threadIdx.x + vectors * sizeof(uint4);
  unsigned sum = blockIdx.x == 0 && at_ends < inputs.bytes ? start[at_ends] : 0;
#pragma unroll
  for (const uint4& vector : loaded) {
    for (const unsigned word : {vector.x, vector.y, vector.z, vector.w}) sum = __dp4a(word, 0x01010101U, sum);
  }

  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffffU, sum, distance);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x > 0) return;
  for (int warp = 1; warp < Block / 32; ++warp) sum += of_warp[warp];
  byte_sums[std::size_t{blockIdx.y} * gridDim.x + blockIdx.x] = sum;
}

struct CeilingRead : Defaults {
  static constexpr const char* name = "ceiling/read";
  static constexpr const char* idea = "Only reads the input";
  static constexpr Role role = Role::read_ceiling;
  static constexpr Ops ops = every_reduction;
  static constexpr LayoutKinds layouts = all_layouts | layouts_for_reductions_only;
  using Types = AllTypes;

  /// Small inputs are spread over many blocks; large ones keep many loads in flight.
  static bool is_small(std::size_t bytes) { return bytes <= 2U << 20U; }

  template <Op op, class T>
  static std::size_t bytes_of(std::size_t n) {
    return n * values_per_element(op) * sizeof(T);
  }

  template <Op op, class T>
  static dim3 grid(std::size_t n) {
    const std::size_t bytes = bytes_of<op, T>(n);
    const std::size_t tile_bytes = (is_small(bytes) ? 256 * 1 : 256 * 8) * sizeof(uint4);
    return {static_cast<unsigned>(n == 0 ? 1 : divide_up(bytes, tile_bytes)), op == Op::dot ? 2U : 1U};
  }

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    const dim3 blocks = grid<op, T>(shape.n);
    return {sizeof(unsigned) * blocks.x * blocks.y};
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    const Inputs inputs{
        {reinterpret_cast<const unsigned char*>(call.a), reinterpret_cast<const unsigned char*>(call.b)},
        bytes_of<op, T>(call.n)};
    const auto kernel = is_small(inputs.bytes) ? read_tile<256, 1> : read_tile<256, 8>;
    kernel<<<grid<op, T>(call.n), 256, 0, call.stream>>>(inputs, static_cast<unsigned*>(call.workspace));
    return cudaGetLastError();
  }
};
SUMSCAN_REGISTER(CeilingRead);

}  // namespace
}  // namespace sumscan::bench
