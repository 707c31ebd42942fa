// Sum, dot and the scans against the CPU, and the faults that other libraries have shipped.
#include <cmath>
#include <limits>
#include <numeric>

#include "support.cuh"

namespace sumscan::test {
namespace {

template <class T>
class EveryType : public GpuTest {};
using SummedTypes =
    TypesOrFewer<testing::Types<std::int32_t, std::int64_t, float, double, std::uint8_t, __half, __nv_bfloat16>,
                 testing::Types<std::int32_t, std::uint8_t>>;
TYPED_TEST_SUITE(EveryType, SummedTypes);

TYPED_TEST(EveryType, MatchesTheCpuAcrossTunings) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto values = exact_values<TypeParam>(n, n);
    const auto expected = expected_outputs(values);
    ASSERT_TRUE(same_bits(all_outputs(workspace, values), expected.data())) << n;
    ASSERT_TRUE(same_bits(all_outputs(workspace, values, 1, 3), expected.data())) << n;
  }
}

TYPED_TEST(EveryType, MatchesTheCpuAtRandomSizesAndAlignments) {
  std::mt19937_64 random(1);
  Workspace workspace(1U << 22U);
  for (int trial = 0; trial < 60; ++trial) {
    const std::size_t n = random() % (std::size_t{2} << random() % 22);
    const auto values = exact_values<TypeParam>(n, trial);
    const auto outputs = all_outputs(workspace, values, random() % 17, random() % 17);
    ASSERT_TRUE(same_bits(outputs, expected_outputs(values).data())) << "trial " << trial << ", n " << n;
  }
}

using Sums = GpuTest;

TEST_F(Sums, MatchTheCpuOnBothSidesOfEveryBoundary) {
  Workspace workspace(1U << 22U);
  std::vector<std::size_t> boundaries{4, 32, 4096, 8192, 16384};
  for (const auto& row : tuning::scan_table) {
    for (const std::size_t tiles : {1, 32, 256, 288}) boundaries.push_back(tiles * row.block * row.items);
  }
  for (const std::size_t boundary : boundaries) {
    for (const std::size_t n : {boundary - 1, boundary, boundary + 1}) {
      const auto values = exact_values<std::int32_t>(n, n);
      ASSERT_TRUE(same_bits(all_outputs(workspace, values, n % 2), expected_outputs(values).data())) << n;
    }
  }
}

TEST_F(Sums, NarrowTypesWiden) {
  Workspace workspace(4096);
  const auto bytes = all_outputs(workspace, std::vector<std::uint8_t>(260, 1));
  for (unsigned i = 0; i < 260; ++i) ASSERT_EQ(bytes[2 + i], i + 1);
  const auto halves = all_outputs(workspace, std::vector<__half>(4096, __half(1.0F)));
  for (int i = 0; i < 4096; ++i) ASSERT_EQ(halves[2 + i], static_cast<float>(i + 1));
}

TEST_F(Sums, ExclusiveScanStartsFromA64BitZero) {
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  Workspace workspace(3);
  const auto outputs = all_outputs(workspace, std::vector<std::int64_t>{most - 1, 1, 0});
  EXPECT_EQ(std::vector(outputs.begin() + 5, outputs.end()), (std::vector<std::int64_t>{0, most - 1, most}));
}

TEST_F(Sums, IgnoreWhatLiesBehindAShortInput) {
  Workspace workspace(1);
  const DeviceArray<float> in(std::vector<float>{7, NAN, NAN, NAN});
  const DeviceArray<float> out(1);
  check(sum(workspace, in.data(), out.data(), 1));
  EXPECT_EQ(out.read()[0], 7);
}

TEST_F(Sums, EmptyInputGivesZeroOrNothing) {
  Workspace workspace(0);
  const float* none = nullptr;
  float* nowhere = nullptr;
  const DeviceArray<float> out(2);
  check(sum(workspace, none, out.data(), 0));
  check(dot(workspace, none, none, out.data() + 1, 0));
  check(inclusive_scan(workspace, none, nowhere, 0));
  check(exclusive_scan(workspace, none, nowhere, 0));
  EXPECT_TRUE(same_bits(out.read(), std::vector<float>{0, 0}.data()));
}

TEST_F(Sums, ScanInPlace) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto values = exact_values<std::int32_t>(n, n);
    const auto totals = running_totals(values, 0);
    const DeviceArray<std::int32_t> data(values, n % 4);
    check(inclusive_scan(workspace, data.data(), data.data(), n));
    ASSERT_TRUE(same_bits(data.read(), totals.data() + 1)) << n;
    data.write(values);
    check(exclusive_scan(workspace, data.data(), data.data(), n));
    ASSERT_TRUE(same_bits(data.read(), totals.data())) << n;
  }
}

TEST_F(Sums, NegativeZerosStayNegative) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto outputs = all_outputs(workspace, std::vector<float>(n, -0.0F));
    std::vector<float> expected(2 + 2 * n, 0.0F);  // -0 * -0 is +0, and an exclusive scan starts from +0
    expected[0] = -0.0F;
    std::fill_n(expected.begin() + 2, n, -0.0F);
    ASSERT_TRUE(same_bits(outputs, expected.data())) << n;
  }
}

TEST_F(Sums, InfinitiesAndNansSpreadOnlyForwards) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    auto values = exact_values<float>(n, n);
    values[2 * n / 3] = -INFINITY;
    values[n / 3] = INFINITY;
    const auto outputs = all_outputs(workspace, values);
    const auto expected = expected_outputs(values);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      ASSERT_TRUE(std::isnan(expected[i]) ? std::isnan(outputs[i]) : outputs[i] == expected[i]) << n << " at " << i;
    }
  }
}

template <class T>
void expect_bits_independent_of_alignment() {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto values = rounded_values<T>(n, n);
    const auto aligned = all_outputs(workspace, values);
    for (const std::size_t offset : {1, 2, 3}) {
      ASSERT_TRUE(same_bits(all_outputs(workspace, values, offset, 3 - offset), aligned.data())) << n;
    }
  }
}

TEST_F(Sums, FloatBitsDoNotDependOnAlignment) {
  expect_bits_independent_of_alignment<float>();
  expect_bits_independent_of_alignment<double>();
  expect_bits_independent_of_alignment<__half>();
}

// The hash was recorded on an H100. Any GPU, and the portable path, must give it. A change of tuning changes it.
TEST_F(Sums, FloatBitsAgreeBetweenGpus) {
  Workspace workspace(sizes_across_rows.back());
  std::uint64_t hash = 0;
  const auto absorb = [&](const auto& outputs) {
    for (const auto output : outputs) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &output, sizeof output);
      hash = (hash ^ bits) * 0x100000001b3U;
    }
  };
  for (const std::size_t n : sizes_across_rows) {
    absorb(all_outputs(workspace, rounded_values<float>(n, n)));
    absorb(all_outputs(workspace, rounded_values<double>(n, n)));
  }
  EXPECT_EQ(hash, 11350524812905029633U);
}

}  // namespace
}  // namespace sumscan::test
