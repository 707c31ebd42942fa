// An exact sum in two steps, between which the states of several pieces, GPUs or machines can be added as integers.
#pragma once

#include <sumscan/detail/calls/forms.cuh>
#include <sumscan/detail/kernels/exact_state.cuh>

namespace sumscan {

/// The integers in a state, whatever the type of its terms.
inline constexpr std::size_t exact_state_size = detail::state_words;

/// Stores the state of in[0] + ... + in[n-1]. Any number of states may be added, if they have up to 2^54 terms in all.
template <class In, detail::IfIterators<In> = 0>
static cudaError_t exact_state(Workspace& workspace, In in, std::int64_t* state, std::size_t n,
                               cudaStream_t stream = nullptr) {
  static_assert(detail::are_floats<In>, "exact_state takes floats");
  return detail::device_exact_state(workspace, detail::source_for(in), state, n, stream);
}

/// Rounds a state's sum once, to the nearest number of the output's type.
template <class Out, detail::IfIterators<Out> = 0>
static cudaError_t exact_result(Workspace& workspace, const std::int64_t* state, Out out,
                                cudaStream_t stream = nullptr) {
  static_assert(detail::are_floats<Out>, "exact_result gives a float");
  auto sink = detail::sink_for<detail::ValueOf<Out>>(out);
  if (const cudaError_t error = workspace.status()) return error;
  if (state == nullptr || sink.is_null()) return cudaErrorInvalidValue;
  return detail::launch(detail::exact_result_kernel<decltype(sink)>, 1, detail::warp_size, 0, stream,
                        reinterpret_cast<const long long*>(state), sink);
}

}  // namespace sumscan
