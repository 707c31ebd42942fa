// The twin of the library's ptx.cuh for the emulator, which finds this file first. The comments there say what each
// does.
//
// A copy lands as late as it may, so code that does not wait for it reads garbage.
#pragma once

#include <cmath>
#include <cstdint>
#include <emulator/prelude.hpp>

#define SUMSCAN_HAS_BULK_COPY (__CUDA_ARCH__ >= 900)

namespace sumscan::detail::ptx {
namespace {

constexpr int architecture = __CUDA_ARCH__;
constexpr int overlap_architecture = 900;
constexpr bool has_overlap = architecture >= overlap_architecture;
constexpr bool has_warp_reduce = architecture >= 800;
constexpr bool has_nan_extremes = architecture >= 800;
constexpr bool has_async_copy = architecture >= 800;

inline std::uint64_t join_words(unsigned low, unsigned high) { return std::uint64_t{high} << 32U | low; }

SUMSCAN_BUILT_IN std::uint64_t load_relaxed(const std::uint64_t* address) {
  return __atomic_load_n(address, __ATOMIC_RELAXED);
}
SUMSCAN_BUILT_IN void store_relaxed(std::uint64_t* address, std::uint64_t value) {
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
}
SUMSCAN_BUILT_IN unsigned load_shared_relaxed(const unsigned* address) {
  return __atomic_load_n(address, __ATOMIC_RELAXED);
}
SUMSCAN_BUILT_IN void load_relaxed(const std::uint64_t* address, std::uint64_t& first, std::uint64_t& second) {
  if (reinterpret_cast<std::uintptr_t>(address) % 16 != 0) __trap();
  first = load_relaxed(address);
  second = load_relaxed(address + 1);
}
SUMSCAN_BUILT_IN void store_relaxed(std::uint64_t* address, std::uint64_t first, std::uint64_t second) {
  if (reinterpret_cast<std::uintptr_t>(address) % 16 != 0) __trap();
  store_relaxed(address, first);
  store_relaxed(address + 1, second);
}

SUMSCAN_BUILT_IN void store_vector(void* address, const unsigned* words) {
  if (reinterpret_cast<std::uintptr_t>(address) % 16 != 0) __trap();
  for (int i = 0; i < 4; ++i) static_cast<unsigned*>(address)[i] = words[i];
}

inline void store_shared_vector(void* address, uint4 words) { *static_cast<uint4*>(address) = words; }

inline double widen(float number) { return number; }
inline float narrow(double number) { return static_cast<float>(number); }
inline float multiply(float a, float b) { return a * b; }

inline float power_of_two(float power) { return power < -126 ? 0 : std::exp2(power); }
inline float binary_logarithm(float number) { return std::log2(number); }

template <bool Largest>
float extreme(float a, float b) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  return (a == b ? std::signbit(a) : a < b) == Largest ? b : a;
}

inline void await_earlier_kernels() {}
inline void release_next_kernel() {}
inline void prefetch_line(const void* /*address*/) {}

template <class T>
T* as_base(T* pointer) {
  return pointer;
}
inline unsigned opaque(unsigned number) { return number; }
inline unsigned shared_address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

template <int Bytes>
SUMSCAN_BUILT_IN void start_async_copy(void* to, const void* from, bool wanted) {
  if (wanted) emulator::start_copy(to, from, Bytes, Bytes);
}
SUMSCAN_BUILT_IN void start_vector_copy(void* to, const void* from) { emulator::start_copy(to, from, 16, 16); }
inline void await_async_copies() { emulator::finish_copies(); }

#if SUMSCAN_HAS_BULK_COPY
inline void fence_for_bulk_copy() {}

/// The barrier counts the copies that have started on it.
SUMSCAN_BUILT_IN void prepare_barrier(std::uint64_t* barrier) { store_relaxed(barrier, 0); }

SUMSCAN_BUILT_IN void start_bulk_load(void* to, const void* from, unsigned bytes, std::uint64_t* barrier) {
  emulator::start_copy(to, from, bytes, 16, barrier);
  store_relaxed(barrier, load_relaxed(barrier) + 1);
}

SUMSCAN_BUILT_IN void await_bulk_load(std::uint64_t* barrier, unsigned earlier = 0) {
  if (load_relaxed(barrier) != earlier + 1) __trap();
  emulator::finish_copies(barrier);
}

SUMSCAN_BUILT_IN void bulk_store(void* to, const void* from, unsigned bytes) {
  emulator::start_copy(to, from, bytes, 16, to);
  emulator::finish_copies(to);
}

SUMSCAN_BUILT_IN void bulk_prefetch(const void* from, unsigned bytes) {
  if ((reinterpret_cast<std::uintptr_t>(from) | bytes) % 16 != 0) __trap();
}
#endif

}  // namespace
}  // namespace sumscan::detail::ptx
