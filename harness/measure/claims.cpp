#include "measure/claims.hpp"

#include <fmt/format.h>

#include <set>

namespace sumscan::bench {
namespace {

constexpr const char* by_comparing = "by comparing bits";

Determinism claim_of(const Row& row) {
  const Problem& problem = row.subject.problem;
  return row.subject.implementation->determinism_in(problem.op, problem.layout.kind);
}

}  // namespace

void check_monotony(const Row& row) {
  const std::size_t decreases = row.judgement.decreases.value_or(0);
  if (!row.subject.implementation->monotonic || decreases + row.judgement.rises_at_zeros == 0) return;
  throw CaseStopped(
      reasons::not_monotonic,
      fmt::format("claims to be monotonic, but {} outputs are below the one before, and {} rise at a zero", decreases,
                  row.judgement.rises_at_zeros),
      "by comparing neighbours", row.judgement.error);
}

void check_over_runs(CheckedCalls& checked, Row& row) {
  const std::size_t runs = row.subject.checking.runs.value_or(0);
  if (runs == 0) return;
  std::set hashes{row.judgement.output_hash};
  for (std::size_t run = 1; run < runs; ++run) hashes.insert(checked.judge_unchanged().output_hash);
  row.repeats = Repeats{hashes.size()};
  if (hashes.size() > 1 && claim_of(row) != Determinism::none) {
    throw CaseStopped(reasons::not_repeatable,
                      fmt::format("claims determinism, but {} runs gave {} distinct outputs", runs, hashes.size()),
                      by_comparing, row.judgement.error);
  }
}

void check_repetition(const Row& row, const Judgement& again) {
  if (claim_of(row) == Determinism::none || again.output_hash == row.judgement.output_hash) return;
  throw CaseStopped(reasons::not_repeatable, "claims determinism, but two runs on the same data differ", by_comparing,
                    again.error);
}

void check_over_settings(Row& row, const std::vector<Row*>& group) {
  if (!row.repeats && claim_of(row) != Determinism::any_order) return;
  std::multiset<std::uint64_t> all;
  for (const Row* other : group) {
    if (other->subject.implementation == row.subject.implementation && !other->judgement.last_outputs.empty())
      all.insert(other->judgement.output_hash);
  }
  const std::size_t distinct = std::set(all.begin(), all.end()).size();
  if (row.repeats && all.size() > 1) row.repeats->over_settings = distinct;
  if (distinct > 1 && claim_of(row) == Determinism::any_order) {
    throw CaseStopped(reasons::depends_on_settings,
                      fmt::format("claims the same bits in any order, but {} settings gave {} distinct outputs",
                                  all.size(), distinct),
                      by_comparing, row.judgement.error);
  }
}

}  // namespace sumscan::bench
