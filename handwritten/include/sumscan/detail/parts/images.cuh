// An image is a copy of some elements in shared memory, as a monoid's values. This moves one element by element.
#pragma once

#include <sumscan/detail/parts/views.cuh>
#include <sumscan/tuning.cuh>

namespace sumscan::detail {
namespace {

/// Where a monoid's values lie in memory as they are, they need not pass through registers.
template <class View, class Value>
constexpr bool copies_as_is = false;
template <class T>
constexpr bool copies_as_is<Elements<T>, T> = ptx::has_async_copy && std::is_arithmetic_v<T> && sizeof(T) >= 4;
template <class T>
constexpr bool copies_as_is<Steps<T>, Affine<T>> = copies_as_is<Elements<T>, T>;
template <class View, class Value>
constexpr bool copies_as_is<Backwards<View>, Value> = copies_as_is<View, Value>;

template <class T>
__device__ void start_copy(T* to, const Elements<T>& view, std::size_t index, bool wanted) {
  ptx::start_async_copy<sizeof(T)>(to, view.in + static_cast<std::ptrdiff_t>(index), wanted);
}
template <class T>
__device__ void start_copy(Affine<T>* to, const Steps<T>& steps, std::size_t index, bool wanted) {
  start_copy(&to->slope, steps.slopes, index, wanted);
  start_copy(&to->offset, steps.offsets, index, wanted);
}
template <class T, class View>
__device__ void start_copy(T* to, const Backwards<View>& backwards, std::size_t index, bool wanted) {
  start_copy(to, backwards.view, 0 - index, wanted);
}

/// For each i below `count`, copies the view's element place(i) to image[slot(i)]. So many threads share the work.
template <class M, class View, class Place, class Slot>
__device__ void gather_image(const View& view, typename M::Value* image, unsigned count, unsigned rank,
                             unsigned threads, const Place& place, const Slot& slot) {
  using Value = typename M::Value;
  if constexpr (copies_as_is<View, Value>) {
    constexpr unsigned batch = 11;
#pragma unroll 1
    for (unsigned first = rank; first < count; first += batch * threads) {
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        const std::size_t index = std::size_t{first} + std::size_t{i} * threads;
        start_copy(image + slot(first + i * threads), view, place(index), i * threads < count - first);
      }
    }
    ptx::await_async_copies();
  } else {
    constexpr unsigned batch = tuning::loads_in_flight(sizeof(Value));
#pragma unroll 1
    for (unsigned first = rank; first < count; first += batch * threads) {
      Run<Value, batch> loaded;
#pragma unroll
      for (unsigned i = 0; i < batch; ++i)
        loaded.item[i].value = view.template at<M>(place(smaller(first + i * threads, count - 1)));
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        if (i * threads < count - first) image[slot(first + i * threads)] = loaded.item[i].value;
      }
    }
  }
}

/// For each i below `count`, stores convert(image[slot(i)]) as the view's element i, in whole lines. A whole warp calls
/// it.
template <class View, class Image, class Slot, class Convert>
__device__ void scatter_image(const View& out, const Image& image, unsigned count, const Slot& slot,
                              const Convert& convert) {
  constexpr int batch = 4;
  const auto put = [&](int first, int i, const auto& item) {
    out.put(std::ptrdiff_t{first} + std::ptrdiff_t{i} * warp_size, item);
  };
  const auto item = [&](int i) { return convert(image[slot(i)]); };
  const auto end = static_cast<int>(count);
  int first = lane_id() - first_lane(out);
  if (first >= 0 && first < end) put(first, 0, item(first));
  first += warp_size;
#pragma unroll 1
  for (int whole = (end - warp_size) / (batch * warp_size); whole > 0; --whole, first += batch * warp_size) {
    Run<decltype(item(0)), batch> held;
#pragma unroll
    for (int i = 0; i < batch; ++i) held.item[i].value = item(first + i * warp_size);
#pragma unroll
    for (int i = 0; i < batch; ++i) put(first, i, held.item[i].value);
  }
#pragma unroll 1
  for (; first < end; first += warp_size) put(first, 0, item(first));
}

}  // namespace
}  // namespace sumscan::detail
