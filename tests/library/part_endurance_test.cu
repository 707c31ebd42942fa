// The layouts over many calls and very long inputs, checked on the device.
#include "parts.cuh"

namespace sumscan::test {
namespace {

using Word = std::uint32_t;
using Counter = unsigned long long;

// The data is a function of the index whose sums have a closed form, so no reference has to be stored.

struct Fill {
  Word* data;
  __device__ void operator()(std::size_t i) const { data[i] = static_cast<Word>(i) * 2654435761U + 1; }
};

/// Of `length` elements, `step` apart.
__device__ Word total_from(std::size_t first, std::size_t length, std::size_t step) {
  const std::size_t pairs = length % 2 == 0 ? length / 2 * (length - 1) : (length - 1) / 2 * length;
  return static_cast<Word>((first * length + step * pairs) * 2654435761U + length);
}

/// Parts of `length` elements that lie `step` apart, from element `first` of the data on.
struct Even {
  std::size_t first;
  std::size_t length;
  std::size_t step;
  const Word* out;
  Counter* wrong;
};

struct CheckSums : Even {
  __device__ void operator()(std::size_t part) const {
    if (out[part] != total_from(first + part / step * length * step + part % step, length, step)) atomicAdd(wrong, 1);
  }
};

struct CheckScans : Even {
  __device__ void operator()(std::size_t i) const {
    const std::size_t place = i / step % length;
    if (out[i] != total_from(first + i - place * step, place + 1, step)) atomicAdd(wrong, 1);
  }
};

struct FillOffsets {
  std::int64_t* offsets;
  std::size_t length;
  __device__ void operator()(std::size_t i) const { offsets[i] = static_cast<std::int64_t>(i * length); }
};

struct PartOf {
  std::size_t length;
  __device__ Word operator[](std::ptrdiff_t i) const { return static_cast<Word>(i / length); }
};

class PartEndurance : public GpuTest {
 protected:
  struct Arrays {
    DeviceArray<Word> in;
    DeviceArray<Word> out;
    DeviceArray<Word> keys_out;
    DeviceArray<std::int64_t> offsets;
    DeviceArray<std::size_t> runs{1};
    DeviceArray<Counter> wrong{std::vector<Counter>{0}};
    Workspace workspace;

    Arrays(std::size_t n, std::size_t most_parts)
        : in(n), out(n), keys_out(most_parts), offsets(most_parts + 1), workspace(n) {
      on_device(n, Fill{in.data()});
    }

    static constexpr int kinds = 8;

    /// A sum or a scan of `count` equal parts, in one of the four layouts.
    void call(int kind, std::size_t first, std::size_t count, std::size_t length) {
      const std::size_t n = count * length;
      const Word* const from = in.data() + first;
      const bool scans = kind % 2 != 0;
      const auto run = [&](const auto& layout) {
        check(scans ? inclusive_scan(workspace, from, out.data(), layout) : sum(workspace, from, out.data(), layout));
      };
      if (kind / 2 == 0) run(Rows{count, length});
      if (kind / 2 == 1) run(Columns{length, count});
      if (kind / 2 == 2) {
        on_device(count + 1, FillOffsets{offsets.data(), length});
        run(Segments{offsets.data(), count, n});
      }
      if (kind == 6) check(sum_by_key(workspace, PartOf{length}, from, keys_out.data(), out.data(), runs.data(), n));
      if (kind == 7) check(inclusive_scan(workspace, from, out.data(), Keys{PartOf{length}, n}));
      const Even even{first, length, kind / 2 == 1 ? count : 1, out.data(), wrong.data()};
      scans ? on_device(n, CheckScans{even}) : on_device(count, CheckSums{even});
    }
  };
};

TEST_F(PartEndurance, MixedCallsOnOneWorkspace) {
  constexpr std::size_t most = 1U << 23U;
  Arrays arrays(2 * most, most);
  std::mt19937_64 random(1);
  for (int call = 0; call < 40'000; ++call) {
    const std::size_t n = 1 + random() % (most >> random() % 16);
    const std::size_t length = 1 + random() % (1 + ((n - 1) >> random() % 20));
    const std::size_t first = random() % most;
    arrays.call(static_cast<int>(random() % Arrays::kinds), first, n / length, length);
    if (call % 4 != 0) continue;
    check(inclusive_scan(arrays.workspace, arrays.in.data() + first, arrays.out.data(),
                         n));  // the flat calls share the slots
    on_device(n, CheckScans{{first, n, 1, arrays.out.data(), arrays.wrong.data()}});
  }
  EXPECT_EQ(arrays.wrong.read()[0], 0);
}

// These also outgrow their workspace, and so take several laps or launches.
TEST_F(PartEndurance, MoreThanFourBillionElements) {
  constexpr std::size_t n = (std::size_t{1} << 32U) + 12'345'678;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  if (free < 10 * n) GTEST_SKIP() << "needs 44 GB of GPU memory";
  constexpr std::size_t shortest = 11;
  Arrays arrays(n, n / shortest);
  for (const std::size_t count : {std::size_t{1}, std::size_t{37}, std::size_t{100'003}, n / shortest}) {
    for (int kind = 0; kind < Arrays::kinds; ++kind) {
      arrays.call(kind, 0, count, n / count);
      ASSERT_EQ(arrays.wrong.read()[0], 0) << count << " parts, kind " << kind;
    }
    EXPECT_EQ(arrays.runs.read()[0], count);
  }
}

struct Counting {
  __device__ double operator[](std::ptrdiff_t i) const { return static_cast<double>(i); }
};

/// An output that stores nothing. Of every 1024th result and those past 2^32, it counts the ones that are their index
/// squared.
struct CountSquares {
  using value_type = double;
  Counter* right;

  struct Slot {
    Counter* right;
    std::ptrdiff_t index;
    __device__ void operator=(double result) const {
      const auto root = static_cast<double>(index);
      if ((index % 1024 == 0 || index >> 32 != 0) && result == root * root) atomicAdd(right, 1);
    }
  };
  __device__ Slot operator[](std::ptrdiff_t i) const { return {right, i}; }
};

TEST_F(PartEndurance, ExactDotsTakeMoreThanTwoToThe32Rows) {
  const Rows rows{(1ULL << 32U) + 3, 1};
  Workspace workspace(rows.count);
  const DeviceArray<Counter> right(std::vector<Counter>{0});
  check(exact_dot(workspace, Counting{}, Counting{}, CountSquares{right.data()}, rows));
  EXPECT_EQ(right.read()[0], (1U << 22U) + 3);
}

TEST_F(PartEndurance, MoreBlocksThanAGridHoldsAreRefused) {
  Workspace workspace(0);
  const DeviceArray<Counter> right(std::vector<Counter>{0});
  const Rows rows{(1ULL << 42U) + 3, 0};
  EXPECT_EQ(sum(workspace, Counting{}, CountSquares{right.data()}, rows), cudaErrorInvalidValue);
  EXPECT_EQ(exact_dot(workspace, Counting{}, Counting{}, CountSquares{right.data()}, rows), cudaErrorInvalidValue);
  EXPECT_EQ(right.read()[0], 0);
}

}  // namespace
}  // namespace sumscan::test
