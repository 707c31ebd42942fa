// What the judge makes of compute-sanitizer, for which a script stands in here. The kernels run on the CPU.
#include "judge/sanitizer.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "cases/registry.hpp"

namespace sumscan::bench {
namespace {

namespace fs = std::filesystem;

class Sanitizer : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = testing::TempDir() + "sanitizer-XXXXXX";
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    setenv("PATH", (folder_ + ":" + path_).c_str(), 1);
  }
  void TearDown() override {
    setenv("PATH", path_.c_str(), 1);
    fs::remove_all(folder_);
  }

  /// The script prints `help` if it is asked for that. Otherwise it logs its arguments, and runs `first` and then the
  /// command that it is given.
  void stand_in(const std::string& help, const std::string& first) const {
    const fs::path program = fs::read_symlink("/proc/self/exe").replace_filename("sumscan");
    const fs::path script = folder_ + "/compute-sanitizer";
    std::ofstream(script) << "#!/bin/sh\ncd \"$(dirname \"$0\")\"\n[ \"$1\" = --help ] && exec echo " << help
                          << "\necho \"$@\" >>log\n"
                          << first << "\nwhile [ \"$1\" != verify ]; do shift; done\nexec " << program << " \"$@\"\n";
    fs::permissions(script, fs::perms::owner_all);
  }

  /// Sanitizes cpu/std under that script, as if it had passed `passed` elements and refused `refused`.
  Verdict sanitized(const std::string& help, const std::string& first, std::size_t passed, std::size_t refused,
                    const char* op = "sum") {
    stand_in(help, first);
    Verdict verdict;
    verdict.implementation = &implementation_named("cpu/std");
    Entrant entrant{verdict.implementation, Op::sum, Type::f32, LayoutKind::flat, {}, {}, {}};
    entrant.rows.emplace_back().subject = entrant.case_at(passed);
    Record& refusal = entrant.rows.emplace_back();
    refusal.subject = entrant.case_at(refused);
    refusal.status = Status::skipped;
    refusal.reason_code = reasons::refused.code;
    verdict.coverage.emplace_back(entrant);
    const Host host{{"sumscan"}, {"sumscan"}, {}};
    sanitize({host, {{"op", {op}}, {"type", {"f32"}}}, {}, first == hanging ? 0.3 : 60, 0}, verdict);
    return verdict;
  }

  [[nodiscard]] std::string text_of(const char* file) const {
    std::ifstream stream(folder_ + "/" + file);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

  static constexpr const char* hanging = "(sleep 1; echo alive >child) & sleep 60";

 private:
  std::string path_ = std::getenv("PATH");
  std::string folder_;
};

TEST_F(Sanitizer, RunsAKernelAtSizesThatItTakes) {
  EXPECT_TRUE(sanitized("", "", 4096, 100).passes());
  EXPECT_NE(text_of("log").find("--size 4096 "), std::string::npos) << text_of("log");
}

TEST_F(Sanitizer, ChecksSharedMemoryWhereItCanAndSaysWhereItCannot) {
  EXPECT_EQ(sanitized("", "", 5, 0).left_out.size(), 1U);
  EXPECT_EQ(text_of("log").find("address-space"), std::string::npos);

  const Verdict verdict =
      sanitized("--initcheck-address-space",
                "case $* in *initcheck*'space all'*) echo '========= Unwritten'; exit 99; esac", 5, 0);
  EXPECT_EQ(verdict.failure.value_or(Failure{}).reason, "initcheck: Unwritten");
  EXPECT_TRUE(verdict.left_out.empty());
}

TEST_F(Sanitizer, GivesTheLineOfAFailure) {
  const Case subject =
      Entrant{&implementation_named("cpu/std"), Op::sum, Type::f32, LayoutKind::flat, {}, {}, {}}.case_at(5);
  const Sanitizing how{{{"sumscan"}, {"sumscan"}, {}}, {}, {}, {}};
  stand_in("", "");
  EXPECT_FALSE(fault_under_sanitizer(how, subject));

  stand_in("", R"(printf '========= Invalid read\n=========     at sum(float *)+0x70 in my sum.cu:7\n'; exit 99)");
  const Fault fault = fault_under_sanitizer(how, subject).value_or(Fault{});
  EXPECT_EQ(fault.kind, &fault_kind("bad_access"));
  EXPECT_EQ(fault.line(), "my sum.cu:7");
}

TEST_F(Sanitizer, IsNoProofIfNoCaseRan) {
  EXPECT_EQ(sanitized("", "", 5, 0, "dot").untested, "no case of sum f32 ran under memcheck");
}

TEST_F(Sanitizer, EndsAHangWithAllItsProcesses) {
  EXPECT_EQ(sanitized("", hanging, 5, 0).failure.value_or(Failure{}).reason_code, "hung");
  std::this_thread::sleep_for(std::chrono::seconds(1));
  EXPECT_EQ(text_of("child"), "");
}

}  // namespace
}  // namespace sumscan::bench
