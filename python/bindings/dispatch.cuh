// From a Job's run-time elements and layout to the library's templates. Only what a caller names is compiled.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <sumscan/sumscan.cuh>

#include "job.hpp"

namespace sumscan::python {

/// Integers add up in 64 bits, as they do in PyTorch and CuPy.
template <class T>
using Total = std::conditional_t<std::is_integral_v<T>, std::int64_t, result_t<T>>;

template <class T>
constexpr bool is_half = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
const T* input_of(const Job& job) {
  return static_cast<const T*>(job.input);
}

// `call` gets the input, as a pointer to its element.

template <class Call>
cudaError_t with_floats(const Job& job, const Call& call) {
  if (job.element == Element::float32) return call(input_of<float>(job));
  if (job.element == Element::float64) return call(input_of<double>(job));
  if (job.element == Element::float16) return call(input_of<__half>(job));
  if (job.element == Element::bfloat16) return call(input_of<__nv_bfloat16>(job));
  return cudaErrorNotSupported;
}

template <class Call>
cudaError_t with_numbers(const Job& job, const Call& call) {
  if (job.element == Element::int32) return call(input_of<std::int32_t>(job));
  if (job.element == Element::int64) return call(input_of<std::int64_t>(job));
  if (job.element == Element::uint8) return call(input_of<std::uint8_t>(job));
  if (job.element == Element::int8) return call(input_of<std::int8_t>(job));
  if (job.element == Element::int16) return call(input_of<std::int16_t>(job));
  return with_floats(job, call);
}

/// An output of floats that may be stored in half precision. It spares a kernel for each, where few are written.
struct AnyFloats {
  using value_type = float;
  void* data;
  Element element;

  struct Slot {
    void* data;
    Element element;
    std::ptrdiff_t index;

    __device__ void operator=(float value) const {
      if (element == Element::float16) static_cast<__half*>(data)[index] = __float2half_rn(value);
      if (element == Element::bfloat16) static_cast<__nv_bfloat16*>(data)[index] = __float2bfloat16_rn(value);
      if (element == Element::float32) static_cast<float*>(data)[index] = value;
    }
  };
  __device__ Slot operator[](std::ptrdiff_t index) const { return {data, element, index}; }
};

/// The output of a reduction.
template <class T>
auto totals_for(const T* /*input*/, const Job& job) {
  if constexpr (is_half<T>) {
    return AnyFloats{job.output, job.result};
  } else {
    return static_cast<Total<T>*>(job.output);
  }
}

/// `call` gets the output of a scan. That is a pointer, so that the scan stores it in bulk.
template <class T, class Call>
cudaError_t with_running_totals(const T* /*input*/, const Job& job, const Call& call) {
  if constexpr (is_half<T>) {
    if (job.result == job.element) return call(static_cast<T*>(job.output));
  }
  return call(static_cast<Total<T>*>(job.output));
}

// `call` gets the layout. A vector is one row, which gives it the bits that it would have in any batch.

inline Rows rows_of(const Job& job) { return {job.geometry.outer, job.geometry.length, job.geometry.row_stride}; }

template <class Call>
cudaError_t along_axis(const Job& job, const Call& call) {
  const Geometry& is = job.geometry;
  return is.layout == Layout::columns ? call(Columns{is.length, is.inner, is.outer}) : call(rows_of(job));
}

/// `call` gets the offsets or the indices.
template <class Call>
cudaError_t with_integers(const Job& job, const Call& call) {
  if (job.other_element == Element::int32) return call(static_cast<const std::int32_t*>(job.other));
  return call(static_cast<const std::int64_t*>(job.other));
}

template <class AnyLayout, class Call>
cudaError_t in_direction(const Job& job, const AnyLayout& layout, const Call& call) {
  return job.reverse ? call(reversed(layout)) : call(layout);
}

template <bool OfFloats, class Call>
cudaError_t with_elements(const Job& job, const Call& call) {
  if constexpr (OfFloats) {
    return with_floats(job, call);
  } else {
    return with_numbers(job, call);
  }
}

constexpr bool of_floats = true;
constexpr bool of_numbers = false;

// In these two, `call` gets what the library's calls take first: the workspace, the input, the output and the layout.

template <bool OfFloats, class Call>
cudaError_t reduce_along_axis(const Job& job, const Call& call) {
  return with_elements<OfFloats>(job, [&](const auto* in) {
    return along_axis(job, [&](auto layout) { return call(*job.workspace, in, totals_for(in, job), layout); });
  });
}

template <bool OfFloats, class Call>
cudaError_t scan_along_axis(const Job& job, const Call& call) {
  return with_elements<OfFloats>(job, [&](const auto* in) {
    return with_running_totals(in, job, [&](auto* out) {
      return along_axis(job, [&](auto layout) { return call(*job.workspace, in, out, layout); });
    });
  });
}

}  // namespace sumscan::python
