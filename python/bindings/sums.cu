// Sums and dots along an axis.
#include "dispatch.cuh"

namespace sumscan::python {
namespace {

cudaError_t run_sum(const Job& job) {
  return reduce_along_axis<of_numbers>(job, [&](auto&&... operands) { return sum(operands..., job.stream); });
}

cudaError_t run_dot(const Job& job) {
  return reduce_along_axis<of_numbers>(job, [&](Workspace& workspace, auto a, auto out, auto layout) {
    return dot(workspace, a, static_cast<decltype(a)>(job.other), out, layout, job.stream);
  });
}

const Kernel kernels[] = {{"sum", run_sum}, {"dot", run_dot}};

}  // namespace
}  // namespace sumscan::python
