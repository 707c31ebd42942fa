// Workspaces on a machine with two GPUs. This file plays the CUDA runtime, so it needs none.
#include <gtest/gtest.h>

#include <array>
#include <sumscan/workspace.cuh>
#include <vector>

namespace {

int current_device = 0;
// Headers are aligned as a workspace must be.
using Header = sumscan::detail::ScratchHeader;
std::array<std::vector<Header>, 2> memory_of;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetDevice(int* device) {
  *device = current_device;
  return cudaSuccess;
}
cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  memory_of.at(current_device).resize(bytes / sizeof(Header) + 1);
  *memory = memory_of.at(current_device).data();
  return cudaSuccess;
}
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory) {
  attributes->type = cudaMemoryTypeDevice;
  attributes->device = memory == memory_of[0].data() ? 0 : 1;
  return cudaSuccess;
}
cudaError_t cudaFree(void* /*memory*/) { return cudaSuccess; }
cudaError_t cudaMemsetAsync(void* /*memory*/, int /*byte*/, std::size_t /*bytes*/, cudaStream_t /*stream*/) {
  return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaSuccess; }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

TEST(TwoDevices, AWorkspaceServesOnlyTheOneThatHasItsMemory) {
  void* memory_on_0 = nullptr;
  cudaMalloc(&memory_on_0, sumscan::Workspace::bytes_for(10));
  current_device = 1;
  sumscan::Workspace made_on_1(10);
  const sumscan::Workspace moved = std::move(made_on_1);
  const sumscan::Workspace borrowed_from_0(10, memory_on_0);
  EXPECT_EQ(moved.status(), cudaSuccess);
  EXPECT_EQ(borrowed_from_0.status(), cudaErrorInvalidValue);
  current_device = 0;
  EXPECT_EQ(moved.status(), cudaErrorInvalidValue);
  EXPECT_EQ(borrowed_from_0.status(), cudaSuccess);
}
