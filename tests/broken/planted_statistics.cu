// The usual mistakes in a variance, a sum of exponentials and a running product or maximum, on both processors. One
// thread goes through all the elements.
#include <cmath>

#include "planted.cuh"

namespace sumscan::bench::planted {
namespace {

template <class Fault>
__global__ void take_all(const float* in, float* out, std::size_t n) {
  Fault::take(in, out, n);
}

template <class Fault, Processor where>
struct Planted : Defaults {
  static constexpr const char* name = Fault::name;
  static constexpr const char* idea = Fault::idea;
  static constexpr Ops ops{Fault::op};
  using Types = TypeList<float>;
  static constexpr Processor processor = where;

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    return shape.n > 1U << 12U ? refuse("one thread would take too long") : Plan{};
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    if constexpr (where == Processor::gpu) {
      take_all<Fault><<<1, 1, 0, call.stream>>>(call.a, call.out, call.n);
    } else {
      Fault::take(call.a, call.out, call.n);
    }
    return cudaSuccess;
  }
};

struct SubtractsSquares {
  static constexpr const char* name = "subtracts_squares";
  static constexpr const char* idea = "A variance as the mean square less the squared mean, which are rounded first";
  static constexpr Op op = Op::var;

  __host__ __device__ static void take(const float* in, float* out, std::size_t n) {
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < n; ++i) {
      sum += in[i];
      squares += double{in[i]} * in[i];
    }
    const auto mean = static_cast<float>(sum / static_cast<double>(n));
    *out = static_cast<float>(squares / static_cast<double>(n)) - mean * mean;
  }
};

/// It subtracts the largest element of all, if it `shifts`.
template <Op which, bool shifts>
struct AddsExponentials {
  static constexpr Op op = which;

  __host__ __device__ static void take(const float* in, float* out, std::size_t n) {
    double shift = shifts ? -HUGE_VAL : 0;
    for (std::size_t i = 0; shifts && i < n; ++i) shift = fmax(shift, double{in[i]});
    if (!std::isfinite(shift)) shift = 0;
    double sum = 0;
    for (std::size_t i = 0; i < n; ++i) {
      sum += exp(in[i] - shift);
      if (op == Op::logcumsumexp) out[i] = static_cast<float>(shift + log(sum));
    }
    if (op == Op::logsumexp) *out = static_cast<float>(shift + log(sum));
  }
};

struct NeverShifts : AddsExponentials<Op::logsumexp, false> {
  static constexpr const char* name = "never_shifts";
  static constexpr const char* idea = "A logsumexp that takes the exponentials of the elements as they are";
};

struct ShiftsOnce : AddsExponentials<Op::logcumsumexp, true> {
  static constexpr const char* name = "shifts_once";
  static constexpr const char* idea = "A logcumsumexp that subtracts the largest element of all from each";
};

struct AddsLogarithms {
  static constexpr const char* name = "adds_logarithms";
  static constexpr const char* idea = "A running product as the exponential of a running sum, which loses the signs";
  static constexpr Op op = Op::cumprod;

  __host__ __device__ static void take(const float* in, float* out, std::size_t n) {
    double sum = 0;
    for (std::size_t i = 0; i < n; ++i) out[i] = static_cast<float>(exp2(sum += log2(fabs(double{in[i]}))));
  }
};

struct LosesNan {
  static constexpr const char* name = "loses_nan";
  static constexpr const char* idea = "A running maximum by fmax, which passes over a NaN";
  static constexpr Op op = Op::cummax;

  __host__ __device__ static void take(const float* in, float* out, std::size_t n) {
    for (std::size_t i = 0; i < n; ++i) out[i] = i == 0 ? in[0] : fmaxf(out[i - 1], in[i]);
  }
};

[[maybe_unused]] const bool registered =
    plant_in_parts<Planted, SubtractsSquares, NeverShifts, ShiftsOnce, AddsLogarithms, LosesNan>();

}  // namespace
}  // namespace sumscan::bench::planted
