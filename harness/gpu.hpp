// The GPU at hand, if there is one.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace sumscan::bench {

struct Gpu {
  std::string absence;  // why there is none; empty if there is
  int index = 0;
  cudaDeviceProp properties{};
  cudaStream_t stream = nullptr;

  [[nodiscard]] bool present() const { return absence.empty(); }
};

/// Call it before anything else here. Throws UsageError, naming the GPUs that there are.
void choose_gpu(int index);

const Gpu& gpu();

/// After a fault such as an illegal address, every later call in the process fails too.
bool device_is_lost();

}  // namespace sumscan::bench
