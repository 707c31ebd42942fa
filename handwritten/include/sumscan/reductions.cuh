// The calls that give one result.
#pragma once

#include <sumscan/detail/calls/forms.cuh>

namespace sumscan {

/// *out = in[0] + ... + in[n-1]
template <class In, class Out, detail::IfIterators<In, Out> = 0>
static cudaError_t sum(Workspace& workspace, In in, Out out, std::size_t n, cudaStream_t stream = nullptr) {
  return detail::add_up<detail::SumType<In, Out>>(workspace, detail::source_for(in), out, n, stream);
}

/// *out = a[0] * b[0] + ... + a[n-1] * b[n-1]
template <class A, class B, class Out, detail::IfIterators<A, B, Out> = 0>
static cudaError_t dot(Workspace& workspace, A a, B b, Out out, std::size_t n, cudaStream_t stream = nullptr) {
  return detail::add_products(workspace, a, b, out, n, stream);
}

/// *out = initial op in[0] op ... op in[n-1]. `op` is associative and callable on the device as a const object. It need
/// not commute, and `initial` need not be its identity. `initial` is a value, or points to one on the device.
template <class In, class Out, class Op, class Initial = detail::OperandType<In, Out>, detail::IfIterators<In, Out> = 0>
static cudaError_t reduce(Workspace& workspace, In in, Out out, std::size_t n, Op op, const Initial& initial,
                          cudaStream_t stream = nullptr) {
  return detail::reduce_from(workspace, in, out, n, op, initial, stream);
}

// The first NaN, or else the first of the least or greatest elements, and its 64-bit index. With n = 0 the index is -1.

template <class In, class ValueOut, class IndexOut, detail::IfIterators<In, ValueOut, IndexOut> = 0>
static cudaError_t argmin(Workspace& workspace, In in, ValueOut value, IndexOut index, std::size_t n,
                          cudaStream_t stream = nullptr) {
  return detail::find_extreme<Min>(workspace, in, value, index, n, stream);
}

template <class In, class ValueOut, class IndexOut, detail::IfIterators<In, ValueOut, IndexOut> = 0>
static cudaError_t argmax(Workspace& workspace, In in, ValueOut value, IndexOut index, std::size_t n,
                          cudaStream_t stream = nullptr) {
  return detail::find_extreme<Max>(workspace, in, value, index, n, stream);
}

// The exact forms give the true result rounded once, to nearest, with no overflow on the way.

template <class In, class Out, detail::IfIterators<In, Out> = 0>
static cudaError_t exact_sum(Workspace& workspace, In in, Out out, std::size_t n, cudaStream_t stream = nullptr) {
  static_assert(detail::are_floats<In>, "exact_sum takes floats");
  return detail::add_exactly(workspace, detail::source_for(in), out, n, stream);
}

template <class A, class B, class Out, detail::IfIterators<A, B, Out> = 0>
static cudaError_t exact_dot(Workspace& workspace, A a, B b, Out out, std::size_t n, cudaStream_t stream = nullptr) {
  static_assert(detail::are_floats<A, B>, "exact_dot takes floats");
  return detail::add_exactly(workspace, detail::products_of(a, b), out, n, stream);
}

}  // namespace sumscan
