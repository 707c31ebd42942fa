#include "measure.hpp"

#include <cmath>
#include <utility>

#include "check/checks.hpp"
#include "check/repeats.hpp"
#include "errors.hpp"
#include "gpu.hpp"
#include "running/heartbeat.hpp"
#include "running/interrupts.hpp"
#include "timing/host_clock.hpp"

namespace sumscan::bench {
namespace {

constexpr int first_rounds = 8;  // which every case takes part in
constexpr int first_burst = 4;
constexpr int later_burst = 16;
constexpr double slack_when_choosing = 5;  // a sweep whose winner is measured again only has to find it

void settle(Row& row, Status status, std::string reason) {
  row.status = status;
  row.reason = std::move(reason);
  row.samples_ns.clear();
}

/// Among the rows that swept the same implementation, the fastest one's settings.
Settings best_settings(const Row& wanted, const std::vector<Row>& rows) {
  const Row* best = nullptr;
  for (const Row& row : rows) {
    if (row.subject.implementation != wanted.subject.implementation || row.samples_ns.empty()) continue;
    if (best == nullptr || row.nanoseconds() < best->nanoseconds()) best = &row;
  }
  return (best != nullptr ? *best : wanted).subject.settings;
}

}  // namespace

Measurer::Measurer(InputSource source, Sampling sampling)
    : source_(std::move(source)),
      sampling_(sampling),
      monitor_(sampling.verify_only ? std::nullopt : Monitor::start()),
      random_(source_.seed) {}

std::vector<Row> Measurer::measure(const Group& group) {
  std::vector<Row> rows(group.size());
  first_row_ = rows.data();
  std::vector<Row*> swept;
  std::vector<Row*> winners;
  for (std::size_t i = 0; i < group.size(); ++i) {
    rows[i].subject = group[i];
    (group[i].best ? winners : swept).push_back(&rows[i]);
  }
  try {
    measure_together(swept, winners);
    // The fastest of many noisy times is biased low, so it only chooses what to measure.
    for (Row* winner : winners) winner->subject.settings = best_settings(*winner, rows);
    measure_together(winners, {});
  } catch (const DeviceLost&) {
    std::erase_if(rows, [](const Row& row) { return row.status == Status::ok; });
  }
  return rows;
}

void Measurer::attempt(Row& row, const std::function<void()>& step) const {
  if (interrupt_requested()) throw Interrupted{};
  if (row.status != Status::ok) return;
  heartbeat().begin_step(&row - first_row_);
  try {
    step();
  } catch (const WrongResult& wrong) {
    settle(row, Status::wrong, wrong.what());
    row.judgement.error = wrong.error;
  } catch (const OutOfRange& limit) {
    settle(row, Status::skipped, limit.what());
  } catch (const OutOfMemory& shortage) {
    settle(row, Status::skipped, shortage.what());
  } catch (const std::exception& failure) {
    settle(row, Status::error, failure.what());
    if (device_is_lost()) throw DeviceLost{};
  }
}

void Measurer::measure_together(const std::vector<Row*>& rows, const std::vector<Row*>& winners) {
  std::optional<Rig> rig;
  std::vector<Contestant> contestants;
  for (Row* row : rows) {
    attempt(*row, [&] {
      const Case& subject = row->subject;
      const Processor processor = subject.implementation->processor;
      if (processor == Processor::gpu && !gpu().present()) return settle(*row, Status::skipped, gpu().absence);
      if (!subject.objection().empty()) return settle(*row, Status::skipped, subject.objection());
      const Job job = plan_job(subject);
      if (job.plan.refusal != nullptr) return settle(*row, Status::skipped, job.plan.refusal);

      if (!rig) rig.emplace(subject.problem, processor, source_);
      rig->reserve(job);
      row->fits_in_l2 =
          processor == Processor::gpu && std::cmp_less_equal(subject.problem.bytes(), gpu().properties.l2CacheSize);
      row->error_bound = error_bound(job);
      row->judgement = check_before_timing(*rig, job);
      if (subject.runs > 0) check_over_runs(*rig, job, *row);
      if (subject.problem.timing == Timing::device && !sampling_.verify_only)
        row->resources = inspect_resources(*rig, job);
      const bool only_chooses = std::ranges::any_of(
          winners, [&](const Row* winner) { return winner->subject.implementation == subject.implementation; });
      contestants.push_back({row, job, sampling_.precision * (only_chooses ? slack_when_choosing : 1)});
    });
  }
  if (!rig) return;

  for (Row* row : rows) attempt(*row, [&] { check_over_settings(*row, rows); });
  take_samples(*rig, contestants);
  for (const Contestant& contestant : contestants) {
    attempt(*contestant.row, [&] { check_after_timing(*rig, contestant.job, contestant.row->judgement); });
  }
}

double Measurer::time_once(const Rig& rig, const Job& job) {
  auto& stopwatch = stopwatches_[static_cast<int>(rig.processor())];
  if (!stopwatch)
    stopwatch = rig.processor() == Processor::gpu ? make_gpu_stopwatch(!sampling_.verify_only) : make_cpu_stopwatch();
  heartbeat().beat();
  const double nanoseconds = stopwatch->time(rig, job);
  if (job.subject.implementation->destroys_input) rig.given().write_input();
  return nanoseconds;
}

int Measurer::Contestant::burst_in(int round) const {
  const int left = most_samples - static_cast<int>(row->samples_ns.size());
  if (row->status != Status::ok || left <= 0) return 0;
  if (round < first_rounds) return std::min(left, first_burst);
  const bool precise = precision > 0 && relative_standard_error(row->samples_ns) <= precision;
  return precise ? 0 : std::min(left, later_burst);
}

void Measurer::take_samples(const Rig& rig, std::vector<Contestant>& contestants) {
  const auto record = [](Row& row, double nanoseconds) {
    row.samples_ns.push_back(std::max<std::int64_t>(1, std::llround(nanoseconds)));
  };

  // A trial shows how many samples the budget allows.
  for (Contestant& contestant : contestants) {
    attempt(*contestant.row, [&] {
      rig.given().write_input();
      rig.prepare(contestant.job);
      if (sampling_.verify_only) return record(*contestant.row, time_once(rig, contestant.job));
      const auto cost = [&] { return nanoseconds_for([&] { time_once(rig, contestant.job); }) / 1e9; };
      const double affordable = sampling_.budget_seconds / std::min(cost(), cost());
      contestant.most_samples =
          static_cast<int>(std::min<double>(sampling_.samples, std::max<double>(first_burst, affordable)));
      if (contestant.job.subject.runs > 0)
        contestant.most_samples = std::min(contestant.most_samples, contestant.job.subject.runs);
    });
  }

  // Drift falls on all cases alike. Within a round each has a burst, so that its code is in the instruction caches.
  Disturbances seen;
  bool sampled = true;
  for (int round = 0; std::exchange(sampled, false); ++round) {
    if (monitor_ && monitor_->watches(rig.processor())) seen |= monitor_->look();
    std::ranges::shuffle(contestants, random_);
    for (const Contestant& contestant : contestants) {
      const int burst = contestant.burst_in(round);
      if (burst == 0) continue;
      sampled = true;
      attempt(*contestant.row, [&] {
        rig.prepare(contestant.job);
        time_once(rig, contestant.job);
        for (int i = 0; i < burst && !interrupt_requested(); ++i)
          record(*contestant.row, time_once(rig, contestant.job));
      });
    }
  }
  // The last round is empty, so its look came after every sample.
  for (const Contestant& contestant : contestants) contestant.row->disturbances = seen;
}

}  // namespace sumscan::bench
