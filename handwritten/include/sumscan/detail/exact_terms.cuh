// What an exact sum adds up, and how a thread holds its share without rounding.
#pragma once

#include <sumscan/detail/sources.cuh>
#include <sumscan/detail/tally.cuh>

namespace sumscan::detail {

/// Adds with every step rounded down, and again with every step rounded up. If the two agree, none was rounded.
struct Bracket {
  double low = -0.0;
  double high = -0.0;  // stays -0 only while every term is

  __device__ void add(double term) {
    low = __dadd_rd(low, term);
    high = __dadd_ru(high, term);
  }
  [[nodiscard]] __device__ bool is_exact() const { return high - low == 0; }
  [[nodiscard]] __device__ double leading() const { return high; }
  [[nodiscard]] __device__ static double trailing() { return 0; }
};

/// For terms that fill a double: a plain sum, with a bracket around its rounding errors (Knuth's TwoSum).
struct LongBracket {
  double sum = -0.0;
  Bracket errors;

  __device__ void add(double term) {
    const double next = __dadd_rn(sum, term);
    const double taken = __dsub_rn(next, sum);
    errors.add((sum - (next - taken)) + __dsub_rn(term, taken));
    sum = next;
  }
  [[nodiscard]] __device__ bool is_exact() const { return errors.is_exact(); }
  [[nodiscard]] __device__ double leading() const { return sum; }
  [[nodiscard]] __device__ double trailing() const { return errors.high; }
};

/// A Term holds one element or product exactly. The rows reach 2^16 times the largest, for a thread's running sum.
template <class Source>
struct ExactTerms;

template <class T>
struct ExactTerms<Elements<T>> {
  using Term = T;
  using Running = std::conditional_t<std::is_same_v<T, float>, Bracket, LongBracket>;
  using Rows = std::conditional_t<std::is_same_v<T, float>, Tally<-149, 128 + 16>, Tally<-1074, 1024>>;

  __device__ static T of(const Pack<T>& pack, int index) { return pack[index]; }
  __device__ static T at(const Elements<T>& source, std::size_t index) { return source.in[index]; }
};

template <>
struct ExactTerms<Products<float>> {
  using Term = double;
  using Running = LongBracket;
  using Rows = Tally<-298, 256 + 16>;

  __device__ static double of(const Products<float>::Loaded& packs, int index) {
    return __dmul_rn(packs.a[index], packs.b[index]);
  }
  __device__ static double at(const Products<float>& source, std::size_t index) {
    return __dmul_rn(source.a[index], source.b[index]);
  }
};

/// Ordinary data never leaves the registers. A batch that would round there goes to the tally, term by term.
template <class Terms>
struct ExactShare {
  using Term = typename Terms::Term;
  typename Terms::Running running;
  Term shadow = 0;  // the tallied terms, scaled too small to overflow: it is finite unless one of them is not

  template <int Count>
  __device__ void add(const Term (&terms)[Count], typename Terms::Rows& tally) {
    auto tried = running;
#pragma unroll
    for (const Term term : terms) tried.add(term);
    if (tried.is_exact()) {
      running = tried;
      return;
    }
    flush(tally);
#pragma unroll
    for (const Term term : terms) {
      tally.add(term);
      shadow = fma(term, Term(0x1p-64), shadow);
    }
  }

  __device__ void flush(typename Terms::Rows& tally) {
    if (running.leading() != 0) tally.add(running.leading());
    if (running.trailing() != 0) tally.add(running.trailing());
    running = {};
    running.add(0.0);
  }

  /// What the tally cannot say: an infinity, a NaN, -0 if every term was, or else +0. These add up as they are.
  [[nodiscard]] __device__ float aside() const {
    if (!isfinite(shadow)) return static_cast<float>(shadow);
    return running.leading() == 0 ? static_cast<float>(running.leading()) : 0;
  }
};

}  // namespace sumscan::detail
