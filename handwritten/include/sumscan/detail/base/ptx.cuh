// Every line of PTX in the library, behind a name.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define SUMSCAN_HAS_BULK_COPY 1
#else
#define SUMSCAN_HAS_BULK_COPY 0
#endif

// Before PTX 8.6, a bulk load could only name the cluster's shared memory. On sm_120 that is a call into the driver.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define SUMSCAN_BULK_TARGET "shared::cta"
#else
#define SUMSCAN_BULK_TARGET "shared::cluster"
#endif

namespace sumscan::detail::ptx {
namespace {

#ifdef __CUDA_ARCH__
constexpr int architecture = __CUDA_ARCH__;
#else
constexpr int architecture = 0;
#endif

/// From this one on, a kernel can start while the one before it in its stream still runs.
constexpr int overlap_architecture = 900;

[[maybe_unused]] constexpr bool has_overlap = architecture >= overlap_architecture;
[[maybe_unused]] constexpr bool has_warp_reduce = architecture >= 800;
[[maybe_unused]] constexpr bool has_nan_extremes = architecture >= 800;
[[maybe_unused]] constexpr bool has_async_copy = architecture >= 800;

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// With shifts instead, the compiler lets a struct's undefined padding in `low` spill into `high`.
__device__ inline std::uint64_t join_words(unsigned low, unsigned high) {
  std::uint64_t both = 0;
  asm("mov.b64 %0, {%1, %2};" : "=l"(both) : "r"(low), "r"(high));
  return both;
}

__device__ inline std::uint64_t load_relaxed(const std::uint64_t* address) {
  std::uint64_t value = 0;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
  return value;
}

__device__ inline void store_relaxed(std::uint64_t* address, std::uint64_t value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}

/// Reads a word of shared memory that other threads may be changing atomically.
__device__ inline unsigned load_shared_relaxed(const unsigned* address) {
  return *static_cast<const volatile unsigned*>(address);
}

// Two words at once, at a multiple of 16 bytes. Each word is atomic, but the pair is not.

__device__ inline void load_relaxed(const std::uint64_t* address, std::uint64_t& first, std::uint64_t& second) {
  asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];" : "=l"(first), "=l"(second) : "l"(address) : "memory");
}

__device__ inline void store_relaxed(std::uint64_t* address, std::uint64_t first, std::uint64_t second) {
  asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(address), "l"(first), "l"(second) : "memory");
}

/// Stores four words at a multiple of 16 bytes. Unlike a plain store, the compiler never splits it.
__device__ inline void store_vector(void* address, const unsigned* words) {
  asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(words[0]), "r"(words[1]), "r"(words[2]),
               "r"(words[3])
               : "memory");
}

__device__ inline void store_shared_vector(void* address, uint4 words) {
  asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(address)), "r"(words.x), "r"(words.y),
               "r"(words.z), "r"(words.w)
               : "memory");
}

// These keep subnormal floats, which the same operations in C++ flush to zero under --ftz=true or --use_fast_math.

__device__ __forceinline__ double widen(float number) {
  double wide = 0;
  asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(number));
  return wide;
}

__device__ __forceinline__ float narrow(double number) {
  float nearest = 0;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(nearest) : "d"(number));
  return nearest;
}

__device__ __forceinline__ float multiply(float a, float b) {
  float product = 0;
  asm("mul.rn.f32 %0, %1, %2;" : "=f"(product) : "f"(a), "f"(b));
  return product;
}

// The GPU's own approximations, which are off by about 2^-22. They take subnormal floats for zero.

__device__ __forceinline__ float power_of_two(float power) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(power));
  return power;
}

__device__ __forceinline__ float binary_logarithm(float number) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(number));
  return number;
}

/// IEEE 754 `maximum` or `minimum` in one instruction. It needs sm_80.
template <bool Largest>
__device__ __forceinline__ float extreme(float a, float b) {
  if constexpr (Largest) {  // NOLINT(bugprone-branch-clone): the check cannot see into assembly.
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  } else {
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  }
  return a;
}

/// Waits until the stream's earlier work is complete and visible.
__device__ inline void await_earlier_kernels() {
  if constexpr (has_overlap) asm volatile("griddepcontrol.wait;" ::: "memory");
}

/// Once all blocks have called this or ended, the stream's next kernel may start and come as far as its own wait.
__device__ inline void release_next_kernel() {
  if constexpr (has_overlap) asm volatile("griddepcontrol.launch_dependents;");
}

__device__ inline void prefetch_line(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

/// Hides how an address in global memory came about. Otherwise the compiler works it out again, in 64 bits, for every
/// element that is read from there.
template <class T>
__host__ __device__ __forceinline__ T* as_base(T* pointer) {
#ifdef __CUDA_ARCH__
  asm("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

/// Keeps the compiler from working out what depends on a number before a loop, which would take a register for each.
__device__ inline unsigned opaque(unsigned number) {
  asm volatile("" : "+r"(number));
  return number;
}

/// Starts to copy one element from global to shared memory, if `wanted`. A branch instead would triple the cost.
template <int Bytes>
__device__ void start_async_copy(void* to, const void* from, bool wanted) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p cp.async.ca.shared.global [%0], [%1], %2; }"
               :
               : "r"(shared_address(to)), "l"(from), "n"(Bytes), "r"(static_cast<unsigned>(wanted))
               : "memory");
}

/// Copies of 16 aligned bytes bypass L1, whose few lines limit the other copies in flight.
__device__ inline void start_vector_copy(void* to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from) : "memory");
}

/// Waits for those that this thread has started.
__device__ inline void await_async_copies() {
  if constexpr (has_async_copy) asm volatile("cp.async.wait_all;" ::: "memory");
}

#if SUMSCAN_HAS_BULK_COPY
// Addresses and sizes of bulk copies are multiples of 16 bytes.

/// Shows this thread's writes to shared memory to the copy engine.
__device__ inline void fence_for_bulk_copy() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

/// The fence above must follow.
__device__ inline void prepare_barrier(std::uint64_t* barrier) {
  asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared_address(barrier)) : "memory");
}

/// Starts a copy from global to shared memory.
__device__ inline void start_bulk_load(void* to, const void* from, unsigned bytes, std::uint64_t* barrier) {
  const unsigned signal = shared_address(barrier);
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(signal), "r"(bytes) : "memory");
  asm volatile("cp.async.bulk." SUMSCAN_BULK_TARGET ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               :
               : "r"(shared_address(to)), "l"(from), "r"(bytes), "r"(signal)
               : "memory");
}

/// The barrier has served so many `earlier` copies.
__device__ inline void await_bulk_load(std::uint64_t* barrier, unsigned earlier = 0) {
  unsigned arrived = 0;
  while (!arrived) {  // NOLINT(bugprone-infinite-loop): the PTX sets it
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(arrived)
                 : "r"(shared_address(barrier)), "r"(earlier % 2)
                 : "memory");
  }
}

/// Copies from shared to global memory, and returns once the source has been read.
__device__ inline void bulk_store(void* to, const void* from, unsigned bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
               :
               : "l"(to), "r"(shared_address(from)), "r"(bytes)
               : "memory");
  asm volatile("cp.async.bulk.commit_group;");
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

__device__ inline void bulk_prefetch(const void* from, unsigned bytes) {
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "r"(bytes));
}
#endif

}  // namespace
}  // namespace sumscan::detail::ptx
