// Reductions and scans on the GPU. All pointers are device pointers, of any element alignment.
//
// Every call only enqueues work on `stream`: it neither allocates nor synchronises, and can be captured in a graph.
// A float result's bits depend on n and the data alone. docs/library.md has the full guarantees.
#pragma once

#include <sumscan/detail/device.cuh>
#include <sumscan/operators.cuh>
#include <sumscan/workspace.cuh>

namespace sumscan {
namespace detail {

template <class T>
using Adder = Monoid<result_t<T>, Plus>;

/// Stops an argument from taking part in deducing T, so that an initial 0 suits any number type.
template <class T>
struct Element {
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= 16, "elements are trivially copyable, up to 16 bytes");
  using Type = T;
};

template <class Source, class Out>
cudaError_t add_up(Workspace& workspace, Source source, Out* out, std::size_t n, cudaStream_t stream) {
  const Out initial = n == 0 ? Out(0) : Plus::identity<Out>;
  return device_reduce(workspace, ReduceProblem<Source, Monoid<Out, Plus>, Out>{source, out, n, {}, initial}, stream);
}

template <bool Inclusive, class T>
cudaError_t scan_in_double(Workspace& workspace, const T* in, T* out, std::size_t n, cudaStream_t stream) {
  static_assert(std::is_same_v<T, float>, "the accurate scans take float");
  const ScanProblem<T, Adder<double>, T> problem{in, out, n, {}, T{}, 0};
  return device_scan<Inclusive>(workspace, problem, Inclusive ? Plus::identity<double> : 0.0, stream);
}

}  // namespace detail

/// *out = in[0] + ... + in[n-1]
template <class T>
cudaError_t sum(Workspace& workspace, const T* in, result_t<T>* out, std::size_t n, cudaStream_t stream = nullptr) {
  return detail::add_up(workspace, detail::Elements<T>{in}, out, n, stream);
}

/// *out = a[0] * b[0] + ... + a[n-1] * b[n-1]
template <class T>
cudaError_t dot(Workspace& workspace, const T* a, const T* b, result_t<T>* out, std::size_t n,
                cudaStream_t stream = nullptr) {
  return detail::add_up(workspace, detail::Products<T>{a, b}, out, n, stream);
}

/// out[i] = in[0] + ... + in[i]. `out` may be `in`.
template <class T>
cudaError_t inclusive_scan(Workspace& workspace, const T* in, result_t<T>* out, std::size_t n,
                           cudaStream_t stream = nullptr) {
  const detail::ScanProblem<T, detail::Adder<T>, result_t<T>> problem{in, out, n, {}, T{}, 0};
  return detail::device_scan<true>(workspace, problem, Plus::identity<result_t<T>>, stream);
}

/// out[i] = 0 + in[0] + ... + in[i-1]. `out` may be `in`.
template <class T>
cudaError_t exclusive_scan(Workspace& workspace, const T* in, result_t<T>* out, std::size_t n,
                           cudaStream_t stream = nullptr) {
  const detail::ScanProblem<T, detail::Adder<T>, result_t<T>> problem{in, out, n, {}, T{}, 0};
  return detail::device_scan<false>(workspace, problem, result_t<T>(0), stream);
}

// The exact forms give the true result rounded once, to nearest, with no overflow on the way.

/// *out = in[0] + ... + in[n-1], for float or double
template <class T>
cudaError_t exact_sum(Workspace& workspace, const T* in, T* out, std::size_t n, cudaStream_t stream = nullptr) {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "exact_sum takes float or double");
  return detail::device_exact(workspace, detail::Elements<T>{in}, out, n, stream);
}

/// *out = a[0] * b[0] + ... + a[n-1] * b[n-1], for float
template <class T>
cudaError_t exact_dot(Workspace& workspace, const T* a, const T* b, T* out, std::size_t n,
                      cudaStream_t stream = nullptr) {
  static_assert(std::is_same_v<T, float>, "exact_dot takes float");
  return detail::device_exact(workspace, detail::Products<T>{a, b}, out, n, stream);
}

// The accurate scans of floats add in double, and round each output once. On non-negative data, that is within 1 ULP.

template <class T>
cudaError_t accurate_inclusive_scan(Workspace& workspace, const T* in, T* out, std::size_t n,
                                    cudaStream_t stream = nullptr) {
  return detail::scan_in_double<true>(workspace, in, out, n, stream);
}

template <class T>
cudaError_t accurate_exclusive_scan(Workspace& workspace, const T* in, T* out, std::size_t n,
                                    cudaStream_t stream = nullptr) {
  return detail::scan_in_double<false>(workspace, in, out, n, stream);
}

// The general forms. `op` is associative and callable on the device as a const object. It need not commute, and
// `initial` need not be its identity.

/// *out = initial op in[0] op ... op in[n-1]
template <class T, class Op>
cudaError_t reduce(Workspace& workspace, const T* in, T* out, std::size_t n, Op op,
                   const typename detail::Element<T>::Type& initial, cudaStream_t stream = nullptr) {
  using M = detail::MonoidFor<T, Op>;
  const detail::ReduceProblem<detail::Elements<T>, M, T> problem{{in}, out, n, {op}, M::lift(initial)};
  return detail::device_reduce(workspace, problem, stream);
}

/// out[i] = initial op in[0] op ... op in[i]
template <class T, class Op>
cudaError_t inclusive_scan(Workspace& workspace, const T* in, T* out, std::size_t n, Op op,
                           const typename detail::Element<T>::Type& initial, cudaStream_t stream = nullptr) {
  using M = detail::MonoidFor<T, Op>;
  const detail::ScanProblem<T, M, T> problem{in, out, n, {op}, initial, 0};
  return detail::device_scan<true>(workspace, problem, M::lift(initial), stream);
}

/// out[i] = initial op in[0] op ... op in[i-1]
template <class T, class Op>
cudaError_t exclusive_scan(Workspace& workspace, const T* in, T* out, std::size_t n, Op op,
                           const typename detail::Element<T>::Type& initial, cudaStream_t stream = nullptr) {
  using M = detail::MonoidFor<T, Op>;
  const detail::ScanProblem<T, M, T> problem{in, out, n, {op}, initial, 0};
  return detail::device_scan<false>(workspace, problem, M::lift(initial), stream);
}

}  // namespace sumscan
