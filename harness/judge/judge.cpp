#include "judge/judge.hpp"

#include <algorithm>

#include "cases/layout_names.hpp"
#include "cases/sweep.hpp"
#include "inputs/types.hpp"
#include "judge/size_search.hpp"
#include "platform/errors.hpp"
#include "platform/interrupts.hpp"

namespace sumscan::bench {
namespace {

constexpr Sampling only_checking{.verify_only = true, .recycles_memory = true};
constexpr Sampling only_planning{.verify_only = true, .only_plans = true, .recycles_memory = true};
constexpr std::size_t most_to_emulate_beside_a_gpu = power(16);
constexpr std::size_t sizes_to_show_races[] = {256, 5000};
constexpr const char* timed_trial = "timed calls";
constexpr const char* above_max_size = "sizes above --max-size";

// The last power of two that is tried. The CPU takes a minute or more to reach the first.
constexpr int full_reach = 32;
constexpr int short_reach = 27;

Entrant on_the_emulator(Entrant entrant) {
  entrant.pace.emplace();
  entrant.rows.clear();
  return entrant;
}

}  // namespace

std::vector<LayoutKind> JudgeOptions::layout_kinds() const {
  std::vector<LayoutKind> kinds = bench::layout_kinds();
  std::erase_if(kinds, [&](LayoutKind kind) {
    return !layouts.empty() && std::ranges::count(layouts, kind, &Layout::kind) == 0;
  });
  return kinds;
}

Judge::Judge(Runner& runner, JudgeOptions options) : runner_(runner), options_(std::move(options)) {
  for (const Implementation* implementation : options_.implementations) {
    Verdict& verdict = verdicts_.emplace_back();
    verdict.implementation = implementation;
    verdict.contract = in_words(options_.contract);
    const auto takes = [&](auto task) {
      return std::ranges::any_of(options_.layout_kinds(), [&](LayoutKind layout) {
        return supports(*implementation, task.first, task.second, layout);
      });
    };
    if (std::ranges::none_of(options_.tasks, takes))
      verdict.untested = "it has none of the chosen operations, types and layouts";
    // Or a kernel could pass by calling itself one.
    if (is_ceiling(*implementation) && !std::string_view(implementation->name).starts_with("ceiling/"))
      verdict.untested = "it declares itself a ceiling, which gives no answer to judge";
    verdict.emulated = options_.emulates && implementation->processor == Processor::gpu;
  }
}

void Judge::judge_all() {
  std::string cause;
  try {
    // Those that were linked in share their buffers, but each user's file has a worker to itself.
    std::map<std::string, std::vector<const Implementation*>> by_file;
    for (const Verdict& verdict : verdicts_) {
      if (verdict.passes()) by_file[verdict.file].push_back(verdict.implementation);
    }
    for (const auto& [file, implementations] : by_file) judge_together(implementations);
    if (by_file.size() > 1) runner_.start_afresh();  // The last file may have damaged its worker.
    compare_speeds();
    finished_ = true;
    return;
  } catch (const Interrupted&) {
    cause = "interrupted";
  } catch (const std::exception& error) {
    cause = std::string("stopped early: ") + error.what();
  }
  for (Verdict& verdict : verdicts_) {
    if (verdict.passes()) verdict.untested = cause;
  }
}

void Judge::judge_together(const std::vector<const Implementation*>& implementations) {
  runner_.start_afresh();
  for (const LayoutKind layout : options_.layout_kinds()) {
    for (const auto& [op, type] : options_.tasks) judge_task(implementations, op, type, layout);
  }
}

void Judge::judge_task(const std::vector<const Implementation*>& implementations, Op op, Type type, LayoutKind layout) {
  std::vector<Layout> named;
  std::ranges::copy_if(options_.layouts, std::back_inserter(named),
                       [&](const Layout& one) { return one.kind == layout; });
  std::vector<Entrant> entrants;
  for (const Implementation* implementation : implementations) {
    const Verdict& verdict = verdict_on(implementation);
    if (verdict.failure || !supports(*implementation, op, type, layout)) continue;
    entrants.push_back({implementation,
                        op,
                        type,
                        layout,
                        named,
                        options_.max_error,
                        {},
                        {},
                        options_.contract.for_code_of(*implementation),
                        options_.max_size});
    if (verdict.emulated) {
      find_pace(entrants.back());
    } else if (implementation->processor == Processor::gpu && verdict.file.ends_with(".cu") &&
               verdict.coverage.empty()) {
      look_for_races(entrants.back());
    }
  }
  for (const Trial& trial : trials()) {
    std::erase_if(entrants, [&](const Entrant& entrant) { return is_out(entrant); });
    hold(trial, entrants);
  }
  std::erase_if(entrants, [&](const Entrant& entrant) { return is_out(entrant); });
  for (Entrant& entrant : entrants) {
    Verdict& verdict = verdict_on(entrant.implementation);
    search_sizes(entrant);
    if (is_out(entrant)) continue;
    // An empty input proves nothing.
    const auto is_proof = [](const Record& row) { return row.status == Status::ok && row.subject.problem.n > 0; };
    const auto skipped = std::ranges::find(entrant.rows, Status::skipped, &Record::status);
    if (std::ranges::any_of(entrant.rows, is_proof)) {
      verdict.coverage.emplace_back(entrant);
      if (!verdict.emulated) to_be_timed_.push_back(std::move(entrant));
    } else {
      verdict.untested = fmt::format("no case of {} ran{}", task_in_words(op, type, layout),
                                     skipped != entrant.rows.end() ? ": " + skipped->reason : "");
    }
  }
}

void Judge::find_pace(Entrant& entrant) {
  const auto is_taken = [&](LayoutKind kind) {
    return supports(*entrant.implementation, entrant.op, entrant.type, kind);
  };
  Pace& pace = entrant.pace.emplace(static_cast<int>(std::ranges::count_if(options_.layout_kinds(), is_taken)));
  const char* const trial = trials().front().name;
  const Record single = check(entrant.case_at(1), trial, entrant);
  if (options_.max_size < Pace::probed_size) return;
  if (entrant.layout != LayoutKind::flat && !is_out(entrant))
    pace.learn_of_parts(single, check(entrant.case_in_parts(Pace::probed_parts, 1), trial, entrant));
  if (!is_out(entrant)) pace.learn_of_elements(single, check(entrant.case_at(Pace::probed_size), trial, entrant));
}

/// A GPU may run a race in the lucky order every time, and the emulator reports it in any order.
void Judge::look_for_races(const Entrant& entrant) {
  const Entrant twin = on_the_emulator(entrant);
  const std::unique_ptr<Runner> emulator = options_.emulator_for(twin.case_at(1));
  Experiments experiments(*emulator, twin);
  for (const std::size_t size : sizes_to_show_races) {
    const Case subject = twin.case_at(twin.contract.size_nearest(std::min(size, options_.max_size)));
    if (subject.problem.n > std::min(most_to_emulate_beside_a_gpu, options_.max_size)) continue;
    if (const Record row = experiments.run(subject); row.stopped_for(reasons::race))
      return note_failure(row, {row}, only_checking, "races", experiments);
  }
}

/// A kernel that the emulator cannot run in one case has no more cases.
bool Judge::is_out(const Entrant& entrant) {
  return verdict_on(entrant.implementation).failure || entrant.is_beyond_emulator;
}

void Judge::hold(const Trial& trial, std::vector<Entrant>& entrants) {
  std::vector<Case> cases;
  for (const Entrant& entrant : entrants) {
    std::mt19937_64 random(scramble(options_.seed) + (&trial - trials().data()));
    for (const Case& next : trial.cases(entrant, random)) {
      if (next.problem.n <= options_.max_size) {
        cases.push_back(next);
      } else {
        verdict_on(entrant.implementation).left_out.insert(above_max_size);
      }
    }
  }

  const auto entrant_of = [&](const Case& subject) -> Entrant& {
    return *std::ranges::find(entrants, subject.implementation, &Entrant::implementation);
  };
  std::map<const Implementation*, double> steps;
  const auto is_dropped = [&](const Case& subject) {
    const Entrant& entrant = entrant_of(subject);
    if (is_out(entrant)) return true;
    if (!entrant.pace) return false;
    const bool may_be_cut_short = trial.may_be_cut_short || entrant.contract.smallest() > power(entrant.scale().most);
    const bool is_spent = may_be_cut_short && steps[subject.implementation] > entrant.pace->steps_for_a_trial();
    if (!is_spent && !entrant.pace->rules_out(subject.problem)) return false;
    verdict_on(subject.implementation).left_out.insert(fmt::format("{} (some cases)", trial.name));
    return true;
  };
  std::vector<Group> groups = in_groups(cases);
  // A trial that is cut short should still meet every kind of size.
  if (options_.emulates) std::ranges::shuffle(groups, std::mt19937_64(options_.seed));
  for (Group& group : groups) {
    std::erase_if(group, is_dropped);
    const std::vector<Record> rows = measure(group, only_checking, trial.name);
    for (const Record& row : rows) {
      steps[row.subject.implementation] += static_cast<double>(row.emulator_steps);
      take_in(row, rows, trial.name, entrant_of(row.subject));
    }
  }
}

void Judge::search_sizes(Entrant& entrant) {
  const bool is_slow = entrant.implementation->processor == Processor::cpu &&
                       (entrant.layout != LayoutKind::flat || has_narrower_type(entrant));
  const int reach = entrant.pace ? entrant.pace->reach(entrant.layout) : is_slow ? short_reach : full_reach;
  const std::size_t largest = entrant.contract.largest();
  if (options_.max_size <= power(reach) && options_.max_size < largest)
    verdict_on(entrant.implementation).left_out.insert(above_max_size);
  const std::size_t max_size = std::min({options_.max_size, largest, entrant.pace ? power(reach) : SIZE_MAX});

  const auto checks = [&](const Case& subject, const char* trial) { return check(subject, trial, entrant); };
  const auto plans = [&](const Case& subject) {
    const std::vector<Record> rows = runner_.measure({subject}, only_planning, 0);
    return !rows.at(0).stopped_for(reasons::refused);
  };
  std::mt19937_64 random(scramble(options_.seed) + trials().size());
  SizeSearch{entrant, reach, max_size, checks, plans}.run(random);
}

Record Judge::check(const Case& subject, const char* trial, Entrant& entrant) {
  const std::vector<Record> rows = measure({subject}, only_checking, trial);
  take_in(rows.front(), rows, trial, entrant);
  return rows.front();
}

void Judge::take_in(const Record& row, const std::vector<Record>& group, const char* trial, Entrant& entrant) {
  entrant.rows.push_back(row);
  entrant.is_beyond_emulator |= row.stopped_for(reasons::not_emulated);
  if (row.failed()) return note_failure(row, group, only_checking, trial, {runner_, entrant});
  verdict_on(entrant.implementation).count(row, trial);
}

/// Those with the same problem are timed together, so the baselines are measured once for all of them.
void Judge::compare_speeds() {
  std::vector<Case> cases;
  for (const Entrant& entrant : to_be_timed_) {
    const Case subject = speed_case(entrant);
    if (!verdict_on(entrant.implementation).failure && subject.problem.n <= options_.max_size) cases.push_back(subject);
  }
  for (const Group& group : in_groups(cases)) {
    const std::vector<Record> rows = measure(with_rivals(group), {}, timed_trial);
    for (const Record& row : rows) {
      const auto entrant = std::ranges::find_if(to_be_timed_, [&](const Entrant& one) {
        return one.implementation == row.subject.implementation && speed_case(one).problem == row.subject.problem;
      });
      if (entrant != to_be_timed_.end()) note_speed(row, rows, *entrant);
    }
  }
}

void Judge::note_speed(const Record& own, const std::vector<Record>& rows, const Entrant& entrant) {
  if (own.failed()) return note_failure(own, rows, {}, timed_trial, {runner_, entrant});
  Verdict& verdict = verdict_on(entrant.implementation);
  verdict.count(own, timed_trial);
  if (own.status == Status::ok) verdict.speeds.push_back(speed_among(own, rows));
}

/// A row for every case, but for those of an implementation that has failed on the way.
std::vector<Record> Judge::measure(Group group, const Sampling& sampling, const char* trial) {
  std::vector<Record> rows;
  while (!group.empty()) {
    if (interrupt_requested()) throw Interrupted{};
    const Problem& problem = group.front().problem;
    if (progress_.is_due()) {
      progress_.show(fmt::format("[{} cases, {:.0f} s] {}: {}, n={}", rows_.size(), progress_.seconds(),
                                 task_in_words(problem.op, problem.type, problem.layout.kind), trial, problem.n));
    }
    int repetition = 0;  // the same case may come up in several trials
    for (const Case& subject : group) repetition = std::max(repetition, repetitions_[name_of(subject)]);
    std::set<std::string> done;
    std::set<const Implementation*> failed;
    for (const Record& row : runner_.measure(group, sampling, repetition)) {
      repetitions_[*done.insert(name_of(row.subject)).first] = repetition + 1;
      if (row.failed()) failed.insert(row.subject.implementation);
      rows_.push_back(rows.emplace_back(row));
    }
    std::erase_if(group, [&](const Case& subject) {
      return done.contains(name_of(subject)) || failed.contains(subject.implementation);
    });
  }
  return rows;
}

void Judge::note_failure(const Record& failed, const std::vector<Record>& group, const Sampling& sampling,
                         const char* trial, Experiments experiments) {
  std::optional<Failure>& failure = verdict_on(failed.subject.implementation).failure;
  const auto failure_in = [&](const Record& row) {
    return Failure{trial,
                   name_of(row.subject),
                   row.reason_code,
                   row.reason,
                   row.caught_by,
                   row.subject.problem.n,
                   options_.repeat(row, group, sampling)};
  };
  if (failure) return;
  failure = failure_in(failed);
  if (!options_.diagnoses) return;
  // Each try at a hang would cost a time-out, and the others show only among several cases or in real timing.
  if (!sampling.verify_only || failed.stopped_for(reasons::hung) || failed.stopped_for(reasons::depends_on_settings))
    return;

  const Record simplest = simplest_failure_like(failed, experiments);
  if (!repetitions_.contains(name_of(simplest.subject))) {
    rows_.push_back(simplest);
    repetitions_[name_of(simplest.subject)] = 1;
  }
  failure = failure_in(simplest);
  failure->diagnosis = diagnose_on_any_processor(simplest, experiments);
}

/// The emulator knows lines, and can keep threads in step. So a GPU's failure moves there, if it fails there too.
Diagnosis Judge::diagnose_on_any_processor(const Record& simplest, Experiments& experiments) const {
  if (simplest.subject.processor() == Processor::cpu || simplest.subject.problem.n > most_to_emulate_beside_a_gpu)
    return diagnose(simplest, experiments);

  const Entrant twin = on_the_emulator(experiments.entrant());
  Case subject = emulated(simplest.subject);
  subject.checking = twin.case_at(subject.problem.n).checking;
  const std::unique_ptr<Runner> emulator = options_.emulator_for(subject);
  Experiments on_emulator(*emulator, twin);
  if (const Record row = on_emulator.run(subject); row.failed())
    return diagnose(simplest_failure_like(row, on_emulator), on_emulator);

  Diagnosis diagnosis = diagnose(simplest, experiments);
  if (const std::optional<Fault> fault = options_.sanitize(simplest.subject)) diagnosis.faults.push_back(*fault);
  return diagnosis;
}

bool Judge::has_narrower_type(const Entrant& entrant) const {
  const auto width = [](Type type) { return std::pair(facts_of(type).size, type); };
  return std::ranges::any_of(options_.tasks, [&](auto task) {
    return task.first == entrant.op && supports(*entrant.implementation, task.first, task.second) &&
           width(task.second) < width(entrant.type);
  });
}

Verdict& Judge::verdict_on(const Implementation* implementation) {
  return *std::ranges::find(verdicts_, implementation, &Verdict::implementation);
}

}  // namespace sumscan::bench
