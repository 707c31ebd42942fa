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

/// Stores consecutive items from `first` on, as vectors where they make whole ones.
template <class Sink, int Count>
__device__ void put_run(const Sink& sink, std::size_t first, const Run<typename Sink::Item, Count>& items) {
  if constexpr (Sink::in_memory && sizeof items % vector_bytes == 0) {
    if (misalignment(sink.out + first) == 0) {
      const auto words = Words<std::decay_t<decltype(items)>>::of(items);
#pragma unroll
      for (int i = 0; i < words.count; i += 4)
        ptx::store_vector(reinterpret_cast<unsigned*>(sink.out + first) + i, words.word + i);
      return;
    }
  }
#pragma unroll
  for (int i = 0; i < Count; ++i) sink.put(first + i, items.item[i].value);
}

}  // namespace
}  // namespace sumscan::detail
