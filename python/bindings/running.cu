// Running products, maxima and sums of exponentials.
#include "dispatch.cuh"

namespace sumscan::python {
namespace {

cudaError_t run_cumprod(const Job& job) {
  return scan_along_axis<of_numbers>(job, [&](auto&&... operands) { return cumprod(operands..., job.stream); });
}

cudaError_t run_logcumsumexp(const Job& job) {
  return scan_along_axis<of_floats>(job, [&](auto&&... operands) { return logcumsumexp(operands..., job.stream); });
}

cudaError_t run_cummax(const Job& job) {
  return with_numbers(job, [&](const auto* in) {
    auto* const out = static_cast<std::decay_t<decltype(*in)>*>(job.output);
    return along_axis(job, [&](auto layout) { return cummax(*job.workspace, in, out, layout, job.stream); });
  });
}

const Kernel kernels[] = {{"cumprod", run_cumprod}, {"logcumsumexp", run_logcumsumexp}, {"cummax", run_cummax}};

}  // namespace
}  // namespace sumscan::python
