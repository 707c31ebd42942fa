// from(source, i) is a source, or a sink, whose element 0 is the other's element i.
#pragma once

#include <sumscan/detail/operands/sinks.cuh>

namespace sumscan::detail {
namespace {

template <class It>
struct Shifted {
  using value_type = ValueOf<It>;
  It it;
  std::ptrdiff_t first;

  __device__ value_type operator[](std::ptrdiff_t index) const { return it[first + index]; }
};

template <class T, class F, class In>
__host__ __device__ auto from(const Elements<T, F, In>& source, std::size_t first) {
  const auto shift = static_cast<std::ptrdiff_t>(first);
  if constexpr (std::is_pointer_v<In>) {
    return Elements<T, F, In>{ptx::as_base(source.in + shift), source.f};
  } else {
    return Elements<T, F, Shifted<In>>{{source.in, shift}, source.f};
  }
}

/// A pair is a source of two arrays: Products or Steps.
template <template <class, class, class> class Pair, class T, class A, class B, class = decltype(Pair<T, A, B>::b)>
__host__ __device__ auto from(const Pair<T, A, B>& pair, std::size_t first) {
  return Pair<T, decltype(from(pair.a, 0)), decltype(from(pair.b, 0))>{from(pair.a, first), from(pair.b, first)};
}

template <class Sink>
struct SinkFrom {
  using Item = typename Sink::Item;
  static constexpr bool in_memory = false;
  Sink sink;
  std::size_t first;

  [[nodiscard]] bool is_null() const { return sink.is_null(); }
  __device__ void put(std::size_t index, const Item& item) const { sink.put(first + index, item); }
};

template <class T, class Out>
__host__ __device__ auto from(const Outputs<T, Out>& sink, std::size_t first) {
  if constexpr (std::is_pointer_v<Out>) {
    return Outputs<T, Out>{ptx::as_base(sink.out + first)};
  } else {
    return SinkFrom<Outputs<T, Out>>{sink, first};
  }
}

/// Whether a scan of this source into that array may be in place. Only pointers can tell.
template <class Source>
bool may_read(const Source& source, [[maybe_unused]] const void* array) {
  if constexpr (Source::arrays == 2) {
    return may_read(source.a, array) || may_read(source.b, array);
  } else if constexpr (Source::in_memory) {
    return source.in == array;
  } else {
    return true;
  }
}

}  // namespace
}  // namespace sumscan::detail
