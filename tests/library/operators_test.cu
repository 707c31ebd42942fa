// The general reduce and scans, with operators that do not commute and types of awkward sizes.
#include <cmath>

#include "support.cuh"

namespace sumscan::test {
namespace {

/// x -> scale * x + shift, and Extra unused words. It has no default constructor.
template <class Word, int Extra>
struct Affine {
  Word word[2 + Extra]{};
  __host__ __device__ Affine(Word scale, Word shift) : word{scale, shift} {}
  static Affine from(std::uint64_t bits) { return {Word(bits | 1U), Word(bits >> 32U)}; }
};

struct Compose {
  template <class Word, int Extra>
  __host__ __device__ Affine<Word, Extra> operator()(const Affine<Word, Extra>& f, const Affine<Word, Extra>& g) const {
    return {Word(g.word[0] * f.word[0]), Word(g.word[0] * f.word[1] + g.word[1])};
  }
};

template <class T>
class UserOperator : public GpuTest {};
// 2, 3, 8, 12, 16 and 32 bytes.
using AffineTypes =
    TypesOrFewer<testing::Types<Affine<std::uint8_t, 0>, Affine<std::uint8_t, 1>, Affine<std::uint32_t, 0>,
                                Affine<std::uint32_t, 1>, Affine<std::uint64_t, 0>, Affine<std::uint64_t, 2>>,
                 testing::Types<Affine<std::uint8_t, 1>>>;
TYPED_TEST_SUITE(UserOperator, AffineTypes);

TYPED_TEST(UserOperator, KeepsTheOrderAndAppliesTheInitialValueOnce) {
  std::mt19937_64 random(2);
  Workspace workspace(sizes_across_rows.back());
  auto sizes = sizes_across_rows;
  sizes.push_back(0);
  for (const std::size_t n : sizes) {
    std::vector<TypeParam> values;
    values.reserve(n);
    for (std::size_t i = 0; i < n; ++i) values.push_back(TypeParam::from(random()));
    const auto initial = TypeParam::from(random());
    const auto totals = running_totals(values, initial, Compose{});
    for (const std::size_t offset : {0, 1}) {
      const DeviceArray<TypeParam> in(values, offset);
      const DeviceArray<TypeParam> out(n, 3 * offset);
      const DeviceArray<TypeParam> total(1);
      check(reduce(workspace, in.data(), total.data(), n, Compose{}, initial));
      ASSERT_TRUE(same_bits(total.read(), &totals.back())) << n;
      const DeviceArray<TypeParam> initial_on_device(std::vector<TypeParam>{initial});
      check(inclusive_scan(workspace, in.data(), out.data(), n, Compose{}, initial_on_device.data()));
      ASSERT_TRUE(same_bits(out.read(), totals.data() + 1)) << n;
      check(exclusive_scan(workspace, in.data(), out.data(), n, Compose{}, initial));
      ASSERT_TRUE(same_bits(out.read(), totals.data())) << n;
      if (n == 0) continue;
      // The identity map stands in for no initial value.
      const auto from_the_end = backwards(running_totals(backwards(values), TypeParam(1, 0), Compose{}));
      check(inclusive_scan(workspace, in.data(), in.data(), reversed(n), Compose{}, no_initial));
      ASSERT_TRUE(same_bits(in.read(), from_the_end.data())) << n;
    }
  }
}

using Operators = GpuTest;

// Each call reads what the call before it has just stored.
TEST_F(Operators, TakeAnInitialValueFromTheDevice) {
  constexpr std::size_t piece = 30'001;
  Workspace workspace(piece);
  const auto values = exact_values<int>(3 * piece, 1);
  const auto totals = running_totals(values, 7, Plus{});
  const DeviceArray<int> in(values);
  const DeviceArray<int> out(3 * piece);
  const DeviceArray<int> so_far(std::vector<int>{7});
  for (std::size_t first = 0; first < values.size(); first += piece) {
    check(exclusive_scan(workspace, in.data() + first, out.data() + first, piece, Plus{}, so_far.data()));
    check(reduce(workspace, in.data() + first, so_far.data(), piece, Plus{}, so_far.data()));
  }
  EXPECT_TRUE(same_bits(out.read(), totals.data()));
  EXPECT_EQ(so_far.read()[0], totals.back());

  const int* const missing = nullptr;
  EXPECT_EQ(reduce(workspace, in.data(), out.data(), piece, Plus{}, missing), cudaErrorInvalidValue);
  EXPECT_EQ(exclusive_scan(workspace, in.data(), out.data(), piece, Plus{}, missing), cudaErrorInvalidValue);
}

/// Its padding shares a word with `marks`, and may hold anything when a block posts it.
struct Gappy {
  std::uint32_t total;
  std::uint8_t marks;
};

struct JoinGappy {
  __device__ Gappy operator()(const Gappy& a, const Gappy& b) const {
    return {a.total + b.total, static_cast<std::uint8_t>(a.marks ^ b.marks)};
  }
};

TEST_F(Operators, TakeAStructWithPadding) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const DeviceArray<Gappy> data(n + 1);  // all ones, the padding too
    check(reduce(workspace, data.data(), data.data() + n, n, JoinGappy{}, Gappy{0, 0}));
    check(exclusive_scan(workspace, data.data(), data.data(), n, JoinGappy{}, Gappy{0, 0}));
    const auto totals = data.read();
    std::size_t wrong = 0;
    for (std::uint32_t i = 0; i <= n; ++i) wrong += totals[i].total == 0 - i && totals[i].marks == i % 2 * 0xff ? 0 : 1;
    ASSERT_EQ(wrong, 0) << n;
  }
}

