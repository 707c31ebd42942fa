// Streams, graphs, and the life of a workspace.
#include <memory>

#include "support.cuh"

namespace sumscan::test {
namespace {

using Streams = GpuTest;

__global__ void fill_slowly(int* data, std::size_t n, int value) {
  for (std::size_t i = threadIdx.x; i < n; i += blockDim.x) data[i] = value;
}

TEST_F(Streams, CallsWaitForEarlierWorkOnTheirStream) {
  constexpr std::size_t n = 1U << 20U;
  const Stream stream;
  Workspace workspace(n);
  const DeviceArray<int> in(n);
  const DeviceArray<int> out(1);
  check(sum(workspace, in.data(), out.data(), n, stream));  // loading the kernel could hide a missing wait
  fill_slowly<<<1, 32, 0, stream>>>(in.data(), n, 3);
  check(sum(workspace, in.data(), out.data(), n, stream));
  EXPECT_EQ(out.read()[0], 3 * n);
}

/// Lets the next kernel start at once, as a producer written for overlapping launches may.
__global__ void fill_after_release(int* data, std::size_t n, int value) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  __nanosleep(50'000);
  for (std::size_t i = threadIdx.x; i < n; i += blockDim.x) data[i] = value;
}

// This test takes the default stream, since calls overlap there.
TEST_F(Streams, CallsWaitForAKernelThatReleasesThemEarly) {
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const DeviceArray<int> in(n);
    const DeviceArray<int> out(n + 2);
    const auto* const floats = reinterpret_cast<const float*>(in.data());  // subnormals, which add as their bits do
    for (int value = 1; value <= 6; value += 3) {
      fill_after_release<<<1, 256>>>(in.data(), n, value);
      check(exact_sum(workspace, floats, reinterpret_cast<float*>(out.data()), n));
      fill_after_release<<<1, 256>>>(in.data(), n, value + 1);
      check(sum(workspace, in.data(), out.data() + 1, n));
      fill_after_release<<<1, 256>>>(in.data(), n, value + 2);
      check(inclusive_scan(workspace, in.data(), out.data() + 2, n));

      std::vector<int> expected = running_totals(std::vector<int>(n, value + 2), 0);
      expected[0] = static_cast<int>(n) * (value + 1);
      expected.insert(expected.begin(), static_cast<int>(n) * value);
      ASSERT_TRUE(same_bits(out.read(), expected.data())) << n;
    }
  }
}

// Each call reads what the one before wrote, and overwrites what that one read.
TEST_F(Streams, BackToBackCallsKeepTheirOrder) {
  const Stream capturing;
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    auto expected = exact_values<int>(n, n);
    const DeviceArray<int> a(expected);
    const DeviceArray<int> b(n + 1);
    const auto enqueue = [&](cudaStream_t stream) {
      for (int round = 0; round < 10; ++round) {
        check(exclusive_scan(workspace, a.data(), b.data(), n, stream));
        check(sum(workspace, b.data(), b.data() + n, n, stream));
        check(inclusive_scan(workspace, b.data() + 1, a.data(), n, stream));
      }
    };
    const Graph graph(capturing, [&] { enqueue(capturing); });
    enqueue(nullptr);
    graph.replay(nullptr);
    for (int round = 0; round < 20; ++round) {
      auto totals = running_totals(expected, 0);
      totals.back() = 0;
      totals.back() = running_totals(totals, 0).back();
      totals = running_totals(totals, 0);
      expected.assign(totals.begin() + 2, totals.end());
    }
    ASSERT_TRUE(same_bits(a.read(), expected.data())) << n;
  }
}

TEST_F(Streams, GraphsReplayOnNewData) {
  const Stream stream;
  Workspace workspace(sizes_across_rows.back());
  for (const std::size_t n : sizes_across_rows) {
    const DeviceArray<int> a(n);
    const DeviceArray<int> b(n);
    const DeviceArray<int> out(2 + 2 * n);
    const Graph graph(stream, [&] {
      check(sum(workspace, a.data(), out.data(), n, stream));
      check(dot(workspace, a.data(), b.data(), out.data() + 1, n, stream));
      check(inclusive_scan(workspace, a.data(), out.data() + 2, n, stream));
      check(exclusive_scan(workspace, a.data(), out.data() + 2 + n, n, stream));
    });
    EXPECT_EQ(graph.launches(), 4);

    for (int replay = 0; replay < 4; ++replay) {
      const auto values = exact_values<int>(n, replay);
      a.write(values);
      b.write(rotated(values));
      graph.replay(stream);
      EXPECT_TRUE(same_bits(out.read(), expected_outputs(values).data())) << n << ", replay " << replay;
    }
  }
}

