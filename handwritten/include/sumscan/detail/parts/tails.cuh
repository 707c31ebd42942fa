// The tails of a slice are the elements where parts end. This collects what an image holds at those places.
#pragma once

#include <sumscan/detail/parts/slices.cuh>

namespace sumscan::detail {
namespace {

/// A whole warp makes and uses it. Tails are few if there are up to Batch for each lane.
template <int Batch>
class Tails {
 public:
  __device__ explicit Tails(const DenseSlice& slice) : tails_(slice.tails) {
    const auto lanes = warp_scan<tuning::part_block>(Adder<unsigned>{}, __popcll(tails_));
    count_ = broadcast(lanes.total, warp_size - 1);
    if (!are_few()) return;
    unsigned rank = lanes.before;
    for (std::uint64_t tails = tails_; tails != 0; tails &= tails - 1)
      list()[rank++] = static_cast<std::uint16_t>(slice.start + __ffsll(static_cast<long long>(tails)) - 1);
    __syncwarp();
  }

  [[nodiscard]] __device__ unsigned count() const { return count_; }
  [[nodiscard]] __device__ bool are_few() const { return count_ <= Batch * warp_size; }

  /// For few tails: lane l gets the elements at tails l, l + 32 and so on.
  template <class T>
  __device__ Run<T, Batch> gather(const T* image) const {
    Run<T, Batch> values;
#pragma unroll
    for (auto& value : values.item) value = blank<T>();
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (i % 2 == 0 && i * warp_size >= static_cast<int>(count_)) break;
      const unsigned place = i * warp_size + lane_id();
      if (place < count_) values.item[i].value = image[list()[place]];
    }
    return values;
  }

  /// Moves the elements at the tails to the front of the image, whose runs have Items. The warp moves a few runs at a
  /// time, in pieces of 32 elements.
  template <int Items, class T>
  __device__ void pack(T* image) const {
    constexpr int runs = sizeof(T) > 4 ? 2 : 4;
    constexpr int pieces = divide_up(Items, warp_size);
    const unsigned own = 1U << lane_id();
    const T* from = image + lane_id();
#pragma unroll 1
    for (int first = 0; first < warp_size; first += runs, from += std::ptrdiff_t{runs} * Items) {
      Run<T, runs * pieces> held;
      unsigned tails[runs * pieces];
#pragma unroll
      for (int i = 0; i < runs * pieces; ++i) {
        const int skipped = i % pieces * warp_size;
        tails[i] = broadcast(static_cast<unsigned>(tails_ >> skipped), first + i / pieces);
        if ((tails[i] & own) != 0) held.item[i].value = from[i / pieces * Items + skipped];
      }
      __syncwarp();
#pragma unroll
      for (int i = 0; i < runs * pieces; ++i) {
        if ((tails[i] & own) != 0) image[__popc(tails[i] & (own - 1))] = held.item[i].value;
        image += __popc(tails[i]);
      }
    }
    __syncwarp();
  }

 private:
  __device__ static std::uint16_t* list() {
    __shared__ std::uint16_t lists[tuning::part_warps][Batch * warp_size];
    return lists[warp_id()];
  }

  std::uint64_t tails_;
  unsigned count_;
};

}  // namespace
}  // namespace sumscan::detail
