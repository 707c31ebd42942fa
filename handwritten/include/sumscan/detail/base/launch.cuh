// Launches a kernel so that it may start while the one before it in its stream finishes (programmatic dependent
// launch).
#pragma once

#include <cstddef>
#include <sumscan/detail/base/numbers.cuh>
#include <sumscan/detail/base/ptx.cuh>

namespace sumscan::detail {
namespace {

constexpr bool compiled_for_overlap() {
#ifdef __CUDA_ARCH_LIST__
  constexpr int architectures[] = {__CUDA_ARCH_LIST__};
  for (const int architecture : architectures) {
    if (architecture >= ptx::overlap_architecture) return true;
  }
#endif
  return false;
}

/// Code for an older GPU has no wait at its start, even when a newer one runs it. So what counts is the code that this
/// device picks, which is the same for all kernels of a source file.
inline bool waits_for_its_turn(const void* kernel) {
  thread_local int known_device = -1;
  thread_local bool known_answer = false;
  int device = 0;
  if (!compiled_for_overlap() || cudaGetDevice(&device) != cudaSuccess) return false;
  if (device != known_device) {
    cudaFuncAttributes attributes{};
    if (cudaFuncGetAttributes(&attributes, kernel) != cudaSuccess) return false;
    known_device = device;
    known_answer = attributes.ptxVersion * 10 >= ptx::overlap_architecture;
  }
  return known_answer;
}

/// Overlapping launches can stall for good if their stream is destroyed before they have run. That happened on an H100
/// with driver 580, among eight or more such streams. The legacy default stream never ends, and a graph owns its
/// launches, so only those two get overlap.
inline bool outlives_its_launches(cudaStream_t stream) {
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
  if (stream == nullptr) return true;
#endif
  if (stream == cudaStreamLegacy) return true;
  cudaStreamCaptureStatus status{};
  return cudaStreamIsCapturing(stream, &status) == cudaSuccess && status == cudaStreamCaptureStatusActive;
}

/// A debug build inlines nothing, and links only if each function fits the registers of every kernel that calls it. So
/// there, launch bounds promise as few threads as they can.
#ifdef __CUDACC_DEBUG__
constexpr bool is_debug_build = true;
#else
constexpr bool is_debug_build = false;
#endif

/// Limits the blocks that __launch_bounds__ asks for on a multiprocessor to what this build can have.
constexpr int within_limits(int blocks, int block) {
  return is_debug_build ? 1 : smaller(blocks, (ptx::architecture >= 800 ? 1536 : 1024) / block);
}

/// Every thread of every kernel calls this before it reads or writes global memory.
///
/// A brief kernel is mostly latency, so it calls `prefetch` for its input while it waits, and lets its successor do
/// likewise. L2 is coherent, so that is safe even if the input is still being written. A long kernel does neither:
/// blocks that start early are spread unevenly, which costs more than it saves.
template <class Prefetch>
__device__ void take_turn_in_stream(bool brief, const Prefetch& prefetch) {
  if (ptx::has_overlap && brief) prefetch();
  ptx::await_earlier_kernels();
  if (brief) ptx::release_next_kernel();
}

inline cudaError_t ask_device(cudaDeviceAttr attribute, int& answer) {
  int device = 0;
  if (const cudaError_t error = cudaGetDevice(&device)) return error;
  return cudaDeviceGetAttribute(&answer, attribute, device);
}

inline cudaError_t count_multiprocessors(int& count) { return ask_device(cudaDevAttrMultiProcessorCount, count); }

struct Resources {
  std::size_t multiprocessors;
  std::size_t shared_bytes;  // that a block can be given, beside a little of its own
};

inline cudaError_t ask_resources(Resources& gpu) {
  int multiprocessors = 0;
  int shared_bytes = 0;
  cudaError_t error = count_multiprocessors(multiprocessors);
  if (error == cudaSuccess) error = ask_device(cudaDevAttrMaxSharedMemoryPerBlockOptin, shared_bytes);
  gpu = {static_cast<std::size_t>(multiprocessors), static_cast<std::size_t>(shared_bytes) - 1024};
  return error;
}

/// All calls must allow one kernel the same, since another thread may be about to launch it.
template <class Kernel>
cudaError_t allow_shared(Kernel* kernel, std::size_t bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes));
}

/// The number of this thread among all those in its row of the grid.
__device__ inline std::size_t thread_in_grid() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

constexpr std::size_t most_grid_blocks = INT32_MAX;  // in a row of the grid
constexpr std::size_t most_grid_rows = 65535;

struct Grid {
  std::size_t across;
  std::size_t rows;

  Grid(std::size_t blocks, std::size_t grid_rows = 1) : across(blocks), rows(grid_rows) {}
};

/// Unlike <<<>>>, this returns its own error and not an earlier call's. The kernel must call take_turn_in_stream().
template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), Grid grid, unsigned block, std::size_t shared_bytes,
                   cudaStream_t stream, Parameters... arguments) {
  if (grid.across > most_grid_blocks || grid.rows > most_grid_rows) return cudaErrorInvalidValue;
  const dim3 blocks(static_cast<unsigned>(grid.across), static_cast<unsigned>(grid.rows));
  const auto* entry = reinterpret_cast<const void*>(kernel);
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const bool overlaps = waits_for_its_turn(entry) && outlives_its_launches(stream);
  const cudaLaunchConfig_t config{blocks, block, shared_bytes, stream, &overlap, overlaps ? 1U : 0U};
  void* pointers[] = {static_cast<void*>(&arguments)...};
  return cudaLaunchKernelExC(&config, entry, pointers);
}

}  // namespace
}  // namespace sumscan::detail
