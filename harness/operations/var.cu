// The mean of the squared distances from the mean. With no elements, or an infinite one, it is NaN.
//
// Its error is measured against the standard deviation times the root of the mean square. Two passes keep to that, and
// so do the updates of Welford and of Chan. The mean square less the squared mean does not.
#include "operations/computed.cuh"

namespace sumscan::bench {
namespace {

/// With 100 bits, that difference is good enough here.
template <class R>
struct Scatter : Computed<Scatter<R>, R> {
  Total<R> sum;
  Total<R> squares;
  double count;

  __host__ __device__ static Scatter none() { return {{}, Total<R>::none(), Total<R>::none(), 0}; }
  __host__ __device__ void absorb(const Scatter& later) {
    sum.absorb(later.sum);
    squares.absorb(later.squares);
    count += later.count;
  }

  [[nodiscard]] __host__ __device__ Total<R> output() const {
    const TwoDoubles mean = TwoDoubles{sum.high, sum.low}.over(count);
    const TwoDoubles mean_square = TwoDoubles{squares.high, squares.low}.over(count);
    const TwoDoubles difference = mean_square.plus(mean.times({-mean.high, -mean.low}));
    const TwoDoubles variance = TwoDoubles{difference.high, 0}.plus({difference.low, 0});
    // The square of the error in the mean remains where all elements are equal.
    constexpr double of_the_mean = sizeof(R) == 4 ? 0x1p-16 : 0x1p-45;
    const double scale = sqrt(fabs(variance.high)) * sqrt(mean_square.high) + of_the_mean * mean_square.high;
    return {variance.high, variance.low, scale + smallest_normal_of<R>};
  }
  /// A distance from the mean, or from another element, may be twice an element's size.
  [[nodiscard]] __host__ __device__ bool may_overflow() const { return 4 * squares.magnitude > largest_of<R>; }

  template <class TermOf>
  [[nodiscard]] Change change(const Wish& wish, const TermOf& term_of) const {
    return {squares.change(wish, [&](double x) { return term_of(x).squares; }).value, false};
  }
};

struct Variance : ComputedOperation {
  static constexpr Op op = Op::var;
  static constexpr const char* name = "var";
  static constexpr int factors = 2;

  template <class T>
  __host__ __device__ static Scatter<Result<T>> term(std::size_t /*i*/, T x) {
    using Sum = Total<Result<T>>;
    return {{}, Sum::of(x), Sum::of_product(x, x), 1};
  }

  /// The middle is so far out that the squares of the elements round by more than the variance.
  template <class T>
  static std::vector<HardData> hard_data() {
    constexpr double middle = sizeof(Result<T>) == 4 ? 1e4 : 1e9;
    return {{"far_from_zero", [](const Draw& draw) { return Value::of(middle + 4 * draw.fraction()); }},
            {"first_outlier", [](const Draw& draw) { return Value::of(draw.rank == 0 ? middle : draw.fraction()); }}};
  }
};
SUMSCAN_REGISTER_OPERATION(Variance);

}  // namespace
}  // namespace sumscan::bench
