// The exact sums against the harness's reference, and the accurate scans against a host loop.
#include <array>
#include <cmath>
#include <limits>

#include "hard_terms.cuh"

namespace sumscan::test {
namespace {

template <class T, bool Dot>
struct Kind {
  using Type = T;
  static constexpr bool dot = Dot;

  static cudaError_t call(Workspace& workspace, const T* a, const T* b, T* out, std::size_t n,
                          cudaStream_t stream = nullptr) {
    if constexpr (Dot) {
      return exact_dot(workspace, a, b, out, n, stream);
    } else {
      return exact_sum(workspace, a, out, n, stream);
    }
  }
};

template <class K>
class Exact : public GpuTest {
 protected:
  using T = typename K::Type;

  static T result_of(const Terms<T>& terms, std::size_t a_offset = 0, std::size_t b_offset = 0) {
    Workspace workspace(terms.a.size());
    const DeviceArray<T> a(terms.a, a_offset);
    const DeviceArray<T> b(terms.b, b_offset);
    const DeviceArray<T> out(1);
    check(K::call(workspace, a.data(), b.data(), out.data(), terms.a.size()));
    return out.read()[0];
  }

  static T sum_of(const std::vector<T>& values) { return result_of({values, std::vector<T>(values.size(), 1)}); }
};
using Kinds = testing::Types<Kind<float, false>, Kind<double, false>, Kind<float, true>, Kind<double, true>>;
TYPED_TEST_SUITE(Exact, Kinds);

TYPED_TEST(Exact, MatchesTheReferenceOnTenThousandInputs) {
  using T = typename TypeParam::Type;
  constexpr std::size_t most = 100'000;
  Workspace workspace(most);
  const DeviceArray<T> a(most + 4);
  const DeviceArray<T> b(most + 4);
  const DeviceArray<T> out(1);
  for (std::uint64_t seed = 0; seed < 10'000; ++seed) {
    const Terms<T> terms = hard_terms<typename TypeParam::Type, TypeParam::dot>(seed, most);
    const bool aligned = seed / 16 % 2 == 0;
    T* const first = a.data() + (aligned ? 0 : seed / 32 % 4);
    T* const second = b.data() + (aligned ? 0 : seed / 128 % 4);
    check(cudaMemcpy(first, terms.a.data(), terms.a.size() * sizeof(T), cudaMemcpyHostToDevice));
    check(cudaMemcpy(second, terms.b.data(), terms.b.size() * sizeof(T), cudaMemcpyHostToDevice));
    check(TypeParam::call(workspace, first, second, out.data(), terms.a.size()));
    ASSERT_TRUE(same_float(out.read()[0], terms.reference())) << "seed " << seed;
  }
}

TYPED_TEST(Exact, StaysInsideItsArrays) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const auto terms = hard_terms<typename TypeParam::Type, TypeParam::dot>(seed, 200'000);
    EXPECT_TRUE(same_float(this->result_of(terms, seed / 4 % 3, seed / 12), terms.reference())) << "seed " << seed;
  }
}

TYPED_TEST(Exact, KnowsTheEdgesOfTheRange) {
  using T = typename TypeParam::Type;
  constexpr T largest = Limits<T>::max();
  constexpr T tiny = Limits<T>::denorm_min();
  constexpr T infinity = Limits<T>::infinity();
  constexpr T ulp = Limits<T>::epsilon();
  const T half_last_place = (largest - std::nextafter(largest, T(0))) / 2;
  const std::pair<std::vector<T>, T> cases[] = {
      {{}, 0},
      {{-T(0), -T(0)}, -T(0)},
      {std::vector<T>(50'000, -T(0)), -T(0)},
      {{-T(0), 0}, 0},
      {{-1, 1}, 0},
      {{-largest, -tiny, largest, tiny}, 0},
      {{1, ulp / 2}, 1},
      {{1 + ulp, ulp / 2}, 1 + 2 * ulp},
      {{1, ulp / 2, tiny}, 1 + ulp},
      {{largest, largest, tiny, -largest, -largest}, tiny},
      {{largest, half_last_place}, infinity},
      {{largest, half_last_place, -tiny}, largest},
      {{-largest, -largest, infinity}, infinity},
      {{infinity, -infinity}, Limits<T>::quiet_NaN()},
  };
  for (const auto& [values, expected] : cases)
    EXPECT_TRUE(same_float(this->sum_of(values), expected)) << testing::PrintToString(values);
}

// A plain sum shares the workspace.
TYPED_TEST(Exact, ReplaysInAGraph) {
  using T = typename TypeParam::Type;
  constexpr std::size_t n = 300'000;
  const Stream stream;
  Workspace workspace(n);
  const DeviceArray<T> a(n);
  const DeviceArray<T> b(n);
  const DeviceArray<T> out(2);
  const Graph graph(stream, [&] {
    check(TypeParam::call(workspace, a.data(), b.data(), out.data(), n, stream));
    check(sum(workspace, a.data(), out.data() + 1, n, stream));
  });
  EXPECT_EQ(graph.launches(), 2);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Terms<T> terms = hard_terms<typename TypeParam::Type, TypeParam::dot>(seed, n);
    terms.a.resize(n, 0);
    terms.b.resize(n, 1);
    a.write(terms.a);
    b.write(terms.b);
    graph.replay(stream);
    EXPECT_TRUE(same_float(out.read()[0], terms.reference())) << "seed " << seed;
  }
}

/// Every digit is set, which fills the tally fastest. The tiny ones force each batch into it.
template <class T>
struct FillWithFullDigits {
  static constexpr T full = 2 - Limits<T>::epsilon();
  static constexpr T tiny = Limits<T>::min();
  T* data;
  __device__ void operator()(std::size_t i) const { data[i] = i % 7 == 0 ? tiny : i % 7 == 1 ? T(0x1p-60) : full; }
};

TYPED_TEST(Exact, CountsBeyondTwoToThe32) {
  using T = typename TypeParam::Type;
  using Fill = FillWithFullDigits<T>;
  constexpr std::size_t periods = std::size_t{1} << 30U;
  constexpr std::size_t n = 7 * periods;
  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &all_bytes));
  if (free_bytes < (n + periods) * sizeof(T)) GTEST_SKIP() << "needs more GPU memory";

