// What `explain` makes of ncu's output. The numbers are made up, each to show one cause.
#include "explain/causes.hpp"

#include <gtest/gtest.h>

#include <map>

namespace sumscan::bench {
namespace {

using enum Metric;

constexpr double bytes = 32e6;

/// One launch that reads those bytes once at the memory's pace, but for the changes.
Launch launch_with(const std::map<Metric, double>& changes) {
  std::map<Metric, double> values{{nanoseconds, 1e4},        {dram_busy, 0.9}, {load_sectors, 1e6},
                                  {load_share_used, 1},      {cycles, 2e6},    {instructions, 1e6},
                                  {lane_instructions, 32e6}, {issue_busy, 0.6}};
  for (const auto& [metric, value] : changes) values[metric] = value;
  Launch launch;
  for (const auto& [metric, value] : values) launch.values.at(static_cast<std::size_t>(metric)) = value;
  return launch;
}

std::string causes_of(const Profile& own) {
  std::string codes;
  for (const Cause& cause : causes_in({own, {launch_with({})}, bytes, true})) codes.append(cause.code).append(" ");
  return codes;
}

TEST(Causes, EachShowsByItself) {
  EXPECT_EQ(causes_of({launch_with({})}), "");
  EXPECT_EQ(causes_of({launch_with({{load_sectors, 8e6}, {load_share_used, 0.125}})}), "uncoalesced_traffic ");
  EXPECT_EQ(causes_of({launch_with({{store_sectors, 1e6}, {store_share_used, 1}})}), "repeated_traffic ");
  EXPECT_EQ(causes_of({launch_with({{shared_wavefronts, 1e6}, {bank_conflicts, 7e5}})}), "bank_conflicts ");
  EXPECT_EQ(causes_of({launch_with({{lane_instructions, 8e6}})}), "divergence ");
  EXPECT_EQ(causes_of({launch_with({{atomics_busy, 0.95}})}), "contended_atomics ");
  EXPECT_EQ(causes_of({launch_with({{dram_busy, 0.3}, {waits_for_memory, 0.8}})}), "too_few_bytes_in_flight ");
  EXPECT_EQ(causes_of({launch_with({}), launch_with({{nanoseconds, 2e3}, {load_sectors, 1}})}), "extra_launches ");
}

TEST(Causes, TheCostliestComesFirst) {
  EXPECT_EQ(causes_of({launch_with({{atomics_busy, 0.9}, {lane_instructions, 8e6}})}), "contended_atomics divergence ");
  EXPECT_EQ(causes_of({launch_with({{atomics_busy, 0.3}, {lane_instructions, 8e6}})}), "divergence contended_atomics ");
}

TEST(Causes, WaitsBehindAtomicsAreTheAtomics) {
  EXPECT_EQ(causes_of({launch_with({{atomics_busy, 0.75}, {dram_busy, 0.04}, {waits_for_memory, 0.98}})}),
            "contended_atomics too_few_bytes_in_flight ");
}

TEST(Profile, IsReadFromAmongOtherOutput) {
  const Profile profile = profile_in(R"csv(==PROF== Connected to process 7
1 ok, 0 wrong
"ID","Kernel Name","Section Name","Metric Name","Metric Unit","Metric Value"
"0","f<float, 4>(a, b)","Command line profiler metrics","gpu__time_duration.sum","ns","1,234,567"
"0","f<float, 4>(a, b)","Command line profiler metrics","dram__throughput.avg.pct_of_peak_sustained_elapsed","%","92.5"
"1","g","Command line profiler metrics","gpu__time_duration.sum","ns","n/a"
)csv");
  ASSERT_EQ(profile.size(), 2);
  EXPECT_EQ(profile[0][nanoseconds], 1'234'567);
  EXPECT_DOUBLE_EQ(profile[0][dram_busy], 0.925);
  EXPECT_EQ(profile[1][nanoseconds], 0);
}

TEST(Profile, IsMissingWithoutTheRightOrALaunch) {
  EXPECT_THROW(profile_in("==ERROR== ERR_NVGPUCTRPERM - The user does not have permission\n"), NoProfile);
  EXPECT_THROW(profile_in("==WARNING== No kernels were profiled.\n"), NoProfile);
}

}  // namespace
}  // namespace sumscan::bench
