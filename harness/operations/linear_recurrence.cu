// out[i] = a[i] * out[i - 1] + b[i], from 0.
//
// An output is a sum of terms, each one b times all the later a. Every algorithm rounds a term once for each of those
// factors, so the error is measured against the sum of |term| * (1 + its factors).
#include "operations/computed.cuh"
#include "operations/gate_product.cuh"
#include "operations/recurrence_data.hpp"

namespace sumscan::bench {
namespace {

/// What some neighbouring elements do to the value before them: x -> scale * x + shift.
template <class R>
struct Recurrence : Computed<Recurrence<R>, R> {
  GateProduct scale;
  TwoDoubles shift;
  GatePeak peak;
  double length;
  double magnitude;     // the sum of |term|
  double by_roundings;  // the same, with each term counted once for each of its factors

  __host__ __device__ static Recurrence none() { return {{}, {{1, 0}, 0}, {0, 0}, {1, 1, 1, 1}, 0, 0, 0}; }

  __host__ __device__ void absorb(const Recurrence& later) {
    by_roundings = later.scale.applied_to_size(by_roundings + magnitude * later.length) + later.by_roundings;
    magnitude = later.scale.applied_to_size(magnitude) + later.magnitude;
    length += later.length;
    shift = later.scale.applied_to(shift).plus(later.shift);
    scale.absorb(later.scale);
    peak.absorb(later.peak);
  }

  /// A scan of the pairs (scale, shift) multiplies gates, so it overflows where their product does.
  [[nodiscard]] __host__ __device__ bool may_overflow() const { return peak.anywhere > largest_of<R>; }
  [[nodiscard]] bool is_settled() const { return false; }

  /// A new a is below 1 in size. A new b stands out among its neighbours. Gates that could take either beyond the
  /// type's range leave no room for a change.
  template <class TermOf>
  [[nodiscard]] Change change(const Wish& wish, const TermOf& term_of) const {
    if (peak.anywhere > std::sqrt(largest_of<R>)) return {};
    const double significand = 1 + std::ldexp(static_cast<double>(wish.bits), -64);
    if (wish.exact_digits == 0) return {Value::of(wish.input == 0 ? -significand / 2 : 16 * significand), false};
    if (wish.input == 0) return {Value::of(0.0), false};
    return output().change(wish, [&](double b) { return term_of(b).output(); });
  }

  [[nodiscard]] __host__ __device__ Total<R> output() const {
    return {shift.high, shift.low, magnitude + by_roundings + smallest_normal_of<R>};
  }
};

struct LinearRecurrence : OperationDefaults {
  static constexpr Op op = Op::linear_recurrence;
  static constexpr const char* name = "linear_recurrence";
  static constexpr Extent extent = Extent::inclusive_prefixes;
  using Types = AllTypes;
  template <class T>
  using Inputs = TypeList<T, T>;
  static constexpr int compounding_input = 0;
  static constexpr bool usual = false;

  template <class T>
  __host__ __device__ static Recurrence<Result<T>> term(std::size_t /*i*/, T a, T b) {
    const double gate = Result<T>(a);
    const double shift = Result<T>(b);
    return {{}, GateProduct::of(gate), {shift, 0}, GatePeak::of(gate), 1, fabs(shift), 0};
  }

  template <class T>
  static std::vector<HardData> hard_data() {
    return RecurrenceData<Result<T>>::kinds();
  }

  /// At least two roundings, which covers the growth of a long product's error beyond the linear.
  template <class T>
  static double error_bound(std::size_t n, std::size_t depth) {
    return Total<Result<T>>::error_bound(n, depth > 0 ? depth : 1, 2);
  }
};
SUMSCAN_REGISTER_OPERATION(LinearRecurrence);

}  // namespace
}  // namespace sumscan::bench
