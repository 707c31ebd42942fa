// What the steps of the indexed ladder share. Element i is added to out[index[i]], and a part with no elements gets 0.
#pragma once

#include "common/sums.cuh"

namespace sumscan::bench {

template <class T>
struct IndexedArrays {
  const T* in;
  const int* index;
  T* out;
  std::size_t n;
  std::size_t parts;
};

struct IndexedStep : Defaults {
  static constexpr Ops ops{Op::sum};
  static constexpr LayoutKinds layouts{LayoutKind::indices};
  static constexpr Setting block = powers_of_two(32, 1024, 256);
};

/// A step that adds into a zeroed output with atomics, in whatever order its threads arrive. Kernel supplies
/// `launch(arrays, call)`.
template <class Kernel>
struct AtomicStep : IndexedStep {
  static constexpr Arithmetic arithmetic = Arithmetic::flushes_subnormals;

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    if (const cudaError_t error = cudaMemsetAsync(call.out, 0, call.parts * sizeof(T), call.stream)) return error;
    Kernel::launch(IndexedArrays<T>{call.a, call.bounds.indices, call.out, call.n, call.parts}, call);
    return cudaGetLastError();
  }
};

}  // namespace sumscan::bench
