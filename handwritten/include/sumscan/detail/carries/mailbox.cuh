// How blocks of one launch hand values to each other, with no fence, atomic or reset.
//
// Each 64-bit word holds 32 bits of a value and the launch's stamp, so one load both tests and reads it.
// The stamp counts launches in device memory, which keeps a replayed CUDA graph right.
#pragma once

#include <sumscan/detail/base/ptx.cuh>
#include <sumscan/detail/carries/scratch.cuh>
#include <sumscan/detail/threads/warp.cuh>

namespace sumscan::detail {
namespace {

/// Words hold the stamp inverted, and it never reaches all ones, so a zeroed word matches no launch.
constexpr unsigned last_stamp = 0xfffffffeU;

/// The stamp that comes so many after another.
__device__ inline unsigned stamp_after(unsigned stamp, unsigned steps) {
  return stamp + steps + (steps > last_stamp - stamp ? 1 : 0);
}

/// A ticket stays one word until it is used, since taking it apart waits for it to arrive.
struct Ticket {
  std::uint64_t word;

  [[nodiscard]] __device__ unsigned stamp() const { return static_cast<unsigned>(word); }
  /// So many blocks took their tickets before this one.
  [[nodiscard]] __device__ unsigned number() const { return static_cast<unsigned>(word >> 32U); }
};

/// A slot, and the stamp that it bears once its value has come.
struct Address {
  unsigned slot;
  unsigned stamp;
};

/// Slots that many blocks poll want a cache line each: a store to a line that others are reading is slow.
constexpr unsigned words_per_line = 16;

/// A slot as it was read. Opening it waits for the loads, so read all that you need first.
template <class Value>
struct Letter {
  std::uint64_t word[Words<Value>::count];

  [[nodiscard]] __device__ bool bears(unsigned stamp) const {
    bool all = true;
    for (const std::uint64_t one : word) all &= static_cast<unsigned>(one >> 32U) == ~stamp;
    return all;
  }

  [[nodiscard]] __device__ Value value() const {
    Words<Value> words;
#pragma unroll
    for (int i = 0; i < words.count; ++i) words.word[i] = static_cast<unsigned>(word[i]);
    return words.value();
  }
};

/// Slots for one Value each, at least Spacing words apart. With RowScratch, each row of the grid has its own.
template <class Value, unsigned Spacing = 1, class Memory = Scratch>
struct Mailbox {
  static constexpr unsigned width = Words<Value>::count;
  static constexpr unsigned stride = width > Spacing ? width : Spacing;
  static constexpr bool in_pairs = width % 2 == 0;  // half the requests; each word still bears its own stamp
  static constexpr bool by_rows = std::is_same_v<Memory, RowScratch>;
  Memory scratch;

  [[nodiscard]] __device__ std::uint64_t* all_words() const {
    return reinterpret_cast<std::uint64_t*>(scratch.header + 1);
  }

  [[nodiscard]] __device__ std::uint64_t* slot(unsigned index) const {
    std::uint64_t* words = all_words();
    if constexpr (by_rows) words += std::size_t{blockIdx.y} * scratch.row_words;
    return words + std::size_t{index} * stride;
  }

  [[nodiscard]] __device__ unsigned read_stamp() const {
    return static_cast<unsigned>(ptx::load_relaxed(&scratch.header->stamp));
  }

  /// Worth calling early: polling a line that is not in L2 waits for DRAM.
  __device__ void prefetch(unsigned index) const { ptx::prefetch_line(slot(index)); }

  __device__ void post(unsigned stamp, unsigned index, const Value& value) const {
    const auto words = Words<Value>::of(value);
    const auto stamped = [&](unsigned i) { return ptx::join_words(words.word[i], ~stamp); };
#pragma unroll
    for (unsigned i = 0; i < width; i += in_pairs ? 2 : 1) {
      if constexpr (in_pairs) {
        ptx::store_relaxed(slot(index) + i, stamped(i), stamped(i + 1));
      } else {
        ptx::store_relaxed(slot(index) + i, stamped(i));
      }
    }
  }

  /// The whole block calls this, with one value. Every store to a line that others are polling is slow, so if thread
  /// Poster would need several, its neighbours each take a word and store them all at once.
  template <unsigned Poster>
  __device__ void post_from_block(unsigned stamp, unsigned index, const Value& value) const {
    if constexpr (width <= 2) {
      if (threadIdx.x == Poster) post(stamp, index, value);
    } else {
      const unsigned own = threadIdx.x ^ Poster;
      const auto words = Words<Value>::of(value);
      unsigned word = words.word[0];
#pragma unroll
      for (unsigned i = 1; i < width; ++i) word = own == i ? words.word[i] : word;
      if (own < width) ptx::store_relaxed(slot(index) + own, ptx::join_words(word, ~stamp));
    }
  }

  /// Reads a slot once.
  [[nodiscard]] __device__ Letter<Value> peek(unsigned index) const {
    Letter<Value> letter;
#pragma unroll
    for (unsigned i = 0; i < width; i += in_pairs ? 2 : 1) {
      if constexpr (in_pairs) {
        ptx::load_relaxed(slot(index) + i, letter.word[i], letter.word[i + 1]);
      } else {
        letter.word[i] = ptx::load_relaxed(slot(index) + i);
      }
    }
    return letter;
  }

