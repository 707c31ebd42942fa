// Transforms and iterators, as inputs and as outputs.
#include <thrust/complex.h>
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cmath>
#include <numeric>

#include "support.cuh"

namespace sumscan::test {
namespace {

template <class T, class F>
auto mapped(const std::vector<T>& values, F f) {
  std::vector<decltype(f(values[0]))> results(values.size());
  std::transform(values.begin(), values.end(), results.begin(), f);
  return results;
}

/// Sum, dot with itself, exact sum and inclusive scan, joined.
template <class In, class Out>
void enqueue_each_form(Workspace& workspace, In in, Out out, std::size_t n) {
  check(inclusive_scan(workspace, in, out + 3, n));
  check(exact_sum(workspace, in, out + 2, n));
  check(dot(workspace, in, in, out + 1, n));
  check(sum(workspace, in, out, n));
}

std::vector<float> each_form_of(Workspace& workspace, const std::vector<float>& values) {
  const DeviceArray<float> in(values);
  const DeviceArray<float> out(3 + values.size());
  enqueue_each_form(workspace, in.data(), out.data(), values.size());
  return out.read();
}

/// The compiler would fuse its multiplication into a plain addition that follows.
struct ByFactor {
  float factor;
  __host__ __device__ float operator()(float x) const { return factor * x; }
};

using Transforms = GpuTest;

TEST_F(Transforms, GiveTheBitsOfTheTransformedArray) {
  Workspace workspace(sizes_across_rows.back());
  const ByFactor first{1.7F};
  const ByFactor second{0.3F};
  for (const std::size_t n : sizes_across_rows) {
    const auto values = rounded_values<float>(n, n);
    const auto expected = each_form_of(workspace, mapped(mapped(values, first), second));
    for (const std::size_t offset : {0, 1}) {
      const DeviceArray<float> in(values, offset);
      const DeviceArray<float> out(3 + n, offset);
      enqueue_each_form(workspace, transformed(transformed(in.data(), first), second), out.data(), n);
      ASSERT_TRUE(same_bits(out.read(), expected.data())) << n;
    }
  }
}

/// Looks up an index, as a gather does, and so must never see one that is not in the input.
struct LookUp {
  static constexpr std::int64_t first_index = 1'000'003;
  const std::uint8_t* table;
  int* strays;
  __device__ std::uint8_t operator()(std::int64_t index) const {
    if (index >= first_index && index < first_index + 256) return table[index - first_index];
    atomicAdd(strays, 1);
    return 0;
  }
};

TEST_F(Transforms, MayChangeTheTypeAndSeeOnlyRealElements) {
  Workspace workspace(sizes_across_rows.back());
  const auto table = exact_values<std::uint8_t>(256, 1);
  const DeviceArray<std::uint8_t> device_table(table);
  const DeviceArray<int> strays(std::vector<int>{0});
  for (const std::size_t n : sizes_across_rows) {
    const auto bytes = exact_values<std::uint8_t>(n, n);
    const auto totals = running_totals(mapped(bytes, [&](std::uint8_t byte) { return table[byte]; }), 0U);
    const DeviceArray<std::int64_t> indices(mapped(bytes, [](std::uint8_t byte) { return LookUp::first_index + byte; }),
                                            n % 2);
    const DeviceArray<unsigned> out(n + 1, 1);
    const auto in = transformed(indices.data(), LookUp{device_table.data(), strays.data()});
    check(exclusive_scan(workspace, in, out.data(), n));
    check(sum(workspace, in, out.data() + n, n));
    ASSERT_TRUE(same_bits(out.read(), totals.data())) << n;
  }
  EXPECT_EQ(strays.read()[0], 0);
}

struct Record {
  int padding[4];
  int weight;
};
struct WeightOf {
  __device__ int operator()(const Record& record) const { return record.weight; }
};

TEST_F(Transforms, ReadRecordsTooLargeToBeElements) {
  constexpr std::size_t n = 70'001;
  Workspace workspace(n);
  const auto weights = exact_values<int>(n, 2);
  const DeviceArray<Record> records(mapped(weights, [](int weight) { return Record{{}, weight}; }));
  const DeviceArray<int> out(n);
  check(exclusive_scan(workspace, transformed(records.data(), WeightOf{}), out.data(), n));
  EXPECT_TRUE(same_bits(out.read(), running_totals(weights, 0).data()));

  const Record* none = nullptr;
  EXPECT_EQ(exclusive_scan(workspace, transformed(none, WeightOf{}), out.data(), n), cudaErrorInvalidValue);
}

using Iterators = GpuTest;

TEST_F(Iterators, GiveTheSameBitsAsPointers) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto values = rounded_values<float>(n, n);
    const DeviceArray<float> in(values, n % 4);
    const DeviceArray<float> out(3 + n, 1);
    enqueue_each_form(workspace, thrust::device_ptr<float>(in.data()), thrust::device_ptr<float>(out.data()), n);
    ASSERT_TRUE(same_bits(out.read(), each_form_of(workspace, values).data())) << n;
  }
}

