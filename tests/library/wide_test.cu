// Reductions of segments and indices whose elements are rows.
#include <numeric>

#include "indices.cuh"

namespace sumscan::test {
namespace {

using WideRows = Scaled;
AT_BOTH_SCALES(WideRows);

template <class Layout>
std::vector<std::vector<std::size_t>> members_of(const Shape<Layout>& shape) {
  std::vector<std::vector<std::size_t>> members;
  for (const Part& part : shape.parts) {
    members.emplace_back(part.length);
    std::iota(members.back().begin(), members.back().end(), part.input);
  }
  return members;
}

/// Widths that make whole vectors take turns with others, and so do aligned inputs.
template <class T, class Layout>
void expect_sums(const Layout& layout, const std::vector<std::vector<std::size_t>>& members, std::size_t width,
                 std::size_t offset) {
  const auto values = exact_values<T>(layout.n * width, width);
  const DeviceArray<T> in(values, offset);
  TightWorkspace tight(wide(layout, width), values.size());
  EXPECT_TRUE(writes(totals_by(members, values, width, result_t<T>(0)),
                     [&](result_t<T>* out) { return sum(tight.workspace, in.data(), out, wide(layout, width)); }))
      << "width " << width << ", offset " << offset;
}

constexpr std::pair<std::size_t, std::size_t> widths_and_offsets[] = {{4, 0}, {1, 0}, {8, 0}, {3, 0}, {4, 1}};

TEST_P(WideRows, SegmentsMatchTheCpu) {
  std::size_t turn = 0;
  for_segments(GetParam(), [&](const auto& shape) {
    SCOPED_TRACE(shape.name);
    const auto [width, offset] = widths_and_offsets[turn++ % std::size(widths_and_offsets)];
    expect_sums<std::int32_t>(shape.layout, members_of(shape), width, offset);
  });
}

TEST_P(WideRows, IndicesMatchTheCpu) {
  std::size_t turn = 0;
  for_indices(GetParam(), [&](const Assignment& assignment, const auto& layout) {
    const auto [width, offset] = widths_and_offsets[turn++ % std::size(widths_and_offsets)];
    expect_sums<std::int32_t>(layout, assignment.members(), width, offset);
  });
}

using WideForms = GpuTest;

TEST_F(WideForms, CutSegmentsOfEveryLengthAroundAPiece) {
  Lengths lengths{"around pieces", {}};
  for (const std::size_t edge : {64, 128, 4096, 4160, 8192})
    lengths.of.insert(lengths.of.end(), {edge - 1, edge, edge + 1, 0, 1});
  for (const std::size_t before : {0, 1, 63, 4000}) {
    const auto shape = segments_of<int>(lengths, before, 70);
    expect_sums<float>(shape.layout, members_of(shape), 4, 0);
  }
}

TEST_F(WideForms, TakeEveryWidthAndNarrowTypes) {
  const auto shape = segments_of<int>({"mixed", {3, 0, 130, 1, 17}});
  for (const std::size_t width : {0, 2, 12, 16, 33, 516, 1027}) {
    expect_sums<__nv_bfloat16>(shape.layout, members_of(shape), width, 0);
    expect_sums<std::uint8_t>(shape.layout, members_of(shape), width, 0);
    expect_sums<double>(shape.layout, members_of(shape), width, width % 3);
  }
}

struct Numeral {
  std::uint64_t value;
  std::uint64_t scale;
  std::uint64_t unused;
};

/// It neither commutes nor names an identity.
struct Append {
  __host__ __device__ Numeral operator()(const Numeral& a, const Numeral& b) const {
    return {a.value * b.scale + b.value, a.scale * b.scale, 0};
  }
};

TEST_F(WideForms, KeepTheOrderOfAPartsRows) {
  for (const std::size_t parts : {3, 700, 300'000}) {
    const Assignment assignment = assignment_of(Skew::skewed, 9000, parts);
    std::vector<Numeral> values;
    for (const std::uint64_t value : exact_values<std::uint64_t>(9000, 1)) values.push_back({value, 31, 0});
    const DeviceIndices<int> indices(assignment);
    const DeviceArray<Numeral> in(values);
    const Numeral initial{5, 7, 0};
    Workspace workspace(wide(indices.layout, 1));
    EXPECT_TRUE(writes(totals_by(assignment.members(), values, 1, initial, Append{}), [&](Numeral* out) {
      return reduce(workspace, in.data(), out, wide(indices.layout, 1), Append{}, initial);
    })) << parts;
  }
}

TEST_F(WideForms, TakeExtremesAndDots) {
  const auto shape = segments_of<std::int64_t>({"mixed", {3, 0, 200, 1}});
  const auto rows = wide(shape.layout, 8);
  const auto values = exact_values<float>(shape.inputs * 8, 1);
  std::vector<float> squares = values;
  for (float& value : squares) value *= value;
  const DeviceArray<float> in(values);
  Workspace workspace(rows);
  const auto greatest = [](float a, float b) { return std::max(a, b); };
  EXPECT_TRUE(writes(totals_by(members_of(shape), values, 8, -INFINITY, greatest),
                     [&](float* out) { return reduce(workspace, in.data(), out, rows, Max{}, -INFINITY); }));
  EXPECT_TRUE(writes(totals_by(members_of(shape), squares, 8, 0.0F),
                     [&](float* out) { return dot(workspace, in.data(), in.data(), out, rows); }));
}

template <class Layout>
std::vector<float> sums_of(const std::vector<float>& values, const Layout& rows, std::size_t parts,
                           std::size_t offset = 0) {
  const DeviceArray<float> in(values, offset);
  Workspace workspace(rows);
  return written_by<float>(parts * rows.width, [&](float* out) { return sum(workspace, in.data(), out, rows); });
}

TEST_F(WideForms, GiveAPartBitsThatFollowFromItsOwnRowsAlone) {
  constexpr std::size_t width = 4;
  const Assignment assignment = assignment_of(Skew::skewed, 12'000, 40);
  const auto values = rounded_values<float>(12'000 * width, 1);
  const DeviceIndices<int> indices(assignment);
  const std::vector<float> together = sums_of(values, wide(indices.layout, width), 40);

  const auto members = assignment.members();
  for (const std::size_t part : {0, 1, 39}) {
    std::vector<float> last_column(11, NAN);
    for (const std::size_t row : members[part]) last_column.push_back(values[row * width + width - 1]);
    const auto alone = segments_of<int>({"alone", {members[part].size()}}, 11);
    EXPECT_TRUE(same_bits(sums_of(last_column, wide(alone.layout, 1), 1, 1), &together[part * width + width - 1]))
        << part;
  }
}

TEST_F(WideForms, TakePreparedIndicesManyTimes) {
  Assignment assignment = assignment_of(Skew::skewed, 9000, 1000);
  assignment.part_of[77] = 1000;
  const DeviceIndices<std::int64_t> indices(assignment);
  const DeviceArray<int> order(9000, 1);
  const DeviceArray<int> offsets(1001, 1);
  const PreparedIndices prepared{order.data(), offsets.data(), 9000, 1000};
  TightWorkspace tight(wide(indices.layout, 1), 9000);
  check(prepare_indices(tight.workspace, indices.layout, prepared));
  EXPECT_EQ(first_stray_in(tight.workspace), 77);

  std::vector<int> expected_order;
  std::vector<int> expected_offsets{0};
  for (const auto& positions : assignment.members()) {
    expected_order.insert(expected_order.end(), positions.begin(), positions.end());
    expected_offsets.push_back(static_cast<int>(expected_order.size()));
  }
  expected_order.push_back(77);
  EXPECT_EQ(order.read(), expected_order);
  EXPECT_EQ(offsets.read(), expected_offsets);
  for (const std::size_t width : {1, 8}) {
    const auto values = rounded_values<float>(9000 * width, width);
    EXPECT_TRUE(same_bits(sums_of(values, wide(prepared, width), 1000),
                          sums_of(values, wide(indices.layout, width), 1000).data()));
  }
  EXPECT_EQ(prepare_indices(tight.workspace, indices.layout, {order.data(), offsets.data(), 9000, 999}),
            cudaErrorInvalidValue);
  EXPECT_EQ(prepare_indices(tight.workspace, indices.layout, {order.data(), nullptr, 9000, 1000}),
            cudaErrorInvalidValue);
}

TEST_F(WideForms, StayInsideTheirArraysWithBadOffsets) {
  constexpr std::size_t n = 5000;
  const DeviceArray<float> in(exact_values<float>(n * 4, 1));
  std::mt19937_64 random(1);
  for (const std::uint64_t range : {std::uint64_t{n}, 3 * std::uint64_t{n}, UINT64_MAX}) {
    std::vector<std::int64_t> values(301);
    for (std::int64_t& value : values) value = static_cast<std::int64_t>(random() % range);
    const DeviceArray<std::int64_t> offsets(values);
    const auto rows = wide(Segments{offsets.data(), 300, n}, 4);
    TightWorkspace tight(rows, n * 4);
    EXPECT_EQ(written_by<float>(1200, [&](float* out) { return sum(tight.workspace, in.data(), out, rows); }).size(),
              1200);
  }
}

}  // namespace
}  // namespace sumscan::test
