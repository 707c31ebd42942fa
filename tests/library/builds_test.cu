// This file and other_flags.cu use the library in one program, with different flags.
#include <limits>

#include "other_flags.hpp"
#include "support.cuh"

namespace sumscan::test {
namespace {

TEST(Linking, EachFileKeepsItsOwnCopyOfACall) {
  const other_flags::Sum own = exact_sum;
  EXPECT_NE(own, other_flags::exact_sum());
}

using OtherFlags = GpuTest;

TEST_F(OtherFlags, FlushSubnormalsOnlyInTheirOwnFile) {
  constexpr std::size_t n = 70'001;
  constexpr float tiny = std::numeric_limits<float>::denorm_min();
  Workspace workspace(n);
  const DeviceArray<float> in(std::vector<float>(n, tiny));
  const DeviceArray<float> out(2);
  check(sum(workspace, in.data(), out.data(), n));
  check(other_flags::plain_sum()(workspace, in.data(), out.data() + 1, n, nullptr));
  EXPECT_EQ(out.read(), (std::vector<float>{n * tiny, 0}));
}

// A huge pair that cancels drives the sum out of the registers and into the tally.
TEST_F(OtherFlags, LeaveExactSumsOfSubnormalsExact) {
  constexpr float tiny = std::numeric_limits<float>::denorm_min();
  constexpr float narrow_tiny = 0x1p-133F;
  for (const std::size_t n : {3, 100, 5000, 70'001}) {
    for (const float huge : {0.0F, 0x1p100F}) {
      Workspace workspace(n);
      std::vector<float> values(n, tiny);
      std::vector<__nv_bfloat16> narrow_values(n, narrow_tiny);
      narrow_values[0] = values[0] = huge;
      narrow_values[n - 1] = values[n - 1] = -huge;
      const DeviceArray<float> in(values);
      const DeviceArray<__nv_bfloat16> narrow(narrow_values);
      const DeviceArray<float> ones(std::vector<float>(n, 1));
      const DeviceArray<int> zeros(std::vector<int>(n, 0));
      const DeviceArray<std::int64_t> state(exact_state_size);
      const DeviceArray<float> out(7);
      check(other_flags::exact_by_index_and_state(in.data(), zeros.data(), state.data(), out.data() + 5, n));
      check(other_flags::each_exact_form(workspace, in.data(), narrow.data(), ones.data(), out.data(), n));
      std::vector<float> expected(7, static_cast<float>(n - 2) * tiny);
      expected[4] = static_cast<float>(n - 2) * narrow_tiny;
      EXPECT_EQ(out.read(), expected) << n << ", " << huge;
    }
  }
}

TEST_F(OtherFlags, LeaveAccurateScansOfSubnormalsAccurate) {
  const std::vector<float> values(70'001, std::numeric_limits<float>::denorm_min());
  Workspace workspace(values.size());
  const DeviceArray<float> data(values);
  check(other_flags::accurate_scan(workspace, data.data(), values.size()));
  EXPECT_TRUE(same_bits(data.read(), running_totals(values, 0.0F).data() + 1));
}

TEST_F(OtherFlags, LeaveHalfPrecisionWorking) {
  Workspace workspace(3);
  const DeviceArray<__half> halves(std::vector<__half>{2.0F, 7.0F, -3.0F});
  const DeviceArray<float> out(7);
  check(other_flags::each_form(workspace, halves.data(), out.data(), 3));
  EXPECT_EQ(out.read(), (std::vector<float>{6, 6, 62, 7, 2, 9, 6}));

  const DeviceArray<__nv_bfloat16> data(std::vector<__nv_bfloat16>{-2.0F, 7.0F, 3.0F});
  check(other_flags::running_maximum(workspace, data.data(), 3));
  EXPECT_TRUE(same_bits(data.read(), std::vector<__nv_bfloat16>{-2.0F, 7.0F, 7.0F}.data()));
}

__global__ void probe() {}

// In the portable build, other_flags.cu has code for a GPU with overlap, but this GPU runs its older code.
TEST_F(OtherFlags, CallsOverlapExactlyIfTheCodeThatRunsWaits) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, probe));
  const Stream stream;
  Workspace workspace(1);
  const DeviceArray<float> data(2);
  const other_flags::Sum own = sum;
  for (const other_flags::Sum call : {own, other_flags::plain_sum()}) {
    const Graph graph(stream, [&] {
      for (int i = 0; i < 2; ++i) check(call(workspace, data.data(), data.data() + 1, 1, stream));
    });
    EXPECT_EQ(graph.two_launches_overlap(), attributes.ptxVersion >= 90);
  }
}

}  // namespace
}  // namespace sumscan::test
