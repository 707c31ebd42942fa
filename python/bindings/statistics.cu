// Means, variances and sums of exponentials.
#include "dispatch.cuh"

namespace sumscan::python {
namespace {

cudaError_t run_mean(const Job& job) {
  return reduce_along_axis<of_floats>(job, [&](auto&&... operands) { return mean(operands..., job.stream); });
}

cudaError_t run_var(const Job& job) {
  return reduce_along_axis<of_floats>(job,
                                      [&](auto&&... operands) { return var(operands..., job.correction, job.stream); });
}

cudaError_t run_logsumexp(const Job& job) {
  return reduce_along_axis<of_floats>(job, [&](auto&&... operands) { return logsumexp(operands..., job.stream); });
}

const Kernel kernels[] = {{"mean", run_mean}, {"var", run_var}, {"logsumexp", run_logsumexp}};

}  // namespace
}  // namespace sumscan::python
