// Exact sums, and their states.
#include "dispatch.cuh"

namespace sumscan::python {
namespace {

/// Every order gives the same bits, so a vector may take the flat kernels, which are quicker.
cudaError_t run_exact_sum(const Job& job) {
  return with_floats(job, [&](const auto* in) {
    auto* const out = static_cast<Total<std::decay_t<decltype(*in)>>*>(job.output);
    if (job.geometry.outer == 1) return exact_sum(*job.workspace, in, out, job.geometry.length, job.stream);
    return exact_sum(*job.workspace, in, out, rows_of(job), job.stream);
  });
}

cudaError_t run_exact_state(const Job& job) {
  return with_floats(job, [&](const auto* in) {
    return exact_state(*job.workspace, in, static_cast<std::int64_t*>(job.output), job.geometry.length, job.stream);
  });
}

cudaError_t run_exact_result(const Job& job) {
  Job of_result = job;
  of_result.element = job.result;
  return with_floats(of_result, [&](const auto* like) {
    auto* const out = static_cast<std::decay_t<decltype(*like)>*>(job.output);
    return exact_result(*job.workspace, input_of<std::int64_t>(job), out, job.stream);
  });
}

const Kernel kernels[] = {
    {"exact_sum", run_exact_sum}, {"exact_state", run_exact_state}, {"exact_result", run_exact_result}};

}  // namespace
}  // namespace sumscan::python
