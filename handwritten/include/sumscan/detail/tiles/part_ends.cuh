// Collects what a staged slice holds at the elements where parts end.
#pragma once

#include <sumscan/detail/tiles/scan_run.cuh>

namespace sumscan::detail {
namespace {

/// A whole warp makes and uses it. The ends are few if there are up to Batch for each lane.
template <int Batch>
class PartEnds {
 public:
  __device__ explicit PartEnds(const RunPlace& run) : flags_(run.ends) {
    const auto lanes = warp_scan<tuning::part_block>(Adder<unsigned>{}, __popcll(flags_));
    count_ = broadcast(lanes.total, warp_size - 1);
    if (!are_few()) return;
    unsigned rank = lanes.before;
    for (std::uint64_t ends = flags_; ends != 0; ends &= ends - 1)
      list()[rank++] = static_cast<std::uint16_t>(run.start + first_closed_by(ends) - 1);
    __syncwarp();
  }

  [[nodiscard]] __device__ unsigned count() const { return count_; }
  [[nodiscard]] __device__ bool are_few() const { return count_ <= Batch * warp_size; }

  /// Where ends are few, lane l gets the elements at ends l, l + 32 and so on.
  template <class T, class Cell>
  __device__ Run<T, Batch> gather(const Cells<T, Cell>& cells) const {
    Run<T, Batch> values;
#pragma unroll
    for (auto& value : values.item) value = blank<T>();
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (i % 2 == 0 && i * warp_size >= static_cast<int>(count_)) break;
      const unsigned place = i * warp_size + lane_id();
      if (place < count_) values.item[i].value = cells[list()[place]];
    }
    return values;
  }

  /// Moves the elements at the ends to the front of the cells, whose runs have Items. The warp moves a few runs at a
  /// time, in pieces of 32 elements.
  template <int Items, class T, class Cell>
  __device__ void pack(Cells<T, Cell> cells) const {
    constexpr int runs = sizeof(T) > 4 ? 2 : 4;
    constexpr int pieces = divide_up(Items, warp_size);
    const unsigned own = 1U << lane_id();
    Cells<T, Cell> from = cells + lane_id();
#pragma unroll 1
    for (int first = 0; first < warp_size; first += runs, from = from + std::ptrdiff_t{runs} * Items) {
      Run<T, runs * pieces> held;
      unsigned ends[runs * pieces];
#pragma unroll
      for (int i = 0; i < runs * pieces; ++i) {
        const int skipped = i % pieces * warp_size;
        ends[i] = broadcast(static_cast<unsigned>(flags_ >> skipped), first + i / pieces);
        if ((ends[i] & own) != 0) held.item[i].value = from[i / pieces * Items + skipped];
      }
      __syncwarp();
#pragma unroll
      for (int i = 0; i < runs * pieces; ++i) {
        if ((ends[i] & own) != 0) cells[__popc(ends[i] & (own - 1))] = held.item[i].value;
        cells = cells + __popc(ends[i]);
      }
    }
    __syncwarp();
  }

 private:
  __device__ static std::uint16_t* list() {
    __shared__ std::uint16_t lists[tuning::part_warps][Batch * warp_size];
    return lists[warp_id()];
  }

  std::uint64_t flags_;
  unsigned count_;
};

}  // namespace
}  // namespace sumscan::detail
