#include "measure/measurer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cases/axes.hpp"
#include "measure/claims.hpp"
#include "measure/rearrangements.hpp"
#include "platform/errors.hpp"
#include "platform/gpu.hpp"
#include "platform/heartbeat.hpp"
#include "platform/interrupts.hpp"
#include "timing/host_clock.hpp"

namespace sumscan::bench {
namespace {

using enum CheckedCalls::Kind;

constexpr Schedule schedule;
constexpr double slack_when_choosing = 5;  // a sweep whose winner is measured again only has to find it

// Unless --calls says otherwise, a case gets this many checked calls: enough to catch one fault in 50. Thousands of
// cases cannot afford that, so each has a short time for them, and a fifth of what is left of the run's spare time.
// That is kept for the kernels under study, and is not spent on libraries and ceilings.
constexpr std::size_t calls_wanted = 400;
constexpr std::size_t fewest_long_series = 3;
constexpr double seconds_for_each_case = 0.002;
constexpr double spare_seconds_of_a_run = 2.5;

/// Among the rows that swept the same implementation, the fastest one's settings.
Settings best_settings(const Row& wanted, const std::vector<Row>& rows) {
  const Row* best = nullptr;
  for (const Row& row : rows) {
    if (row.subject.implementation != wanted.subject.implementation || row.samples_ns.empty()) continue;
    if (best == nullptr || row.nanoseconds() < best->nanoseconds()) best = &row;
  }
  return (best != nullptr ? *best : wanted).subject.settings;
}

void record(Row& row, double nanoseconds) {
  row.samples_ns.push_back(std::max<std::int64_t>(1, std::llround(nanoseconds)));
}

double seconds_for(const std::function<void()>& work) { return nanoseconds_for(work) / 1e9; }

}  // namespace

Measurer::Measurer(InputSource source, std::uint64_t change_seed, bool watches)
    : source_(std::move(source)),
      change_seed_(change_seed),
      monitor_(watches ? Monitor::start() : std::nullopt),
      order_(source_.seed),
      spare_seconds_(spare_seconds_of_a_run) {}

std::vector<Row> Measurer::measure(const Group& group, const Sampling& sampling) {
  sampling_ = sampling;
  sampling_.verify_only |= std::ranges::any_of(group, &Case::is_emulated);
  recycle_memory(sampling.recycles_memory && group.front().processor() == Processor::gpu);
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
    std::erase_if(rows, [](const Row& row) { return !row.stop; });
  }
  contestants_.clear();
  buffers_.reset();
  return rows;
}

void Measurer::attempt(Row& row, const std::function<void()>& step) {
  if (interrupt_requested()) throw Interrupted{};
  if (row.stop) return;
  heartbeat().begin_step(&row - first_row_);
  try {
    return step();
  } catch (const CaseStopped& stop) {
    row.stop = stop;
  } catch (const std::exception& failure) {
    row.stop = CaseStopped(reasons::failed, failure.what());
  }
  row.samples_ns.clear();
  if (device_is_lost()) throw DeviceLost{};
  if (buffers_) buffers_->recover();
}

void Measurer::for_each_contestant(Step step) {
  for (Contestant& contestant : contestants_) {
    attempt(contestant.row, [&] { (this->*step)(contestant); });
    contestant.row.checked_calls = contestant.checked.checked_calls();
    contestant.row.emulator_steps = contestant.checked.emulator_steps();
  }
}

void Measurer::measure_together(const std::vector<Row*>& rows, const std::vector<Row*>& winners) {
  contestants_.clear();
  for (Row* row : rows) {
    attempt(*row, [&] {
      const Case& subject = row->subject;
      Job job = plan_job(subject);
      job.in_step = sampling_.in_step;
      if (sampling_.only_plans) throw CaseStopped(reasons::only_planned, "was only asked whether it takes the case");
      if (!buffers_) buffers_ = std::make_unique<ProblemBuffers>(subject.problem, subject.processor(), source_);
      buffers_->reserve(job);
      row->fits_in_l2 =
          buffers_->processor() == Processor::gpu &&
          std::cmp_less_equal(subject.bytes() * buffers_->operands().size(), gpu().properties.l2CacheSize);
      row->error_bound = job.standard_on(subject.problem.data).bound;
      const bool only_chooses = std::ranges::any_of(
          winners, [&](const Row* winner) { return winner->subject.implementation == subject.implementation; });
      // By name, so that a case that is repeated by itself gets the same changes.
      const std::uint64_t seed = scramble(change_seed_) ^ std::hash<std::string>{}(name_of(subject));
      contestants_.emplace_back(*row, *buffers_, job, seed,
                                sampling_.precision * (only_chooses ? slack_when_choosing : 1));
    });
  }
  if (contestants_.empty()) return;

  // A fault is easiest to understand on simple data, and otherwise on exact data.
  std::array steps{&Measurer::check_on_exact_data, &Measurer::check_on_own_data};
  if (is_simple(rows.front()->subject.problem.data)) std::ranges::reverse(steps);
  for (const Step step : steps) for_each_contestant(step);
  for (Row* row : rows) attempt(*row, [&] { check_over_settings(*row, rows); });
  for_each_contestant(&Measurer::check_rearranged);
  for_each_contestant(&Measurer::try_out);
  take_samples();
  for_each_contestant(&Measurer::check_after_timing);
  for_each_contestant(&Measurer::check_at_length);
}

void Measurer::check_on_exact_data(Contestant& contestant) {
  if (contestant.row.subject.problem.data == Data::exact) return;  // the next step does it
  CheckedCalls& checked = contestant.checked;
  checked.series(Which::exact, untimed, "on data whose sums are exact", [&] {
    checked.judge_changed();
    checked.judge_changed();
  });
}

