// What the calls to CUB's device-wide algorithms have in common.
#pragma once

#include <cub/util_type.cuh>
#include <cub/version.cuh>
#include <iterator>

#include "forms.hpp"

namespace sumscan::bench {

// The pieces of cub/default that take layouts.
const Implementation& cub_by_offsets();
const Implementation& cub_by_key();
const Implementation& cub_by_sorting();

/// CUB takes its offset type from the count's, and 32 bits are faster.
template <class Body>
cudaError_t with_fastest_offset(std::size_t n, const Body& body) {
  if (n <= std::size_t{1} << 31U) return body(static_cast<std::uint32_t>(n));
  return body(std::uint64_t{n});
}

/// The first two and the last arguments of a call. Without memory, CUB only sets `bytes`.
struct CubScratch {
  void* memory;
  std::size_t& bytes;
  cudaStream_t stream;
};

/// `Baseline` gives `refusal<op>(shape)`, `depth(shape)`, and `call_cub<op>(call, scratch)`.
template <class Baseline>
struct CubWithScratch : Defaults {
  static constexpr bool is_library = true;
  static constexpr bool ignores_nan = true;

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    if (const char* const reason = Baseline::template refusal<op>(shape)) return refuse(reason);
    std::size_t bytes = 0;
    const cudaError_t error = Baseline::template call_cub<op>(Call<T>{shape}, {nullptr, bytes, nullptr});
    // With no bytes there might be no memory, and CUB would then do nothing.
    return error == cudaSuccess ? Plan{bytes > 0 ? bytes : 1, Baseline::depth(shape)}
                                : refuse(cudaGetErrorString(error));
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    std::size_t bytes = call.workspace_bytes;
    return Baseline::template call_cub<op>(call, {call.workspace, bytes, call.stream});
  }
};

/// An output iterator that calls store(i, value), for CUB's searches, which give an index and a value as one pair.
template <class Value, class Store>
struct StoringIterator {
  using value_type = Value;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = StoringIterator;
  using iterator_category = std::random_access_iterator_tag;

  Store store;
  difference_type at = 0;

  __host__ __device__ StoringIterator operator+(difference_type count) const { return {store, at + count}; }
  __host__ __device__ StoringIterator& operator+=(difference_type count) {
    at += count;
    return *this;
  }
  __device__ StoringIterator operator[](difference_type count) const { return *this + count; }
  __device__ StoringIterator operator*() const { return *this; }
  __device__ void operator=(const Value& value) const { store(at, value); }
};

/// Stores such a pair in the two outputs.
template <class T>
struct StoreFound {
  T* values;
  std::int64_t* indices;

  __device__ void operator()(std::ptrdiff_t part, const cub::KeyValuePair<int, T>& found) const {
    values[part] = found.value;
    indices[part] = found.key;
  }
};

}  // namespace sumscan::bench
