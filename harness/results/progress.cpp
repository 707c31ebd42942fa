#include "results/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cases/shard.hpp"

namespace sumscan::bench {
namespace {

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace

void print_notice(const std::string& line) { fmt::print(stderr, "{}{}\n", on_terminal() ? "\r\033[K" : "", line); }

void Progress::expect(const Case& subject) {
  ++cases_;
  effort_ += effort_here(subject);
}

void Progress::advance(const Case& subject) {
  ++cases_done_;
  effort_done_ += effort_here(subject);
  if (seconds() < next_report_ || effort_done_ == 0) return;
  next_report_ = seconds() + (on_terminal() ? 0.2 : 10);
  const double left = std::max(0.0, seconds() * (effort_ / effort_done_ - 1));
  const std::string line = fmt::format("[{}/{}] about {:.0f} s left: {} {} n={}", cases_done_, cases_, left,
                                       name_of(subject.problem.op), name_of(subject.problem.type), subject.problem.n);
  fmt::print(stderr, "{}", on_terminal() ? "\r\033[K" + line : line + "\n");
}

void Progress::finish() const { print_notice(fmt::format("[{}/{}] took {:.1f} s", cases_done_, cases_, seconds())); }

double Progress::effort_here(const Case& subject) const {
  const bool runs = has_gpu_ || subject.implementation->processor == Processor::cpu;
  return runs ? static_cast<double>(effort_of(subject)) : 0;
}

double Progress::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace sumscan::bench
