// Running sums, along an axis and of segments.
#include "dispatch.cuh"
#include "faults.hpp"

namespace sumscan::python {
namespace {

template <class In, class Out, class AnyLayout>
cudaError_t add_up(const Job& job, In in, Out out, const AnyLayout& forwards) {
  return in_direction(job, forwards, [&](auto layout) {
    return job.exclusive ? exclusive_scan(*job.workspace, in, out, layout, job.stream)
                         : inclusive_scan(*job.workspace, in, out, layout, job.stream);
  });
}

cudaError_t run_cumsum(const Job& job) {
  return scan_along_axis<of_numbers>(
      job, [&](Workspace& /*workspace*/, auto... operands) { return add_up(job, operands...); });
}

cudaError_t run_segment_cumsum(const Job& job) {
  const cudaError_t error = with_numbers(job, [&](const auto* in) {
    auto* const out = static_cast<Total<std::decay_t<decltype(*in)>>*>(job.output);
    return with_integers(job, [&](const auto* offsets) {
      return add_up(job, in, out, Segments{offsets, job.geometry.parts, job.geometry.length});
    });
  });
  return error != cudaSuccess ? error : finish_segments(job, true);
}

const Kernel kernels[] = {{"cumsum", run_cumsum}, {"segment_cumsum", run_segment_cumsum}};

}  // namespace
}  // namespace sumscan::python
