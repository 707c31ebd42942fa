// Checks a call with a layout, and hands it to that layout's kernel.
#pragma once

#include <sumscan/detail/kernels/direct_columns.cuh>
#include <sumscan/detail/kernels/direct_segments.cuh>
#include <sumscan/detail/kernels/exact_rows.cuh>
#include <sumscan/detail/kernels/reduce_columns.cuh>
#include <sumscan/detail/kernels/reduce_keys.cuh>
#include <sumscan/detail/kernels/reduce_rows.cuh>
#include <sumscan/detail/kernels/reduce_segments.cuh>
#include <sumscan/detail/kernels/scan_columns.cuh>
#include <sumscan/detail/kernels/scan_long_rows.cuh>
#include <sumscan/detail/kernels/scan_parts.cuh>

namespace sumscan::detail {
namespace {

struct Extent {
  std::size_t elements;
  std::size_t parts;  // that a reduction stores
  bool sound = true;  // whether the layout's own arrays are there, and its sizes within any limits
};

inline Extent extent_of(const Rows& rows) { return {times(rows.count, rows.width), rows.count}; }

inline Extent extent_of(const Columns& columns) {
  const std::size_t parts = times(columns.count, columns.width);
  return {times(parts, columns.length), parts};
}

template <class Offset>
Extent extent_of(const Segments<Offset>& segments) {
  const std::size_t elements = segments.count > 0 ? segments.n : 0;
  return {elements, segments.count, elements == 0 || segments.offsets != nullptr};
}

template <class In>
Extent extent_of(const Keys<In>& keys) {
  return {keys.n, keys.n, keys.n == 0 || !is_null_pointer(keys.keys)};
}

template <class Source, class Sink>
cudaError_t check_parts(const Workspace& workspace, const Extent& extent, const Source& source, const Sink& sink,
                        std::size_t outputs) {
  if (const cudaError_t error = workspace.status(extent.elements)) return error;
  const bool lacks_array = (extent.elements > 0 && source.is_null()) || (outputs > 0 && sink.is_null());
  return extent.sound && !lacks_array ? cudaSuccess : cudaErrorInvalidValue;
}

/// Takes the layouts that have no direct kernel for small problems.
template <bool Scans, class Layout, class Problem>
std::optional<cudaError_t> launch_direct(const Layout& /*layout*/, const Problem& /*problem*/, Scratch /*scratch*/,
                                         cudaStream_t /*stream*/) {
  return std::nullopt;
}

template <class Layout, class Problem>
cudaError_t device_reduce_parts(const Workspace& workspace, const Layout& layout, const Problem& problem,
                                cudaStream_t stream) {
  const Extent extent = extent_of(layout);
  if (const cudaError_t error = check_parts(workspace, extent, problem.source, problem.sink, extent.parts))
    return error;
  if (extent.parts == 0) return cudaSuccess;
  if (extent.elements == 0) return walk_short_columns<false>(Columns{0, extent.parts}, problem, stream);
  if (const auto launched = launch_direct<false>(layout, problem, workspace.scratch(), stream)) return *launched;
  return reduce_layout(layout, problem, workspace.scratch(), stream);
}

template <bool Inclusive, bool Reverse, class Layout, class Source, class M, class Sink>
cudaError_t device_scan_parts(const Workspace& workspace, const Layout& layout,
                              const PartProblem<Source, M, Sink>& problem, cudaStream_t stream) {
  const Extent extent = extent_of(layout);
  const std::size_t n = extent.elements;
  if (const cudaError_t error = check_parts(workspace, extent, problem.source, problem.sink, n)) return error;
  if (n == 0) return cudaSuccess;

  if constexpr (std::is_same_v<Layout, Rows>) {
    if (layout.width > tuning::widest_row_to_slice(ScanFootprint<PartProblem<Source, M, Sink>>::element_bytes)) {
      const LongRowsProblem<Inclusive, Reverse, Source, M, Sink> long_rows{
          {problem.source, problem.sink, layout.width, problem.combine}, layout.stride};
      return scan_long_rows(long_rows, layout.count, problem.initial, workspace.scratch(), stream);
    }
  }
  if (const auto launched = launch_direct<true>(layout, problem, workspace.scratch(), stream)) return *launched;
  return scan_layout(layout, problem, workspace.scratch(), stream);
}

}  // namespace
}  // namespace sumscan::detail