  [[nodiscard]] __device__ Value await(unsigned stamp, unsigned index) const {
    Letter<Value> letter = peek(index);
    while (!letter.bears(stamp)) letter = peek(index);
    return letter.value();
  }

  /// Waits for those of the Most slots from `first` on that lie below `end`, and combines them in order. A whole warp
  /// calls it.
  template <unsigned Most, class M>
  [[nodiscard]] __device__ Maybe<M> await_total(const Padded<M>& padded, unsigned stamp, unsigned first,
                                                unsigned end) const {
    Letter<Value> letters[Most];
    // The lanes leave together. Shuffles in a warp that has come apart take microseconds.
    for (bool arrived = false; !__all_sync(all_lanes, arrived);) {
#pragma unroll
      for (unsigned i = 0; i < Most; ++i) {
        if (!arrived && first + i < end) letters[i] = peek(first + i);
      }
      arrived = true;
#pragma unroll
      for (unsigned i = 0; i < Most; ++i) arrived &= first + i >= end || letters[i].bears(stamp);
    }
    Maybe<M> total = padded.identity();
#pragma unroll
    for (unsigned i = 0; i < Most; ++i) {
      if (first + i < end) total = padded(total, padded.wrap(letters[i].value()));
    }
    return total;
  }

  /// Waits for `count` slots that lie `step` apart, at most Most, and adds them to `total` in order. One thread calls
  /// it.
  template <unsigned Most, class M>
  [[nodiscard]] __device__ Maybe<M> add_spaced(const Padded<M>& padded, Maybe<M> total, unsigned stamp, unsigned first,
                                               unsigned count, unsigned step) const {
    Letter<Value> letters[Most];  // those beyond `count` start out as if they had arrived
#pragma unroll
    for (unsigned i = 0; i < Most; ++i) {
      for (std::uint64_t& word : letters[i].word) word = ptx::join_words(0, i < count ? stamp : ~stamp);
    }
    for (bool arrived = false; !arrived;) {
      unsigned index = ptx::opaque(first);
#pragma unroll
      for (unsigned i = 0; i < Most; ++i, index += step) {
        if (!letters[i].bears(stamp)) letters[i] = peek(index);
      }
      arrived = true;
#pragma unroll
      for (const Letter<Value>& letter : letters) arrived &= letter.bears(stamp);
    }
#pragma unroll
    for (unsigned i = 0; i < Most; ++i) {
      if (i < count) total = padded(total, padded.wrap(letters[i].value()));
    }
    return total;
  }

  /// Ends a launch that posts to the first `slots` slots. One thread calls it, after every block has read the stamp.
  /// With RowScratch, one thread of each row does, and the last of them ends the launch.
  __device__ void close(unsigned stamp, unsigned slots) const {
    if (by_rows && gridDim.y > 1 && atomicInc(&scratch.header->blocks_done, gridDim.y - 1) < gridDim.y - 1) return;
    // Stamps repeat after 2^32 launches, so each launch takes its turn to empty one word, long before that.
    const unsigned due = stamp % scratch.words;
    unsigned in_row = due;
    if constexpr (by_rows) in_row = due < gridDim.y * scratch.row_words ? due % scratch.row_words : due;
    const bool in_use = in_row / stride < slots && in_row % stride < width;
    if (!in_use) ptx::store_relaxed(all_words() + due, 0);
    advance(stamp);
  }

  // The rest does what close() does in steps, for a launch in which no block hears from all the others, and not every
  // slot is used.

  /// A thread of each block calls this in place of read_stamp(). Whichever gets the last ticket advances the stamp.
  [[nodiscard]] __device__ Ticket take_ticket() const {
    // The compiler cannot know that threadIdx.y is 0. It would merge the atomics of lanes with one address, and wait
    // there.
    auto* const word = reinterpret_cast<unsigned long long*>(&scratch.header->stamp) + threadIdx.y;
    return {atomicAdd(word, 1ULL << 32U)};
  }

  /// `stamp` is the last that the launch uses.
  __device__ void advance(unsigned stamp) const {
    ptx::store_relaxed(&scratch.header->stamp, stamp == last_stamp ? 0 : stamp + 1);
  }

  [[nodiscard]] __device__ std::uint64_t* due_word(unsigned stamp) const { return all_words() + stamp % scratch.words; }

  /// Empties the word whose turn it is, if that is old and nobody has just posted to it, with a stamp up to `newest`.
  __device__ void sweep(unsigned stamp, unsigned newest) const {
    const std::uint64_t seen = ptx::load_relaxed(due_word(stamp));
    const unsigned age = newest - ~static_cast<unsigned>(seen >> 32U);
    if (seen != 0 && age >= 1U << 28U) atomicCAS(reinterpret_cast<unsigned long long*>(due_word(stamp)), seen, 0);
  }

  /// Each block of a launch with one stamp hands in its ticket, and the last advances the stamp and sweeps. The launch
  /// posts only among the first `slots`.
  __device__ void hand_in(const Ticket& ticket, unsigned slots) const {
    if (ticket.number() + 1 != gridDim.x * gridDim.y) return;
    const unsigned stamp = ticket.stamp();
    advance(stamp);
    // A word that the launch cannot use needs no look, which would take a trip to memory.
    if (stamp % scratch.words >= slots * stride) return ptx::store_relaxed(due_word(stamp), 0);
    sweep(stamp, stamp);
  }
};

}  // namespace
}  // namespace sumscan::detail
