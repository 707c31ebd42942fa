// The calls that give a result for each element. `out` may be `in`. `n` is a count or a layout, or either
// of them reversed.
#pragma once

#include <sumscan/detail/calls/forms.cuh>
#include <sumscan/detail/operands/log_sum.cuh>
#include <sumscan/detail/operands/product.cuh>

namespace sumscan {

/// out[i] = in[0] + ... + in[i]
template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t inclusive_scan(Workspace& workspace, In in, Out out, Layout n, cudaStream_t stream = nullptr) {
  return detail::scan_sums<true, detail::Adder<detail::SumType<In, Out>>>(workspace, in, out, n, stream);
}

/// out[i] = 0 + in[0] + ... + in[i-1]
template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t exclusive_scan(Workspace& workspace, In in, Out out, Layout n, cudaStream_t stream = nullptr) {
  return detail::scan_sums<false, detail::Adder<detail::SumType<In, Out>>>(workspace, in, out, n, stream);
}

// The accurate scans of floats add in double, and round each output once. On non-negative data, that is within 1 ULP.

template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t accurate_inclusive_scan(Workspace& workspace, In in, Out out, Layout n,
                                           cudaStream_t stream = nullptr) {
  return detail::scan_in_double<true>(workspace, in, out, n, stream);
}

template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t accurate_exclusive_scan(Workspace& workspace, In in, Out out, Layout n,
                                           cudaStream_t stream = nullptr) {
  return detail::scan_in_double<false>(workspace, in, out, n, stream);
}

// The general forms, with an operator and an initial value as for reduce.

/// out[i] = initial op in[0] op ... op in[i]
template <class In, class Out, class Layout, class Op, class Initial = detail::OperandType<In, Out>,
          detail::IfIterators<In, Out> = 0>
static cudaError_t inclusive_scan(Workspace& workspace, In in, Out out, Layout n, Op op, const Initial& initial,
                                  cudaStream_t stream = nullptr) {
  return detail::scan_from<true>(workspace, in, out, n, op, initial, stream);
}

/// out[i] = initial op in[0] op ... op in[i-1]
template <class In, class Out, class Layout, class Op, class Initial = detail::OperandType<In, Out>,
          detail::IfIterators<In, Out> = 0>
static cudaError_t exclusive_scan(Workspace& workspace, In in, Out out, Layout n, Op op, const Initial& initial,
                                  cudaStream_t stream = nullptr) {
  return detail::scan_from<false>(workspace, in, out, n, op, initial, stream);
}

/// It has no default constructor, so that {} still means an initial value.
struct NoInitial {
  constexpr explicit NoInitial(int /*unused*/) {}
};
inline constexpr NoInitial no_initial{0};

/// out[i] = in[0] op ... op in[i]
template <class In, class Out, class Layout, class Op, detail::IfIterators<In, Out> = 0>
static cudaError_t inclusive_scan(Workspace& workspace, In in, Out out, Layout n, Op op, NoInitial /*no_initial*/,
                                  cudaStream_t stream = nullptr) {
  using M = detail::ScanMonoidFor<detail::OperandType<In, Out>, Op>;
  return detail::scan<true>(workspace, in, out, n, M{op}, {}, stream);
}

/// out[i] = in[0] * ... * in[i]
template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t cumprod(Workspace& workspace, In in, Out out, Layout n, cudaStream_t stream = nullptr) {
  static_assert(detail::is_real<detail::ValueOf<In>>, "cumprod takes integers and floats");
  return detail::scan<true>(workspace, in, out, n, detail::Multiplier<detail::SumType<In, Out>>{}, {}, stream);
}

/// out[i] is the greatest of in[0] to in[i], or NaN from the first one on.
template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t cummax(Workspace& workspace, In in, Out out, Layout n, cudaStream_t stream = nullptr) {
  return inclusive_scan(workspace, in, out, n, Max{}, no_initial, stream);
}

/// out[i] = log(exp(in[0]) + ... + exp(in[i]))
template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0>
static cudaError_t logcumsumexp(Workspace& workspace, In in, Out out, Layout n, cudaStream_t stream = nullptr) {
  static_assert(detail::are_floats<In>, "logcumsumexp takes floats");
  return detail::scan<true>(workspace, in, out, n, detail::LogSum<detail::SumType<In, Out>>{}, {}, stream);
}

/// out[i] = a[i] * out[i-1] + b[i]. The first output of a part is its b. Reversed, out[i+1] takes the place of
/// out[i-1].
template <class A, class B, class Out, class Layout, detail::IfIterators<A, B, Out> = 0>
static cudaError_t linear_recurrence(Workspace& workspace, A a, B b, Out out, Layout n, cudaStream_t stream = nullptr) {
  return detail::recur(workspace, a, b, out, n, stream);
}

}  // namespace sumscan
