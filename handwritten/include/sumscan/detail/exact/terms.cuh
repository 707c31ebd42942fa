// What an exact sum adds up, and how a thread holds its share without rounding.
#pragma once

#include <sumscan/detail/exact/brackets.cuh>
#include <sumscan/detail/exact/tally.cuh>

namespace sumscan::detail {
namespace {

/// For each kind of value that a source yields: a Term holds it exactly, and `nothing` adds -0. The bins reach 2^16
/// times the largest term, for a thread's running sum.
template <class Value>
struct ExactTerms;

template <class T>
struct SingleTerms {
  using Term = T;
  using Result = T;
  template <class Value>
  __device__ static T of(const Value& value) {
    return number_cast<T>(value);
  }
  __device__ static T nothing() { return -T(0); }
};

template <>
struct ExactTerms<float> : SingleTerms<float> {
  using Running = Bracket;
  using Bins = Tally<-149, 128 + 16>;
};

template <>
struct ExactTerms<double> : SingleTerms<double> {
  using Running = Longer<Bracket>;
  using Bins = Tally<-1074, 1024>;
};

template <>
struct ExactTerms<Factors<float>> {
  using Term = double;
  using Result = float;
  using Running = Longer<Bracket>;
  using Bins = Tally<-298, 256 + 16>;

  __device__ static double of(const Factors<float>& factors) {
    return __dmul_rn(number_cast<double>(factors.a), number_cast<double>(factors.b));
  }
  __device__ static double nothing() { return -0.0; }
};

template <>
struct ExactTerms<Factors<double>> {
  using Term = Factors<double>;
  using Result = double;
  using Running = Longer<Longer<Bracket>>;
  using Bins = Tally<-2148, 2048 + 16, warp_size / 2>;

  __device__ static Term of(const Term& factors) { return factors; }
  __device__ static Term nothing() { return {-0.0, 0.0}; }
};

template <class Source>
using TermsOf = ExactTerms<Computed<typename Source::Value>>;

/// A shadow of terms is finite unless one of them is not. Here they are scaled too small to overflow.
template <class T>
__device__ T shade(T shadow, T term) {
  return fma(term, T(0x1p-64), shadow);
}
__device__ inline double shade(double shadow, const Factors<double>& term) {
  return isfinite(term.a) && isfinite(term.b) ? shadow : shadow + term.a * term.b;
}

/// Ordinary data never leaves the registers. A batch that would round there goes to the tally, term by term.
template <class Terms>
struct ExactShare {
  using Term = typename Terms::Term;
  using Running = typename Terms::Running;
  Running running;
  std::conditional_t<std::is_same_v<Term, float>, float, double> shadow = 0;  // of the tallied terms
  bool tallied = false;

  template <int Count>
  __device__ void add(const Term (&terms)[Count], typename Terms::Bins& tally) {
    auto tried = running;
#pragma unroll
    for (const Term& term : terms) tried.add(term);
    if (tried.is_exact()) {
      running = tried;
      return;
    }
    flush(tally);
    tallied = true;
#pragma unroll
    for (const Term& term : terms) {
      tally.add(term);
      shadow = shade(shadow, term);
    }
  }

  __device__ void flush(typename Terms::Bins& tally) {
#pragma unroll
    for (int i = 0; i < Running::parts; ++i) {
      if (running.part(i) != 0) tally.add(running.part(i));
    }
    running = {};
    running.add(0.0);
  }

  /// What the tally cannot say: an infinity, a NaN, -0 if every term was, or else +0. These add up as they are.
  [[nodiscard]] __device__ float special() const {
    if (!isfinite(shadow)) return static_cast<float>(shadow);
    return running.part(0) == 0 ? static_cast<float>(running.part(0)) : 0;
  }
};

}  // namespace
}  // namespace sumscan::detail
