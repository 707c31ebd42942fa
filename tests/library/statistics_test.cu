// Means, variances and sums of exponentials, and the running product, maximum and sum of exponentials, against loops in
// long double.
#include <functional>

#include "indices.cuh"

namespace sumscan::test {
namespace {

using Long = long double;
using Statistics = Scaled;
AT_BOTH_SCALES(Statistics);

constexpr float infinity = INFINITY;

Long mean_of(const std::vector<Long>& values) {
  Long sum = 0;
  for (const Long value : values) sum += value;
  return sum / static_cast<Long>(values.size());
}

Long variance_of(const std::vector<Long>& values) {
  std::vector<Long> squares = values;
  for (Long& square : squares) square -= values[0];  // or even this mean would round too much
  const Long mean = mean_of(squares);
  for (Long& square : squares) square = (square - mean) * (square - mean);
  return mean_of(squares);
}

Long log_add(Long a, Long b) {
  return a == b ? a + std::log(2.0L) : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

Long log_sum_of(const std::vector<Long>& values) {
  Long total = -infinity;
  for (const Long value : values) total = log_add(total, value);
  return total;
}

template <class T, class Expected = Long>
testing::AssertionResult near(const std::vector<T>& actual, const std::vector<Expected>& expected, double relative,
                              double absolute = 0) {
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool same = actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]));
    const bool close =
        std::isfinite(expected[i]) && std::abs(actual[i] - expected[i]) <= relative * std::abs(expected[i]) + absolute;
    if (!same && !close)
      return testing::AssertionFailure() << "at " << i << ": " << actual[i] << ", expected " << expected[i];
  }
  return testing::AssertionSuccess();
}

template <class Layout, class T>
std::vector<Long> for_each_part(const Shape<Layout>& shape, const std::vector<T>& values,
                                Long (*reduce)(const std::vector<Long>&)) {
  std::vector<Long> results;
  for (const Part& part : shape.parts) {
    std::vector<Long> own(part.length);
    for (std::size_t i = 0; i < part.length; ++i) own[i] = values[part.input + i * part.step];
    results.push_back(reduce(own));
  }
  return results;
}

/// Around `middle`, with a spread of about 1.
template <class T>
std::vector<T> around(double middle, std::size_t n) {
  std::vector<T> values = rounded_values<T>(n, n);
  for (T& value : values) value = static_cast<T>(middle + 4 * value);
  return values;
}

/// These calls share their kernels with the sums, so every third shape is enough.
template <class Visit>
auto every_third(const Visit& visit) {
  return [visit, turn = std::make_shared<int>(0)](const auto& shape) {
    SCOPED_TRACE(shape.name);
    if ((*turn)++ % 3 == 0) visit(shape);
  };
}

TEST_P(Statistics, ReductionsOfLargeValuesKeepTheirDigits) {
  for_counted_layouts(
      GetParam(), every_third([](const auto& shape) {
        const auto values = around<float>(1e4, shape.inputs);
        const DeviceArray<float> in(values, 1);
        Workspace workspace(shape.elements);
        const auto results = [&](const auto& call) { return written_by<float>(shape.parts.size(), call); };
        EXPECT_TRUE(near(results([&](float* out) { return mean(workspace, in.data(), out, shape.layout); }),
                         for_each_part(shape, values, mean_of), 1e-6));
        EXPECT_TRUE(near(results([&](float* out) { return var(workspace, in.data(), out, shape.layout); }),
                         for_each_part(shape, values, variance_of), 2e-5));
        EXPECT_TRUE(near(results([&](float* out) { return logsumexp(workspace, in.data(), out, shape.layout); }),
                         for_each_part(shape, values, log_sum_of), 2e-7));
      }));
}

TEST_P(Statistics, ScansMatchALoop) {
  for_all_layouts(
      GetParam(), every_third([](const auto& shape) {
        std::vector<float> values = around<float>(0, shape.inputs);
        const DeviceArray<float> in(values, 1);
        Workspace workspace(shape.elements);
        const auto results = [&](const auto& call) { return written_by<float>(shape.elements, call); };
        EXPECT_TRUE(near(results([&](float* out) { return logcumsumexp(workspace, in.data(), out, shape.layout); }),
                         scans_of(shape, values, {}, std::optional<Long>(), log_add), 0, 1e-5));

        // Pairs of powers of two whose product is 1 in size keep every running product exact, and in range.
        for (const Part& part : shape.parts) {
          for (std::size_t i = 0; i < part.length; ++i) {
            const std::size_t place = part.input + i * part.step;
            values[place] =
                std::copysign(std::ldexp(1.0F, (i % 2 == 0 ? 1 : -1) * static_cast<int>(i / 2 % 100)), values[place]);
          }
        }
        in.write(values);
        EXPECT_TRUE(near(results([&](float* out) { return cumprod(workspace, in.data(), out, shape.layout); }),
                         scans_of(shape, values, {}, std::optional<float>(), std::multiplies<>()), 0));
      }));
}

