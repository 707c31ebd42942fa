// Offsets and indices are checked on the GPU, so that a call need not wait for them. Both checks run after the job's
// own kernel. They note the first fault for `throw_noted_fault`, and put NaN, or -1, into the output.
#pragma once

#include "job.hpp"

namespace sumscan::python {

/// If the offsets are valid, it zeroes a scan's output outside the segments.
cudaError_t finish_segments(const Job& job, bool scans);

cudaError_t finish_indices(const Job& job, std::size_t results);

/// Throws, once, if the GPU has noted a fault. It makes no call to CUDA.
void throw_noted_fault();

}  // namespace sumscan::python