void Measurer::check_on_own_data(Contestant& contestant) {
  CheckedCalls& checked = contestant.checked;
  Row& row = contestant.row;
  checked.series(Which::given, untimed, "on the case's data", [&] {
    row.judgement = checked.judge_unchanged();
    check_monotony(row);
    check_over_runs(checked, row);
    // A timed call cannot stand in for this one, since setting the caches before it may wait for the stream.
    if (checked.lacks_held_call()) checked.judge_held();
    if (sampling_.profiles) checked.judge_under_profiler();
    if (row.subject.problem.timing->on_device && !row.subject.is_emulated())
      row.resources = inspect_resources(checked.calls());
  });
}

void Measurer::check_rearranged(Contestant& contestant) {
  const Case& subject = contestant.row.subject;
  if (!subject.checking.runs) return;
  if (subject.implementation->batch_invariant.contains(subject.problem.layout.kind))
    check_batch_invariance(contestant.checked, change_seed_);
  if (subject.claims_any_order_of_rows()) check_other_orders(contestant.checked, change_seed_);
}

void Measurer::timed_series(Contestant& contestant, const std::function<void()>& samples) const {
  contestant.checked.series(Which::given, sampling_.verify_only ? timed_without_gate : timed, "in a timed call",
                            samples);
}

/// Shows how many samples the budget allows.
void Measurer::try_out(Contestant& contestant) {
  timed_series(contestant, [&] {
    if (sampling_.verify_only) return record(contestant.row, contestant.checked.take_sample());
    const auto cost = [&] { return seconds_for([&] { contestant.checked.take_sample(); }); };
    for (double spent = 0; spent < sampling_.warm_up_seconds;) spent += cost();
    const double affordable =
        std::max<double>(schedule.first_burst, sampling_.budget_seconds / std::min(cost(), cost()));
    const std::size_t most =
        std::min<std::size_t>(sampling_.samples, contestant.row.subject.checking.runs.value_or(SIZE_MAX));
    contestant.most_samples = static_cast<int>(std::min(static_cast<double>(most), affordable));
  });
}

int Measurer::Contestant::burst_in(int round) const {
  const int left = most_samples - static_cast<int>(row.samples_ns.size());
  if (row.stop || left <= 0) return 0;
  const bool precise =
      round >= schedule.first_rounds && precision > 0 && relative_standard_error(row.samples_ns) <= precision;
  return precise ? 0 : std::min(left, schedule.burst_in(round));
}

/// Drift falls on all cases alike. Within a round each has a burst, so that its code is in the instruction caches.
void Measurer::take_samples() {
  std::vector<Contestant*> turns;
  turns.reserve(contestants_.size());
  for (Contestant& contestant : contestants_) turns.push_back(&contestant);
  Disturbances seen;
  bool sampled = !sampling_.verify_only;
  for (int round = 0; std::exchange(sampled, false); ++round) {
    if (monitor_ && monitor_->watches(buffers_->processor())) seen |= monitor_->look();
    std::ranges::shuffle(turns, order_);
    for (Contestant* contestant : turns) {
      const int burst = contestant->burst_in(round);
      if (burst == 0) continue;
      sampled = true;
      attempt(contestant->row, [&] {
        timed_series(*contestant, [&] {
          contestant->checked.take_sample();
          for (int i = 0; i < burst; ++i) record(contestant->row, contestant->checked.take_sample());
        });
      });
    }
  }
  // The last round is empty, so its look came after every sample.
  for (Contestant& contestant : contestants_) contestant.row.disturbances = seen;
}

void Measurer::check_after_timing(Contestant& contestant) {
  CheckedCalls& checked = contestant.checked;
  const Row& row = contestant.row;
  checked.require_possible_in(row.nanoseconds());
  const Problem& problem = row.subject.problem;
  if (problem.data == Data::exact && operation(problem.op).keeps_data_exact) return;  // Right outputs cannot differ.

  checked.series(Which::given, untimed, "on the case's data, after timing",
                 [&] { check_repetition(row, checked.judge_unchanged()); });
  if (const std::size_t calls = row.subject.checking.calls.value_or(0); calls > 0) {
    timed_series(contestant, [&] {
      for (std::size_t call = 0; call < calls; call += checked.calls().count) checked.take_sample();
    });
  }
}

void Measurer::check_at_length(Contestant& contestant) {
  CheckedCalls& checked = contestant.checked;
  const Checking& checking = contestant.row.subject.checking;
  if (checking.calls == 0U) return;
  std::optional<Disturber> disturber;
  const bool is_emulated = contestant.row.subject.is_emulated();  // its schedule is hostile by itself
  if (checking.disturb && !is_emulated) disturber.emplace(buffers_->processor());

  const Implementation& implementation = checked.job().implementation();
  const double spare = implementation.is_library || is_ceiling(implementation) ? 0 : spare_seconds_ / 5;
  const double allowed = seconds_for_each_case + spare;
  double spent = 0;
  const auto goes_on = [&](std::size_t done) {
    if (checking.calls) return done < *checking.calls;
    return done < fewest_long_series || (done < calls_wanted && spent < allowed && !is_emulated);
  };
  checked.series(Which::exact, untimed, disturber ? "beside other work" : "in a long series on exact data", [&] {
    for (std::size_t done = 0; goes_on(done); ++done)
      spent += seconds_for([&] { checked.judge_changed(disturber ? &*disturber : nullptr); });
  });
  spare_seconds_ -= std::clamp(spent - seconds_for_each_case, 0.0, spare);
}

}  // namespace sumscan::bench
