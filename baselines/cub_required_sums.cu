// CUB's sums with less determinism than its default, and with more. Older versions lack them.
#include <cub/version.cuh>

#if CUB_VERSION >= 300200
#include <cub/device/device_reduce.cuh>

#include "cub_environment.cuh"

namespace sumscan::bench {
namespace {

template <class Baseline>
struct CubSums : CubInEnvironment<Baseline> {
  // TransformReduce takes an environment from 3.4 on.
  static constexpr Ops ops = CUB_VERSION >= 300400 ? sum_and_dot : Ops{Op::sum};

  template <Op op, class T, class Offset, class Environment>
  static cudaError_t call_cub(const Call<T>& call, Offset n, const Environment& environment) {
    if constexpr (op == Op::sum) {
      return cub::DeviceReduce::Sum(call.a, call.out, n, environment);
    } else {
      return cub::DeviceReduce::TransformReduce(thrust::make_zip_iterator(call.a, call.b), call.out, n,
                                                cuda::std::plus<>{}, Product<T>{}, T(0), environment);
    }
  }
};

struct CubNotGuaranteed : CubSums<CubNotGuaranteed> {
  static constexpr const char* name = "cub/not_guaranteed";
  static constexpr const char* idea = "cub::DeviceReduce in one kernel, whose blocks add atomically";
  static constexpr auto requirement = cuda::execution::determinism::not_guaranteed;
  static constexpr Arithmetic arithmetic = Arithmetic::flushes_subnormals;
};
SUMSCAN_REGISTER(CubNotGuaranteed);

struct CubGpuToGpu : CubSums<CubGpuToGpu> {
  static constexpr const char* name = "cub/gpu_to_gpu";
  static constexpr const char* idea = "cub::DeviceReduce with a reproducible accumulator of three bins";
  static constexpr auto requirement = cuda::execution::determinism::gpu_to_gpu;
  static constexpr Determinism determinism = Determinism::gpu_to_gpu;
  // The lowest bin ends above the smallest subnormals.
  static constexpr Arithmetic arithmetic = Arithmetic::flushes_subnormals;
  using Types = FloatTypes;  // integers would run cub/default's kernels

  /// Not a tree: each term loses what lies two bins below the largest term, which is up to 2^-26 of that in f32 and
  /// 2^-80 in f64. Joining the bins rounds a few times more.
  template <class T>
  static std::size_t depth(std::size_t n) {
    return (std::is_same_v<T, float> ? n >> 2U : n >> 27U) + 8;
  }
};
SUMSCAN_REGISTER(CubGpuToGpu);

}  // namespace
}  // namespace sumscan::bench
#endif
