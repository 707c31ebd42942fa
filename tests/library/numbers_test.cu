// Argmin and argmax, extremes of half precision, and sums of types that are not real numbers.
#include <cmath>
#include <cuda/std/complex>
#include <limits>

#include "support.cuh"

namespace sumscan::test {
namespace {

template <class T>
class ArgExtremes : public GpuTest {
 protected:
  /// The indices that argmin and argmax give. The values must be the elements there.
  std::vector<std::int64_t> find(const std::vector<T>& values, std::size_t offset) {
    const DeviceArray<T> in(values, offset);
    const DeviceArray<T> extremes(2);
    const DeviceArray<std::int64_t> indices(2);
    check(argmin(workspace, in.data(), extremes.data(), indices.data(), values.size()));
    check(argmax(workspace, in.data(), extremes.data() + 1, indices.data() + 1, values.size()));
    auto found = indices.read();
    for (int i = 0; i < 2 && !values.empty(); ++i) {
      const auto actual = static_cast<double>(extremes.read()[i]);
      const auto expected = static_cast<double>(values.at(found[i]));
      EXPECT_TRUE(std::isnan(expected) ? std::isnan(actual) : same_bits(std::vector{actual}, &expected));
    }
    return found;
  }

  static std::vector<std::int64_t> both(std::int64_t index) { return {index, index}; }

