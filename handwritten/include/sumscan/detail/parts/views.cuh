// Sources and sinks as the layouts' kernels see them.
//
//   from(source, i)         a source, or a sink, whose element 0 is the other's element i
//   Mirrored{source, last}  the same array backwards, which is all that a reverse scan needs
#pragma once

#include <sumscan/detail/affine.cuh>
#include <sumscan/detail/arg_extreme.cuh>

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

template <class T, class A, class B>
__host__ __device__ auto from(const Products<T, A, B>& source, std::size_t first) {
  return Products<T, decltype(from(source.a, first)), decltype(from(source.b, first))>{from(source.a, first),
                                                                                       from(source.b, first)};
}

template <class T, class A, class B>
__device__ auto from(const Steps<T, A, B>& steps, std::size_t first) {
  return Steps<T, decltype(from(steps.slopes, first)), decltype(from(steps.offsets, first))>{
      from(steps.slopes, first), from(steps.offsets, first)};
}

/// Its elements keep the indices that they have in the whole input.
template <class Source>
struct NumberedFrom {
  Source source;
  std::size_t first;

  template <class M>
  [[nodiscard]] __device__ typename M::Value at(std::size_t index) const {
    return {number_cast<typename M::Number>(source[index]), first + index};
  }
};

template <class Source>
__device__ auto from(const Numbered<Source>& numbered, std::size_t first) {
  const Source& source = numbered;
  return NumberedFrom<decltype(from(source, first))>{from(source, first), first};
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

/// Element i is element -i of a source or a sink.
template <class View>
struct Backwards {
  View view;

  template <class M>
  [[nodiscard]] __device__ typename M::Value at(std::size_t index) const {
    return view.template at<M>(0 - index);
  }
  template <class Item>
  __device__ void put(std::size_t index, const Item& item) const {
    view.put(0 - index, item);
  }
};

template <class Array>
struct Mirrored {
  Array array;
  std::size_t last;

  [[nodiscard]] bool is_null() const { return array.is_null(); }
};

template <class Array>
__device__ auto from(const Mirrored<Array>& mirrored, std::size_t first) {
  return Backwards<decltype(from(mirrored.array, first))>{from(mirrored.array, mirrored.last - first)};
}

/// `span` reaches from the array's first element to its last.
template <bool Reverse, class Array>
auto mirrored_if(const Array& array, [[maybe_unused]] std::size_t span) {
  if constexpr (Reverse) {
    return Mirrored<Array>{array, span - 1};
  } else {
    return array;
  }
}

template <class Array>
__device__ void prefetch_elements(const Mirrored<Array>& mirrored, std::size_t first, unsigned count) {
  prefetch_elements(mirrored.array, mirrored.last + 1 - first - count, count);
}

/// Whether a scan of this source into that array may be in place. Only pointers can tell.
template <class Source>
bool may_read(const Source& /*source*/, const void* /*array*/) {
  return true;
}
template <class T, class F>
bool may_read(const Elements<T, F>& source, const void* array) {
  return source.in == array;
}
template <class T, class A, class B>
bool may_read(const Steps<T, A, B>& steps, const void* array) {
  return may_read(steps.slopes, array) || may_read(steps.offsets, array);
}

/// The lane that should store a view's element 0, so that each store of a warp fills whole lines.
template <class View>
__device__ int first_lane(const View& /*view*/) {
  return 0;
}
template <class T>
__device__ int first_lane(const Outputs<T>& view) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(view.out) / sizeof(T) % warp_size);
}
template <class View>
__device__ int first_lane(const Backwards<View>& backwards) {
  return warp_size - 1 - first_lane(backwards.view);
}

/// Likewise for a sink's element `first`.
template <class Sink>
__device__ int first_lane(const Sink& /*sink*/, std::size_t /*first*/) {
  return 0;
}
template <class T>
__device__ int first_lane(const Outputs<T>& sink, std::size_t first) {
  return first_lane(from(sink, first));
}

/// A store that fills only part of a sector costs a read from DRAM. A sector has at most this many elements of 4 bytes.
constexpr unsigned sector_bytes = 32;
constexpr unsigned sector_items = sector_bytes / 4;

/// The first of a view's elements that starts a sector.
template <class View>
__device__ unsigned first_in_sector(const View& view) {
  return static_cast<unsigned>(-first_lane(view)) % sector_items;
}

/// Stores convert(value) for the first `count` of a warp's values, of which lane l holds l, l + 32 and so on. The lanes
/// pass them round, so that each store starts a sector.
template <class View, class T, int Each, class Convert>
__device__ void store_in_sectors(const View& out, const Run<T, Each>& values, unsigned count, const Convert& convert) {
  const auto shift = static_cast<int>(first_in_sector(out));
#pragma unroll
  for (int i = 0; i < Each; ++i) {
    // Skipping pays only among many stores.
    if (Each > 4 && i + 1 < Each && i * warp_size >= static_cast<int>(count)) continue;
    const T given = pick(lane_id() < shift, values.item[(i + 1) % Each].value, values.item[i].value);
    const T value = broadcast(given, lane_id() + shift);
    int place = i * warp_size + lane_id() + shift;
    if (i + 1 == Each && place >= Each * warp_size) place -= Each * warp_size;
    if (place < static_cast<int>(count)) out.put(place, convert(value));
  }
}

}  // namespace
}  // namespace sumscan::detail
