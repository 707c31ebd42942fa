#include "check/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sumscan::bench {
namespace {

std::string as_text(const Number& number) {
  if (const auto* integer = std::get_if<std::int64_t>(&number)) return fmt::to_string(*integer);
  return fmt::to_string(std::get<double>(number));
}

std::uint32_t workspace_word_sum(const Rig& rig, const Job& job) {
  std::vector<std::uint32_t> words(job.plan.workspace_bytes / sizeof(std::uint32_t));
  rig.workspace().read(words.data(), words.size() * sizeof(std::uint32_t));
  return std::accumulate(words.begin(), words.end(), 0U);
}

/// Empty if the call touched nothing but its output.
std::string find_damage(const Rig& rig, const Job& job, const Judgement& judgement) {
  const auto intact = [](const Buffer& buffer) { return buffer.guards_intact(buffer.size()); };
  if (!intact(rig.output())) return "wrote outside the output";
  if (!std::ranges::all_of(rig.inputs(), intact)) return "wrote outside the input";
  if (!rig.workspace().guards_intact(job.plan.workspace_bytes)) return "wrote outside the workspace";
  if (judgement.first_changed_input != Judgement::nowhere && !job.subject.implementation->destroys_input) {
    return fmt::format("changed the input at index {}", judgement.first_changed_input);
  }
  return {};
}

/// Null if nothing but a fault explains a bad output.
const char* excuse_for(const Case& subject, const Judgement& judgement, bool on_own_data) {
  const Arithmetic arithmetic = subject.implementation->arithmetic;
  if (judgement.may_overflow && arithmetic != Arithmetic::exact) return "overflows on the way";
  if (on_own_data && subject.problem.data == Data::subnormal && arithmetic == Arithmetic::flushes_subnormals)
    return "flushes subnormals to zero";
  return nullptr;
}

Judgement check(const Rig& rig, const Job& job, const Oracle& oracle, double bound, const char* occasion) {
  const Implementation& implementation = *job.subject.implementation;
  oracle.write_input();
  rig.call_afresh(job);
  const Judgement judgement =
      oracle.judge(implementation.role, {bound, implementation.arithmetic == Arithmetic::exact});
  const auto wrong = [&](const std::string& fault) {
    return WrongResult(fmt::format("{} ({})", fault, occasion), judgement.error);
  };

  if (const std::string damage = find_damage(rig, job, judgement); !damage.empty()) {
    // The next case must not be blamed for this one's stray writes.
    for (const Buffer& input : rig.inputs()) input.poison_all(input.size());
    throw wrong(damage);
  }
  if (judgement.first_bad_output != Judgement::nowhere) {
    const std::string mismatch = fmt::format("index {}: expected {}, got {}", judgement.first_bad_output,
                                             as_text(judgement.expected), as_text(judgement.actual));
    if (const char* excuse = excuse_for(job.subject, judgement, &oracle == &rig.given()))
      throw OutOfRange(fmt::format("{} ({})", excuse, mismatch));
    throw wrong(mismatch);
  }
  if (implementation.role == Role::read_ceiling && workspace_word_sum(rig, job) != oracle.byte_sum())
    throw wrong("did not read every byte once");
  return judgement;
}

}  // namespace

double error_bound(const Job& job) {
  const Problem& problem = job.subject.problem;
  if (is_integer(problem.type) || is_extremum(problem.op) || job.subject.implementation->role == Role::copy_ceiling)
    return 0;
  const double roundoff = result_size(problem.type) == 4 ? 0x1p-24 : 0x1p-53;
  const auto n = static_cast<double>(problem.n);
  const double depth = static_cast<double>(job.plan.depth) + 1;  // one more for dot's product
  // The first holds for a tree of this depth (Higham), the second for any order at all (Jeannerod and Rump).
  return std::min(std::expm1(depth * std::log1p(roundoff)), (n + 1) * roundoff * (problem.op == Op::dot ? 2 : 1));
}

Judgement check_before_timing(const Rig& rig, const Job& job) {
  rig.prepare(job);
  check(rig, job, rig.exact(), 0, "on data whose sums are exact");
  return check(rig, job, rig.given(), error_bound(job), "on the case's data");
}

void check_after_timing(const Rig& rig, const Job& job, const Judgement& before) {
  rig.prepare(job);
  const Judgement again = check(rig, job, rig.given(), error_bound(job), "on the case's data, after timing");
  if (job.subject.implementation->determinism != Determinism::none && again.output_hash != before.output_hash) {
    throw WrongResult("claims determinism, but two runs on the same data differ", again.error);
  }
  check(rig, job, rig.unseen(), 0, "on changed data, after timing");
}

}  // namespace sumscan::bench
