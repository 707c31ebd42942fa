#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/selection.hpp"
#include "cli/session.hpp"
#include "platform/errors.hpp"
#include "results/peer.hpp"
#include "results/table.hpp"

namespace sumscan::bench {
namespace {

constexpr std::size_t most_in_place_of_a_gpu = std::size_t{1} << 16U;

/// Only the cases of at most so many elements move. The emulator has no fastest settings to measure again.
std::vector<Group> on_the_emulator(const std::vector<Group>& groups, std::size_t most_elements) {
  std::vector<Case> cases;
  for (const Case& subject : cases_in(groups)) {
    const Case moved = subject.problem.n <= most_elements ? emulated(subject) : subject;
    if (!moved.is_emulated() || !moved.best) cases.push_back(moved);
  }
  return in_groups(cases);
}

void require_among(const std::vector<Group>& groups, const std::string& peer) {
  for (const Group& group : groups) {
    if (std::ranges::any_of(group, [&](const Case& subject) { return subject.implementation->name == peer; })) return;
  }
  throw UsageError(fmt::format("--peer '{}' is not among the implementations of this sweep", peer));
}

}  // namespace

ExitStatus run_sweep(Request request, const std::function<void(const std::vector<Record>&)>& report) {
  const UserFiles files = inspect_files(request.inputs, request.parts);
  const std::vector<Applicant> applicants = admit_files(request);
  const bool all_files_load = report_trouble(applicants);
  if (!all_files_load && std::ranges::none_of(applicants, [](const Applicant& one) { return !one.trouble; }))
    return wrong_result;

  const Values companions =
      request.sampling.verify_only ? Values() : Values{request.peer.value_or(usual_peer), "ceiling/*"};
  std::vector<Group> groups = select_cases(request, files, applicants, companions);
  if (request.peer) require_among(groups, *request.peer);
  if (request.emulates) groups = on_the_emulator(groups, SIZE_MAX);
  const bool may_emulate = request.emulates_without_gpu || (!applicants.empty() && !request.emulates);
  if (may_emulate && !make_runner(request, {}, {})->machine().absence.empty())
    groups = on_the_emulator(groups, most_in_place_of_a_gpu);
  const ExitStatus status =
      run_session(request, files, std::move(groups), [&](const Results& results) { report(results.rows); });
  return status == fine && !all_files_load ? wrong_result : status;
}

ExitStatus run(Request request) {
  const std::string peer = request.peer.value_or(usual_peer);
  return run_sweep(std::move(request), [&](const auto& rows) { print_table(rows, peer); });
}

ExitStatus verify(Request request) {
  request.sampling.verify_only = true;
  return run_sweep(std::move(request), [](const auto& /*rows*/) {});
}

}  // namespace sumscan::bench
