// The logarithm of a sum of exponentials. With no elements it is minus infinity. Its error is measured against 1 plus
// its size.
#pragma once

#include "operations/computed.cuh"

namespace sumscan::bench {

template <class R>
struct LogSum : Computed<LogSum<R>, R> {
  double largest;
  TwoDoubles sum;  // of exp(x - base())

  __host__ __device__ static LogSum none() { return {{}, -HUGE_VAL, {0, 0}}; }
  __host__ __device__ static LogSum of(double x) {
    LogSum one{{}, x, {0, 0}};
    if (std::isfinite(x)) one.sum.high = one.largest_term();
    return one;
  }

  __host__ __device__ void absorb(LogSum later) {
    if (!(later.largest <= largest) && !std::isnan(largest)) {
      const LogSum lesser = *this;
      *this = later;
      later = lesser;
    }
    if (!std::isfinite(largest) || !std::isfinite(later.largest)) return;
    sum = sum.plus(later.base() == base() ? later.sum : later.sum.times({exponential(later.base() - base()), 0}));
  }

  [[nodiscard]] __host__ __device__ Total<R> output() const {
    if (!std::isfinite(largest)) return {largest, 0, 1};
    const TwoDoubles result = TwoDoubles{largest, 0}.plus({logarithm((sum.high + sum.low) / largest_term()), 0});
    return {result.high, result.low, 1 + fabs(result.high)};
  }
  [[nodiscard]] __host__ __device__ bool may_overflow() const { return false; }

  /// A new element outweighs all the others together.
  template <class TermOf>
  [[nodiscard]] Change change(const Wish& wish, const TermOf& /*term_of*/) const {
    const double now = largest == -HUGE_VAL ? 0 : output().high;
    const double beyond = now + (1 + std::abs(now) * std::fmin(16 * wish.bound, 1)) *
                                    (1 + std::ldexp(static_cast<double>(wish.bits), -64));
    return {beyond < wish.largest ? Value::of(beyond) : Value{}, false};
  }

 private:
  /// It changes only a few times while the largest element creeps up, so that the sum is seldom scaled and rounded.
  [[nodiscard]] __host__ __device__ double base() const { return 4 * rint(largest / 4); }
  [[nodiscard]] __host__ __device__ double largest_term() const { return exponential(largest - base()); }

  // Inlined into every pass, these two would slow the build.
  __attribute__((noinline)) __host__ __device__ static double exponential(double x) { return exp(x); }
  __attribute__((noinline)) __host__ __device__ static double logarithm(double x) { return log(x); }
};

struct LogSumOperation : ComputedOperation {
  template <class T>
  __host__ __device__ static LogSum<Result<T>> term(std::size_t /*i*/, T x) {
    return LogSum<Result<T>>::of(Result<T>(x));
  }

  template <class T>
  static std::vector<HardData> hard_data() {
    return {{"huge_logits", [](const Draw& draw) { return Value::of(1000 + 8 * draw.fraction()); }},
            {"low_logits", [](const Draw& draw) { return Value::of(-1000 - 8 * draw.fraction()); }},
            {"masked_logits", [](const Draw& draw) { return Value::of(draw.is_rare() ? draw.fraction() : -HUGE_VAL); }},
            {"lowest", [](const Draw& /*draw*/) { return Value::of(-HUGE_VAL); }},
            // The earlier outputs of a scan vanish if they are measured from the largest element of all.
            {"late_logits",
             [](const Draw& draw) { return Value::of((draw.rank > draw.length / 2 ? 1000 : 0) + draw.fraction()); }}};
  }
};

}  // namespace sumscan::bench
