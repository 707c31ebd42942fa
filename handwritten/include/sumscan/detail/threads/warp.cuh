// The warp layer. All 32 lanes call these together, and operands stay in lane order.
#pragma once

#include <cstring>
#include <sumscan/detail/base/monoid.cuh>
#include <sumscan/detail/base/ptx.cuh>

namespace sumscan::detail {
namespace {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;

__device__ inline int lane_id() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ inline int warp_id() { return static_cast<int>(threadIdx.x / warp_size); }

/// How many lanes, from lane 0 on without a gap, pass `true`.
__device__ inline unsigned leading_lanes(bool holds) { return __clz(__brev(~__ballot_sync(all_lanes, holds))); }

/// Any value as 32-bit words, the unit that shuffles and the mailbox move.
template <class T>
struct Words {
  static constexpr int count = (sizeof(T) + 3) / 4;
  unsigned word[count];

  __device__ static Words of(const T& value) {
    Words words{};
    memcpy(words.word, &value, sizeof(T));
    return words;
  }
  [[nodiscard]] __device__ T value() const {
    Storage<T> result;
    memcpy(static_cast<void*>(&result), word, sizeof(T));
    return result.value;
  }
};

template <class T, class Shuffle>
__device__ __forceinline__ T shuffle_words(const T& value, const Shuffle& shuffle) {
  auto words = Words<T>::of(value);
  for (unsigned& word : words.word) word = shuffle(word);
  return words.value();
}

template <class T>
__device__ T shuffle_up(const T& value, int lanes) {
  return shuffle_words(value, [=](unsigned word) { return __shfl_up_sync(all_lanes, word, lanes); });
}

template <class T>
__device__ T shuffle_down(const T& value, int lanes) {
  return shuffle_words(value, [=](unsigned word) { return __shfl_down_sync(all_lanes, word, lanes); });
}

template <class T>
__device__ T shuffle_xor(const T& value, int lanes) {
  return shuffle_words(value, [=](unsigned word) { return __shfl_xor_sync(all_lanes, word, lanes); });
}

template <class T>
__device__ T broadcast(const T& value, int lane) {
  return shuffle_words(value, [=](unsigned word) { return __shfl_sync(all_lanes, word, lane); });
}

/// `choice ? a : b`, by value: between two structs in memory, the compiler would choose an address instead.
template <class T>
__device__ T pick(bool choice, T a, T b) {
  return choice ? a : b;
}

template <class Op, class T>
__device__ T reduce_in_hardware(Op /*op*/, T value) {
  if (std::is_same_v<Op, Min>) return __reduce_min_sync(all_lanes, value);
  if (std::is_same_v<Op, Max>) return __reduce_max_sync(all_lanes, value);
  return __reduce_add_sync(all_lanes, value);
}

template <class M>
__device__ constexpr bool reduces_in_hardware() {
  if constexpr (ptx::has_warp_reduce && std::is_integral_v<typename M::Value> && sizeof(typename M::Value) == 4) {
    return M::built_in;
  } else {
    return false;
  }
}

/// Lane 0 gets the total of the first Lanes lanes.
template <int Lanes = warp_size, class M>
__device__ typename M::Value warp_reduce(const M& combine, typename M::Value value) {
  if constexpr (Lanes == warp_size && reduces_in_hardware<M>()) {
    return reduce_in_hardware(combine.op, value);
  } else {
#pragma unroll
    for (int step = 1; step < Lanes; step *= 2) value = combine(value, shuffle_down(value, step));
    return value;
  }
}

/// Consecutive values in one thread's registers.
template <class T, int Count>
struct Run {
  Storage<T> item[Count];
};

/// Lane l holds values l, l + 32 and so on, one in each of its Layers. Lane 0 gets the total in order: of them all, or
/// if Ragged of the first `count`. Neighbours first share out the layers, so that eight take 12 shuffles and not 40.
template <bool Ragged, int Layers, class M>
__device__ typename M::Value warp_reduce_layers(const M& combine, Run<typename M::Value, Layers> own, int count = 0) {
  using Value = typename M::Value;
  const int lane = lane_id();
  // `right` starts at this layer and lane.
  const auto join = [&](Value left, const Value& right, int layer, int first_lane) {
    if (!Ragged || layer * warp_size + first_lane < count) left = combine(left, right);
    return left;
  };
#pragma unroll
  for (int step = 1; step < Layers; step *= 2) {
    const bool on_right = (lane & step) != 0;
    const int rank = lane % (2 * step);
#pragma unroll
    for (int layer = 0; layer < Layers; layer += 2 * step) {
      const Value upper = own.item[layer].value;
      const Value lower = own.item[layer + step].value;
      const Value theirs = shuffle_xor(pick(on_right, upper, lower), step);
      own.item[layer].value =
          join(pick(on_right, theirs, upper), pick(on_right, lower, theirs), layer + rank, lane - rank + step);
    }
  }
  const int own_layer = lane % Layers;
  Value value = own.item[0].value;
#pragma unroll
  for (int step = Layers; step < warp_size; step *= 2) {
    value = join(value, shuffle_down(value, step), own_layer, lane - own_layer + step);
  }
#pragma unroll
  for (int step = 1; step < Layers; step *= 2) value = join(value, shuffle_down(value, step), lane + step, 0);
  return value;
}

template <class M>
struct WarpScan {
  Maybe<M> before;          // the total of the lanes before this one
  typename M::Value total;  // of the warp, in its last lane
};

/// The operator sees only the first `count` lanes' values, so `before` means nothing beyond lane `count`. A lane whose
/// bit is set in `restarts` adds nothing earlier to its own value.
template <int Block, class M, bool InTurn = M::monotonic>
__device__ WarpScan<M> warp_scan(const M& combine, typename M::Value value, [[maybe_unused]] int count = warp_size,
                                 unsigned restarts = 0) {
  if constexpr (InTurn) {
    // One lane adds from left to right. That takes about as long as the five shuffles below.
    __shared__ __align__(16) typename M::Value lines[Block / warp_size][warp_size];
    auto& line = lines[warp_id()];
    __syncwarp();
    line[lane_id()] = value;
    __syncwarp();
    if (lane_id() == 0) {
      struct alignas(16) Piece {
        typename M::Value item[4];
      };
      auto total = combine.identity();
#pragma unroll
      for (int first = 0; first < warp_size; first += 4) {
        Piece piece = reinterpret_cast<const Piece&>(line[first]);
#pragma unroll
        for (int i = 0; i < 4; ++i)
          piece.item[i] = total = (restarts >> first & 1U << i) != 0 ? piece.item[i] : combine(total, piece.item[i]);
        reinterpret_cast<Piece&>(line[first]) = piece;
      }
    }
    __syncwarp();
    return {lane_id() > 0 ? line[lane_id() - 1] : combine.identity(), line[warp_size - 1]};
  } else {
    const int reach = restarts == 0 ? lane_id() : __clz((restarts | 1U) << (warp_size - 1 - lane_id()));
#pragma unroll
    for (int step = 1; step < warp_size; step *= 2) {
      const auto before = shuffle_up(value, step);
      if (reach >= step && lane_id() < count) value = combine(before, value);
    }
    const Padded<M> padded(combine);
    return {pick(lane_id() > 0, padded.wrap(shuffle_up(value, 1)), padded.identity()), value};
  }
}

}  // namespace
}  // namespace sumscan::detail