  Workspace workspace(n);
  const DeviceArray<T> in(n);
  const DeviceArray<T> out(1);
  on_device(n, Fill{in.data()});
  Terms<T> period;
  for (const T value : {Fill::tiny, T(0x1p-60), Fill::full, Fill::full, Fill::full, Fill::full, Fill::full})
    period.add(value, TypeParam::dot ? value : 1);
  // The shorter ones reach the longest single wave, which fills the tally most.
  for (std::size_t count = periods; count >= periods / 256; count /= 2) {
    check(TypeParam::call(workspace, in.data(), in.data(), out.data(), 7 * count));
    EXPECT_TRUE(same_float(out.read()[0], period.reference() * count)) << count;
  }
}

TYPED_TEST(Exact, RefusesBadArguments) {
  using T = typename TypeParam::Type;
  Workspace workspace(10);
  const DeviceArray<T> data(11);
  EXPECT_EQ(TypeParam::call(workspace, data.data(), data.data(), data.data(), 11), cudaErrorInvalidValue);
  EXPECT_EQ(TypeParam::call(workspace, nullptr, data.data(), data.data(), 1), cudaErrorInvalidValue);
  EXPECT_EQ(TypeParam::call(workspace, data.data(), data.data(), nullptr, 1), cudaErrorInvalidValue);
}

using ExactDoubleDot = Exact<Kind<double, true>>;