// More slots than the workspace holds, and the last row of the reduce table.
TEST_F(Operators, LongInputsOfAWideType) {
  using Wide = Affine<std::uint64_t, 0>;
  constexpr std::size_t n = 30'000'001;
  std::mt19937_64 random(3);
  std::vector<Wide> values;
  values.reserve(n);
  for (std::size_t i = 0; i < n; ++i) values.push_back(Wide::from(random()));
  const Wide initial(3, 5);
  const auto totals = running_totals(values, initial, Compose{});
  Workspace workspace(n);
  const DeviceArray<Wide> data(values);
  const DeviceArray<Wide> total(1);
  check(reduce(workspace, data.data(), total.data(), n, Compose{}, initial));
  check(exclusive_scan(workspace, data.data(), data.data(), n, Compose{}, initial));
  EXPECT_TRUE(same_bits(total.read(), &totals.back()));
  EXPECT_TRUE(same_bits(data.read(), totals.data()));

  data.write(backwards(values));
  check(inclusive_scan(workspace, data.data(), data.data(), reversed(n), Compose{}, no_initial));
  EXPECT_TRUE(same_bits(backwards(data.read()), running_totals(values, Wide(1, 0), Compose{}).data() + 1));
}

template <class T, class Op>
void expect_the_cpus_totals(Op op, T initial, const std::vector<T>& longest) {
  Workspace workspace(longest.size());
  for (const std::size_t n : sizes_across_rows) {
    const std::vector<T> values(longest.begin(), longest.begin() + n);
    const DeviceArray<T> in(values, n % 3);
    const DeviceArray<T> out(n + 1);
    check(exclusive_scan(workspace, in.data(), out.data(), n, op, initial));
    check(reduce(workspace, in.data(), out.data() + n, n, op, initial));
    ASSERT_TRUE(same_bits(out.read(), running_totals(values, initial, op.op).data())) << n;
  }
}

struct Times {
  __host__ __device__ unsigned operator()(unsigned a, unsigned b) const { return a * b; }
};

struct TimesThatCommutes : Times {
  static constexpr bool commutes = true;
};

