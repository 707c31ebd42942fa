// Kinds of number, and conversions between them that work whatever a caller's build has switched off.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __CUDA_ARCH__
#include <sumscan/detail/base/ptx.cuh>
#endif

// Callers that use half precision include its header; the rest need not pay for it.
struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace sumscan::detail {

/// Like std::declval, which clang does not accept in the signature of a device function.
template <class T>
__host__ __device__ T&& any_value();

template <class T>
constexpr bool is_half = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
constexpr bool is_real = std::is_arithmetic_v<T> || is_half<T>;

/// Told by its members, which covers the complex types of both libcu++ and Thrust without including either.
template <class T, class = void>
constexpr bool is_complex = false;
template <class T>
constexpr bool is_complex<T, std::void_t<typename T::value_type, decltype(any_value<const T&>().imag())>> =
    std::is_floating_point_v<typename T::value_type>;

/// Arithmetic on half precision goes through float.
template <class T>
using Computed = std::conditional_t<is_half<T>, float, T>;

/// Passing this instead of a float lets a call find functions that are declared later, beside Half.
template <class Half>
struct FloatFor {
  float value;
  __host__ __device__ operator float() const { return value; }
};

/// A static_cast that no flag changes: PyTorch's extension builder removes the casts of half precision, and fast math
/// flushes subnormals between float and double.
template <class To, class From>
__host__ __device__ __forceinline__ To number_cast(const From& from) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else if constexpr (std::is_same_v<From, __half>) {
    return number_cast<To>(__half2float(from));
  } else if constexpr (std::is_same_v<From, __nv_bfloat16>) {
    return number_cast<To>(__bfloat162float(from));
  } else if constexpr (std::is_same_v<To, __half>) {
    return __float2half_rn(FloatFor<To>{static_cast<float>(from)});
  } else if constexpr (std::is_same_v<To, __nv_bfloat16>) {
    return __float2bfloat16_rn(FloatFor<To>{static_cast<float>(from)});
#ifdef __CUDA_ARCH__
  } else if constexpr (std::is_same_v<From, float> && std::is_same_v<To, double>) {
    return ptx::widen(from);
  } else if constexpr (std::is_same_v<From, double> && std::is_same_v<To, float>) {
    return ptx::narrow(from);
#endif
  } else {
    return static_cast<To>(from);
  }
}

// The library never writes min( or max(, which some platforms' headers define as macros.

template <class T>
__host__ __device__ constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
__host__ __device__ constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

__host__ __device__ constexpr std::size_t divide_up(std::size_t n, std::size_t d) {
  return n / d + (n % d != 0 ? 1 : 0);
}

/// A product that does not wrap, so that no workspace passes for large enough.
constexpr std::size_t times(std::size_t a, std::size_t b) { return a != 0 && b > SIZE_MAX / a ? SIZE_MAX : a * b; }

/// How many binary digits a number has.
constexpr unsigned bits_in(std::size_t number) { return number == 0 ? 0 : 1 + bits_in(number / 2); }

}  // namespace sumscan::detail