struct IsLess {
  template <class Pair>
  __host__ __device__ bool operator()(const Pair& pair) const {
    return thrust::get<0>(pair) < thrust::get<1>(pair);
  }
};
struct Complement {
  __host__ __device__ unsigned operator()(unsigned x) const { return ~x; }
};

// Counts, from the far end, the elements that exceed their index. The counts are stored complemented and shuffled.
TEST_F(Iterators, OfThrustWorkAsInputsAndOutputs) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto values = mapped(exact_values<unsigned>(n, n), [&](unsigned x) { return static_cast<unsigned>(x % n); });
    std::vector<int> places(n);
    std::iota(places.begin(), places.end(), 0);
    std::shuffle(places.begin(), places.end(), std::mt19937_64(n));
    std::vector<unsigned> expected(n + 1);
    for (std::size_t i = n; i-- > 0;) {
      expected[n] += i < values[i] ? 1 : 0;
      expected[places[i]] = ~expected[n];
    }

    const DeviceArray<unsigned> data(values);
    const DeviceArray<int> device_places(places);
    const DeviceArray<unsigned> out(n + 1);
    const auto pairs = thrust::make_zip_iterator(thrust::counting_iterator<unsigned>(0), data.data());
    const auto shuffled = thrust::make_permutation_iterator(out.data(), device_places.data());
    check(inclusive_scan(workspace, thrust::make_transform_iterator(pairs, IsLess{}),
                         thrust::make_transform_output_iterator(shuffled, Complement{}), reversed(n)));
    check(sum(workspace, transformed(pairs, IsLess{}), out.data() + n, n));
    ASSERT_TRUE(same_bits(out.read(), expected.data())) << n;
  }
}

TEST_F(Iterators, MayDiscardAResult) {
  Workspace workspace(100'000);
  const DeviceArray<std::int64_t> index(1);
  check(argmax(workspace, thrust::counting_iterator<int>(5), thrust::make_discard_iterator(), index.data(), 100'000));
  EXPECT_EQ(index.read()[0], 99'999);
}

using MixedTypes = GpuTest;

TEST_F(MixedTypes, AWiderOutputWidensTheSum) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const auto values = exact_values<std::int32_t>(n, n);
    const DeviceArray<std::int32_t> in(values, n % 4);
    const DeviceArray<std::int64_t> out(n + 1);
    check(exclusive_scan(workspace, in.data(), out.data(), n));
    check(sum(workspace, in.data(), out.data() + n, n));
    ASSERT_TRUE(same_bits(out.read(), running_totals(values, std::int64_t{0}).data())) << n;
  }
}

TEST_F(MixedTypes, ANarrowerOutputIsRoundedOnlyWhenStored) {
  constexpr std::size_t n = 60'000;
  Workspace workspace(n);
  const DeviceArray<__half> data(std::vector<__half>(n, __half(1.0F)), 1);
  check(inclusive_scan(workspace, data.data(), data.data(), n));
  const auto totals = data.read();
  for (std::size_t i = 0; i < n; ++i) ASSERT_EQ(float{totals[i]}, float{__half(static_cast<float>(i + 1))}) << i;
}

TEST_F(MixedTypes, ThrustsComplexNumbersAddUp) {
  using Complex = thrust::complex<double>;
  Workspace workspace(2);
  const DeviceArray<Complex> data(std::vector<Complex>{{1, -0.0}, {2, -0.0}});
  check(inclusive_scan(workspace, data.data(), data.data(), 2));
  EXPECT_TRUE(same_bits(data.read(), std::vector<Complex>{{1, -0.0}, {3, -0.0}}.data()));
}

TEST_F(MixedTypes, DotTakesFactorsOfDifferentWidths) {
  constexpr std::size_t n = 70'001;
  Workspace workspace(n);
  const auto a = exact_values<float>(n, 3);
  const auto b = exact_values<float>(n, 4);
  const DeviceArray<float> floats(a);
  const DeviceArray<__half> halves(exact_values<__half>(n, 4), 1);
  const DeviceArray<float> out(1);
  check(dot(workspace, floats.data(), halves.data(), out.data(), n));
  EXPECT_EQ(out.read()[0], std::inner_product(a.begin(), a.end(), b.begin(), 0.0F));
}

}  // namespace
}  // namespace sumscan::test
