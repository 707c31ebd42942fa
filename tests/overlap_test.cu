// Only some streams get overlapping launches. The linker sends the library's CUDA calls here, so no GPU is needed.
#include <gtest/gtest.h>

#include <sumscan/detail/base/launch.cuh>

struct CUstream_st {
  cudaStreamCaptureStatus capture;
};

namespace {

bool overlapped = false;

__global__ void kernel(int /*unused*/) {}

bool overlaps_in(cudaStream_t stream) {
  EXPECT_EQ(sumscan::detail::launch(kernel, 1, 1, 0, stream, 0), cudaSuccess);
  return overlapped;
}

TEST(Overlap, IsLeftOutInAStreamThatMayEndFirst) {
  CUstream_st own{cudaStreamCaptureStatusNone};
  EXPECT_FALSE(overlaps_in(&own));
  EXPECT_FALSE(overlaps_in(cudaStreamPerThread));
}

TEST(Overlap, StaysInAGraphAndInTheLegacyStream) {
  CUstream_st capturing{cudaStreamCaptureStatusActive};
  EXPECT_TRUE(overlaps_in(&capturing));
  EXPECT_TRUE(overlaps_in(cudaStreamLegacy));
}

#ifdef BUILT_PER_THREAD
TEST(Overlap, IsLeftOutInAThreadsNullStream) { EXPECT_FALSE(overlaps_in(nullptr)); }
#else
TEST(Overlap, StaysInTheLegacyNullStream) { EXPECT_TRUE(overlaps_in(nullptr)); }
#endif

}  // namespace

// With a default stream for each thread, some of these names are macros.
#define PREFIXED(name) __wrap_##name
#define WRAPPED(name) extern "C" cudaError_t PREFIXED(name)

WRAPPED(cudaGetDevice)(int* device) {
  *device = 0;
  return cudaSuccess;
}

WRAPPED(cudaFuncGetAttributes)(cudaFuncAttributes* attributes, const void* /*kernel*/) {
  attributes->ptxVersion = 90;
  return cudaSuccess;
}

WRAPPED(cudaStreamIsCapturing)(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  *status = stream == nullptr || stream == cudaStreamPerThread ? cudaStreamCaptureStatusNone : stream->capture;
  return cudaSuccess;
}

WRAPPED(cudaLaunchKernelExC)(const cudaLaunchConfig_t* config, const void* /*kernel*/, void** /*arguments*/) {
  overlapped = config->numAttrs > 0;
  return cudaSuccess;
}
