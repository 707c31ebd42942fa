// Makes one case's calls, and judges every one of them.
//
// Calls come in series, each after a `prepare`. Every call but `judge_unchanged` has an input that no earlier call had.
// A call that goes wrong stops the case; `occasion` says in its message which check it was.
#pragma once

#include "check/interference.hpp"
#include "check/leftovers.hpp"
#include "measure/problem_buffers.hpp"
#include "measure/row.hpp"

namespace sumscan::bench {

class CheckedCalls {
 public:
  /// Kernels must not be able to foresee `change_seed`.
  CheckedCalls(ProblemBuffers& buffers, const Job& job, std::uint64_t change_seed);
  CheckedCalls(const CheckedCalls&) = delete;

  enum class Kind : std::uint8_t { untimed, timed, timed_without_gate };
  /// Prepares, runs `calls`, and looks for damage.
  void series(Which which, Kind kind, const char* occasion, const std::function<void()>& calls);

  // In an untimed series:
  /// `look` sees the operands while the outputs are still in place.
  Judgement judge_unchanged(const std::function<void(const Operands&)>& look = {});
  /// With `disturber`, beside other work. On exact data, some calls get a wholly new input, in other parts.
  void judge_changed(Disturber* disturber = nullptr);
  /// The same, behind a held stream.
  void judge_held();
  /// A profiler that waits for its cue sees this call, and none of the harness's own work.
  void judge_under_profiler();
  /// In a timed one. Returns nanoseconds.
  double take_sample();

  /// Stops the case if the hardware could not have done it in that time.
  void require_possible_in(double nanoseconds) const;

  /// Whether the case is on the GPU, and none of its calls has had to wait for its stream.
  [[nodiscard]] bool lacks_held_call() const { return buffers_.processor() == Processor::gpu && !was_held_; }
  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const Calls& calls() const { return calls_; }
  [[nodiscard]] std::size_t checked_calls() const { return checked_calls_; }
  [[nodiscard]] std::uint64_t emulator_steps() const { return emulator_steps_; }

 private:
  /// When a call is made, relative to the work that gives it its input and judges its output.
  enum class Order : std::uint8_t {
    in_stream,  // enqueued between them
    held,       // the same, while the stream is held up before the input is ready
    apart,      // with the whole device idle before and after
  };

  void emulate_call();
  void enqueue_hold();
  void enqueue_leftover(Leftover leftover);
  Changes changes_for(const Oracle& oracle, Order order);
  void enqueue_changes(Order order);
  void deliver(int number);
  void enqueue_check();
  void call_once(Order order);
  /// What is wrong with the last call's outputs, if anything.
  std::optional<CaseStopped> fault();
  void conclude();
  [[nodiscard]] CaseStopped with_cause(const CaseStopped& failure);
  bool passes_again(Order order);

  ProblemBuffers& buffers_;
  Job job_;
  Random random_;
  std::vector<ErasedCall> arguments_;
  Calls calls_;
  std::size_t checked_calls_ = 0;
  std::size_t changed_calls_ = 0;  // these two count only untimed calls
  std::size_t unchanged_calls_ = 0;
  std::uint64_t emulator_steps_ = 0;
  bool was_held_ = false;
  double shortest_call_ns_ = HUGE_VAL;
  int inputs_needed_ = 0;

  // Of the series in hand:
  const char* occasion_ = "";
  std::size_t calls_before_series_ = 0;
  int sets_ = 1;
  Stopwatch stopwatch_;

  // Of the call in hand:
  std::vector<Scrutiny> scrutinies_;
  std::vector<Replacement> replacements_;  // in the first set of operands
  Leftover leftover_ = Leftover::poison;
  bool waits_for_host_ = false;
};

}  // namespace sumscan::bench
