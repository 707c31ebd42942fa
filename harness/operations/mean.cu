// The sum over the number of elements. With none, it is NaN. Its error is measured against the mean of |x|.
#include "operations/computed.cuh"

namespace sumscan::bench {
namespace {

template <class R>
struct Average : Computed<Average<R>, R> {
  Total<R> sum;
  double count;

  __host__ __device__ static Average none() { return {{}, Total<R>::none(), 0}; }
  __host__ __device__ void absorb(const Average& later) {
    sum.absorb(later.sum);
    count += later.count;
  }

  [[nodiscard]] __host__ __device__ Total<R> output() const {
    const TwoDoubles mean = TwoDoubles{sum.high, sum.low}.over(count);
    return {mean.high, mean.low, sum.magnitude / count + smallest_normal_of<R>};
  }
  [[nodiscard]] __host__ __device__ bool may_overflow() const { return sum.magnitude > largest_of<R>; }

  template <class TermOf>
  [[nodiscard]] Change change(const Wish& wish, const TermOf& term_of) const {
    return sum.change(wish, [&](double x) { return term_of(x).sum; });
  }
};

struct Mean : ComputedOperation {
  static constexpr Op op = Op::mean;
  static constexpr const char* name = "mean";

  template <class T>
  __host__ __device__ static Average<Result<T>> term(std::size_t /*i*/, T x) {
    return {{}, Total<Result<T>>::of(x), 1};
  }

  /// Whole numbers all of one sign show a count that is off, or that has stalled.
  template <class T>
  static std::vector<HardData> hard_data() {
    return {{"positive", [](const Draw& draw) { return Value::of(1 + std::floor(1000 * draw.fraction())); }}};
  }
};
SUMSCAN_REGISTER_OPERATION(Mean);

}  // namespace
}  // namespace sumscan::bench
