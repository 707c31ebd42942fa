// Totals that any thread may add to at any time, and whose result does not depend on the order. A part's accumulator is
// a few bins of 64 bits, which start at zero. It has:
//
//   Value                   the monoid's value
//   bins                    how many
//   Atomics                 how a term goes into a bin
//   split(value, add)       calls add(bin, term) for each term that a value makes
//   total(bin_at, range)    the value, if only the bins in that range can be other than zero
#pragma once

#include <sumscan/detail/carries/spare.cuh>
#include <sumscan/detail/exact/rounding.cuh>

namespace sumscan::detail {
namespace {

using Bin = unsigned long long;

/// Space for `count` bins in shared memory.
struct SharedBins {
  unsigned* words;
  unsigned count;
};

/// Shared memory has no atomic addition of 64 bits. So the halves of a bin lie apart, and the upper one gets carries.
struct Adding {
  __device__ static void add(Bin* bin, Bin term) { atomicAdd(bin, term); }
  __device__ static void add(SharedBins bins, unsigned slot, Bin term) {
    const auto low = static_cast<unsigned>(term);
    const unsigned before = atomicAdd(bins.words + slot, low);
    const unsigned high = static_cast<unsigned>(term >> 32U) + (before + low < low ? 1 : 0);
    if (high != 0) atomicAdd(bins.words + bins.count + slot, high);
  }
  __device__ static Bin read(SharedBins bins, unsigned slot) {
    return ptx::join_words(bins.words[slot], bins.words[bins.count + slot]);
  }
};

template <class Word>
struct KeepingGreatest {
  __device__ static void add(Bin* bin, Bin term) { atomicMax(bin, term); }
  __device__ static void add(SharedBins bins, unsigned slot, Bin term) {
    atomicMax(reinterpret_cast<Word*>(bins.words) + slot, static_cast<Word>(term));
  }
  __device__ static Bin read(SharedBins bins, unsigned slot) { return reinterpret_cast<Word*>(bins.words)[slot]; }
};

template <class Integer>
struct IntegerSum {
  using Value = Integer;
  static constexpr int bins = 1;
  using Atomics = Adding;

  template <class Add>
  __device__ static void split(Integer value, const Add& add) {
    add(0, static_cast<Bin>(value));
  }
  template <class BinAt>
  __device__ static Integer total(const BinAt& bin_at, BinRange /*range*/) {
    return static_cast<Integer>(bin_at(0));
  }
};

/// A term is a value's distance from the identity. Floats come here as the integers of FloatExtreme.
template <class Integer, class Op>
struct IntegerExtreme {
  using Value = Integer;
  using Word = std::conditional_t<sizeof(Integer) <= sizeof(unsigned), unsigned, Bin>;
  static constexpr int bins = 1;
  using Atomics = KeepingGreatest<Word>;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8_t is a number here
  static constexpr auto identity = static_cast<Word>(Op::template identity<Integer>);
  static constexpr bool is_max = std::is_same_v<Op, Max>;

  template <class Add>
  __device__ static void split(Integer value, const Add& add) {
    add(0, Word{is_max ? static_cast<Word>(value) - identity : identity - static_cast<Word>(value)});
  }
  template <class BinAt>
  __device__ static Integer total(const BinAt& bin_at, BinRange /*range*/) {
    const auto distance = static_cast<Word>(bin_at(0));
    return static_cast<Integer>(is_max ? identity + distance : identity - distance);
  }
};

/// A float is one term of 32 bits, in its bin of a tally. A double is three such terms, in every fourth bin of a tally.
/// The last bin counts infinities and NaN, as two sightings of 32 bits each.
template <class T>
struct ExactSum {
  using Value = T;
  static constexpr int bins = exact_bins_a_part<T>;
  using Atomics = Adding;
  static constexpr bool is_float = std::is_same_v<T, float>;
  static constexpr int first_tally_bin = is_float ? first_float_bin : 0;
  static constexpr int step = is_float ? 1 : 4;  // in bins of a tally
  static constexpr int special_bin = bins - 1;

  template <class Add>
  __device__ static void split(T value, const Add& add) {
    const auto [tally_bin, whole] = binned(value);
    const int bin = (tally_bin - first_tally_bin) / step;
    if (!isfinite(value)) {
      const Sightings saw(static_cast<float>(value));
      add(special_bin, ptx::join_words(saw.of[infinity_or_nan], saw.of[negative_infinity_or_nan]));
    } else if (whole == 0) {
      return;
    } else if constexpr (is_float) {
      add(bin, whole);
    } else {
      const int shift = 8 * (tally_bin % step);
      add(bin, static_cast<unsigned>(static_cast<Bin>(whole) << shift));
      add(bin + 1, static_cast<unsigned>(whole >> (32 - shift)));
      add(bin + 2, whole >> 32 >> (32 - shift));
    }
  }

  template <class BinAt>
  __device__ static T total(const BinAt& bin_at, BinRange range) {
    BinRange used{special_bin, -1};
#pragma unroll 4
    for (int bin = range.first; bin <= smaller(range.last, special_bin - 1); ++bin) {
      if (bin_at(bin) != 0) used = {smaller(used.first, bin), bin};
    }
    const T sum = used.last < 0 ? 0 : rounded(bin_at, used);
    const Bin special = range.last == special_bin ? bin_at(special_bin) : 0;
    const long long seen[sightings] = {1, static_cast<unsigned>(special), static_cast<unsigned>(special >> 32U)};
    return with_specials(sum, seen);
  }

 private:
  template <class BinAt>
  __device__ static T rounded(const BinAt& bin_at, BinRange used) {
    if constexpr (is_float) {
      // Most sums fit in one integer, which the GPU can round if the result is not subnormal.
      const auto fits = [](long long whole) { return whole >= -(1LL << 53) && whole < 1LL << 53; };
      long long whole = 0;
      int bin = used.last;
      for (; bin >= used.first && fits(whole) && fits(bin_at(bin)); --bin)
        whole = whole * 256 + static_cast<long long>(bin_at(bin));
      const int exponent = 8 * (used.first + first_tally_bin) + bin_zero;
      if (bin < used.first && exponent >= -126)
        return static_cast<float>(whole) * __int_as_float((exponent + 127) << 23);
    }
    const auto size_of = [&](bool negated) {
      const auto total_of = [&](int bin) { return bin % step == 0 ? static_cast<long long>(bin_at(bin / step)) : 0; };
      return leading_bytes(total_of, used.first * step, used.last * step, negated);
    };
    const Leading tried = size_of(false);
    return round_leading<T>(tried.negative ? size_of(true) : tried, tried.negative, first_tally_bin);
  }
};

template <class M, class Op = decltype(M::op), class Value = typename M::Value>
using AccumulatorFor =
    std::conditional_t<is_extreme<Op>, IntegerExtreme<Value, Op>,
                       std::conditional_t<std::is_integral_v<Value>, IntegerSum<Value>, ExactSum<Value>>>;

template <class M>
constexpr bool has_accumulator = M::built_in && std::is_arithmetic_v<typename M::Value>;

}  // namespace
}  // namespace sumscan::detail
