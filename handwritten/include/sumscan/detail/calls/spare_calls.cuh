// Checks a reduction by Indices or of a wide layout, and hands it to the kernels that share the spare memory.
#pragma once

#include <sumscan/detail/calls/layout_calls.cuh>
#include <sumscan/detail/kernels/reduce_wide.cuh>
#include <sumscan/detail/kernels/scatter_buckets.cuh>
#include <sumscan/detail/kernels/sort_indices.cuh>

namespace sumscan::detail {
namespace {

template <class Index>
Extent extent_of(const Indices<Index>& indices) {
  const auto [index, n, parts] = indices;
  return {n, parts, (n == 0 || index != nullptr) && n <= most_indexed && parts <= most_indexed};
}

inline Extent extent_of(const PreparedIndices& prepared) {
  Extent extent = extent_of(Indices{prepared.order, prepared.n, prepared.parts});
  extent.sound &= prepared.offsets != nullptr;
  return extent;
}

template <class Layout>
Extent extent_of(const Wide<Layout>& rows) {
  const Extent extent = extent_of(rows.layout);
  return {times(extent.elements, rows.width), times(extent.parts, rows.width), extent.sound};
}

template <class Layout, class Problem>
cudaError_t reduce_rows_of(const Layout& layout, std::size_t width, const Problem& problem, Spare spare,
                           cudaStream_t stream) {
  const Extent extent = extent_of(wide(layout, width));
  if (extent.parts == 0) return cudaSuccess;
  return reduce_wide(level_0_of(layout, width), problem, spare, stream);
}

template <class Layout, class Problem>
cudaError_t reduce_layout(const Wide<Layout>& rows, const Problem& problem, const Workspace& workspace,
                          cudaStream_t stream) {
  Spare spare = workspace.spare();
  if constexpr (is_indices<Layout>) {
    const PreparedIndices prepared = take_prepared(spare, rows.layout);
    if (const cudaError_t error = sort_indices(rows.layout, prepared, workspace.scratch(), spare, stream)) return error;
    return reduce_rows_of(prepared, rows.width, problem, spare, stream);
  } else {
    return reduce_rows_of(rows.layout, rows.width, problem, spare, stream);
  }
}

template <class Index, class Problem>
cudaError_t reduce_layout(const Indices<Index>& layout, const Problem& problem, const Workspace& workspace,
                          cudaStream_t stream) {
  using M = typename Problem::Monoid;
  static_assert(has_accumulator<M> && Problem::Input::arrays == 1,
                "Indices take sums, minima and maxima of numbers; for anything else, pass wide(indices, 1)");
  Spare spare = workspace.spare();
  const BinArrays arrays(spare, layout.n, layout.parts);
  const IndexArray indices = IndexArray::of(layout, workspace.scratch());
  Resources gpu{};
  if (const cudaError_t error = ask_resources(gpu)) return error;
  if constexpr (constexpr int bins = AccumulatorFor<M>::bins; bins > 1) {
    if (layout.parts * bins > arrays.count) return scatter_by_buckets(indices, problem, arrays, gpu, stream);
  }
  return scatter_directly(indices, problem, arrays, gpu, stream);
}

template <class Layout, class Problem>
cudaError_t device_reduce_with_spare(const Workspace& workspace, const Layout& layout, const Problem& problem,
                                     cudaStream_t stream) {
  const Extent extent = extent_of(layout);
  if (const cudaError_t error = check_parts(workspace, extent, problem.source, problem.sink, extent.parts))
    return error;
  if (!workspace.has_spare(spare_bytes_for(layout))) return cudaErrorInvalidValue;
  return reduce_layout(layout, problem, workspace, stream);
}

template <class Index>
cudaError_t device_prepare(const Workspace& workspace, const Indices<Index>& indices, const PreparedIndices& prepared,
                           cudaStream_t stream) {
  if (const cudaError_t error = workspace.status(indices.n)) return error;
  const bool fits = prepared.n == indices.n && prepared.parts == indices.parts;
  if (!fits || !extent_of(indices).sound || !extent_of(prepared).sound ||
      !workspace.has_spare(bytes_with<SortArrays>({}, indices.n)))
    return cudaErrorInvalidValue;
  return sort_indices(indices, prepared, workspace.scratch(), workspace.spare(), stream);
}

}  // namespace
}  // namespace sumscan::detail
