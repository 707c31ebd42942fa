// The library as another project might build it: with the macros of PyTorch's extension builder and of <windows.h>.
// CMake adds --use_fast_math, and code for one more GPU.

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __CUDA_NO_HALF_OPERATORS__
#define __CUDA_NO_HALF_CONVERSIONS__
#define __CUDA_NO_HALF2_OPERATORS__
#define __CUDA_NO_BFLOAT16_OPERATORS__
#define __CUDA_NO_BFLOAT16_CONVERSIONS__
// NOLINTEND(bugprone-reserved-identifier)

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) < (b) ? (b) : (a))
#include <sumscan/sumscan.cuh>
static_assert(min(1, 2) + max(1, 2) == 3, "the macros outlive the header");
#undef min
#undef max

// After the library, which must not need them any sooner.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "other_flags.hpp"

namespace sumscan::test::other_flags {

Sum plain_sum() { return sum; }
Sum exact_sum() { return sumscan::exact_sum; }

cudaError_t each_exact_form(Workspace& workspace, const float* in, const __nv_bfloat16* narrow, const float* ones,
                            float* out, std::size_t n) {
  for (const cudaError_t error :
       {sumscan::exact_sum(workspace, in, out, n), exact_dot(workspace, in, ones, out + 1, n),
        sumscan::exact_sum(workspace, in, out + 2, Rows{1, n}), exact_dot(workspace, ones, in, out + 3, Rows{1, n}),
        sumscan::exact_sum(workspace, narrow, out + 4, n)}) {
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t exact_by_index_and_state(const float* in, const int* zeros, std::int64_t* state, float* out,
                                     std::size_t n) {
  const Indices indices{zeros, n, 1};
  Workspace workspace(indices);
  for (const cudaError_t error : {sumscan::exact_sum(workspace, in, out, indices), exact_state(workspace, in, state, n),
                                  exact_result(workspace, state, out + 1)}) {
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t accurate_scan(Workspace& workspace, float* data, std::size_t n) {
  return accurate_inclusive_scan(workspace, data, data, n);
}

cudaError_t each_form(Workspace& workspace, const __half* in, float* out, std::size_t n) {
  for (const cudaError_t error :
       {sum(workspace, in, out, n), sumscan::exact_sum(workspace, in, out + 1, n), dot(workspace, in, in, out + 2, n),
        reduce(workspace, in, out + 3, n, Max{}, 0), inclusive_scan(workspace, in, out + 4, n)}) {
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t running_maximum(Workspace& workspace, __nv_bfloat16* data, std::size_t n) {
  return inclusive_scan(workspace, data, data, n, Max{}, no_initial);
}

}  // namespace sumscan::test::other_flags