using StatisticForms = GpuTest;

template <class T>
std::vector<T> flat_statistics(const std::vector<T>& values, double correction = 0) {
  Workspace workspace(values.size());
  const DeviceArray<T> in(values);
  const DeviceArray<T> out(3);
  check(mean(workspace, in.data(), out.data(), values.size()));
  check(var(workspace, in.data(), out.data() + 1, values.size(), correction));
  check(logsumexp(workspace, in.data(), out.data() + 2, values.size()));
  return out.read();
}

TEST_F(StatisticForms, SurviveAnOutlierAtTheStart) {
  for (const std::size_t n : {2, 100, 5000, 300'001}) {
    std::vector<float> values = around<float>(0, n);
    values[0] = 1e6;
    const std::vector<Long> wide(values.begin(), values.end());
    EXPECT_TRUE(near(flat_statistics(values), {mean_of(wide), variance_of(wide), 1e6}, 1e-5)) << n;
  }
}

/// One thread may take a whole short part, so its first element must not stay the pivot.
TEST_F(StatisticForms, AnOutlierAtTheStartOfEachPartCostsNoDigits) {
  constexpr std::size_t parts = 40;
  for (const std::size_t length : {7, 37, 63, 127}) {
    std::vector<float> rows = around<float>(0, parts * length);
    std::vector<float> columns(rows.size());
    std::vector<Long> expected;
    for (std::size_t part = 0; part < parts; ++part) {
      const auto row = rows.begin() + static_cast<std::ptrdiff_t>(part * length);
      *row *= 1e7F;
      expected.push_back(variance_of({row, row + static_cast<std::ptrdiff_t>(length)}));
      for (std::size_t i = 0; i < length; ++i) columns[i * parts + part] = rows[part * length + i];
    }
    const auto variances = [&](const std::vector<float>& values, auto layout, Workspace workspace) {
      const DeviceArray<float> in(values);
      return written_by<float>(parts, [&](float* out) { return var(workspace, in.data(), out, layout); });
    };
    const DeviceArray<int> offsets(std::vector<int>{0, static_cast<int>(length)});
    const auto one_segment = wide(Segments{offsets.data(), 1, length}, parts);
    const double bound = static_cast<double>(length + 8) * 0x1p-24;  // that of a sum by a loop
    EXPECT_TRUE(near(variances(rows, Rows{parts, length}, Workspace(rows.size())), expected, bound)) << length;
    EXPECT_TRUE(near(variances(columns, Columns{length, parts}, Workspace(rows.size())), expected, bound)) << length;
    EXPECT_TRUE(near(variances(columns, one_segment, Workspace(one_segment)), expected, bound)) << length;
  }
}

// Rows of whole packs are padded in shared memory, and are read in another way if they are aligned.
TEST_F(StatisticForms, AVarianceHasTheSameBitsAtAnyAddress) {
  for (const std::size_t width : {16, 32, 64, 128, 256}) {
    for (const std::size_t gap : {0, 1, 4}) {
      const auto shape = shape_of(Rows{77, width, width + gap});
      const auto values = around<float>(100, shape.inputs);
      Workspace workspace(shape.elements);
      const auto variances = [&](std::size_t offset) {
        const DeviceArray<float> in(values, offset);
        return written_by<float>(77, [&](float* out) { return var(workspace, in.data(), out, shape.layout); });
      };
      EXPECT_TRUE(near(variances(0), for_each_part(shape, values, variance_of), 2e-5)) << shape.name;
      EXPECT_EQ(variances(0), variances(1)) << shape.name;
    }
  }
}

TEST_F(StatisticForms, GiveWhatTheMathematicsDoesAtTheEdges) {
  EXPECT_TRUE(near(flat_statistics<float>({}), {NAN, NAN, -infinity}, 0));
  EXPECT_TRUE(near(flat_statistics<float>({3}), {3, 0, 3}, 0));
  EXPECT_TRUE(near(flat_statistics<float>({3}, 1), {3, NAN, 3}, 0));
  EXPECT_TRUE(near(flat_statistics<float>({1, 3}, 1), {2, 2, log_add(1, 3)}, 1e-6));
  EXPECT_TRUE(near(flat_statistics<float>({infinity}), {infinity, NAN, infinity}, 0));
  EXPECT_TRUE(near(flat_statistics<float>({infinity, 1, infinity}), {infinity, NAN, infinity}, 0));
  EXPECT_TRUE(near(flat_statistics<float>({-infinity, 2, -infinity}), {-infinity, NAN, 2}, 0));
  EXPECT_TRUE(near(flat_statistics<float>({-infinity, NAN, 1}), {NAN, NAN, NAN}, 0));
  EXPECT_TRUE(near(flat_statistics(std::vector<float>(9000, -infinity)), {-infinity, NAN, -infinity}, 0));
  EXPECT_TRUE(near(flat_statistics(std::vector<float>(9000, 0x1p100F)), {0x1p100F, 0, 0x1p100F}, 0));
  EXPECT_TRUE(near(flat_statistics<float>({0, -40}), {-20, 400, std::exp(-40.0L)}, 1e-5));
}

template <class T, class Scan>
std::vector<result_t<T>> flat_scan(const std::vector<T>& values, const Scan& scan) {
  Workspace workspace(values.size());
  const DeviceArray<T> in(values);
  return written_by<result_t<T>>(values.size(),
                                 [&](auto* out) { return scan(workspace, in.data(), out, values.size()); });
}

const auto running_product = [](auto&&... arguments) { return cumprod(arguments...); };

/// The factors lie far apart among ones, so that they meet in the carries too.
void expect_products_of_a_loop(const std::vector<float>& factors) {
  for (const std::size_t gap : {1, 7, 300, 5000}) {
    std::vector<float> values(factors.size() * gap, 1);
    for (std::size_t i = 0; i < factors.size(); ++i) values[i * gap] = factors[i];
    const std::vector<float> totals = running_totals(values, 1.0F, std::multiplies<>());
    EXPECT_TRUE(near(flat_scan(values, running_product), {totals.begin() + 1, totals.end()}, 1e-6)) << gap;
  }
}

TEST_F(StatisticForms, KeepARunningProductFiniteWhereALoopDoes) {
  expect_products_of_a_loop({1e-35, 1e35, 1e35, 1e-35, 1e-35, 3});
  expect_products_of_a_loop({1e-30, 1e-30, 1e30, 1e30, 1e30, 1e30, 1e30});  // A loop loses this one.
  expect_products_of_a_loop({0x1p-140, 0x1p-9, 0x1p100, -0x1p100});
  expect_products_of_a_loop({2, 0, 1e38, 1e38, 1e38, infinity, 1});
  expect_products_of_a_loop({-3, 1e-38, 1e-38, 0, -1e38, 1e38});
  expect_products_of_a_loop({-2, infinity, 1e-38, 1e-38, 1e-38, 0});
  expect_products_of_a_loop({1e-30, 1e-30, NAN, 1});
}

TEST_F(StatisticForms, KeepTheDigitsOfASmallLogarithm) {
  std::vector<float> values{0};
  std::vector<Long> expected{0};
  for (int step = -600; step < 0; ++step) {
    values.push_back(static_cast<float>(step) / 32);
    expected.push_back(log_add(expected.back(), values.back()));
  }
  EXPECT_TRUE(near(flat_scan(values, [](auto&&... arguments) { return logcumsumexp(arguments...); }), expected, 2e-6));
}

TEST_F(StatisticForms, TakeOtherTypes) {
  EXPECT_EQ(flat_scan<std::int8_t>({-128, 127, 2}, running_product), (std::vector{-128, -16256, -32512}));
  EXPECT_TRUE(near(flat_scan<double>({1e-300, 1e300, 1e300}, running_product), {1e-300, 1, 1e300}, 1e-15));
  EXPECT_TRUE(near(flat_scan<__nv_bfloat16>({-infinity, 2.F, 1.F, NAN, 3.F},
                                            [](auto&&... arguments) { return cummax(arguments...); }),
                   {-infinity, 2, 2, NAN, NAN}, 0));
  const auto values = around<double>(1e12, 3001);
  const std::vector<Long> wide(values.begin(), values.end());
  EXPECT_TRUE(near(flat_statistics(values), {mean_of(wide), variance_of(wide), log_sum_of(wide)}, 1e-13));
}

TEST_F(StatisticForms, PoolRowsByIndex) {
  const Assignment assignment = assignment_of(Skew::skewed, 3000, 200);
  const auto values = around<float>(100, 12000);
  std::vector<Long> expected;
  for (const auto& rows : assignment.members()) {
    for (std::size_t column = 0; column < 4; ++column) {
      std::vector<Long> own(rows.size());
      for (std::size_t i = 0; i < rows.size(); ++i) own[i] = values[rows[i] * 4 + column];
      expected.push_back(variance_of(own));
    }
  }
  const DeviceIndices<int> indices(assignment);
  const DeviceArray<float> in(values);
  Workspace workspace(wide(indices.layout, 4));
  EXPECT_TRUE(
      near(written_by<float>(800, [&](float* out) { return var(workspace, in.data(), out, wide(indices.layout, 4)); }),
           expected, 2e-5));
}

}  // namespace
}  // namespace sumscan::test
