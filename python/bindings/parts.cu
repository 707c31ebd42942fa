// Sums of segments and by index, of numbers and of rows.
#include "dispatch.cuh"
#include "faults.hpp"

namespace sumscan::python {
namespace {

/// Prepared indices are one array: the order, and then the offsets.
PreparedIndices prepared_at(const void* array, const Geometry& is) {
  auto* const order = static_cast<std::int32_t*>(const_cast<void*>(array));
  return {order, order + is.length, is.length, is.parts};
}

template <class AnyLayout>
cudaError_t add_up(const Job& job, const AnyLayout& layout) {
  return with_numbers(job, [&](const auto* in) {
    return sum(*job.workspace, in, static_cast<Total<std::decay_t<decltype(*in)>>*>(job.output), layout, job.stream);
  });
}

cudaError_t run_segment_sum(const Job& job) {
  const Geometry& is = job.geometry;
  const cudaError_t error = with_integers(job, [&](const auto* offsets) {
    const Segments segments{offsets, is.parts, is.length};
    return is.layout == Layout::segments ? add_up(job, segments) : add_up(job, wide(segments, is.inner));
  });
  return error != cudaSuccess ? error : finish_segments(job, false);
}

cudaError_t run_index_sum(const Job& job) {
  const Geometry& is = job.geometry;
  if (is.layout == Layout::prepared_indices) return add_up(job, wide(prepared_at(job.third, is), is.inner));
  const cudaError_t error = with_integers(job, [&](const auto* index) {
    const Indices indices{index, is.length, is.parts};
    return is.layout == Layout::indices ? add_up(job, indices) : add_up(job, wide(indices, is.inner));
  });
  return error != cudaSuccess ? error : finish_indices(job, is.parts * is.inner);
}

/// The index is the input here.
cudaError_t run_prepare_index(const Job& given) {
  Job job = given;
  job.other = job.input;
  job.other_element = job.element;
  const Geometry& is = job.geometry;
  const cudaError_t error = with_integers(job, [&](const auto* index) {
    return prepare_indices(*job.workspace, Indices{index, is.length, is.parts}, prepared_at(job.output, is),
                           job.stream);
  });
  return error != cudaSuccess ? error : finish_indices(job, 0);
}

const Kernel kernels[] = {
    {"segment_sum", run_segment_sum}, {"index_sum", run_index_sum}, {"prepare_index", run_prepare_index}};

}  // namespace
}  // namespace sumscan::python
