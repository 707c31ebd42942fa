// What the layouts promise of floats: batch invariance, repeatable bits, monotonic scans, and parts that never mix.
#include "parts.cuh"

namespace sumscan::test {
namespace {

using FloatParts = Scaled;
AT_BOTH_SCALES(FloatParts);

template <class Layout>
std::vector<float> sums(Workspace& workspace, const Shape<Layout>& shape, const float* in) {
  return written_by<float>(shape.parts.size(), [&](float* out) { return sum(workspace, in, out, shape.layout); });
}

std::vector<float> sums(Workspace& workspace, const Shape<Keys<const int*>>& shape, const float* in) {
  const DeviceArray<int> keys(shape.parts.size());
  const DeviceArray<int> count(1);
  return written_by<float>(shape.parts.size(), [&](float* out) {
    return sum_by_key(workspace, shape.layout.keys, in, keys.data(), out, count.data(), shape.elements);
  });
}

template <class Layout, class T>
std::vector<T> scans(Workspace& workspace, const Shape<Layout>& shape, const T* in) {
  return written_by<T>(shape.elements, [&](T* out) { return inclusive_scan(workspace, in, out, shape.layout); });
}

template <class T, class Layout>
void expect_monotonic(const Shape<Layout>& shape) {
  Workspace workspace(shape.elements);
  const auto values = weights<T>(shape.inputs, 12, shape.inputs);
  const DeviceArray<T> in(values);
  const auto inclusive = scans(workspace, shape, in.data());
  const auto exclusive =
      written_by<T>(shape.elements, [&](T* out) { return exclusive_scan(workspace, in.data(), out, shape.layout); });
  const auto truth = scans_of(shape, values, {}, std::optional<long double>(0), std::plus<>());
  for (const Part& part : shape.parts) {
    T before = 0;
    for (std::size_t i = 0; i < part.length; ++i) {
      const std::size_t place = part.output + i * part.step;
      const T total = inclusive[place];
      const bool rises = values[part.input + i * part.step] == 0 ? total == before : total >= before;
      const bool near = std::abs(total - truth[place]) <= truth[place] * 64 * std::numeric_limits<T>::epsilon();
      ASSERT_TRUE(rises && near && exclusive[place] == before) << shape.name << ", at " << place;
      before = total;
    }
  }
}

TEST_P(FloatParts, ScansAreMonotonicWithinAPart) {
  for_all_layouts(GetParam(), [](const auto& shape) { expect_monotonic<float>(shape); });
  for_rows(GetParam(), [](const auto& shape) { expect_monotonic<double>(shape); });
}

TEST_P(FloatParts, BitsDependOnNeitherTheRunNorTheAlignmentNorOtherParts) {
  for_all_layouts(GetParam(), [](const auto& shape) {
    if (shape.inputs < shape.elements) return;  // these rows share elements
    Workspace workspace(shape.elements);
    Workspace other(64 * shape.elements);
    auto values = rounded_values<float>(shape.inputs, 1);
    const DeviceArray<float> clean(values);
    const auto clean_sums = sums(workspace, shape, clean.data());
    const auto clean_scans = scans(workspace, shape, clean.data());

    const float poisons[] = {NAN, INFINITY, -3e38F};
    std::vector<float> spoilt(values.size());
    for (std::size_t i = 0; i < spoilt.size(); ++i) spoilt[i] = poisons[i % 3];
    const auto for_spared = [&](const auto& visit) {
      for (std::size_t index = shape.parts.size() > 1 ? 1 : 0; index < shape.parts.size(); index += 3) {
        const Part& part = shape.parts[index];
        for (std::size_t i = 0; i < part.length; ++i)
          visit(index, part.input + i * part.step, part.output + i * part.step);
      }
    };
    for_spared([&](std::size_t /*part*/, std::size_t input, std::size_t /*output*/) { spoilt[input] = values[input]; });
    const DeviceArray<float> dirty(spoilt, 3);
    const auto dirty_sums = sums(other, shape, dirty.data());
    const auto dirty_scans = scans(other, shape, dirty.data());
    std::size_t changed = 0;
    for_spared([&](std::size_t part, std::size_t /*input*/, std::size_t output) {
      if (dirty_sums[part] != clean_sums[part] || dirty_scans[output] != clean_scans[output]) ++changed;
    });
    EXPECT_EQ(changed, 0) << shape.name;
  });
}

using FloatLayouts = GpuTest;

TEST_F(FloatLayouts, KeepNegativeZerosAndGiveAnEmptyPartPositiveZero) {
  for_all_layouts(Scale::small, [](const auto& shape) {
    Workspace workspace(shape.elements);
    const std::vector<float> values(shape.inputs, -0.0F);
    const DeviceArray<float> in(values);
    EXPECT_TRUE(same_bits(sums(workspace, shape, in.data()), totals_of(shape, values, std::optional<float>()).data()))
        << shape.name;
    EXPECT_TRUE(same_bits(scans(workspace, shape, in.data()), std::vector<float>(shape.elements, -0.0F).data()))
        << shape.name;
  });
}

/// For each row: its sum, dot, scan and recurrence, joined.
std::vector<std::vector<float>> outputs_by_row(const Rows& rows, const std::vector<float>& values, std::size_t offset) {
  const auto shape = shape_of(rows);
  Workspace workspace(shape.elements);
  const DeviceArray<float> data(values, offset);
  const float* const in = data.data();
  const std::vector<float> all[] = {
      sums(workspace, shape, in),
      written_by<float>(rows.count, [&](float* out) { return dot(workspace, in, in, out, rows); }),
      scans(workspace, shape, in),
      written_by<float>(shape.elements, [&](float* out) { return linear_recurrence(workspace, in, in, out, rows); })};
  std::vector<std::vector<float>> by_row(rows.count);
  for (const auto& outputs : all) {
    const std::size_t each = outputs.size() / rows.count;
    for (std::size_t i = 0; i < outputs.size(); ++i) by_row[i / each].push_back(outputs[i]);
  }
  return by_row;
}

TEST_F(FloatLayouts, ARowHasTheSameBitsInAnyBatch) {
  for (const std::size_t width : {2,   3,    7,    21,   22,   43,   44,   100,  129,    256,     401,
                                  672, 1000, 1377, 2049, 4096, 4225, 5505, 8065, 32'000, 151'936, 300'001}) {
    const auto row = rounded_values<float>(width, width);
    const auto alone = outputs_by_row({1, width}, row, 0)[0];
    for (const std::size_t gap : {0, 3}) {
      const Rows rows{5 + gap + 12'000 / width, width, width + gap};
      // Copies of the row, at every kind of place, with other rows between some of them.
      auto values = rounded_values<float>(shape_of(rows).inputs, gap);
      const auto is_copy = [&](std::size_t index) { return index % 7 != gap; };
      for (std::size_t index = 0; index < rows.count; ++index) {
        if (is_copy(index)) std::copy(row.begin(), row.end(), values.data() + index * rows.stride);
      }
      const auto batch = outputs_by_row(rows, values, 1 + gap);
      for (std::size_t index = 0; index < rows.count; ++index) {
        if (!is_copy(index)) continue;
        ASSERT_TRUE(same_bits(batch[index], alone.data())) << "row " << index << " of width " << width;
      }
    }
  }
}

// Any GPU, and the portable path, must give this hash. A change of tuning changes it.
TEST_F(FloatLayouts, BitsAgreeBetweenGpus) {
  std::uint64_t hash = 0;
  const auto absorb = [&](const auto& shape) {
    Workspace workspace(shape.elements);
    const DeviceArray<float> in(rounded_values<float>(shape.inputs, 2));
    for (const auto& outputs : {sums(workspace, shape, in.data()), scans(workspace, shape, in.data())}) {
      for (const float output : outputs) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, &output, sizeof bits);
        hash = (hash ^ bits) * 0x100000001b3U;
      }
    }
  };
  for_rows(Scale::small, absorb);
  for_columns(Scale::small, in_both_kernels(absorb));
  Lengths squares;
  for (std::size_t i = 0; i < 300; ++i) squares.of.push_back(i * i % 20'011);
  absorb(segments_of<int>(squares));
  absorb(segments_of<int>({"fewer squares", {squares.of.begin(), squares.of.begin() + 100}}));
  absorb(keys_of(squares));
  EXPECT_EQ(hash, 15653679713905301934U);
}

}  // namespace
}  // namespace sumscan::test
