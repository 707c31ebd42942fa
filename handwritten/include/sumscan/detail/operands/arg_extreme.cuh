// The source, monoid and sink that make argmin and argmax out of the reduce kernel.
#pragma once

#include <sumscan/detail/operands/views.cuh>

namespace sumscan::detail {
namespace {

template <class T, class Index = std::uint64_t>
struct Placed {
  T item;
  Index index;
};

/// Op is Min or Max. Of two equals the lower index wins, so the order of the operands does not matter.
template <class T, class Op, class Index = std::uint64_t>
struct ArgExtreme {
  using Number = Computed<T>;
  using Value = Placed<Number, Index>;
  static constexpr bool commutes = true;
  static constexpr bool monotonic = false;
  static constexpr bool built_in = false;
  static constexpr Index no_index = ~Index{0};  // It comes behind every real index, and is stored as -1.

  /// A NaN beats every number, and ties with another NaN. -0 ties with +0.
  __device__ static bool beats(Number a, Number b) {
    return !(std::is_same_v<Op, Max> ? a <= b : a >= b) && !detail::is_nan(b);
  }

  __device__ static Value identity() { return {Op::template identity<T>, no_index}; }
  __device__ static Value placed(Number item, Index index) { return {item, index}; }
  __device__ static Value lower(const Value& value) { return value; }
  __device__ Value operator()(const Value& a, const Value& b) const {
    return pick(b.index < a.index ? !beats(a.item, b.item) : beats(b.item, a.item), b, a);
  }
};

constexpr std::size_t most_packed_elements = INT32_MAX;

/// This monoid serves 1 to most_packed_elements numbers of up to 4 bytes, as two integers that a warp can reduce in
/// hardware.
template <class T, class Op>
struct PackedArgExtreme {
  using Number = Computed<T>;
  using Order = MonoidFor<Number, Op>;
  using Rank = decltype(+any_value<typename Order::Value>());
  struct Value {
    Rank rank;       // in the numbers' order, where both zeros are equal
    unsigned place;  // twice the index, plus 1 for a negative zero
  };
  static constexpr bool commutes = true;
  static constexpr bool monotonic = false;
  static constexpr bool built_in = false;

  __device__ static bool beats(Number a, Number b) { return ArgExtreme<T, Op>::beats(a, b); }

  __device__ static Value identity() { return {Op::template identity<Rank>, ~0U}; }
  __device__ static Value placed(Number item, std::size_t index) {
    const Rank rank = Order::lift(item);  // NOLINT(bugprone-signed-char-misuse): int8_t is a number here
    const Rank negative_zero = std::is_floating_point_v<Number> && rank == Rank(-1) ? 1 : 0;
    return {rank + negative_zero, 2 * static_cast<unsigned>(index) + negative_zero};
  }
  __device__ static Placed<Number> lower(const Value& value) {
    const auto rank = static_cast<typename Order::Value>(value.rank - static_cast<Rank>(value.place % 2));
    return {Order::lower(rank), value.place / 2};
  }
  __device__ Value operator()(const Value& a, const Value& b) const {
    const Rank rank = Op{}(a.rank, b.rank);
    return {rank, smaller(a.rank == rank ? a.place : ~0U, b.rank == rank ? b.place : ~0U)};
  }
};

/// Takes the place of the warp layer's own. Lanes beyond the first Lanes hold the identity, or copies.
template <int Lanes = warp_size, class T, class Op, std::enable_if_t<ptx::has_warp_reduce && sizeof(T) != 0, int> = 0>
__device__ auto warp_reduce(const Padded<PackedArgExtreme<T, Op>>& /*combine*/,
                            typename PackedArgExtreme<T, Op>::Value value) {
  const auto rank = reduce_in_hardware(Op{}, value.rank);
  return decltype(value){rank, reduce_in_hardware(Min{}, value.rank == rank ? value.place : ~0U)};
}

/// A source's values, each with its index.
template <class Source>
struct Numbered : Source {
  struct Loaded {
    typename Source::Loaded pack;
    std::size_t index;
  };

  template <Fetch How>
  [[nodiscard]] __device__ Loaded load(std::size_t pack) const {
    return {Source::template load<How>(pack), pack};
  }

  /// The packs lie Stride apart. Their order is known and their places are small, which saves most of M's work.
  template <class M, unsigned Stride, int Packs>
  [[nodiscard]] __device__ typename M::Value best_of(const Loaded* loaded) const {
    constexpr unsigned size = Source::Loaded::size;
    auto best = number_cast<typename M::Number>(this->get(loaded[0].pack, 0));
    unsigned place = 0;
#pragma unroll
    for (unsigned i = 1; i < Packs * size; ++i) {
      const auto item = number_cast<typename M::Number>(this->get(loaded[i / size].pack, i % size));
      const bool better = M::beats(item, best);
      best = better ? item : best;
      place = better ? i / size * Stride * size + i % size : place;
    }
    return M::placed(best, loaded[0].index * size + place);
  }

  template <class M>
  [[nodiscard]] __device__ typename M::Value total(const M& /*combine*/, const Loaded& loaded) const {
    return best_of<M, 0, 1>(&loaded);
  }

  template <class M>
  [[nodiscard]] __device__ typename M::Value at(std::size_t index) const {
    return M::placed(number_cast<typename M::Number>((*this)[index]), index);
  }
};

/// Takes the place of the reduce kernel's own.
template <unsigned Team, class Source, class M, class Loaded, int Packs>
__device__ Maybe<M> add_packs(const Numbered<Source>& source, const M& combine, Maybe<M> sum,
                              const Loaded (&loaded)[Packs]) {
  return combine(sum, source.template best_of<M, Team, Packs>(loaded));
}

template <class T, class Values, class Indices>
struct PlacedOutputs {
  using Item = Placed<Computed<T>>;
  Values values;
  Indices indices;

  [[nodiscard]] bool is_null() const { return values.is_null() || indices.is_null(); }

  __device__ void put(std::size_t index, const Item& found) const {
    values.put(index, number_cast<typename Values::Item>(found.item));
    indices.put(index, static_cast<std::int64_t>(found.index));
  }
};

template <class T, class Values, class Indices>
__device__ auto from(const PlacedOutputs<T, Values, Indices>& sink, std::size_t first) {
  using Shifted = PlacedOutputs<T, decltype(from(sink.values, 0)), decltype(from(sink.indices, 0))>;
  return Shifted{from(sink.values, first), from(sink.indices, first)};
}

}  // namespace
}  // namespace sumscan::detail