TEST_F(ExactDoubleDot, KeepsProductsBeyondTheRangeOfADouble) {
  constexpr double largest = Limits<double>::max();
  constexpr double tiny = Limits<double>::denorm_min();
  constexpr double above_one = 1 + Limits<double>::epsilon();
  const std::pair<Terms<double>, double> cases[] = {
      {{{largest, 3, largest}, {largest, 5, -largest}}, 15},
      {{{largest}, {largest}}, INFINITY},
      {{{largest, INFINITY}, {largest, -1}}, -INFINITY},
      {{{INFINITY}, {0}}, NAN},
      {{{-tiny}, {tiny}}, -0.0},
      {{{tiny}, {0.5}}, 0},
      {{{tiny, tiny}, {0.5, tiny}}, tiny},
      {{{tiny, tiny}, {1.5, -tiny}}, tiny},
      {{{tiny, tiny, tiny, tiny}, {0.25, 0.25, 0.25, 0.25}}, tiny},
      {{{above_one, -1}, {above_one, 1 + 0x1p-51}}, 0x1p-104},
      {{{0x1p-500 * above_one, -0x1p-500, tiny}, {0x1p-500 * above_one, 0x1p-500 * (1 + 0x1p-51), 0.5}}, tiny},
  };
  for (const auto& [terms, expected] : cases)
    EXPECT_TRUE(same_float(result_of(terms), expected)) << testing::PrintToString(terms.a);
}

using ExactFloatDot = Exact<Kind<float, true>>;

// Rounded to a double first, the sum would be a tie between floats.
TEST_F(ExactFloatDot, RoundsOnlyOnce) {
  constexpr float ulp = Limits<float>::epsilon();
  for (const float sign : {1.0F, -1.0F}) {
    EXPECT_EQ(result_of({{1, ulp / 2, 0x1p-60F}, {sign, sign, sign}}), sign * (1 + ulp));
    EXPECT_EQ(result_of({{1 + ulp, ulp / 2, -0x1p-60F}, {sign, sign, sign}}), sign * (1 + ulp));
  }
}

template <class T>
class ExactHalves : public GpuTest {};
using Halves = testing::Types<__half, __nv_bfloat16>;
TYPED_TEST_SUITE(ExactHalves, Halves);

TYPED_TEST(ExactHalves, MatchTheReference) {
  constexpr std::size_t most = 400'000;
  Workspace workspace(most);
  const DeviceArray<float> out(2);
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    // Any finite bits, and in odd trials nearly all of them once more with the other sign.
    std::vector<TypeParam> values(random() % (most / 2 >> random() % 16));
    for (TypeParam& value : values) {
      do {
        const auto bits = static_cast<std::uint16_t>(random());
        std::memcpy(static_cast<void*>(&value), &bits, sizeof bits);
      } while (!std::isfinite(float{value}));
    }
    for (std::size_t i = trial % 2 == 0 ? 0 : values.size(); i > 3; --i) values.push_back(-float{values[i - 1]});
    Terms<float> terms;
    for (const TypeParam value : values) terms.add(value);

    const DeviceArray<TypeParam> in(values, trial / 2 % 3);
    check(exact_sum(workspace, in.data(), out.data(), values.size()));
    check(exact_dot(workspace, in.data(), in.data(), out.data() + 1, values.size()));
    ASSERT_TRUE(same_float(out.read()[0], terms.reference())) << "trial " << trial;
    ASSERT_TRUE(same_float(out.read()[1], Terms<float>{terms.a, terms.a}.reference())) << "trial " << trial;
  }
}

using Accurate = GpuTest;

TEST_F(Accurate, ScansAreWithinOneUlp) {
  for (const std::size_t n : sizes_across_rows) {
    std::vector<float> values = rounded_values<float>(n, n);
    for (float& value : values) value = std::exp(20 * value);
    const auto totals = running_totals(values, 0.0L);
    Workspace workspace(n);
    const DeviceArray<float> in_place(values, n % 4);
    const DeviceArray<float> out(n);
    check(accurate_inclusive_scan(workspace, in_place.data(), out.data(), n));
    check(accurate_exclusive_scan(workspace, in_place.data(), in_place.data(), n));

    const auto worst_ulps = [](const std::vector<float>& actual, const long double* expected) {
      long double worst = 0;
      for (const float value : actual) {
        const long double ulps = std::abs(value - *expected++) / (std::nextafter(value, INFINITY) - value);
        if (!(ulps <= worst)) worst = std::isnan(ulps) ? INFINITY : ulps;
      }
      return worst;
    };
    EXPECT_LT(worst_ulps(out.read(), totals.data() + 1), 0.501) << n;
    EXPECT_LT(worst_ulps(in_place.read(), totals.data()), 0.501) << n;
  }
}

}  // namespace
}  // namespace sumscan::test
