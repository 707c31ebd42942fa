// Where a kernel's results go. A sink has `Item`, the type that it takes, and `put(i, item)`.
#pragma once

#include <sumscan/detail/operands/sources.cuh>

namespace sumscan::detail {
namespace {

template <class T, class Out = T*>
struct Outputs {
  using Item = T;
  static constexpr bool in_memory = std::is_same_v<Out, T*>;
  Out out;

  [[nodiscard]] bool is_null() const { return is_null_pointer(out); }
  [[nodiscard]] __device__ const T* data() const { return out; }  // if in_memory

  __device__ void put(std::size_t index, const T& item) const {
    Out copy = out;  // some iterators can be written through only if they are not const
    copy[static_cast<std::ptrdiff_t>(index)] = item;
  }
};

}  // namespace
}  // namespace sumscan::detail
