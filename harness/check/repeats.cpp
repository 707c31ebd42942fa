#include "check/repeats.hpp"

#include <fmt/format.h>

#include <set>

#include "check/checks.hpp"

namespace sumscan::bench {

void check_over_runs(const Rig& rig, const Job& job, Row& row) {
  const Implementation& implementation = *job.subject.implementation;
  std::set hashes{rig.given().output_hash()};
  for (int run = 1; run < job.subject.runs; ++run) {
    if (implementation.destroys_input) rig.given().write_input();
    rig.call_afresh(job);
    hashes.insert(rig.given().output_hash());
  }
  row.repeats = Repeats{hashes.size()};
  if (hashes.size() > 1 && implementation.determinism != Determinism::none) {
    throw WrongResult(
        fmt::format("claims determinism, but {} runs gave {} distinct outputs", job.subject.runs, hashes.size()),
        row.judgement.error);
  }
}

void check_over_settings(Row& row, const std::vector<Row*>& group) {
  std::multiset<std::uint64_t> all;
  for (const Row* other : group) {
    const bool has_output = !std::holds_alternative<std::monostate>(other->judgement.last_output);
    if (other->subject.implementation == row.subject.implementation && has_output)
      all.insert(other->judgement.output_hash);
  }
  const std::size_t distinct = std::set(all.begin(), all.end()).size();
  if (row.repeats && all.size() > 1) row.repeats->over_settings = distinct;
  if (distinct > 1 && row.subject.implementation->determinism == Determinism::any_order) {
    throw WrongResult(fmt::format("claims the same bits in any order, but {} settings gave {} distinct outputs",
                                  all.size(), distinct),
                      row.judgement.error);
  }
}

}  // namespace sumscan::bench
