// What other_flags.cu offers to the tests.
#pragma once

#include <sumscan/workspace.cuh>

struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace sumscan::test::other_flags {

using Sum = cudaError_t (*)(Workspace&, const float*, float*, std::size_t, cudaStream_t);

/// That file's sum and exact sum of floats.
Sum plain_sum();
Sum exact_sum();

/// Writes the exact sum of `in` and its dot with `ones`, the same two for one row, and the exact sum of `narrow`.
cudaError_t each_exact_form(Workspace& workspace, const float* in, const __nv_bfloat16* narrow, const float* ones,
                            float* out, std::size_t n);
/// Writes the exact sum of `in` as one part of Indices, and then by way of its state.
cudaError_t exact_by_index_and_state(const float* in, const int* zeros, std::int64_t* state, float* out, std::size_t n);
cudaError_t accurate_scan(Workspace& workspace, float* data, std::size_t n);

/// Writes the sum, the exact sum, the dot with itself, the largest element, and then the inclusive scan.
cudaError_t each_form(Workspace& workspace, const __half* in, float* out, std::size_t n);
/// Replaces each element by the largest so far.
cudaError_t running_maximum(Workspace& workspace, __nv_bfloat16* data, std::size_t n);

}  // namespace sumscan::test::other_flags
