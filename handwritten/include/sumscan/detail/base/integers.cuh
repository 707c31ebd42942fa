// Arrays of indices or offsets. Their width is known only at run time, so that one kernel serves both.
#pragma once

#include <cstdint>
#include <sumscan/detail/base/numbers.cuh>

namespace sumscan::detail {
namespace {

struct Integers {
  const void* data;
  bool are_long;

  template <class Integer>
  static Integers at(const Integer* array) {
    return {array, sizeof(Integer) == sizeof(std::uint64_t)};
  }

  /// Calls `body` with a pointer to them. They are unsigned there, so a negative one counts as too large.
  template <class Body>
  __device__ __forceinline__ auto visit(const Body& body) const {
    return are_long ? body(static_cast<const std::uint64_t*>(data)) : body(static_cast<const std::uint32_t*>(data));
  }

  __device__ std::size_t operator[](std::size_t i) const {
    return visit([i](const auto* array) -> std::size_t { return array[i]; });
  }
};

/// How many of the numbers below `count` pass a test that no number passes once a smaller one has failed it.
template <class Index, class Test>
__device__ Index count_passing(Index count, const Test& passes) {
  Index passed = 0;
  while (passed < count) {
    const Index middle = passed + (count - passed) / 2;
    if (passes(middle)) {
      passed = middle + 1;
    } else {
      count = middle;
    }
  }
  return passed;
}

}  // namespace
}  // namespace sumscan::detail
