#include "reproduce/ratios.hpp"

#include <cmath>
#include <set>

#include "results/json.hpp"
#include "results/peer.hpp"

namespace sumscan::bench {
namespace {

/// Repetitions that disagree widen the spread.
Time pooled(const Rows& rows, const Schedule& schedule) {
  const auto count = static_cast<double>(rows.size());
  const Record& first = *rows.front();
  Time time{first.subject, 0, {}, first.launches, first.fits_in_l2};
  for (const Record* row : rows) {
    time.nanoseconds += row->nanoseconds / count;
    time.disturbed |= row->disturbances.any();
  }
  double within = 0;
  double between = 0;
  double freedom = 0;
  for (const Record* row : rows) {
    const Uncertainty own = uncertainty_of(Json::parse(row->text).at("samples_ns"), schedule);
    within += std::pow(own.spread, 2) / count;
    freedom += own.freedom;
    between += std::pow(row->nanoseconds / time.nanoseconds - 1, 2) / (count - 1);
  }
  const bool disagree = count > 1 && !(within >= between);
  time.uncertainty = {std::sqrt((disagree ? between : within) / count), disagree ? count - 1 : freedom};
  return time;
}

}  // namespace

Times times_of(const std::vector<Record>& rows, const Schedule& schedule) {
  std::map<std::string, Rows> by_name;
  for (const Record& row : rows) {
    if (row.is_timed()) by_name[name_of(row.subject)].push_back(&row);
  }
  Times times;
  for (const auto& [name, repetitions] : by_name) times.emplace(name, pooled(repetitions, schedule));
  return times;
}

std::vector<Ratio> ratios_in(const std::vector<Record>& rows, const Schedule& schedule, const std::string& peer,
                             bool may_substitute) {
  const Times times = times_of(rows, schedule);
  std::map<Problem, Rows> by_problem;
  for (const Record& row : rows) by_problem[row.subject.problem].push_back(&row);

  std::vector<Ratio> ratios;
  for (const auto& [problem, rivals] : by_problem) {
    const Record* reference = representative(rivals, may_substitute ? choose_peer(rivals, peer) : peer);
    if (reference == nullptr) continue;
    std::set<std::string> names;
    for (const Record* row : rivals) {
      if (row->is_timed()) names.insert(name_of(row->subject));
    }
    const auto of_peer = names.extract(name_of(reference->subject));
    for (const std::string& name : names) ratios.push_back({times.at(name), times.at(of_peer.value())});
  }
  return ratios;
}

Comparison compare(const Ratio& recorded, const Ratio& now) {
  const Noise own = noise_between(recorded.own, now.own);
  const Noise peers = noise_between(recorded.peer, now.peer);
  // Added, so that a ratio is contradicted only if one of its times is.
  const double margin = own.log_margin + peers.log_margin;
  const double factor = std::isnan(margin) ? HUGE_VAL : std::exp(margin);

  Comparison comparison{RatioVerdict::too_noisy, now.value() / factor, now.value() * factor};
  if (recorded.own.disturbed || recorded.peer.disturbed || now.own.disturbed || now.peer.disturbed) return comparison;
  if (recorded.value() < comparison.least || recorded.value() > comparison.most) {
    comparison.verdict = now.value() > recorded.value() ? RatioVerdict::higher : RatioVerdict::lower;
  } else if (own.precise && peers.precise) {
    comparison.verdict = RatioVerdict::reproduced;
  }
  return comparison;
}

}  // namespace sumscan::bench
