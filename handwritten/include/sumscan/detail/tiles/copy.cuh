// Moves a warp's slice between global and shared memory: by bulk copy from Hopper on, by vectors before.
//
// The staged slice in shared memory keeps the slice's misalignment, so everything but its two ends moves in whole
// vectors, and no byte outside the slice is touched.
#pragma once

#include <sumscan/detail/base/ptx.cuh>
#include <sumscan/detail/operands/sources.cuh>

namespace sumscan::detail {
namespace {

/// A byte range cut at 16-byte boundaries.
struct Cut {
  unsigned head;
  unsigned body;
  unsigned rest;

  __device__ Cut(const void* start, unsigned bytes)
      : head(smaller((vector_bytes - misalignment(start)) % vector_bytes, bytes)),
        body((bytes - head) / vector_bytes * vector_bytes),
        rest(bytes - head - body) {}

  /// `meanwhile` runs between the loads and the stores, so that its own trips to memory overlap theirs.
  template <class Meanwhile>
  __device__ void copy_ends(char* to, const char* from, const Meanwhile& meanwhile) const {
    const unsigned lane = lane_id();
    const unsigned place = lane < head ? lane : body + lane;
    const bool has_byte = lane < head + rest;
    const unsigned byte = has_byte ? static_cast<unsigned char>(from[place]) : 0;
    meanwhile();
    if (has_byte) to[place] = static_cast<char>(byte);
  }

