// Running sums in a few doubles, which know whether they have rounded. While is_exact(), the parts add up to the sum.
#pragma once

#include <sumscan/detail/operands/sources.cuh>

namespace sumscan::detail {
namespace {

/// Adds with every step rounded down, and again with every step rounded up. If the two agree, none was rounded.
struct Bracket {
  static constexpr int parts = 1;
  double low = -0.0;
  double high = -0.0;  // stays -0 only while every term is

  __device__ void add(double term) { absorb({term, term}); }
  __device__ void add(float term) { add(number_cast<double>(term)); }
  __device__ void absorb(const Bracket& other) {
    low = __dadd_rd(low, other.low);
    high = __dadd_ru(high, other.high);
  }
  [[nodiscard]] __device__ bool is_exact() const { return high - low == 0; }
  [[nodiscard]] __device__ double part(int /*index*/) const { return high; }
};

/// What `sum`, the double nearest to a + b, lacks of it (Knuth's TwoSum).
__device__ inline double rounding_error(double a, double b, double sum) {
  const double taken = __dsub_rn(sum, a);
  return (a - (sum - taken)) + __dsub_rn(b, taken);
}

/// Terms that fill a double get a plain sum, and a running sum of its rounding errors.
template <class Errors>
struct Longer {
  static constexpr int parts = Errors::parts + 1;
  double sum = -0.0;
  Errors errors;

  __device__ void add(double term) {
    const double next = __dadd_rn(sum, term);
    errors.add(rounding_error(sum, term, next));
    sum = next;
  }

  /// A fused multiply-add gives a product's rounding error, unless that is too small for a double.
  __device__ void add(const Factors<double>& term) {
    const double product = __dmul_rn(term.a, term.b);
    const bool may_underflow = fabs(product) < 0x1p-968 && term.a != 0 && term.b != 0;
    add(product);
    errors.add(may_underflow ? NAN : fma(term.a, term.b, -product));
  }

  __device__ void absorb(const Longer& other) {
    errors.absorb(other.errors);
    add(other.sum);
  }
  /// Three parts must also leave `nearest` room to add them without overflow.
  [[nodiscard]] __device__ bool is_exact() const { return errors.is_exact() && (parts < 3 || fabs(sum) < 0x1p1023); }
  [[nodiscard]] __device__ double part(int index) const { return index == 0 ? sum : errors.part(index - 1); }
};

/// Returns the odd one of the doubles on either side of a + b. It is never a tie at a coarser precision, and so it
/// rounds to that as a + b does.
__device__ inline double rounded_to_odd(double a, double b) {
  const double below = __dadd_rd(a, b);
  return __double2loint(below) % 2 != 0 ? below : __dadd_ru(a, b);
}

/// The Out nearest to an exact running sum.
template <class Out, class Running>
__device__ Out nearest(const Running& running) {
  const double leading = running.part(0);
  if constexpr (Running::parts == 3) {  // Boldo and Melquiond's correctly rounded sum of three
    const double lesser = __dadd_rn(running.part(1), running.part(2));
    const double sum = __dadd_rn(leading, lesser);
    const double rest =
        rounded_to_odd(rounding_error(leading, lesser, sum), rounding_error(running.part(1), running.part(2), lesser));
    return lesser == 0 ? leading : __dadd_rn(sum, rest);
  } else {
    if (Running::parts == 1 || running.part(1) == 0) return number_cast<Out>(leading);
    return number_cast<Out>(std::is_same_v<Out, double> ? __dadd_rn(leading, running.part(1))
                                                        : rounded_to_odd(leading, running.part(1)));
  }
}

/// Running sums as a monoid.
template <class Running>
struct Absorbing {
  using Value = Running;

  __device__ Running operator()(Running a, const Running& b) const {
    a.absorb(b);
    return a;
  }
};

}  // namespace
}  // namespace sumscan::detail
