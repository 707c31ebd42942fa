// The accumulators of parts in global memory, and a block's cache of their bins in shared memory.
#pragma once

#include <sumscan/detail/exact/accumulators.cuh>
#include <sumscan/detail/threads/block.cuh>
#include <sumscan/detail/tiles/loader.cuh>

namespace sumscan::detail {
namespace {

struct JoinRanges : PlainMonoid<true> {
  using Value = BinRange;
  __device__ static BinRange identity() { return {INT16_MAX, -1}; }
  __device__ BinRange operator()(BinRange a, BinRange b) const {
    return {smaller(a.first, b.first), larger(a.last, b.last)};
  }
};

/// The first bins of all accumulators come first, then their second ones. Most data uses only a few of those rows.
struct Accumulators {
  Bin* bins;
  BinRange* used;
  unsigned count;

  [[nodiscard]] __device__ unsigned place_of(unsigned accumulator, int bin) const { return bin * count + accumulator; }
  __device__ void clear(unsigned accumulator, int bins_of_each) const {
    for (int bin = 0; bin < bins_of_each; ++bin) bins[place_of(accumulator, bin)] = 0;
  }
  /// The whole block calls this, and it is a barrier.
  template <int Block>
  __device__ void note_used(BinRange by_thread) const {
    __shared__ WarpTotals<Block, BinRange> ranges;
    const BinRange by_block = block_reduce(JoinRanges{}, by_thread, ranges);
    if (threadIdx.x == 0) atomicMin(&used->first, by_block.first);
    if (threadIdx.x == 0) atomicMax(&used->last, by_block.last);
  }
  template <class Accumulator>
  [[nodiscard]] __device__ typename Accumulator::Value total(unsigned accumulator) const {
    return Accumulator::total([&](int bin) { return bins[place_of(accumulator, bin)]; }, *used);
  }
};

/// A slot belongs to the first bin that asks for it, and the others go to global memory. Busy bins tend to ask early,
/// so few additions contend there.
template <class Accumulator>
struct BinCache {
  using Atomics = typename Accumulator::Atomics;
  static constexpr std::size_t slot_bytes = sizeof(unsigned) + sizeof(Bin);
  const Accumulators& accumulators;
  unsigned bits;
  unsigned copy_bits;  // Neighbouring lanes take different slots for one bin.
  SharedBins held{reinterpret_cast<unsigned*>(dynamic_shared_memory()), 1U << bits};
  /// Each is one more than its bin's place in global memory, or 0 if the slot is free.
  unsigned* owners = held.words + std::size_t{2} * held.count;
  BinRange used = JoinRanges::identity();  // by this thread

  __device__ void clear() const {
    for (unsigned i = threadIdx.x; i < 3 * held.count; i += blockDim.x) held.words[i] = 0;
  }

  template <class Value>
  __device__ void add(unsigned accumulator, const Value& value) {
    Accumulator::split(value, [&](int bin, Bin term) {
      // Neighbouring bins of a few thousand parts get different slots, and so do those of any one part.
      constexpr unsigned any_odd_number = 2531;
      const unsigned spacing = smaller(accumulators.count, held.count / 2) + 1;
      const unsigned first = (accumulator + (accumulator >> bits) * any_odd_number + bin * spacing) << copy_bits;
      const unsigned slot = (first + (threadIdx.x & ((1U << copy_bits) - 1))) & (held.count - 1);
      const unsigned place = accumulators.place_of(accumulator, bin);
      unsigned owner = ptx::load_shared_relaxed(owners + slot);
      if (owner != place + 1) {
        used = JoinRanges{}(used, {bin, bin});
        if (owner == 0) owner = atomicCAS(owners + slot, 0, place + 1);
        if (owner != 0 && owner != place + 1) return Atomics::add(accumulators.bins + place, term);
      }
      Atomics::add(held, slot, term);
    });
  }

  /// The whole block calls this at its end.
  __device__ void flush() const {
    accumulators.note_used<tuning::scatter_block>(used);
    for (unsigned slot = threadIdx.x; slot < held.count; slot += blockDim.x) {
      if (owners[slot] != 0) Atomics::add(accumulators.bins + (owners[slot] - 1), Atomics::read(held, slot));
    }
  }
};

}  // namespace
}  // namespace sumscan::detail
