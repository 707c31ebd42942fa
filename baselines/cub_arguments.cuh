// What the calls to CUB's device-wide algorithms have in common.
#pragma once

#include <thrust/iterator/zip_iterator.h>

#include <cuda/std/tuple>

#include "arithmetic.hpp"

namespace sumscan::bench {

/// One term of a dot product, from a zip iterator.
template <class T>
struct Product {
  __host__ __device__ Result<T> operator()(const cuda::std::tuple<T, T>& pair) const {
    return Multiply<Result<T>>{}(cuda::std::get<0>(pair), cuda::std::get<1>(pair));
  }
};

/// CUB takes its offset type from the count's, and 32 bits are faster.
template <class Body>
cudaError_t with_fastest_offset(std::size_t n, const Body& body) {
  if (n <= std::size_t{1} << 31U) return body(static_cast<std::uint32_t>(n));
  return body(std::uint64_t{n});
}

}  // namespace sumscan::bench
