// Exact sums in two steps, with states that are added up in between.
#include "hard_terms.cuh"

namespace sumscan::test {
namespace {

using State = std::vector<std::int64_t>;
using States = GpuTest;

template <class T>
State state_of(const std::vector<T>& values, std::size_t offset = 0) {
  Workspace workspace(values.size());
  const DeviceArray<T> in(values, offset);
  const DeviceArray<std::int64_t> state(exact_state_size, 1);
  check(exact_state(workspace, in.data(), state.data(), values.size()));
  return state.read();
}

template <class Out>
Out result_of(const State& state) {
  Workspace workspace(0);
  const DeviceArray<std::int64_t> in(state);
  const DeviceArray<Out> out(1, 1);
  check(exact_result(workspace, in.data(), out.data()));
  return out.read()[0];
}

State& operator+=(State& total, const State& other) {
  for (std::size_t i = 0; i < total.size(); ++i) total[i] += other[i];
  return total;
}

template <class T>
void try_pieces() {
  for (std::uint64_t seed = 0; seed < 36; ++seed) {
    const Terms<T> terms = hard_terms<T>(seed, 60'000);
    const State whole = state_of(terms.a);
    ASSERT_TRUE(same_float(result_of<T>(whole), terms.reference())) << seed;

    std::mt19937_64 random(seed);
    State added = state_of(std::vector<T>());
    for (auto first = terms.a.begin(); first != terms.a.end();) {
      const auto left = terms.a.end() - first;
      const auto length = random() % 2 == 0 ? left : static_cast<std::ptrdiff_t>(random() % left);
      added += state_of(std::vector<T>(first, first + length), random() % 4);
      first += length;
    }
    ASSERT_EQ(added, whole) << seed;
  }
}

TEST_F(States, OfAnyPiecesAddUpToThatOfTheWhole) {
  try_pieces<float>();
  try_pieces<double>();
}

TEST_F(States, KnowTheSignOfZero) {
  EXPECT_TRUE(same_float(result_of<float>(state_of<float>({})), 0.0F));
  EXPECT_TRUE(same_float(result_of<float>(state_of<float>({-0.0F, -0.0F})), -0.0F));
  EXPECT_TRUE(same_float(result_of<double>(state_of<double>({-0.0, 1, -1})), 0.0));
}

TEST_F(States, OfDifferentTypesMayBeAdded) {
  State state = state_of<double>({0x1p-40, -1e300});
  state += state_of<__half>({1.0F, 0x1p-24F});
  state += state_of<__nv_bfloat16>({2.0F});
  state += state_of<double>({1e300});
  EXPECT_EQ(result_of<double>(state), 3 + 0x1p-24 + 0x1p-40);
}

TEST_F(States, RoundOnlyOnceToANarrowType) {
  // By way of a wider type, each of these would become a tie, and go to the even neighbour.
  EXPECT_EQ(result_of<float>(state_of<double>({1, 0x1p-24, 0x1p-200})), 1 + 0x1p-23F);
  EXPECT_EQ(static_cast<float>(result_of<__half>(state_of<float>({1, 0x1p-11F, 0x1p-90F}))), 1 + 0x1p-10F);
  EXPECT_EQ(static_cast<float>(result_of<__half>(state_of<float>({0x1p-25F, 0x1p-90F}))), 0x1p-24F);
  EXPECT_EQ(static_cast<float>(result_of<__nv_bfloat16>(state_of<float>({1, 0x1p-8F, 0x1p-90F}))), 1 + 0x1p-7F);
  EXPECT_EQ(static_cast<float>(result_of<__half>(state_of<float>({65520, -0x1p-90F}))), 65504);
  EXPECT_EQ(static_cast<float>(result_of<__half>(state_of<float>({65520}))), INFINITY);
}

TEST_F(States, HaveRoomForAsManyTermsAsIsPromised) {
  // These fill their bins most quickly, at either sign, and at both ends of the range.
  const double full = 2 - Limits<double>::epsilon();
  for (const double term :
       {full, -full, 128 * full, -1.0, 0x1p960 * full, -Limits<double>::denorm_min(), Limits<double>::max()}) {
    State state = state_of<double>({term});
    for (std::int64_t& word : state) {
      ASSERT_LT(std::abs(word), 256);
      word *= std::int64_t{1} << 54U;
    }
    EXPECT_EQ(result_of<double>(state), term * 0x1p54);
  }
}

TEST_F(States, NeedTheirArrays) {
  Workspace workspace(1);
  const DeviceArray<float> number(1);
  const DeviceArray<std::int64_t> state(exact_state_size);
  EXPECT_EQ(exact_state(workspace, number.data(), nullptr, 1), cudaErrorInvalidValue);
  EXPECT_EQ(exact_state(workspace, static_cast<float*>(nullptr), state.data(), 1), cudaErrorInvalidValue);
  EXPECT_EQ(exact_result(workspace, nullptr, number.data()), cudaErrorInvalidValue);
}

}  // namespace
}  // namespace sumscan::test
