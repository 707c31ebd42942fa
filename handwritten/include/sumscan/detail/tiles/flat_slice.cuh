// A warp's part of a flat scan, whose runs have a length that is known when it is compiled: where it lies, and how it
// is staged in shared memory.
#pragma once

#include <sumscan/detail/operands/affine.cuh>
#include <sumscan/detail/operands/sinks.cuh>
#include <sumscan/detail/tiles/copy.cuh>

namespace sumscan::detail {
namespace {

/// Plain arrays of slopes and offsets are copied to shared memory in bulk, and so stay apart there.
template <class Source>
constexpr bool is_planar = false;
template <class T>
constexpr bool is_planar<Steps<T>> = true;

/// A pointer to such maps.
template <class T>
struct Planes {
  T* slopes;
  T* offsets;

  __device__ Planes operator+(std::size_t count) const { return {slopes + count, offsets + count}; }
};

template <int Items, class T>
__device__ Run<Affine<T>, Items> load_run(const Planes<T>& start) {
  Run<Affine<T>, Items> run;
#pragma unroll
  for (int i = 0; i < Items; ++i) run.item[i].value = {start.slopes[i], start.offsets[i]};
  return run;
}

/// A slice is staged in memory's order. A reverse scan takes its slices from the array's end and reads each one
/// backwards, so its ragged slice is the one at the array's start.
template <int Items, bool Reverse>
struct FlatSlice {
  static constexpr unsigned size = warp_size * Items;
  std::size_t n;
  unsigned count;     // of elements that exist
  std::size_t start;  // the lowest index among them

  /// `position` counts in the scan's order.
  __device__ FlatSlice(std::size_t position, std::size_t length)
      : n(length), count(count_from(position, size, length)), start(Reverse ? length - position - count : position) {}

  /// The index of the scan's last element.
  [[nodiscard]] __device__ std::size_t last() const { return Reverse ? 0 : n - 1; }

  /// Where in the staged slice the elements begin.
  [[nodiscard]] __device__ unsigned gap() const { return Reverse ? size - count : 0; }

  /// Where in the staged slice this lane's run begins, and where in that run its i-th element lies.
  __device__ static unsigned own_run() { return (Reverse ? warp_size - 1 - lane_id() : lane_id()) * Items; }
  __device__ static constexpr int place(int i) { return Reverse ? Items - 1 - i : i; }

  /// A staged slice starts at the same place in a line as it does in its array. Otherwise bulk copies lose up to 15%.
  template <class Array>
  __device__ auto staged_in([[maybe_unused]] const Array& array, char* buffer) const {
    if constexpr (is_planar<Array>) {
      using T = decltype(Array::Item::slope);
      return Planes<T>{staged_in(array.a, buffer), staged_in(array.b, buffer + size * sizeof(T) + line_bytes)};
    } else {
      if constexpr (Array::in_memory)
        buffer += reinterpret_cast<std::uintptr_t>(array.data() + start - gap()) % line_bytes;
      return reinterpret_cast<typename Array::Item*>(buffer);
    }
  }

  template <bool Bulk, class Source, class T>
  __device__ void load(const Source& steps, const Planes<T>& staged, std::uint64_t* barriers) const {
    stage<Bulk, true>(steps.a, staged.slopes, barriers,
                      [&] { stage<Bulk, true>(steps.b, staged.offsets, barriers + 1, [] {}); });
  }

  /// Pads the slice with the scan's last element, so that transforms and operators only ever see real data.
  template <bool Bulk, class Source, class T>
  __device__ void load(const Source& source, T* staged, [[maybe_unused]] std::uint64_t* barrier) const {
    if constexpr (Source::in_memory) {
      stage<Bulk, false>(source, staged, barrier, [] {});
    } else {
      const std::size_t lowest = count > 0 ? start : last();
      const int highest = larger(static_cast<int>(count) - 1, 0);
      Run<T, Items> fetched;
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        const int wanted = i * warp_size + lane_id() - static_cast<int>(gap());
        fetched.item[i].value =
            source.item(lowest + static_cast<unsigned>(Reverse ? larger(wanted, 0) : smaller(wanted, highest)));
      }
#pragma unroll
      for (int i = 0; i < Items; ++i) staged[i * warp_size + lane_id()] = fetched.item[i].value;
      __syncwarp();
    }
  }

  /// `meanwhile` runs while the copy is in flight. Copies that are InPairs do not hold each other up.
  template <bool Bulk, bool InPairs, class Source, class T, class Meanwhile>
  __device__ void stage(const Source& source, T* staged, [[maybe_unused]] std::uint64_t* barrier,
                        const Meanwhile& meanwhile) const {
    Storage<T> padding = blank<T>();
    if (count < size) padding.value = source.item(last());
    const auto pad = [&] {
      meanwhile();
#pragma unroll 4
      for (unsigned i = count + lane_id(); i < size; i += warp_size) staged[Reverse ? i - count : i] = padding.value;
    };
    if constexpr (InPairs && !Bulk && ptx::has_async_copy) {
      stage_in_background<size>(staged + gap(), source.in + start, count, pad);
    } else {
      stage_in<size, Bulk>(staged + gap(), source.in + start, count, barrier, pad);
    }
  }

  template <class Source>
  __device__ void prefetch(const Source& source) const {
    prefetch_elements(source, start, count);
  }

  /// Each lane calls this once it has written its run.
  template <bool Bulk, class Sink, class T>
  __device__ void store(const Sink& sink, const T* staged) const {
    if constexpr (Sink::in_memory) {
      stage_out<size, Bulk>(sink.out + start, staged + gap(), count);
    } else {
      __syncwarp();
#pragma unroll 8
      for (unsigned i = lane_id(); i < count; i += warp_size) sink.put(start + i, staged[gap() + i]);
    }
  }
};

}  // namespace
}  // namespace sumscan::detail