// On 32-bit integers, where a built-in operator would take the warp's own instruction for a sum.
TEST_F(Operators, MayPromiseToCommuteAndNameAnIdentity) {
  auto odd = exact_values<unsigned>(sizes_across_rows.back(), 4);
  for (unsigned& value : odd) value |= 1U;
  expect_the_cpus_totals(commutative(Times{}), 3U, odd);
  expect_the_cpus_totals(with_identity(TimesThatCommutes{}, 1U), 3U, odd);
  static_assert(WithIdentity<TimesThatCommutes, unsigned>::commutes);
  static_assert(detail::has_identity<Commutative<WithIdentity<Times, unsigned>>> &&
                !detail::has_identity<Commutative<Times>>);

  using Map = Affine<std::uint32_t, 0>;
  std::vector<Map> maps;
  for (const std::uint64_t bits : exact_values<std::uint64_t>(odd.size(), 5)) maps.push_back(Map::from(bits));
  expect_the_cpus_totals(with_identity(Compose{}, Map(1, 0)), Map(3, 5), maps);
}

/// Counts operands that are even, which no product of the odd inputs is.
struct WaryTimes {
  int* strays;
  __device__ unsigned operator()(unsigned a, unsigned b) const {
    if (a % 2 == 0 || b % 2 == 0) atomicAdd(strays, 1);
    return a * b;
  }
};

TEST_F(Operators, SeeOnlyElementsAndTheirOwnResults) {
  Workspace workspace(sizes_across_rows.back());
  const DeviceArray<int> strays(std::vector<int>{0});
  for (const std::size_t n : sizes_across_rows) {
    const std::vector<unsigned> threes(n, 3);
    const DeviceArray<unsigned> data(threes, n % 3);
    const DeviceArray<unsigned> total(1);
    check(reduce(workspace, data.data(), total.data(), n, WaryTimes{strays.data()}, 1));
    check(inclusive_scan(workspace, data.data(), data.data(), n, WaryTimes{strays.data()}, no_initial));
    const auto powers = running_totals(threes, 1U, Times{});
    EXPECT_EQ(total.read()[0], powers.back()) << n;
    EXPECT_TRUE(same_bits(data.read(), powers.data() + 1)) << n;
  }
  EXPECT_EQ(strays.read()[0], 0);
}

struct AddFloats {
  __device__ float operator()(float a, float b) const { return a + b; }
};

TEST_F(Operators, FloatBitsDoNotDependOnAlignment) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const DeviceArray<float> out(4);
    for (const std::size_t offset : {0, 1, 2, 3}) {
      const DeviceArray<float> in(rounded_values<float>(n, n), offset);
      check(reduce(workspace, in.data(), out.data() + offset, n, AddFloats{}, 0));
    }
    const auto sums = out.read();
    EXPECT_EQ(sums, std::vector<float>(4, sums[0])) << n;
  }
}

TEST_F(Operators, MinAndMaxFollowIeee) {
  Workspace workspace(100'000);
  const auto extremes = [&](const std::vector<float>& values) {
    const DeviceArray<float> in(values);
    const DeviceArray<float> out(2);
    check(reduce(workspace, in.data(), out.data(), values.size(), Min{}, INFINITY));
    check(reduce(workspace, in.data(), out.data() + 1, values.size(), Max{}, -INFINITY));
    return out.read();
  };
  std::vector<float> values(100'000, 0.0F);
  values[54'321] = -0.0F;
  EXPECT_TRUE(same_bits(extremes(values), std::vector<float>{-0.0F, 0.0F}.data()));
  values[99'999] = -3;
  values[7] = 4;
  EXPECT_EQ(extremes(values), (std::vector<float>{-3, 4}));
  values[12'345] = NAN;
  for (const float extreme : extremes(values)) EXPECT_TRUE(std::isnan(extreme));
}

}  // namespace
}  // namespace sumscan::test
