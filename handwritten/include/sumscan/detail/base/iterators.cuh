// What the library asks of an iterator: it[i], on the device.
#pragma once

#include <sumscan/detail/base/numbers.cuh>

namespace sumscan::detail {

template <class It>
using Subscripted = decltype(any_value<const It&>()[std::ptrdiff_t{}]);

/// An object that converts to a pointer is refused, since it may own its array and cannot be copied to the device.
template <class It, class = void>
constexpr bool is_iterator = false;
template <class It>
constexpr bool is_iterator<It, std::void_t<Subscripted<It>>> =
    std::is_pointer_v<It> || !std::is_convertible_v<It&, const volatile void*>;

template <class... Its>
using IfIterators = std::enable_if_t<(is_iterator<Its> && ...), int>;

// Where both fit, the int makes the first the better match.
template <class It>
__host__ __device__ std::remove_cv_t<typename It::value_type> value_of(int);
template <class It>
__host__ __device__ std::decay_t<Subscripted<It>> value_of(long);

/// The type of the elements, where it[i] may be only a proxy for one.
template <class It>
using ValueOf = decltype(value_of<It>(0));

/// Such elements move through registers, shuffles and shared memory as plain bytes.
template <class T>
constexpr bool is_element = std::is_trivially_copyable_v<T> && sizeof(T) <= 32;

template <class It>
__device__ __forceinline__ ValueOf<It> element_at(const It& in, std::size_t index) {
  return in[static_cast<std::ptrdiff_t>(index)];
}

}  // namespace sumscan::detail
