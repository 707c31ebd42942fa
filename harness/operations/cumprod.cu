// out[i] = x[0] * ... * x[i]
//
// Every algorithm rounds a product once for each factor, so the error is measured against its size times their number.
// What it loses to underflow, later factors may magnify.
#include "operations/computed.cuh"
#include "operations/gate_product.cuh"

namespace sumscan::bench {
namespace {

template <class R>
struct Product : Computed<Product<R>, R> {
  GateProduct product;
  GatePeak peak;
  double factors;

  __host__ __device__ static Product none() { return {{}, GateProduct::of(1), GatePeak::of(1), 0}; }
  __host__ __device__ void absorb(const Product& later) {
    product.absorb(later.product);
    peak.absorb(later.peak);
    factors += later.factors;
  }

  [[nodiscard]] __host__ __device__ Total<R> output() const {
    const TwoDoubles value = product.applied_to({1, 0});
    return {value.high, value.low, (fabs(value.high) + smallest_normal_of<R> * peak.to_end) * factors};
  }
  [[nodiscard]] __host__ __device__ bool may_overflow() const { return peak.anywhere > largest_of<R>; }

  /// After a zero, a kernel must still read on, since an infinity would make NaN of it.
  [[nodiscard]] bool is_settled() const { return false; }

  /// A power of two keeps exact data exact. Factors that could take it beyond the type's range leave no room for one.
  template <class TermOf>
  [[nodiscard]] Change change(const Wish& wish, const TermOf& /*term_of*/) const {
    if (peak.anywhere > std::sqrt(largest_of<R>)) return {};
    return {Value::of(std::ldexp(wish.bits % 2 == 0 ? 1 : -1, 1 + static_cast<int>(wish.bits / 2 % 4))), false};
  }
};

struct RunningProduct : OperationDefaults {
  static constexpr Op op = Op::cumprod;
  static constexpr const char* name = "cumprod";
  static constexpr Extent extent = Extent::inclusive_prefixes;
  using Types = AllTypes;
  static constexpr int compounding_input = 0;
  static constexpr bool usual = false;

  template <class T>
  __host__ __device__ static Product<Result<T>> term(std::size_t /*i*/, T x) {
    const double factor = Result<T>(x);
    return {{}, GateProduct::of(factor), GatePeak::of(factor), 1};
  }

  /// A plain loop stays finite on all of these.
  template <class T>
  static std::vector<HardData> hard_data() {
    constexpr std::size_t far = std::numeric_limits<Result<T>>::max_exponent * 25 / 32;
    return {{"near_one", [](const Draw& draw) { return Value::of(1 + (draw.fraction() - 0.5) / 256); }},
            {"zero_gates", [](const Draw& draw) { return Value::of(draw.is_rare() ? 0 : 1); }},
            // The product falls to 2^-far, and then goes to 2^far and back, over and over.
            {"swelling_gates",
             [](const Draw& draw) { return Value::of((draw.rank + far) / (2 * far) % 2 == 0 ? 0.5 : 2); }}};
  }

  /// Two roundings cover the growth of a long product's error beyond the linear.
  template <class T>
  static double error_bound(std::size_t /*n*/, std::size_t /*depth*/) {
    return Total<Result<T>>::error_bound(1, 1, 2);
  }
};
SUMSCAN_REGISTER_OPERATION(RunningProduct);

}  // namespace
}  // namespace sumscan::bench
