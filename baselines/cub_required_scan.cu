// CUB's float scan with a fixed order of additions. Older versions lack it.
#include <cub/version.cuh>

#if CUB_VERSION >= 300500
#include <cub/device/device_scan.cuh>

#include "cub_environment.cuh"

namespace sumscan::bench {
namespace {

struct CubRunToRun : CubInEnvironment<CubRunToRun> {
  static constexpr const char* name = "cub/run_to_run";
  static constexpr const char* idea = "cub::DeviceScan with a fixed order of additions";
  static constexpr auto requirement = cuda::execution::determinism::run_to_run;
  static constexpr Ops ops = scans;
  static constexpr Determinism determinism = Determinism::run_to_run;
  using Types = FloatTypes;  // integers would run cub/default's kernels

  template <Op op, class T, class Offset, class Environment>
  static cudaError_t call_cub(const Call<T>& call, Offset n, const Environment& environment) {
    if constexpr (op == Op::inclusive_scan) {
      return cub::DeviceScan::InclusiveSum(call.a, call.out, n, environment);
    } else {
      return cub::DeviceScan::ExclusiveSum(call.a, call.out, n, environment);
    }
  }
};
SUMSCAN_REGISTER(CubRunToRun);

}  // namespace
}  // namespace sumscan::bench
#endif
