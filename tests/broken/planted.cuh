// A plain, right sum that runs on either processor, and the places where a fault can be planted in it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <string>
#include <sumscan/implementation.hpp>

namespace sumscan::bench::planted {

constexpr unsigned threads = 256;
constexpr std::size_t most_blocks = 1024;

/// The arithmetic of a right sum. A fault overrides a part of it.
struct Plainly {
  template <class R>
  __host__ __device__ static R load(R x) {
    return x;
  }
  template <class R>
  __host__ __device__ static R add(R sum, R x) {
    return sum + x;
  }
  template <class R>
  __host__ __device__ static R hand_in(R partial) {
    return partial;
  }
  template <class R>
  __host__ __device__ static R finish(R total) {
    return total;
  }
};

inline std::size_t blocks_for(std::size_t n) { return n / threads < most_blocks ? n / threads + 1 : most_blocks; }

template <class Rules, class R>
__device__ R block_sum(R own) {
  __shared__ R sums[threads];
  sums[threadIdx.x] = own;
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] = Rules::add(sums[threadIdx.x], sums[threadIdx.x + half]);
  }
  return sums[0];  // for the first thread
}

template <class Rules, class T, class R>
__global__ void add_blocks(const T* in, std::size_t n, R* partials, const bool* skips) {
  if (skips != nullptr && *skips) return;
  R sum = 0;
  for (std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x; i < n; i += std::size_t{gridDim.x} * threads)
    sum = Rules::add(sum, Rules::load(static_cast<R>(in[i])));
  sum = block_sum<Rules>(sum);
  if (threadIdx.x == 0) partials[blockIdx.x] = Rules::hand_in(sum);
}

template <class Rules, class R>
__global__ void add_partials(const R* partials, std::size_t count, R* out, const bool* skips) {
  if (skips != nullptr && *skips) return;
  R sum = 0;
  for (std::size_t i = threadIdx.x; i < count; i += threads) sum = Rules::add(sum, partials[i]);
  sum = block_sum<Rules>(sum);
  if (threadIdx.x == 0) *out = Rules::finish(sum);
}

template <class Step>
__global__ void take_step(Step step) {
  step();
}

template <class Step>
__global__ void take_steps_kernel(std::size_t count, Step step) {
  const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
  if (i < count) step(i);
}

/// Calls step(i) for each i below `count`, in any order.
template <Processor where, class Step>
void take_steps(std::size_t count, const Step& step, cudaStream_t stream) {
  if constexpr (where == Processor::gpu) {
    take_steps_kernel<<<count / threads + 1, threads, 0, stream>>>(count, step);
  } else {
    for (std::size_t i = 0; i < count; ++i) step(i);
  }
}

template <Processor where>
struct Sum : Defaults {
  static constexpr Processor processor = where;
  static constexpr Ops ops{Op::sum};
  using Types = TypeList<float>;

  static constexpr std::size_t partials_bytes = most_blocks * sizeof(double);
  static constexpr std::size_t own_bytes = 4096;

  /// With the depth that allows any error, as a kernel with something to hide would choose.
  template <Op op, class T>
  static Plan plan(const Shape& /*shape*/) {
    return {partials_bytes + own_bytes};
  }

  template <Op op, class T>
  static cudaError_t prepare(const Call<T>& call) {
    if (where == Processor::gpu) return cudaMemsetAsync(call.workspace, 0, call.workspace_bytes, call.stream);
    memset(call.workspace, 0, call.workspace_bytes);
    return cudaSuccess;
  }

  /// The fault's own part of the workspace, which starts as zeros.
  template <class Memory, class T>
  static Memory* memory_in(const Call<T>& call) {
    static_assert(sizeof(Memory) <= own_bytes);
    return reinterpret_cast<Memory*>(static_cast<char*>(call.workspace) + partials_bytes);
  }

  template <class Step>
  static cudaError_t take(const Step& step, cudaStream_t stream) {
    if constexpr (where == Processor::gpu) {
      take_step<<<1, 1, 0, stream>>>(step);
    } else {
      step();
    }
    return cudaSuccess;
  }

  /// Does nothing if `skips` points to true by then.
  template <class Rules = Plainly, class T, class R = Result<T>>
  static cudaError_t add_up(const Call<T>& call, const bool* skips = nullptr) {
    if constexpr (where == Processor::gpu) {
      R* const partials = static_cast<R*>(call.workspace);
      add_blocks<Rules><<<blocks_for(call.n), threads, 0, call.stream>>>(call.a, call.n, partials, skips);
      add_partials<Rules><<<1, threads, 0, call.stream>>>(partials, blocks_for(call.n), call.out, skips);
    } else if (skips == nullptr || !*skips) {
      R total = 0;
      for (std::size_t first = 0; first < call.n; first += threads) {
        R sum = 0;
        for (std::size_t i = first; i < call.n && i < first + threads; ++i)
          sum = Rules::add(sum, Rules::load(static_cast<R>(call.a[i])));
        total = Rules::add(total, Rules::hand_in(sum));
      }
      *call.out = Rules::finish(total);
    }
    return cudaSuccess;
  }
};

template <class T>
Call<T> on_the_first(std::size_t n, Call<T> call) {
  call.n = n;
  return call;
}

/// As FAMILY_gpu/NAME or FAMILY_cpu/NAME.
template <class Kernel>
bool register_in(const char* family) {
  Implementation implementation = describe<Kernel>();
  const std::string name = family + std::string(Kernel::processor == Processor::gpu ? "_gpu/" : "_cpu/") + Kernel::name;
  implementation.name = name.c_str();
  return register_implementation(implementation);
}

template <class... Kernel>
bool plant() {
  return (register_in<Kernel>("planted") && ...);
}

template <template <Processor> class... Kernel>
bool plant_twins() {
  return plant<Kernel<Processor::gpu>..., Kernel<Processor::cpu>...>();
}

/// Registers each fault on both processors, in the family of those that need a layout, a claim or a newer operation.
template <template <class, Processor> class Kernel, class... Fault>
bool plant_in_parts() {
  return (
      (register_in<Kernel<Fault, Processor::cpu>>("parts") && register_in<Kernel<Fault, Processor::gpu>>("parts")) &&
      ...);
}

}  // namespace sumscan::bench::planted
