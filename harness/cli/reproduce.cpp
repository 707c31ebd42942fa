// Runs what a result file records, and holds each of its ratios against the new run.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "cli/session.hpp"
#include "platform/errors.hpp"
#include "platform/terminal.hpp"
#include "reproduce/recording.hpp"
#include "reproduce/report.hpp"

namespace sumscan::bench {
namespace {

std::vector<Ratio> ratios_to_judge(const Recording& recording, const Request& request) {
  if (recording.sampling.verify_only) return {};
  std::vector<Ratio> ratios =
      ratios_in(recording.results.rows, recording.schedule, request.peer.value_or(recording.peer), !request.peer);
  if (request.peer && ratios.empty())
    throw UsageError(fmt::format("these rows have no ratio against --peer '{}'", *request.peer));
  std::erase_if(ratios,
                [&](const Ratio& ratio) { return !is_selected(*ratio.own.subject.implementation, request.flags); });
  return ratios;
}

/// The selected ones and their peers, as far as this program has them.
std::vector<Case> cases_to_run(const std::vector<Record>& rows, const std::vector<Ratio>& ratios, const Sweep& flags) {
  std::set<std::pair<Problem, const Implementation*>> peers;
  for (const Ratio& ratio : ratios) peers.emplace(ratio.peer.subject.problem, ratio.peer.subject.implementation);

  std::vector<Case> cases;
  std::set<std::string> absent;
  for (const Record& row : rows) {
    const auto& [implementation, problem, settings, best, checking] = row.subject;
    if (!is_selected(*implementation, flags) && !peers.contains({problem, implementation})) continue;
    if (row.subject.is_supported()) {
      cases.push_back(row.subject);
    } else {
      absent.insert(implementation->name);
    }
  }
  if (!cases.empty()) return cases;
  if (absent.empty()) throw UsageError(flags.empty() ? "the file has no rows" : "no row of the file matches the flags");
  throw UsageError(fmt::format("nothing can be run: this program lacks {}", fmt::join(absent, ", ")));
}

int repetitions_in(const std::vector<Record>& rows) {
  std::map<std::string, int> counts;
  int most = 0;
  for (const Record& row : rows) most = std::max(most, ++counts[name_of(row.subject)]);
  return most;
}

}  // namespace

ExitStatus reproduce(Request request) {
  if (!request.benchmark_flags.empty()) throw UsageError("reproduce takes no --benchmark_* flags");
  Recording recording = read_recording(request.recorded);
  Results& recorded = recording.results;
  narrow(recorded.rows, request.flags);
  const std::vector<Ratio> ratios = ratios_to_judge(recording, request);
  const std::vector<Case> cases = cases_to_run(recorded.rows, ratios, request.flags);
  const UserFiles files = inspect_files(request.inputs, request.parts);
  require_same_inputs(recorded, files.inputs);
  require_same_parts(recorded, files.parts);

  request.seed = recording.seed;
  request.sampling = recording.sampling;
  request.peer = request.peer.value_or(recording.peer);
  request.benchmark_flags = {fmt::format("--benchmark_repetitions={}", repetitions_in(recorded.rows))};
  if (const Json suite = field_of(recorded.context, "suite"); suite.is_string()) request.suite = suite;

  Tally tally;
  bool any_row_ran = false;
  const ExitStatus status = run_session(request, files, in_groups(cases), [&](const Results& now) {
    print_differences(recorded.context, now.context);
    tally = print_verdicts_on(ratios, now.rows);
    any_row_ran = std::ranges::count(now.rows, Status::ok, &Record::status) > 0;
  });
  if (ratios.empty()) {
    say("These rows hold no ratios, so only their results were checked.\n");
  } else {
    print_tally(tally);
  }
  std::fflush(report_stream());

  if (status != fine) return status;
  if (!any_row_ran || (!ratios.empty() && tally[RatioVerdict::not_run] == ratios.size()))
    throw UsageError(fmt::format("nothing was reproduced: no {} could be run here", ratios.empty() ? "case" : "ratio"));
  return tally[RatioVerdict::higher] + tally[RatioVerdict::lower] > 0 ? wrong_result : fine;
}

}  // namespace sumscan::bench
