// The built-in operators. Each names its identity and commutes, which lets reduce pick its order.
#pragma once

#include <cstdint>
#include <limits>
#include <sumscan/detail/base/numbers.cuh>

namespace sumscan {

/// What sums of T accumulate in and return: narrow types widen, so that they neither wrap nor stall.
template <class T>
using result_t =
    std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4,
                       std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>, detail::Computed<T>>;

/// Addition. Integers wrap.
struct Plus {
  // -0 for floats: adding +0 would turn a sum of -0 into +0.
  template <class T, class Number = detail::Computed<T>>
  static constexpr Number identity = std::is_floating_point_v<Number> ? Number(-Number(0)) : Number(0);

  template <class T>
  __host__ __device__ __forceinline__ T operator()(T a, T b) const {
    if constexpr (std::is_integral_v<T>) {
      return T(std::make_unsigned_t<T>(a) + std::make_unsigned_t<T>(b));
    } else if constexpr (detail::is_half<T>) {
      return detail::number_cast<T>(detail::number_cast<float>(a) + detail::number_cast<float>(b));
    } else if constexpr (detail::is_complex<T>) {
      return T((*this)(a.real(), b.real()), (*this)(a.imag(), b.imag()));
#ifdef __CUDA_ARCH__
      // Unlike +, these never fuse with a transform's multiplication, which could happen in one kernel and not another.
    } else if constexpr (std::is_same_v<T, float>) {
      return __fadd_rn(a, b);
    } else if constexpr (std::is_same_v<T, double>) {
      return __dadd_rn(a, b);
#endif
    } else {
      return a + b;
    }
  }
};

namespace detail {

template <class T, class = void>
constexpr bool may_be_nan = false;
template <class T>
constexpr bool may_be_nan<T, std::void_t<decltype(any_value<const T&>() != any_value<const T&>())>> =
    !std::is_integral_v<T>;

template <class T>
__device__ __forceinline__ bool is_nan([[maybe_unused]] const T& value) {
  if constexpr (may_be_nan<T>) {
    return value != value;  // NOLINT(misc-redundant-expression)
  } else {
    return false;
  }
}

template <bool Largest>
struct Extreme {
  template <class T, class Number = Computed<T>, class Limits = std::numeric_limits<Number>>
  static constexpr Number identity = Limits::has_infinity ? Number(Largest ? -Limits::infinity() : Limits::infinity())
                                                          : (Largest ? Limits::lowest() : (Limits::max)());

  template <class T>
  __device__ __forceinline__ T operator()(T a, T b) const {
    if constexpr (is_half<T>) {
      return number_cast<T>((*this)(number_cast<float>(a), number_cast<float>(b)));
    } else if constexpr (std::is_floating_point_v<T>) {
      return isnan(a) || isnan(b) ? a + b : Largest ? fmax(a, b) : fmin(a, b);
    } else {
      return detail::is_nan(b) || (Largest ? a < b : b < a) ? b : a;
    }
  }
};

}  // namespace detail

/// IEEE 754 `minimum`: a NaN wins, and -0 is below +0.
struct Min : detail::Extreme<false> {};

/// IEEE 754 `maximum`: a NaN wins, and +0 is above -0.
struct Max : detail::Extreme<true> {};

}  // namespace sumscan
