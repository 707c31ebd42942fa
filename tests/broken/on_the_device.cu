// Wrong on purpose, in the ways that only a GPU kernel can be.
#include <sumscan/implementation.hpp>

namespace sumscan::bench {
namespace {

constexpr unsigned threads = 1024;

/// A right sum of the first n elements, by one block, unless `barrier` is false.
__global__ void add_up(const float* in, std::size_t n, float* out, bool barrier) {
  __shared__ float sums[threads];
  sums[threadIdx.x] = 0;
  __syncthreads();
  // One slow warp makes the race certain.
  if (!barrier && threadIdx.x >= threads - 32) __nanosleep(50'000);
  for (std::size_t i = threadIdx.x; i < n; i += threads) sums[threadIdx.x] += in[i];
  if (barrier) __syncthreads();
  if (threadIdx.x > 0) return;
  float total = 0;
  for (unsigned i = threads; i-- > 0;) total += sums[i];
  *out = total;
}

/// For about a minute and not for ever, so that a test that goes wrong cannot keep the GPU.
__global__ void stall() {
  for (int milliseconds = 0; milliseconds < 60'000; ++milliseconds) __nanosleep(1'000'000);
}

enum class Defect : std::uint8_t {
  drops_last,
  no_barrier,
  failed_launch,
  wrong_stream,
  hidden_sync,
  illegal_address,
  hangs
};
constexpr const char* names[] = {"broken_gpu/drops_last",   "broken_gpu/no_barrier",  "broken_gpu/failed_launch",
                                 "broken_gpu/wrong_stream", "broken_gpu/hidden_sync", "broken_gpu/illegal_address",
                                 "broken_gpu/hangs"};

template <Defect defect>
struct Broken : Defaults {
  static constexpr const char* name = names[static_cast<int>(defect)];
  static constexpr Ops ops{Op::sum};
  using Types = TypeList<float>;

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    const unsigned block = defect == Defect::failed_launch ? 2 * threads : threads;
    const float* in = defect == Defect::illegal_address && call.n > 1000 ? nullptr : call.a;
    const std::size_t n = defect == Defect::drops_last ? call.n - 1 : call.n;
    cudaStream_t stream = defect == Defect::wrong_stream ? cudaStreamPerThread : call.stream;
    if (defect == Defect::hangs && call.n == 2000) stall<<<1, 1, 0, stream>>>();
    add_up<<<1, block, 0, stream>>>(in, n, call.out, defect != Defect::no_barrier);
    return defect == Defect::hidden_sync ? cudaStreamSynchronize(stream) : cudaSuccess;
  }
};

template <Defect... defects>
bool register_all() {
  return (register_implementation(describe<Broken<defects>>()) && ...);
}

[[maybe_unused]] const bool registered =
    register_all<Defect::drops_last, Defect::no_barrier, Defect::failed_launch, Defect::wrong_stream,
                 Defect::hidden_sync, Defect::illegal_address, Defect::hangs>();

}  // namespace
}  // namespace sumscan::bench
