// The layouts with other sources, monoids and sinks than a plain sum's.
#include "parts.cuh"

namespace sumscan::test {
namespace {

using PartForms = Scaled;
AT_BOTH_SCALES(PartForms);

/// Extra unused words make it wider.
template <class T, int Extra>
struct Line {
  T word[2 + Extra];  // the slope and the offset
};

/// It neither commutes nor names an identity. All slopes in the data are odd, so an even one is not from there.
struct ComposeLines {
  int* strangers = nullptr;
  template <class T, int Extra>
  __host__ __device__ Line<T, Extra> operator()(const Line<T, Extra>& f, const Line<T, Extra>& g) const {
    if ((f.word[0] & g.word[0] & 1U) == 0) *strangers = 1;
    return {{static_cast<T>(g.word[0] * f.word[0]), static_cast<T>(g.word[0] * f.word[1] + g.word[1])}};
  }
};

template <class T, int Extra = 0>
struct Lines {
  using Value = Line<T, Extra>;
  static constexpr Value initial{{3, 5}};
  DeviceArray<Value> initial_on_device{std::vector<Value>{initial}};
  std::vector<Value> values;
  DeviceArray<Value> in;
  DeviceArray<int> strangers{std::vector<int>{0}};
  ComposeLines op{strangers.data()};
  Workspace workspace;

  template <class Layout>
  explicit Lines(const Shape<Layout>& shape) : values(shape.inputs), in(shape.inputs, 1), workspace(shape.elements) {
    std::mt19937_64 random(shape.inputs);
    for (Value& value : values) value = {{static_cast<T>(random() | 1U), static_cast<T>(random())}};
    in.write(values);
  }

  template <class Layout>
  void expect_reduction(const Shape<Layout>& shape) {
    const Value start = initial;
    EXPECT_TRUE(writes(totals_of(shape, values, std::optional(start), op), [&](Value* out) {
      return reduce(workspace, in.data(), out, shape.layout, op, initial_on_device.data());
    })) << shape.name;
  }

  void expect_reduction(const Shape<Keys<const int*>>& shape) {
    const DeviceArray<int> keys(shape.parts.size());
    const DeviceArray<int> count(1);
    EXPECT_TRUE(writes(totals_of(shape, values, std::optional<Value>(), op), [&](Value* out) {
      return reduce_by_key(workspace, shape.layout.keys, in.data(), keys.data(), out, count.data(), shape.elements, op);
    })) << shape.name;
  }

