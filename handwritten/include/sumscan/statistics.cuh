// Reductions of floats that are more than a sum. Each reads its input once. `n` is a count, or any layout that `reduce`
// takes with an operator of your own.
#pragma once

#include <sumscan/detail/calls/forms.cuh>
#include <sumscan/detail/operands/log_sum.cuh>
#include <sumscan/detail/operands/statistics.cuh>

namespace sumscan {

/// *out = (in[0] + ... + in[n-1]) / n, which is NaN if there are no elements.
template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t mean(Workspace& workspace, In in, Out out, Layout n, cudaStream_t stream = nullptr) {
  using T = detail::SumType<In, Out>;
  return detail::reduce_floats<detail::Averaging<T>>(workspace, in, detail::sink_for<T>(out), n, stream);
}

/// The sum of the squared distances from the mean, over n - correction. A correction of 1 gives a sample's variance.
template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t var(Workspace& workspace, In in, Out out, Layout n, double correction = 0,
                       cudaStream_t stream = nullptr) {
  using T = detail::SumType<In, Out>;
  const detail::Variances<T, decltype(detail::sink_for<T>(out))> sink{detail::sink_for<T>(out),
                                                                      static_cast<T>(correction)};
  return detail::reduce_floats<detail::Spreading<T>>(workspace, in, sink, n, stream);
}

/// *out = log(exp(in[0]) + ... + exp(in[n-1])), which is minus infinity if there are no elements.
template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t logsumexp(Workspace& workspace, In in, Out out, Layout n, cudaStream_t stream = nullptr) {
  using T = detail::SumType<In, Out>;
  return detail::reduce_floats<detail::LogSum<T>>(workspace, in, detail::sink_for<T>(out), n, stream);
}

}  // namespace sumscan
