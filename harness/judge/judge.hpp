// Takes implementations through the trials, until each has failed one or passed them all.
#pragma once

#include <map>

#include "judge/trials.hpp"
#include "judge/verdict.hpp"
#include "platform/terminal.hpp"
#include "running/runner.hpp"

namespace sumscan::bench {

struct JudgeOptions {
  std::vector<const Implementation*> implementations;
  std::vector<Task> tasks;
  std::vector<Layout> layouts;  // their kinds are judged; if there are none, every kind
  std::optional<double> max_error;
  std::size_t max_size = SIZE_MAX;
  std::uint64_t seed = 0;
  /// The command that shows a failed row's failure again, among the rows of its problem.
  std::function<std::string(const Record& failed, const std::vector<Record>& rows, const Sampling& sampling)> repeat;
  bool emulates = false;
  bool diagnoses = true;  // whether a failure is shrunk, and its fault sought
  Contract contract = {};
  /// For a kernel on a GPU: a runner that can emulate the case, and what a sanitizer finds in it.
  std::function<std::unique_ptr<Runner>(const Case& subject)> emulator_for = {};
  std::function<std::optional<Fault>(const Case& subject)> sanitize = {};

  [[nodiscard]] std::vector<LayoutKind> layout_kinds() const;
};

class Judge {
 public:
  Judge(Runner& runner, JudgeOptions options);

  /// After Ctrl-C, or if nothing more can be measured, those that have not failed are untested.
  void judge_all();

  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] std::vector<Verdict>& verdicts() { return verdicts_; }
  [[nodiscard]] std::vector<Record>& rows() { return rows_; }

 private:
  void judge_together(const std::vector<const Implementation*>& implementations);
  void judge_task(const std::vector<const Implementation*>& implementations, Op op, Type type, LayoutKind layout);
  void find_pace(Entrant& entrant);
  void look_for_races(const Entrant& entrant);
  bool is_out(const Entrant& entrant);
  void hold(const Trial& trial, std::vector<Entrant>& entrants);
  void search_sizes(Entrant& entrant);
  Record check(const Case& subject, const char* trial, Entrant& entrant);
  void take_in(const Record& row, const std::vector<Record>& group, const char* trial, Entrant& entrant);
  void compare_speeds();
  void note_speed(const Record& own, const std::vector<Record>& rows, const Entrant& entrant);
  std::vector<Record> measure(Group group, const Sampling& sampling, const char* trial);
  void note_failure(const Record& failed, const std::vector<Record>& group, const Sampling& sampling, const char* trial,
                    Experiments experiments);
  Diagnosis diagnose_on_any_processor(const Record& simplest, Experiments& experiments) const;
  [[nodiscard]] bool has_narrower_type(const Entrant& entrant) const;
  Verdict& verdict_on(const Implementation* implementation);

  Runner& runner_;
  JudgeOptions options_;
  std::vector<Verdict> verdicts_;
  std::vector<Record> rows_;
  std::vector<Entrant> to_be_timed_;
  std::map<std::string, int> repetitions_;  // by the case's name
  ProgressLine progress_;
  bool finished_ = false;
};

}  // namespace sumscan::bench