  template <class Layout>
  void expect_all(const Shape<Layout>& shape) {
    const Value start = initial;
    expect_reduction(shape);
    EXPECT_TRUE(writes(scans_of(shape, values, {}, std::optional<Value>(), op), [&](Value* out) {
      return inclusive_scan(workspace, in.data(), out, shape.layout, op, no_initial);
    })) << shape.name;
    EXPECT_TRUE(writes(scans_of(shape, values, {true}, std::optional(start), op), [&](Value* out) {
      return exclusive_scan(workspace, in.data(), out, shape.layout, op, start);
    })) << shape.name;
    EXPECT_EQ(strangers.read()[0], 0) << shape.name;
  }
};

TEST_P(PartForms, AnOperatorKeepsItsOrderAndSeesOnlyElements) {
  for_all_layouts(GetParam(), [](const auto& shape) { Lines<std::uint32_t>(shape).expect_all(shape); });
}

using LayoutForms = GpuTest;

TEST_F(LayoutForms, TakeTheWidestAndNarrowestElements) {
  const auto widest = [](const auto& shape) { Lines<std::uint64_t, 2>(shape).expect_all(shape); };
  for_all_layouts(Scale::small, widest);
  const auto narrowest = [](const auto& shape) {
    Workspace workspace(shape.elements);
    const auto values = exact_values<std::uint8_t>(shape.inputs, 1);
    const DeviceArray<std::uint8_t> in(values, 1);
    const auto greater = [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); };
    EXPECT_TRUE(writes(totals_of(shape, values, std::optional<std::uint8_t>(9), greater), [&](std::uint8_t* out) {
      return reduce(workspace, in.data(), out, shape.layout, Max{}, 9);
    })) << shape.name;
  };
  for_segments(Scale::small, in_both_kernels(narrowest));
}

TEST_P(PartForms, ArgmaxCountsFromTheStartOfThePart) {
  for_counted_layouts(GetParam(), [](const auto& shape) {
    Workspace workspace(shape.elements);
    std::mt19937_64 random(shape.inputs);
    std::vector<float> values(shape.inputs);
    for (float& value : values) value = random() % 20'000 == 0 ? NAN : static_cast<float>(random() % 500) - 499;
    std::vector<float> greatest;
    std::vector<std::int64_t> indices;
    for (const Part& part : shape.parts) {
      greatest.push_back(-INFINITY);
      indices.push_back(-1);
      for (std::size_t i = 0; i < part.length && !std::isnan(greatest.back()); ++i) {
        if (values[part.input + i * part.step] <= greatest.back()) continue;
        greatest.back() = values[part.input + i * part.step];
        indices.back() = static_cast<std::int64_t>(i);
      }
    }
    const DeviceArray<float> in(values);
    const DeviceArray<float> found(greatest.size());
    EXPECT_TRUE(writes(indices, [&](std::int64_t* out) {
      return argmax(workspace, in.data(), found.data(), out, shape.layout);
    })) << shape.name;
    EXPECT_TRUE(same_bits(found.read(), greatest.data())) << shape.name;
  });
}

/// Every second element of an array.
template <class T>
struct Spaced {
  T* data;
  __device__ T& operator[](std::ptrdiff_t index) const { return data[2 * index]; }
};

struct Tripled {
  __device__ int operator()(std::int16_t x) const { return 3 * x; }
};

TEST_F(LayoutForms, TakeDotsTransformsAndIterators) {
  const auto try_on = [](const auto& shape) {
    Workspace workspace(shape.elements);
    const auto values = exact_values<std::int16_t>(2 * shape.inputs, 2);
    const DeviceArray<std::int16_t> in(values, 1);
    const auto tripled = transformed(Spaced<std::int16_t>{in.data()}, Tripled{});
    std::vector<std::int64_t> triples(shape.inputs);
    std::vector<std::int64_t> products(shape.inputs);
    for (std::size_t i = 0; i < shape.inputs; ++i) {
      triples[i] = std::int64_t{3} * values[2 * i];
      products[i] = triples[i] * values[i];
    }
    EXPECT_TRUE(writes(totals_of(shape, products, std::optional<std::int64_t>(0)), [&](std::int64_t* out) {
      return dot(workspace, tripled, in.data(), out, shape.layout);
    })) << shape.name;
    std::vector<int> spaced;
    for (const int total : scans_of(shape, triples, {false, true}, std::optional<int>(0)))
      spaced.insert(spaced.end(), {total, -1});
    EXPECT_TRUE(writes(spaced, [&](int* out) {
      return inclusive_scan(workspace, tripled, Spaced<int>{out}, reversed(shape.layout));
    })) << shape.name;
  };
  for_rows(Scale::small, try_on);
  for_columns(Scale::small, in_both_kernels(try_on));
}

// Narrow elements are staged as they are, at any place in a vector, and a scan spreads them over wider cells.
TEST_F(LayoutForms, TakeNarrowElementsAtAnyAddress) {
  for_counted_layouts(Scale::small, [](const auto& shape) {
    Workspace workspace(shape.elements);
    const auto values = exact_values<std::int16_t>(shape.inputs, 3);
    const DeviceArray<std::int16_t> in(values, shape.elements % 3 == 0 ? 0 : shape.inputs % 8);
    EXPECT_TRUE(writes(totals_of(shape, values, std::optional<int>(0)), [&](int* out) {
      return sum(workspace, in.data(), out, shape.layout);
    })) << shape.name;
    EXPECT_TRUE(writes(scans_of(shape, values, {}, std::optional<int>(0)), [&](int* out) {
      return inclusive_scan(workspace, in.data(), out, shape.layout);
    })) << shape.name;
    EXPECT_TRUE(writes(scans_of(shape, values, {false, true}, std::optional<int>(0)), [&](int* out) {
      return inclusive_scan(workspace, in.data(), out, reversed(shape.layout));
    })) << shape.name;
  });
}

// Rows of these widths are padded in shared memory, and move in clumps if both arrays are aligned.
TEST_F(LayoutForms, TakeAlignedRowsOfNarrowElements) {
  for (const std::size_t width : {16, 32, 64, 96, 128, 256, 384, 512, 1024, 4096}) {
    for (const std::size_t gap : {0, 8}) {
      const auto shape = shape_of(Rows{3 + 9000 / width, width, width + gap});
      Workspace workspace(shape.elements);
      const auto values = exact_values<std::int16_t>(shape.inputs, 3);
      const DeviceArray<std::int16_t> in(values);
      const DeviceArray<int> out(shape.elements);
      check(exclusive_scan(workspace, in.data(), out.data(), shape.layout));
      EXPECT_EQ(out.read(), scans_of(shape, values, {true}, std::optional<int>(0))) << shape.name;
      check(inclusive_scan(workspace, in.data(), out.data(), reversed(shape.layout)));
      EXPECT_EQ(out.read(), scans_of(shape, values, {false, true}, std::optional<int>(0))) << shape.name;
    }
  }
}

TEST_F(LayoutForms, CompareKeysAsNumbersAndKeepTheFirst) {
  const std::vector<double> keys{-0.0, 0.0, NAN, NAN, 2, 2, 2, 0.0};
  Workspace workspace(keys.size());
  const DeviceArray<double> in_keys(keys);
  const DeviceArray<__half> in(std::vector<__half>(keys.size(), __half(1.5F)));
  const DeviceArray<float> out(5);
  const DeviceArray<int> count(1);
  EXPECT_TRUE(writes(std::vector<double>{-0.0, NAN, NAN, 2, 0.0}, [&](double* keys_out) {
    return sum_by_key(workspace, in_keys.data(), in.data(), keys_out, out.data(), count.data(), keys.size());
  }));
  EXPECT_EQ(out.read(), (std::vector<float>{3, 1.5, 1.5, 4.5, 1.5}));
  EXPECT_EQ(count.read()[0], 5);
}

TEST_F(LayoutForms, AccurateScansOfRowsAreWithinAnUlp) {
  for_rows(Scale::small, [](const auto& shape) {
    Workspace workspace(shape.elements);
    const auto values = weights<float>(shape.inputs, 12, 3);
    const DeviceArray<float> in(values);
    const auto truth = scans_of(shape, values, {}, std::optional<double>(0));
    const auto totals = written_by<float>(
        shape.elements, [&](float* out) { return accurate_inclusive_scan(workspace, in.data(), out, shape.layout); });
    for (std::size_t i = 0; i < totals.size(); ++i) ASSERT_NEAR(totals[i], truth[i], truth[i] * 0x1p-24 * 1.001) << i;
  });
}

/// Each row is pairs that cancel, spread over `binades`, and then one small value, which is so its exact sum.
template <class T>
void expect_exact_rows(const Rows& rows, int binades) {
  const auto shape = shape_of(rows);
  Workspace workspace(shape.elements);
  std::mt19937_64 random(rows.width);
  std::vector<T> values(shape.inputs, NAN);
  std::vector<T> expected;
  for (const Part& part : shape.parts) {
    T* const row = values.data() + part.input;
    // Only some rows are too wide in range for registers.
    const int range = expected.size() % 5 == 0 ? binades : 1;
    const auto draw = [&] {
      return std::ldexp(static_cast<T>(1 + random() % 999'983), static_cast<int>(random() % range));
    };
    std::fill_n(row, part.length, T(0));
    for (std::size_t i = 1; i + 1 < part.length; i += 2) row[i + 1] = -(row[i] = draw());
    const T specials[] = {INFINITY, -std::numeric_limits<T>::denorm_min(), 0};
    expected.push_back(part.length == 0 ? 0 : row[0] = random() % 9 == 0 ? specials[random() % 3] : draw());
    std::shuffle(row, row + part.length, random);
  }
  const DeviceArray<T> in(values, 1);
  const DeviceArray<T> ones(std::vector<T>(shape.inputs, 1));
  EXPECT_TRUE(writes(expected, [&](T* out) { return exact_sum(workspace, in.data(), out, rows); })) << shape.name;
  EXPECT_TRUE(writes(expected, [&](T* out) { return exact_dot(workspace, in.data(), ones.data(), out, rows); }))
      << shape.name;
}

TEST_F(LayoutForms, ExactSumsOfRowsAreExact) {
  for (const Rows rows : {Rows{0, 3}, Rows{5, 0}, Rows{300, 1}, Rows{300, 7}, Rows{150, 9, 11}, Rows{40, 257},
                          Rows{11, 4096}, Rows{6, 4097, 4099}, Rows{7, 70'001}, Rows{2, 100'001, 100'002}}) {
    expect_exact_rows<float>(rows, 100);
    expect_exact_rows<double>(rows, 900);
  }
}

}  // namespace
}  // namespace sumscan::test