TEST_F(Streams, TwoWorkspacesRunAtOnce) {
  constexpr std::size_t n = 20'000'003;  // either scan alone overfills the GPU
  struct Lane {
    explicit Lane(int seed) : values(exact_values<int>(n, seed)), in(values) {}
    std::vector<int> values;
    DeviceArray<int> in;
    DeviceArray<int> out{n + 1};
    Workspace workspace{n};
    Stream stream;
  };
  Lane lanes[] = {Lane(1), Lane(2)};
  for (int call = 0; call < 200; ++call) {
    for (Lane& lane : lanes) {
      check(exclusive_scan(lane.workspace, lane.in.data(), lane.out.data(), n, lane.stream));
      check(sum(lane.workspace, lane.in.data(), lane.out.data() + n, n, lane.stream));
    }
  }
  for (const Lane& lane : lanes) EXPECT_TRUE(same_bits(lane.out.read(), running_totals(lane.values, 0).data()));
}

using Workspaces = GpuTest;

TEST_F(Workspaces, RefuseWhatTheyCannotServe) {
  Workspace workspace(10);
  const DeviceArray<int> data(11);
  EXPECT_EQ(sum(workspace, data.data(), data.data(), 11), cudaErrorInvalidValue);
  EXPECT_EQ(inclusive_scan(workspace, data.data(), data.data(), 11), cudaErrorInvalidValue);
  int* const none = nullptr;
  EXPECT_EQ(sum(workspace, none, data.data(), 5), cudaErrorInvalidValue);
  EXPECT_EQ(inclusive_scan(workspace, data.data(), none, 5), cudaErrorInvalidValue);
  EXPECT_EQ(data.read(), std::vector<int>(11, -1));

  Workspace moved = std::move(workspace);
  EXPECT_EQ(sum(moved, data.data(), data.data() + 10, 10), cudaSuccess);
  EXPECT_EQ(data.read()[10], -10);
}

TEST_F(Workspaces, RefuseBorrowedMemoryThatTheGpuCannotUse) {
  const DeviceArray<char> memory(std::vector<char>(Workspace::bytes_for(10) + 256));
  const auto on_the_host = std::make_unique<detail::ScratchHeader>();
  const DeviceArray<int> data(11);
  for (void* const bad :
       std::initializer_list<void*>{nullptr, memory.data() + 1, memory.data() + 128, on_the_host.get()}) {
    Workspace workspace(10, bad);
    EXPECT_EQ(workspace.status(), cudaErrorInvalidValue);
    EXPECT_EQ(sum(workspace, data.data(), data.data() + 10, 10), cudaErrorInvalidValue);
    EXPECT_EQ(inclusive_scan(workspace, data.data(), data.data(), Rows{2, 5}), cudaErrorInvalidValue);
  }
  Workspace workspace(10, memory.data() + 256);
  EXPECT_EQ(sum(workspace, data.data(), data.data() + 10, 10), cudaSuccess);
  EXPECT_EQ(data.read()[10], -10);
}

TEST_F(Workspaces, SurviveTheStampWrappingRound) {
  const std::size_t max_n = sizes_across_rows.back();
  Workspace workspace(max_n);
  const std::uint64_t stamp = detail::last_stamp - 5;
  check(cudaMemcpy(&workspace.scratch().header->stamp, &stamp, sizeof stamp, cudaMemcpyHostToDevice));
  for (int seed = 0; seed < 4; ++seed) {
    const auto values = exact_values<int>(max_n, seed);
    ASSERT_TRUE(same_bits(all_outputs(workspace, values), expected_outputs(values).data()));
  }
}

// A word that outlived 2^32 launches would pass for a fresh one.
TEST_F(Workspaces, EmptyOldWordsInTurn) {
  constexpr std::size_t n = 20'000;
  Workspace workspace(n);
  const detail::Scratch scratch = workspace.scratch();
  const std::uint64_t old = 0x1234'5678'0000'0001;
  std::vector<std::uint64_t> words(scratch.words, old);
  check(cudaMemcpy(scratch.header + 1, words.data(), words.size() * sizeof old, cudaMemcpyHostToDevice));
  const DeviceArray<int> data(n);
  for (unsigned call = 0; call < scratch.words; ++call) check(inclusive_scan(workspace, data.data(), data.data(), n));
  check(cudaMemcpy(words.data(), scratch.header + 1, words.size() * sizeof old, cudaMemcpyDeviceToHost));
  EXPECT_EQ(std::count(words.begin(), words.end(), old), 0);
}

TEST(WorkspaceSize, StaysUnderAThousandthOfAByteArrayPlusTwoMebibytes) {
  for (const std::size_t n : {0ULL, 1000ULL, 1ULL << 20U, (1ULL << 31U) - 1, 1ULL << 33U, ~0ULL}) {
    EXPECT_GT(Workspace::bytes_for(n), 0);
    EXPECT_LE(Workspace::bytes_for(n), n / 1000 + (2U << 20U)) << n;
  }
}

}  // namespace
}  // namespace sumscan::test