  Workspace workspace{sizes_across_rows.back()};
};
using ExtremeTypes = testing::Types<float, __half, std::int8_t, std::int64_t>;
TYPED_TEST_SUITE(ArgExtremes, ExtremeTypes);

TYPED_TEST(ArgExtremes, FindTheFirstOfEquals) {
  std::mt19937_64 random(1);
  for (const std::size_t n : sizes_across_rows) {
    for (const int copies : {1, 2, 50}) {
      std::vector<TypeParam> values(n);
      for (TypeParam& value : values) value = static_cast<TypeParam>(static_cast<float>(random() % 100) - 50);
      for (int copy = 0; copy < 2 * copies; ++copy)
        values[random() % n] = static_cast<TypeParam>(copy % 2 == 0 ? 99.0F : -99.0F);
      if (copies == 1) values.back() = static_cast<TypeParam>(100.0F);
      const std::vector<std::int64_t> expected{std::min_element(values.begin(), values.end()) - values.begin(),
                                               std::max_element(values.begin(), values.end()) - values.begin()};
      ASSERT_EQ(this->find(values, copies % 4 - 1), expected) << n << ", " << copies;
    }
  }
}

TYPED_TEST(ArgExtremes, FindAnElementThatEqualsTheIdentity) {
  for (const auto end : {Min::identity<TypeParam>, Max::identity<TypeParam>}) {
    for (const std::size_t n : {1, 70'001}) EXPECT_EQ(this->find(std::vector<TypeParam>(n, end), 0), this->both(0));
  }
}

TYPED_TEST(ArgExtremes, GiveMinusOneForNoElements) { EXPECT_EQ(this->find({}, 0), this->both(-1)); }

using FloatArgExtremes = ArgExtremes<float>;

TEST_F(FloatArgExtremes, LetTheFirstNanWinAndZerosTie) {
  for (const std::size_t n : sizes_across_rows) {
    std::vector<float> values(n, 0.0F);
    for (std::size_t i = n % 2; i < n; i += 2) values[i] = -0.0F;
    EXPECT_EQ(find(values, 0), both(0)) << n;
    values.front() = INFINITY;
    values.back() = -INFINITY;
    for (const std::size_t place : {n - 1, n / 2, n / 2 - n / 2 % 4, n / 3, std::size_t{0}}) {
      values[place] = place % 2 == 0 ? NAN : -NAN;
      EXPECT_EQ(find(values, place % 2), both(place)) << n;
    }
  }
}

using UnsignedArgExtremes = ArgExtremes<std::uint32_t>;

TEST_F(UnsignedArgExtremes, CountTheTopBitAsLarge) {
  std::vector<std::uint32_t> values(70'001, 5);
  values[123] = 0;
  values[456] = INT32_MAX;
  values[60'000] = values[70'000] = UINT32_MAX;
  EXPECT_EQ(find(values, 0), (std::vector<std::int64_t>{123, 60'000}));
}

TEST_F(FloatArgExtremes, RefuseANullOutput) {
  const DeviceArray<float> data(2);
  std::int64_t* none = nullptr;
  EXPECT_EQ(argmax(workspace, data.data(), data.data() + 1, none, 1), cudaErrorInvalidValue);
}

/// An input that takes no memory. It is 1 at `first` and after.
struct StepUp {
  std::ptrdiff_t first;
  __device__ int operator[](std::ptrdiff_t index) const { return index >= first ? 1 : 0; }
};

using Numbers = GpuTest;

TEST_F(Numbers, ArgmaxCountsAroundTwoToThe31AndBeyond) {
  constexpr std::ptrdiff_t huge = (std::ptrdiff_t{1} << 34U) + 7;
  constexpr std::ptrdiff_t edge = INT32_MAX;
  Workspace workspace(huge + 99'999);
  const DeviceArray<std::int64_t> out(2);
  for (const auto& [first, n] :
       {std::pair{edge - 1, edge}, std::pair{edge, edge + 1}, std::pair{huge, huge + 99'999}}) {
    check(argmax(workspace, StepUp{first}, out.data(), out.data() + 1, n));
    EXPECT_EQ(out.read(), (std::vector<std::int64_t>{1, first}));
  }
}

template <class T, class Op>
void expect_a_nan_to_win(Op op, float of_two_and_seven) {
  Workspace workspace(3);
  const DeviceArray<T> in(std::vector<T>{T(2.0F), T(7.0F), T(NAN), T(2.0F), T(NAN), T(7.0F)});
  const DeviceArray<T> out(5);
  const T initial(Op::template identity<T>);
  check(reduce(workspace, in.data(), out.data(), 2, op, initial));
  check(reduce(workspace, in.data() + 3, out.data() + 1, 3, op, initial));
  check(inclusive_scan(workspace, in.data() + 3, out.data() + 2, 3, op, initial));
  const auto results = out.read();
  EXPECT_EQ(float{results[0]}, of_two_and_seven);
  EXPECT_EQ(float{results[2]}, 2);
  for (const int i : {1, 3, 4}) EXPECT_TRUE(std::isnan(float{results[i]})) << i;
}

TEST_F(Numbers, ANanWinsInHalfPrecision) {
  expect_a_nan_to_win<__half>(Max{}, 7);
  expect_a_nan_to_win<__nv_bfloat16>(Min{}, 2);
}

TEST_F(Numbers, ComplexOnesAddAndMultiply) {
  using Complex = cuda::std::complex<float>;
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto parts = exact_values<float>(2 * n, n);
    std::vector<Complex> values(n);
    for (std::size_t i = 0; i < n; ++i) values[i] = {parts[2 * i], parts[2 * i + 1]};
    const auto totals = running_totals(values, Complex{});
    const auto others = rotated(values);
    std::vector<Complex> expected{totals.back(), {}};
    for (std::size_t i = 0; i < n; ++i) expected[1] += values[i] * others[i];
    expected.insert(expected.end(), totals.begin() + 1, totals.end());
    expected.insert(expected.end(), totals.begin(), totals.end() - 1);
    ASSERT_TRUE(all_outputs(workspace, values, n % 2) == expected) << n;
  }
}

/// Joins strings of digits, modulo 2^32. T{} is the empty string, and + does not commute.
struct Digits {
  unsigned number = 0;
  unsigned scale = 1;
  __host__ __device__ Digits operator+(const Digits& next) const {
    return {number * next.scale + next.number, scale * next.scale};
  }
};

TEST_F(Numbers, AnyTypeWithAPlusAddsUp) {
  Workspace workspace(70'001);
  for (const std::size_t n : {0, 70'001}) {
    std::vector<Digits> values;
    for (const unsigned digit : exact_values<unsigned>(n, n)) values.push_back({digit % 11, 11});
    const DeviceArray<Digits> in(values);
    const DeviceArray<Digits> out(n + 1);
    check(exclusive_scan(workspace, in.data(), out.data(), n));
    check(sum(workspace, in.data(), out.data() + n, n));
    EXPECT_TRUE(same_bits(out.read(), running_totals(values, Digits{}).data())) << n;
  }
}

}  // namespace
}  // namespace sumscan::test
