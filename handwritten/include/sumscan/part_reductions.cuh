// The calls that give a result for each part of a layout. Each treats a part as its namesake in reductions.cuh treats
// the whole input. The layout is Rows, Columns, Segments, Indices or a wide one.
#pragma once

#include <sumscan/detail/calls/forms.cuh>

namespace sumscan {

template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0, detail::IfCounted<Layout> = 0>
static cudaError_t sum(Workspace& workspace, In in, Out out, Layout layout, cudaStream_t stream = nullptr) {
  return detail::add_up<detail::SumType<In, Out>>(workspace, detail::source_for(in), out, layout, stream);
}

template <class A, class B, class Out, class Layout, detail::IfIterators<A, B, Out> = 0, detail::IfCounted<Layout> = 0>
static cudaError_t dot(Workspace& workspace, A a, B b, Out out, Layout layout, cudaStream_t stream = nullptr) {
  return detail::add_products(workspace, a, b, out, layout, stream);
}

template <class In, class Out, class Layout, class Op, class Initial = detail::OperandType<In, Out>,
          detail::IfIterators<In, Out> = 0, detail::IfCounted<Layout> = 0>
static cudaError_t reduce(Workspace& workspace, In in, Out out, Layout layout, Op op, const Initial& initial,
                          cudaStream_t stream = nullptr) {
  return detail::reduce_from(workspace, in, out, layout, op, initial, stream);
}

// The index counts from the start of the part.

template <class In, class ValueOut, class IndexOut, class Layout, detail::IfIterators<In, ValueOut, IndexOut> = 0,
          detail::IfCounted<Layout> = 0>
static cudaError_t argmin(Workspace& workspace, In in, ValueOut value, IndexOut index, Layout layout,
                          cudaStream_t stream = nullptr) {
  return detail::find_extreme<Min>(workspace, in, value, index, layout, stream);
}

template <class In, class ValueOut, class IndexOut, class Layout, detail::IfIterators<In, ValueOut, IndexOut> = 0,
          detail::IfCounted<Layout> = 0>
static cudaError_t argmax(Workspace& workspace, In in, ValueOut value, IndexOut index, Layout layout,
                          cudaStream_t stream = nullptr) {
  return detail::find_extreme<Max>(workspace, in, value, index, layout, stream);
}

// The exact forms take only Rows, and the sum takes Indices too.

template <class In, class Out, class Layout, detail::IfIterators<In, Out> = 0, detail::IfRowsOrIndices<Layout> = 0>
static cudaError_t exact_sum(Workspace& workspace, In in, Out out, Layout layout, cudaStream_t stream = nullptr) {
  static_assert(detail::are_floats<In>, "exact_sum takes floats");
  return detail::add_exactly(workspace, detail::source_for(in), out, layout, stream);
}

template <class A, class B, class Out, class Layout, detail::IfIterators<A, B, Out> = 0, detail::IfRows<Layout> = 0>
static cudaError_t exact_dot(Workspace& workspace, A a, B b, Out out, Layout rows, cudaStream_t stream = nullptr) {
  static_assert(detail::are_floats<A, B>, "exact_dot takes floats");
  return detail::add_exactly(workspace, detail::products_of(a, b), out, rows, stream);
}

/// Fills the arrays of `prepared`, which has the sizes of `indices`, so that wide calls need not sort again. The
/// workspace was made for wide(indices, width), with any width above 0.
template <class Index>
static cudaError_t prepare_indices(Workspace& workspace, Indices<Index> indices, PreparedIndices prepared,
                                   cudaStream_t stream = nullptr) {
  return detail::device_prepare(workspace, indices, prepared, stream);
}

// For each run of equal neighbours among the keys, these store its first key and its total. *count_out is the number of
// runs, and the two outputs must have room for that many.

template <class KeysIn, class In, class KeysOut, class Out, class CountOut,
          detail::IfIterators<KeysIn, In, KeysOut, Out, CountOut> = 0>
static cudaError_t sum_by_key(Workspace& workspace, KeysIn keys, In in, KeysOut keys_out, Out out, CountOut count_out,
                              std::size_t n, cudaStream_t stream = nullptr) {
  const detail::Adder<detail::SumType<In, Out>> add{};
  return detail::reduce_by_keys(workspace, Keys<KeysIn>{keys, n}, in, keys_out, out, count_out, add, stream);
}

template <class KeysIn, class In, class KeysOut, class Out, class CountOut, class Op,
          detail::IfIterators<KeysIn, In, KeysOut, Out, CountOut> = 0>
static cudaError_t reduce_by_key(Workspace& workspace, KeysIn keys, In in, KeysOut keys_out, Out out,
                                 CountOut count_out, std::size_t n, Op op, cudaStream_t stream = nullptr) {
  const detail::MonoidFor<detail::OperandType<In, Out>, Op> combine{op};
  return detail::reduce_by_keys(workspace, Keys<KeysIn>{keys, n}, in, keys_out, out, count_out, combine, stream);
}

}  // namespace sumscan
