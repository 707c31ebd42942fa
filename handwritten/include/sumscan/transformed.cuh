// An input whose elements pass through a function on their way in.
#pragma once

#include <sumscan/detail/base/iterators.cuh>

namespace sumscan {

template <class In, class F>
struct Transformed {
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
  static_assert(!__nv_is_extended_device_lambda_closure_type(F) ||
                    __nv_is_extended_device_lambda_with_preserved_return_type(F),
                "host code cannot see what this __device__ lambda returns: give it a trailing return type");
#endif
  using value_type =
      std::decay_t<decltype(detail::any_value<const F&>()(detail::any_value<const detail::ValueOf<In>&>()))>;
  In in;
  F f;

  __device__ value_type operator[](std::ptrdiff_t index) const {
    const detail::ValueOf<In>& element = in[index];
    return f(element);
  }
};

/// Stands wherever an input does, for f(in[0]), f(in[1]) and so on. If `in` is a pointer, it is read as fast as without
/// f.
template <class In, class F>
Transformed<In, F> transformed(In in, F f) {
  return {in, f};
}

}  // namespace sumscan