  /// Each lane keeps Batch vectors in flight.
  template <unsigned Batch>
  __device__ void copy_body(char* to, const char* from) const {
    auto* target = reinterpret_cast<uint4*>(to + head);
    const auto* source = reinterpret_cast<const uint4*>(from + head);
    const unsigned vectors = body / vector_bytes;
#pragma unroll 1
    for (unsigned first = lane_id(); first < vectors; first += Batch * warp_size) {
      uint4 held[Batch];
#pragma unroll
      for (unsigned i = 0; i < Batch; ++i) held[i] = source[smaller(first + i * warp_size, vectors - 1)];
#pragma unroll
      for (unsigned i = 0; i < Batch; ++i) {
        if (first + i * warp_size < vectors) target[first + i * warp_size] = held[i];
      }
    }
  }
};

/// Enough to move a slice of Count elements in one go, within reason.
template <int Count, class T>
constexpr unsigned batch_for = Count * sizeof(T) > 4096 ? 8 : (Count * sizeof(T) - 1) / vector_bytes / warp_size + 1;

/// A warp calls this before its first bulk load. Later on, the fence would wait for the loads that are under way.
template <int Count>
__device__ void prepare_barriers([[maybe_unused]] std::uint64_t* barriers) {
#if SUMSCAN_HAS_BULK_COPY
  if (lane_id() != 0) return;
#pragma unroll
  for (int i = 0; i < Count; ++i) ptx::prepare_barrier(barriers + i);
  ptx::fence_for_bulk_copy();
#endif
}

/// On return the whole warp can read the staged slice. `meanwhile` runs while the copy is in flight. Returns whether
/// that took the barrier, which has served so many `earlier` copies.
template <int MaxCount, bool Bulk, class T, class Meanwhile>
__device__ bool stage_in(T* staged, const T* slice, unsigned count, [[maybe_unused]] std::uint64_t* barrier,
                         const Meanwhile& meanwhile, [[maybe_unused]] unsigned earlier = 0) {
  auto* to = reinterpret_cast<char*>(staged);
  const auto* from = reinterpret_cast<const char*>(slice);
  const Cut cut(from, count * sizeof(T));
  const auto finish = [&] {
    cut.copy_ends(to, from, meanwhile);
    __syncwarp();
  };
#if SUMSCAN_HAS_BULK_COPY
  if constexpr (Bulk) {
    if (cut.body > 0 && lane_id() == 0) ptx::start_bulk_load(to + cut.head, from + cut.head, cut.body, barrier);
    finish();
    if (cut.body > 0) ptx::await_bulk_load(barrier, earlier);
    return cut.body > 0;
  }
#endif
  cut.copy_body<batch_for<MaxCount, T>>(to, from);
  finish();
  return false;
}

/// Like stage_in by vectors, but the copy is still in flight during `meanwhile`, so that may start a second one.
template <int MaxCount, class T, class Meanwhile>
__device__ void stage_in_background(T* staged, const T* slice, unsigned count, const Meanwhile& meanwhile) {
  auto* to = reinterpret_cast<char*>(staged);
  const auto* from = reinterpret_cast<const char*>(slice);
  const Cut cut(from, count * sizeof(T));
#pragma unroll
  for (unsigned first = 0; first < MaxCount * sizeof(T); first += warp_size * vector_bytes) {
    const unsigned byte = first + lane_id() * vector_bytes;
    if (byte < cut.body) ptx::start_vector_copy(to + cut.head + byte, from + cut.head + byte);
  }
  cut.copy_ends(to, from, meanwhile);
  ptx::await_async_copies();
  __syncwarp();
}

/// Each lane calls this once it has written its part of the staged slice.
template <int MaxCount, bool Bulk, class T>
__device__ void stage_out(T* slice, const T* staged, unsigned count) {
  auto* to = reinterpret_cast<char*>(slice);
  const auto* from = reinterpret_cast<const char*>(staged);
  const Cut cut(to, count * sizeof(T));
#if SUMSCAN_HAS_BULK_COPY
  if constexpr (Bulk) {
    ptx::fence_for_bulk_copy();
    __syncwarp();
    cut.copy_ends(to, from, [] {});
    if (cut.body > 0 && lane_id() == 0) ptx::bulk_store(to + cut.head, from + cut.head, cut.body);
    return;
  }
#endif
  __syncwarp();
  cut.copy_body<batch_for<MaxCount, T>>(to, from);
  cut.copy_ends(to, from, [] {});
}

/// A struct is moved member by member, and such accesses to neighbouring runs fall in the same banks. This wrapper,
/// where the address allows it, makes one access of them.
template <class T>
struct alignas(vector_bytes % sizeof(T) == 0 ? sizeof(T) : alignof(T)) Whole {
  T value;
};

template <class T>
__device__ bool gains_as_whole(const T* address) {
  return alignof(Whole<T>) > alignof(T) && misalignment(address) % sizeof(T) == 0;
}

template <int Items, class T>
__device__ Run<T, Items> load_run(const T* start) {
  Run<T, Items> run;
  if constexpr (sizeof(T) < 4) {
    // By whole words: a load for each byte would make shared memory the bottleneck.
    const unsigned offset = misalignment(start) % 4;
    const auto* word = reinterpret_cast<const unsigned*>(reinterpret_cast<const char*>(start) - offset);
    Words<Run<T, Items>> words;
#pragma unroll
    for (int i = 0; i < words.count; ++i) words.word[i] = __funnelshift_r(word[i], word[i + 1], offset * 8);
    run = words.value();
  } else if (gains_as_whole(start)) {
#pragma unroll
    for (int i = 0; i < Items; ++i) run.item[i].value = reinterpret_cast<const Whole<T>*>(start)[i].value;
  } else {
#pragma unroll
    for (int i = 0; i < Items; ++i) run.item[i].value = start[i];
  }
  return run;
}

/// Calls produce(write), which is to call write(i, item) for each item of the run.
template <class T, class Produce>
__device__ void write_run(T* start, const Produce& produce) {
  if constexpr (alignof(Whole<T>) > alignof(T)) {
    if (gains_as_whole(start)) {
      return produce([&](int i, const T& item) { reinterpret_cast<Whole<T>*>(start)[i] = Whole<T>{item}; });
    }
  }
  produce([&](int i, const T& item) { start[i] = item; });
}

/// Asks for a slice to be brought into L2.
template <class T>
__device__ void prefetch_slice([[maybe_unused]] const T* slice, [[maybe_unused]] unsigned count) {
#if SUMSCAN_HAS_BULK_COPY
  const Cut cut(slice, count * sizeof(T));
  if (cut.body > 0 && lane_id() == 0) ptx::bulk_prefetch(reinterpret_cast<const char*>(slice) + cut.head, cut.body);
#endif
}

/// Likewise for some of a source's elements, if they are an array's. A whole warp calls it.
template <class Source>
__device__ void prefetch_elements(const Source& /*source*/, std::size_t /*first*/, unsigned /*count*/) {}

template <class T, class F>
__device__ void prefetch_elements(const Elements<T, F>& source, std::size_t first, unsigned count) {
  prefetch_slice(source.in + first, count);
}

template <template <class, class, class> class Pair, class T, class A, class B, class = decltype(Pair<T, A, B>::b)>
__device__ void prefetch_elements(const Pair<T, A, B>& pair, std::size_t first, unsigned count) {
  prefetch_elements(pair.a, first, count);
  prefetch_elements(pair.b, first, count);
}

}  // namespace
}  // namespace sumscan::detail
