// Reductions of numbers by unsorted index.
#include "hard_terms.cuh"
#include "indices.cuh"

namespace sumscan::test {
namespace {

using ByIndex = Scaled;
AT_BOTH_SCALES(ByIndex);

template <class T>
std::vector<T> exact_totals(const Assignment& assignment, const std::vector<T>& values) {
  std::vector<T> totals;
  for (const auto& positions : assignment.members()) {
    Terms<T> terms;
    for (const std::size_t i : positions) terms.add(values[i]);
    totals.push_back(terms.reference() + T(0));
  }
  return totals;
}

template <class T>
void expect_same_floats(const std::vector<T>& actual, const std::vector<T>& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) ASSERT_TRUE(same_float(actual[i], expected[i])) << "part " << i;
}

TEST_P(ByIndex, SumsOfFloatsAreCorrectlyRounded) {
  for_indices(GetParam(), [](const Assignment& assignment, const auto& layout) {
    std::vector<float> values = weights<float>(layout.n, 60, 1);
    for (std::size_t i = 0; i < values.size(); i += 3) values[i] = -values[i];
    const DeviceArray<float> in(values, 3);
    TightWorkspace tight(layout, layout.n);
    EXPECT_TRUE(writes(exact_totals(assignment, values),
                       [&](float* out) { return sum(tight.workspace, in.data(), out, layout); }));
    EXPECT_EQ(first_stray_in(tight.workspace), -1);
  });
}

TEST_P(ByIndex, IntegersAndExtremesMatchTheCpu) {
  for_indices(GetParam(), [](const Assignment& assignment, const auto& layout) {
    const auto members = assignment.members();
    const auto integers = exact_values<std::int64_t>(layout.n, 2);
    const auto floats = rounded_values<float>(layout.n, 3);
    const DeviceArray<std::int64_t> integers_in(integers, 1);
    const DeviceArray<float> floats_in(floats);
    Workspace workspace(layout);
    EXPECT_TRUE(writes(totals_by(members, integers, 1, std::int64_t{0}),
                       [&](std::int64_t* out) { return sum(workspace, integers_in.data(), out, layout); }));
    const auto least = [](float a, float b) { return std::min(a, b); };
    EXPECT_TRUE(writes(totals_by(members, floats, 1, 0.5F, least),
                       [&](float* out) { return reduce(workspace, floats_in.data(), out, layout, Min{}, 0.5F); }));
  });
}

using IndexForms = GpuTest;

/// Each part has hard terms of its own, and all of them are shuffled together.
template <class T>
void try_hard_terms(std::size_t parts, std::size_t most, std::size_t spacing = 1) {
  std::vector<std::pair<std::int64_t, T>> elements;
  for (std::size_t part = 0; part < parts; ++part) {
    for (const T term : hard_terms<T>(part, most).a) elements.emplace_back(part * spacing, term);
  }
  for (const std::uint64_t seed : {1, 2}) {
    std::shuffle(elements.begin(), elements.end(), std::mt19937_64(seed));
    Assignment assignment{"hard terms", {}, parts * spacing + 1};
    std::vector<T> values;
    for (const auto& [part, term] : elements) {
      assignment.part_of.push_back(part);
      values.push_back(term);
    }
    const DeviceIndices<int> indices(assignment);
    const DeviceArray<T> in(values);
    Workspace workspace(indices.layout);
    expect_same_floats(
        written_by<T>(assignment.parts, [&](T* out) { return exact_sum(workspace, in.data(), out, indices.layout); }),
        exact_totals(assignment, values));
  }
}

TEST_F(IndexForms, AreExactOnHardTermsInAnyOrder) {
  try_hard_terms<float>(2000, 100);
  try_hard_terms<double>(2000, 100);
  try_hard_terms<float>(20, 40'000);
  try_hard_terms<double>(20, 40'000);
}

// Such terms use all bins, so a bucket takes many rounds. Some buckets have enough of them to be crowded.
TEST_F(IndexForms, AreExactOnHardTermsInBuckets) {
  try_hard_terms<float>(700, 20'000, 95);
  try_hard_terms<double>(400, 20'000, 83);
}

template <class T>
std::vector<result_t<T>> sums_of(const std::vector<std::vector<T>>& parts) {
  Assignment assignment{"", {}, parts.size()};
  std::vector<T> values;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    values.insert(values.end(), parts[part].begin(), parts[part].end());
    assignment.part_of.resize(values.size(), static_cast<std::int64_t>(part));
  }
  const DeviceIndices<int> indices(assignment);
  const DeviceArray<T> in(values);
  Workspace workspace(indices.layout);
  return written_by<result_t<T>>(parts.size(),
                                 [&](auto* out) { return sum(workspace, in.data(), out, indices.layout); });
}

template <class T>
void try_special_values() {
  const T inf = Limits<T>::infinity();
  const T nan = Limits<T>::quiet_NaN();
  const T most = Limits<T>::max();
  const T tiny = Limits<T>::denorm_min();
  expect_same_floats(sums_of<T>({{inf, 1},
                                 {-inf, -inf, most},
                                 {inf, -inf},
                                 {nan, 1},
                                 {most, most},
                                 {most, most, -most},
                                 {-most, -most},
                                 {most, tiny, -most},
                                 {-0.0, -0.0},
                                 {1, -1},
                                 {}}),
                     {inf, -inf, nan, nan, inf, most, -inf, tiny, 0, 0, 0});
}

TEST_F(IndexForms, KeepInfinitiesAndNanToTheirOwnParts) {
  try_special_values<float>();
  try_special_values<double>();
}

TEST_F(IndexForms, AddNarrowTypesInWideOnes) {
  expect_same_floats(sums_of<__half>({{60000.F, 60000.F, 0x1p-7F}, {0x1p-24F}}), {120000 + 0x1p-7F, 0x1p-24F});
  expect_same_floats(sums_of<__nv_bfloat16>({{0x1p100F, 3.F, -0x1p100F}, {0x1p-133F}}), {3, 0x1p-133F});
  EXPECT_EQ(sums_of<std::int8_t>({{127, 127}, {-128, -128, 1}}), (std::vector{254, -255}));
  EXPECT_EQ(sums_of<std::int32_t>({{INT32_MAX, 1}}), std::vector{INT32_MIN});
}

template <class T, class Op>
void try_extreme(const std::vector<T>& values, T initial, const std::vector<T>& expected) {
  const DeviceIndices<unsigned> indices({"pairs", {0, 0, 2, 2, 3, 3}, 4});
  const DeviceArray<T> in(values);
  const DeviceArray<T> on_device(std::vector{initial});
  Workspace workspace(indices.layout);
  const auto found = written_by<T>(
      4, [&](T* out) { return reduce(workspace, in.data(), out, indices.layout, Op{}, on_device.data()); });
  expect_same_floats(std::vector<double>(found.begin(), found.end()), {expected.begin(), expected.end()});
}

TEST_F(IndexForms, FindExtremesOverTheWholeRange) {
  try_extreme<float, Min>({0.0, -0.0, NAN, -1, INFINITY, INFINITY}, INFINITY, {-0.0, INFINITY, NAN, INFINITY});
  try_extreme<double, Max>({0.0, -0.0, -1, -NAN, -3, -2}, -INFINITY, {0.0, -INFINITY, NAN, -2});
  try_extreme<std::int64_t, Min>({INT64_MIN, INT64_MAX, 7, 9, -1, 1}, 8, {INT64_MIN, 8, 7, -1});
  try_extreme<std::int8_t, Max>({-128, -128, 127, -128, -3, -2}, -128, {-128, -128, 127, -2});
}

struct Halved {
  __device__ float operator()(std::int16_t x) const { return static_cast<float>(x) / 2; }
};

struct Backwards {
  double* last;
  __device__ double& operator[](std::ptrdiff_t index) const { return last[-index]; }
};

TEST_F(IndexForms, TakeTransformsIteratorsAndAnInitialValue) {
  const Assignment assignment = assignment_of(Skew::even, 5000, 300);
  const auto values = exact_values<std::int16_t>(5000, 1);
  std::vector<double> expected = totals_by(assignment.members(), values, 1, 20.0);
  for (double& total : expected) total /= 2;
  const DeviceIndices<int> indices(assignment);
  const DeviceArray<std::int16_t> in(values, 1);
  Workspace workspace(indices.layout);
  EXPECT_TRUE(writes(backwards(expected), [&](double* out) {
    return reduce(workspace, transformed(in.data(), Halved{}), Backwards{out + 299}, indices.layout, Plus{}, 10);
  }));
}

TEST_F(IndexForms, TakeManyPartsInBuckets) {
  Assignment assignment = assignment_of(Skew::even, 3000, tuning::most_accumulators(3000) + 77);
  assignment.part_of[5] = static_cast<std::int64_t>(assignment.parts) - 1;
  const auto values = exact_values<double>(3000, 1);
  const DeviceIndices<int> indices(assignment);
  const DeviceArray<double> in(values);
  TightWorkspace tight(indices.layout, 3000);
  EXPECT_TRUE(writes(totals_by(assignment.members(), values, 1, 0.0),
                     [&](double* out) { return sum(tight.workspace, in.data(), out, indices.layout); }));
}

template <class Index>
void try_strays(const std::vector<std::int64_t>& strays, std::size_t parts) {
  for (const std::int64_t stray : strays) {
    Assignment assignment = assignment_of(Skew::even, 9000, std::max<std::size_t>(parts, 1));
    assignment.parts = parts;
    for (const std::size_t position : {8999, 4321, 5000}) assignment.part_of[position] = stray;
    const auto values = exact_values<float>(9000, 1);
    const auto expected = totals_by(assignment.members(), values, 1, 0.0F);
    const DeviceIndices<Index> indices(assignment);
    const DeviceArray<float> in(values);
    const auto try_on = [&](const auto& layout) {
      TightWorkspace tight(layout, 9000);
      EXPECT_TRUE(writes(expected, [&](float* out) { return sum(tight.workspace, in.data(), out, layout); })) << stray;
      EXPECT_EQ(first_stray_in(tight.workspace), parts == 0 ? 0 : 4321) << stray;
    };
    try_on(indices.layout);
    try_on(wide(indices.layout, 1));
  }
}

TEST_F(IndexForms, LeaveOutStraysAndReportTheFirst) {
  try_strays<std::int32_t>({-1, 512, INT32_MIN, INT32_MAX}, 512);
  try_strays<std::int64_t>({-1, 1024, std::int64_t{1} << 32, INT64_MIN + 3}, 1024);
  try_strays<std::int32_t>({-1, 70'001}, 70'001);
  try_strays<std::int32_t>({0}, 0);
}

TEST_F(IndexForms, ReplayInAGraphWithNewIndices) {
  constexpr std::size_t n = 6000;
  constexpr std::size_t parts = 700;
  const auto values = exact_values<float>(2 * n, 1);
  const DeviceArray<float> in(values);
  const DeviceArray<int> index(n);
  const DeviceArray<float> of_numbers(parts);
  const DeviceArray<float> of_rows(2 * parts);
  const Indices indices{index.data(), n, parts};
  Workspace for_numbers(indices);
  Workspace for_rows(wide(indices, 2));
  const Stream stream;
  const Graph graph(stream, [&] {
    check(sum(for_numbers, in.data(), of_numbers.data(), indices, stream));
    check(sum(for_rows, in.data(), of_rows.data(), wide(indices, 2), stream));
  });
  for (const Skew skew : {Skew::equal, Skew::skewed, Skew::sorted}) {
    Assignment assignment = assignment_of(skew, n, parts);
    if (skew == Skew::skewed) assignment.part_of[7] = -1;
    index.write({assignment.part_of.begin(), assignment.part_of.end()});
    graph.replay(stream);
    EXPECT_EQ(of_numbers.read(), totals_by(assignment.members(), values, 1, 0.0F));
    EXPECT_EQ(of_rows.read(), totals_by(assignment.members(), values, 2, 0.0F));
    for (const Workspace* used : {&for_numbers, &for_rows})
      EXPECT_EQ(first_stray_in(*used), skew == Skew::skewed ? 7 : -1);
  }
}

TEST_F(IndexForms, RefuseMissingArraysSmallWorkspacesAndHugeSizes) {
  const DeviceArray<int> index(std::vector<int>(100));
  const DeviceArray<float> data(200);
  const Indices indices{index.data(), 100, 10};
  const auto call = [&](Workspace& workspace, const auto& layout) {
    return sum(workspace, data.data(), data.data(), layout);
  };
  Workspace plain(1000);
  EXPECT_EQ(call(plain, indices), cudaErrorInvalidValue);
  EXPECT_EQ(call(plain, wide(indices, 2)), cudaErrorInvalidValue);

  Workspace workspace(indices);
  EXPECT_EQ(call(workspace, Indices{index.data(), 101, 10}), cudaErrorInvalidValue);
  EXPECT_EQ(call(workspace, Indices{index.data(), 100, 11}), cudaErrorInvalidValue);
  EXPECT_EQ(call(workspace, Indices<int>{nullptr, 100, 10}), cudaErrorInvalidValue);
  EXPECT_EQ(sum(workspace, data.data(), static_cast<float*>(nullptr), indices), cudaErrorInvalidValue);

  const std::size_t huge = std::size_t{1} << 31U;
  Workspace boastful(huge);
  boastful.borrow_spare(data.data(), SIZE_MAX);
  EXPECT_EQ(call(boastful, Indices{index.data(), huge, 10}), cudaErrorInvalidValue);
  EXPECT_EQ(call(boastful, Indices{index.data(), 100, huge}), cudaErrorInvalidValue);
  EXPECT_EQ(call(boastful, wide(indices, SIZE_MAX / 2)), cudaErrorInvalidValue);
  boastful.borrow_spare(data.data() + 1, SIZE_MAX);
  EXPECT_EQ(call(boastful, indices), cudaErrorInvalidValue);
}

TEST(SpareSize, KeepsToItsStatedBounds) {
  for (const std::size_t n : {0, 1, 63, 4097, 1'000'003, 1 << 26, INT32_MAX}) {
    for (const std::size_t parts : {0, 1, 5000, 1 << 24, INT32_MAX}) {
      const Indices<int> indices{nullptr, n, parts};
      EXPECT_LE(Workspace::spare_bytes_for(indices),
                parts <= 32'000 ? 4096 + 536 * parts : (17 << 20) + 29 * n + 8 * parts);
      for (const std::size_t width : {1, 16, 4096}) {
        const std::size_t of_pieces = 4096 + n / 8 + (n * 3 / 5 + 64) * width;
        EXPECT_LE(Workspace::spare_bytes_for(wide(Segments<int>{nullptr, parts, n}, width)), of_pieces);
        EXPECT_LE(Workspace::spare_bytes_for(wide(indices, width)), of_pieces + 21 * n + 4 * parts);
      }
    }
  }
}

}  // namespace
}  // namespace sumscan::test
