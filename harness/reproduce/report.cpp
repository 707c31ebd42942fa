#include "reproduce/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "platform/terminal.hpp"
#include "results/environment.hpp"

namespace sumscan::bench {
namespace {

using Reasons = std::map<std::string, std::string>;  // by the case's name

Reasons reasons_in(const std::vector<Record>& rows) {
  Reasons reasons;
  for (const Record& row : rows) {
    if (row.status != Status::ok) reasons[name_of(row.subject)] = row.failed() ? name_of(row.status) : row.reason;
  }
  return reasons;
}

std::string why_not_run(const Case& subject, const Reasons& reasons) {
  if (!subject.is_supported()) return "not in this program";
  const auto found = reasons.find(name_of(subject));
  if (found == reasons.end()) return "the run stopped early";
  return found->second.substr(0, found->second.find(':'));  // the details follow at the end
}

RatioVerdict print_verdict(const Ratio& recorded, const Times& times, const Reasons& reasons) {
  for (const Time* needed : {&recorded.own, &recorded.peer}) {
    if (times.contains(name_of(needed->subject))) continue;
    say("{:>9} {:>17}  not run ({}{})\n", "-", "-", needed == &recorded.peer ? "peer: " : "",
        why_not_run(needed->subject, reasons));
    return RatioVerdict::not_run;
  }
  const Ratio now{times.at(name_of(recorded.own.subject)), times.at(name_of(recorded.peer.subject))};
  const auto [verdict, least, most] = compare(recorded, now);
  say("{:9.3f} {:>17}  {}\n", now.value(), fmt::format("{:.3f} to {:.3f}", least, most), name_of(verdict));
  return verdict;
}

}  // namespace

void print_differences(const Json& recorded, const Json& now) {
  const std::vector<std::string> differences = differences_between(recorded, now);
  if (differences.empty()) return say("The environment is the same as recorded.\n");
  say("The environment differs:\n  {}\n", fmt::join(differences, "\n  "));
}

Tally print_verdicts_on(const std::vector<Ratio>& recorded, const std::vector<Record>& rows) {
  const Times times = times_of(rows, {});
  const Reasons reasons = reasons_in(rows);
  std::size_t width = std::string_view("implementation").size();
  for (const Ratio& ratio : recorded) width = std::max(width, label_of(ratio.own.subject).size());

  Tally tally;
  const Problem* section = nullptr;
  for (const Ratio& ratio : recorded) {
    if (const Problem& problem = ratio.own.subject.problem; section == nullptr || *section < problem) {
      section = &problem;
      say("\n{}, against {}\n", heading_of(ratio.own.subject), label_of(ratio.peer.subject));
      say("  {:{}} {:>9} {:>9} {:>17}  verdict\n", "implementation", width, "recorded", "now", "interval");
    }
    say("  {:{}} {:9.3f} ", label_of(ratio.own.subject), width, ratio.value());
    ++tally[print_verdict(ratio, times, reasons)];
  }
  say("\n");
  return tally;
}

void print_tally(Tally tally) {
  using enum RatioVerdict;
  say("Ratios: {} reproduced, {} higher, {} lower, {} too noisy, {} not run\n", tally[reproduced], tally[higher],
      tally[lower], tally[too_noisy], tally[not_run]);
}

}  // namespace sumscan::bench
