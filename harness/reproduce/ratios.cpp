#include "reproduce/ratios.hpp"

#include <cmath>

namespace sumscan::bench {
namespace {

constexpr double standard_errors = 3;  // a file has thousands of ratios, and one false alarm fails it
constexpr std::string_view plainest_peer = "cpu/sequential";

/// Widened as Student's t is, since a few samples understate their own spread.
double honest_error(const Record& row) {
  const auto samples = static_cast<double>(row.samples);
  return samples > 3 ? row.standard_error * std::sqrt(samples / (samples - 3)) : HUGE_VAL;
}

Time pooled(const std::vector<const Record*>& rows) {
  const auto count = static_cast<double>(rows.size());
  Time time{rows.front()->subject};
  for (const Record* row : rows) {
    time.nanoseconds += row->nanoseconds / count;
    time.disturbed |= row->disturbances.any();
  }
  double within = 0;
  double between = 0;
  for (const Record* row : rows) {
    within += std::pow(honest_error(*row), 2) / count;
    between += std::pow(row->nanoseconds / time.nanoseconds - 1, 2) / std::max(1.0, count - 1);
  }
  time.standard_error = std::sqrt(std::max(within, between) / count);
  return time;
}

/// The lowest is the best. Never the fastest row of a sweep, whose time is biased low.
auto fitness_as_peer(const Case& subject, const std::string& peer) {
  const Implementation& implementation = *subject.implementation;
  return std::tuple(implementation.name != peer, implementation.name != plainest_peer,
                    std::string_view(implementation.name), !subject.best,
                    subject.settings != usual_settings(implementation));
}

/// How far a ratio moves between processes, beyond what the samples of each show.
double allowance_for(const Ratio& ratio) {
  const auto on_cpu = [](const Time& time) { return time.subject.implementation->processor == Processor::cpu; };
  if (on_cpu(ratio.own) || on_cpu(ratio.peer)) return 0.20;
  if (ratio.own.subject.problem.timing != Timing::device) return 0.10;
  const double shorter = std::min(ratio.own.nanoseconds, ratio.peer.nanoseconds);
  return std::clamp(800 / shorter, 0.025, 0.08);  // what a launch costs shifts by a fixed time
}

}  // namespace

Times times_of(const std::vector<Record>& rows) {
  std::map<std::string, std::vector<const Record*>> by_name;
  for (const Record& row : rows) {
    if (row.status == Status::ok) by_name[row.subject.name()].push_back(&row);
  }
  Times times;
  for (const auto& [name, repetitions] : by_name) times.emplace(name, pooled(repetitions));
  return times;
}

std::vector<Ratio> ratios_in(const Times& times, const std::string& peer, bool may_substitute) {
  std::map<Problem, std::vector<Time>> by_problem;
  for (const auto& [name, time] : times) by_problem[time.subject.problem].push_back(time);

  std::vector<Ratio> ratios;
  for (const auto& [problem, rivals] : by_problem) {
    const Time& reference =
        *std::ranges::min_element(rivals, {}, [&](const Time& time) { return fitness_as_peer(time.subject, peer); });
    if (reference.subject.implementation->name != peer && !may_substitute) continue;
    for (const Time& time : rivals) {
      if (&time != &reference) ratios.push_back({time, reference});
    }
  }
  return ratios;
}

Comparison compare(const Ratio& recorded, const Ratio& now) {
  double variance = 0;
  bool disturbed = false;
  for (const Time* time : {&recorded.own, &recorded.peer, &now.own, &now.peer}) {
    variance += std::pow(time->standard_error, 2);
    disturbed |= time->disturbed;
  }
  const double noise = standard_errors * std::sqrt(variance);
  const double allowance = allowance_for(now);
  const double factor = (1 + allowance) * (1 + noise);

  Comparison comparison{Verdict::too_noisy, now.value() / factor, now.value() * factor};
  if (comparison.least <= recorded.value() && recorded.value() <= comparison.most) {
    if (noise <= 2 * allowance) comparison.verdict = Verdict::reproduced;
  } else if (!disturbed) {
    comparison.verdict = now.value() > recorded.value() ? Verdict::higher : Verdict::lower;
  }
  return comparison;
}

}  // namespace sumscan::bench
