// Loads the indices of a call, and reports the strays among them: those that are out of range.
#pragma once

#include <sumscan/detail/base/integers.cuh>
#include <sumscan/detail/carries/scratch.cuh>
#include <sumscan/layouts.cuh>

namespace sumscan::detail {
namespace {

struct IndexArray {
  Integers index;
  unsigned n;
  unsigned parts;
  unsigned long long* first_stray;

  template <class Index>
  static IndexArray of(const Indices<Index>& indices, Scratch scratch) {
    return {Integers::at(indices.index), static_cast<unsigned>(indices.n), static_cast<unsigned>(indices.parts),
            &scratch.header->first_stray};
  }

  /// Loads the parts of the elements position(0), position(1) and so on. A stray gives `parts`.
  template <unsigned Count, class Position>
  __device__ void load(unsigned (&loaded)[Count], const Position& position) const {
    index.visit([&](const auto* array) {
      std::remove_cv_t<std::remove_reference_t<decltype(*array)>> raw[Count];
#pragma unroll
      for (unsigned i = 0; i < Count; ++i) raw[i] = array[position(i)];
#pragma unroll
      for (unsigned i = 0; i < Count; ++i) loaded[i] = raw[i] < parts ? static_cast<unsigned>(raw[i]) : parts;
    });
  }

  static constexpr unsigned no_stray = UINT32_MAX;
  __device__ void set_first_stray(unsigned position) const { *first_stray = position == no_stray ? ~0ULL : position; }
  /// Many threads may call this, in launches after the one that set it.
  __device__ void report_stray(unsigned position) const {
    if (position != no_stray) atomicMin(first_stray, static_cast<unsigned long long>(position));
  }
};

}  // namespace
}  // namespace sumscan::detail
