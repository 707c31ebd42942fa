// Float scans never decrease, and any scan runs in reverse.
#include <cmath>

#include "support.cuh"

namespace sumscan::test {
namespace {

/// Whether totals[i + 1] is above totals[i] only where values[i] is above 0, and never below it.
template <class T, class Out>
testing::AssertionResult monotonic(const std::vector<T>& values, const std::vector<Out>& totals) {
  for (std::size_t i = 0; i + 1 < totals.size(); ++i) {
    if (!(static_cast<Out>(values[i]) == 0 ? totals[i + 1] == totals[i] : totals[i + 1] >= totals[i])) {
      return testing::AssertionFailure() << "at " << i << ": " << std::hexfloat << totals[i] << ", then "
                                         << totals[i + 1];
    }
  }
  return testing::AssertionSuccess();
}

/// The exclusive scan must be the inclusive one, a place further on, so one check covers both.
template <class T, class Inclusive, class Exclusive>
void expect_monotonic(const Inclusive& inclusive, const Exclusive& exclusive) {
  using Out = result_t<T>;
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    for (const int binades : {1, 12, 60}) {
      const auto values = weights<T>(n, binades, n + binades);
      const DeviceArray<T> in(values, n % 4);
      const DeviceArray<Out> out(n + 1);
      check(exclusive(workspace, in.data(), out.data(), n, nullptr));
      const auto before = out.read();
      check(inclusive(workspace, in.data(), out.data() + 1, n, nullptr));
      const auto totals = out.read();
      ASSERT_TRUE(monotonic(values, totals)) << n << ", " << binades;
      ASSERT_TRUE(std::equal(before.begin(), before.end() - 1, totals.begin())) << n << ", " << binades;
      const long double total = running_totals(std::vector<Out>(values.begin(), values.end()), 0.0L).back();
      ASSERT_NEAR(totals.back(), total, total * 64 * std::numeric_limits<Out>::epsilon());
    }
  }
}

template <class T>
class Monotonic : public GpuTest {};
using Floats = TypesOrFewer<testing::Types<float, double, __half, __nv_bfloat16>, testing::Types<float>>;
TYPED_TEST_SUITE(Monotonic, Floats);

template <class T>
using Scan = cudaError_t (*)(Workspace&, const T*, result_t<T>*, std::size_t, cudaStream_t);

TYPED_TEST(Monotonic, NoOutputFallsAndZerosChangeNothing) {
  const Scan<TypeParam> inclusive = inclusive_scan;
  const Scan<TypeParam> exclusive = exclusive_scan;
  expect_monotonic<TypeParam>(inclusive, exclusive);
}

using Scans = GpuTest;

TEST_F(Scans, AccurateOnesAreMonotonic) {
  const Scan<float> inclusive = accurate_inclusive_scan;
  const Scan<float> exclusive = accurate_exclusive_scan;
  expect_monotonic<float>(inclusive, exclusive);
}

TEST_F(Scans, StayMonotonicFromAnInitialValue) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto values = weights<float>(n, 12, n);
    const DeviceArray<float> data(values);
    check(exclusive_scan(workspace, data.data(), data.data(), n, Plus{}, -1234.567F));
    const auto totals = data.read();
    EXPECT_EQ(totals[0], -1234.567F);
    ASSERT_TRUE(monotonic(values, totals)) << n;
  }
}

struct Weigh {
  double* values;
  __device__ void operator()(std::size_t i) const {
    values[i] = i * i % 7 < 2 ? 0 : 1.0 / static_cast<double>(1 + i % 1009);
  }
};

struct CountFaults {
  const double* values;
  const double* totals;
  const double* other_totals;
  int* faults;
  __device__ void operator()(std::size_t i) const {
    const double before = i == 0 ? 0 : totals[i - 1];
    const bool monotonic = values[i] == 0 ? totals[i] == before : totals[i] > before;
    if (!monotonic || totals[i] != other_totals[i]) atomicAdd(faults, 1);
  }
};

TEST_F(Scans, StayMonotonicAndKeepTheirBitsAcrossLaunches) {
  constexpr std::size_t n = 300'000'001;
  Workspace small(n);
  Workspace large(16 * n);
  const Stream stream;
  const DeviceArray<double> in(n);
  const DeviceArray<double> in_parts(n);
  const DeviceArray<double> at_once(n);
  const DeviceArray<int> faults(std::vector<int>{0});
  const auto launches = [&](Workspace& workspace, std::size_t count) {
    return Graph(stream, [&] { check(inclusive_scan(workspace, in.data(), at_once.data(), count, stream)); })
        .launches();
  };
  constexpr std::size_t promised_one_launch = (800 << 20) / sizeof(double);
  Workspace just_enough(promised_one_launch);
  EXPECT_EQ(launches(just_enough, promised_one_launch), 1);
  EXPECT_EQ(launches(small, n), 2);
  EXPECT_EQ(launches(large, n), 1);

  on_device(n, Weigh{in.data()});
  check(inclusive_scan(small, in.data(), in_parts.data(), n));
  check(inclusive_scan(large, in.data(), at_once.data(), n));
  on_device(n, CountFaults{in.data(), in_parts.data(), at_once.data(), faults.data()});
  EXPECT_EQ(faults.read()[0], 0);
}

template <class T>
class Reverse : public GpuTest {};
using Widths = TypesOrFewer<testing::Types<float, double, __half>, testing::Types<__half>>;
TYPED_TEST_SUITE(Reverse, Widths);

TYPED_TEST(Reverse, IsTheForwardScanOfTheReversedArray) {
  using Out = result_t<TypeParam>;
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto values = rounded_values<TypeParam>(n, n);
    const DeviceArray<TypeParam> mirror(backwards(values));
    const DeviceArray<Out> expected(2 * n);
    check(inclusive_scan(workspace, mirror.data(), expected.data() + n, n));
    check(exclusive_scan(workspace, mirror.data(), expected.data(), n));
    for (const std::size_t offset : {0, 1, 3}) {
      const DeviceArray<TypeParam> in(values, offset);
      const DeviceArray<Out> out(2 * n, 3 - offset);
      check(exclusive_scan(workspace, in.data(), out.data() + n, reversed(n)));
      check(inclusive_scan(workspace, in.data(), out.data(), reversed(n)));
      ASSERT_TRUE(same_bits(backwards(out.read()), expected.read().data())) << n << ", offset " << offset;
    }
  }
}

}  // namespace
}  // namespace sumscan::test
