#include "measure/checked_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/errors.hpp"
#include "platform/heartbeat.hpp"
#include "platform/interrupts.hpp"
#include "platform/queue.hpp"
#include "timing/host_clock.hpp"
#include "timing/resources.hpp"
#include "timing/speed_limit.hpp"

namespace sumscan::bench {
namespace {

constexpr int one_held_in = 16;
constexpr int one_reseeded_in = 8;
constexpr int one_inspected_in = 16;

double as_real(Value value) {
  return value.kind == Value::Kind::integer ? static_cast<double>(value.integer) : value.real;
}

std::string as_text(Value value) {
  return value.kind == Value::Kind::integer ? fmt::to_string(value.integer) : fmt::to_string(value.real);
}

struct Excuse {
  Reason reason;
  const char* words;
};

/// A wrong result that the implementation's declared arithmetic explains gets no time, but is no failure.
std::optional<Excuse> excuse_for(const Finding& finding, const Implementation& implementation, Data data) {
  if ((finding.excuses & may_overflow) != 0 && implementation.arithmetic != Arithmetic::exact)
    return {{reasons::overflow, "overflows on the way"}};
  if ((finding.excuses & hinges_on_nan) != 0 && implementation.ignores_nan)
    return {{reasons::ignores_nan, "does not let a NaN win"}};
  if (data == Data::subnormal && implementation.arithmetic == Arithmetic::flushes_subnormals)
    return {{reasons::flushes_subnormals, "flushes subnormals to zero"}};
  return std::nullopt;
}

}  // namespace

CheckedCalls::CheckedCalls(ProblemBuffers& buffers, const Job& job, std::uint64_t change_seed)
    : buffers_(buffers), job_(job), random_(change_seed) {
  const Operands& first = buffers.operands().front();
  calls_ = {.processor = buffers.processor(),
            .identity = std::hash<std::string>{}(job.implementation().name) + static_cast<int>(job.subject.problem.op),
            .count = static_cast<int>(buffers.operands().size()),
            .result_on_host = job.plan.result_on_host,
            .inputs = first.inputs(),
            .outputs = first.outputs(),
            .enqueue =
                [this, run = job.entry.run](int number) {
                  check_cuda(run(arguments_[number]));
                  if (std::exchange(waits_for_host_, false)) end_wait_for_host();
                },
            .enqueue_check = [this] { enqueue_check(); },
            .enqueue_upload = [&first] { first.enqueue_upload(); },
            .enqueue_download = [&first] { first.enqueue_download(); }};
  if (job.subject.is_emulated()) calls_.enqueue = [this](int /*number*/) { emulate_call(); };
  if (job.subject.checking.zeroed) {
    calls_.enqueue = [&buffers, enqueue = calls_.enqueue](int number) {
      buffers.operands()[number].enqueue_filling(0);
      enqueue(number);
    };
  }
}

void CheckedCalls::emulate_call() {
  emulator::HostCall call = buffers_.host_call_for(job_, job_.entry.run);
  call.seed = random_();
  call.goes_on = [this](std::uint64_t steps) {
    heartbeat().beat();
    emulator_steps_ += steps;
    return emulator_steps_ <= job_.subject.checking.max_steps.value_or(UINT64_MAX);
  };
  const bool waited = emulate(call).waited;
  // As on a GPU, the calls before the timed ones may wait while they set something up.
  if (waited && stopwatch_ && !job_.shape.may_synchronise)
    throw CaseStopped(reasons::undeclared_sync, "waits for the device, but does not declare that it synchronises");
}

void CheckedCalls::series(Which which, Kind kind, const char* occasion, const std::function<void()>& calls) {
  occasion_ = occasion;
  sets_ = kind == Kind::untimed ? 1 : calls_.count;
  calls_before_series_ = checked_calls_;
  arguments_.clear();
  for (int number = 0; number < sets_; ++number) {
    heartbeat().beat();
    buffers_.operands()[number].use(which);
    arguments_.push_back(buffers_.call_for(job_, number));
  }
  buffers_.prepare(job_);
  if (kind != Kind::untimed) stopwatch_ = job_.subject.problem.timing->make_stopwatch(calls_, kind == Kind::timed);
  calls();
  stopwatch_ = nullptr;
  if (kind == Kind::untimed) enqueue_leftover(Leftover::poison);  // which a timed call expects
  buffers_.require_undamaged(job_, sets_, occasion);
}

Judgement CheckedCalls::judge_unchanged(const std::function<void(const Operands&)>& look) {
  Operands& operands = buffers_.operands().front();
  const Dataset& dataset = operands.oracle().dataset();
  const Implementation& implementation = job_.implementation();
  const Problem& problem = job_.subject.problem;
  // Only a flat total has a reference that is exact on any data.
  const bool is_flat = problem.layout.is_flat();
  const Tolerance tolerance{job_.standard_on(dataset.pattern.data).bound,
                            implementation.arithmetic == Arithmetic::exact && is_flat};
  scrutinies_ = {{tolerance, implementation.role == Role::copy_ceiling, true}};
  replacements_.clear();
  enqueue_leftover(leftover_before_unchanged(unchanged_calls_++));
  call_once(Order::apart);
  conclude();

  const Evaluator& evaluator = problem.evaluator();
  const Summary summary = evaluator.summarise(dataset.total.data());
  inputs_needed_ = summary.inputs_needed;
  if (implementation.role == Role::read_ceiling) return {};

  const Finding finding = operands.oracle().finding();
  Judgement judgement{finding.error, finding.ulps, finding.hash, {}, {}, {}};
  for (int k = 0; k < evaluator.output_count && problem.output_length() > 0; ++k)
    judgement.last_outputs.push_back(
        evaluator.read_output[k](operands.read_output(k, problem.output_length() - 1, 1).data()));
  const bool rounds = evaluator.error_bound(1, 1) > 0 && implementation.role != Role::copy_ceiling;
  if (rounds && problem.reduces() && is_flat) judgement.condition_number = summary.condition_number;
  if (rounds && operation(problem.op).is_running_sum && !finding.negative_input) {
    judgement.decreases = finding.decreases;
    judgement.rises_at_zeros = finding.rises_at_zeros;
  }
  if (look) look(operands);
  return judgement;
}

void CheckedCalls::judge_changed(Disturber* disturber) {
  const bool is_exact = buffers_.operands().front().oracle().dataset().pattern.data == Data::exact;
  // A stale value that a race lets through is wrong only if its part of the input has changed.
  const bool by_chance = random_() % (job_.subject.checking.disturb ? 2 : one_reseeded_in) == 0 && checked_calls_ > 2;
  // Or a kernel could look at the offsets or indices only once, outside the timed calls.
  const bool parts_must_move = job_.subject.problem.layout.is_ragged() && checked_calls_ == calls_before_series_ + 1;
  const Order order = random_() % one_held_in == 0 || checked_calls_ == 1 ? Order::held : Order::in_stream;
  if (order == Order::held) enqueue_hold();
  if (is_exact && (by_chance || parts_must_move)) buffers_.operands().front().enqueue_renewal(random_());
  enqueue_leftover(leftover_before_changed(changed_calls_++));
  enqueue_changes(order);
  if (disturber != nullptr) disturber->stir(random_());
  call_once(order);
  conclude();
  // By the end of a long series, later changes may have covered up a write to the input.
  if (random_() % one_inspected_in == 0) buffers_.require_undamaged(job_, sets_, occasion_);
}

void CheckedCalls::judge_held() {
  enqueue_hold();
  enqueue_leftover(Leftover::poison);
  enqueue_changes(Order::held);
  call_once(Order::held);
  conclude();
}

void CheckedCalls::judge_under_profiler() {
  enqueue_leftover(Leftover::poison);
  enqueue_changes(Order::apart);
  under_profiler(buffers_.processor(), [&] { calls_.enqueue(0); });
  enqueue_check();
  wait_for_all(buffers_.processor());
  conclude();
}

double CheckedCalls::take_sample() {
  const Problem& problem = job_.subject.problem;
  const bool held = buffers_.processor() == Processor::gpu && problem.timing->on_device && random_() % one_held_in == 0;
  if (held) {
    enqueue_hold();
    // Work that started early may have written the output. Poisoning all of it would change what the cache holds.
    const Buffer& output = *calls_.outputs.front();
    enqueue_poison(Processor::gpu, output.data(), std::min(output.size(), problem.evaluator().output_sizes[0]));
  }
  enqueue_changes(held ? Order::held : Order::in_stream);
  for (Scrutiny& scrutiny : scrutinies_) scrutiny.poisons = true;
  heartbeat().beat();
  const double nanoseconds = bench::take_sample(stopwatch_, problem.cache, calls_);
  conclude();
  return nanoseconds;
}

void CheckedCalls::require_possible_in(double nanoseconds) const {
  const Case& subject = job_.subject;
  const std::size_t bytes = std::min(subject.bytes(), subject.problem.bytes_with(inputs_needed_));
  require_possible(hardware_of(buffers_.processor()), bytes, nanoseconds);
}

/// Work that starts early then has time to finish, on the last call's input.
void CheckedCalls::enqueue_hold() {
  if (buffers_.processor() == Processor::cpu || checked_calls_ == 0) return;
  // One certain hold is enough for a case, and a call that synchronises would only wait it out.
  waits_for_host_ = !was_held_ && !job_.implementation().synchronises.contains(job_.subject.problem.op);
  if (waits_for_host_) enqueue_wait_for_host();
  enqueue_delay(std::min(80e3 + 1.5 * shortest_call_ns_, 100e6));
  was_held_ = true;
}

void CheckedCalls::enqueue_leftover(Leftover leftover) {
  leftover_ = leftover;
  if (const auto byte = byte_of(leftover, random_)) buffers_.operands().front().enqueue_filling(*byte);
}

Changes CheckedCalls::changes_for(const Oracle& oracle, Order order) {
  // A slow kernel that starts early may get no further than one end before the stream goes on.
  const Places places = checked_calls_ == 0    ? Places::at_the_end
                        : order == Order::held ? Places::at_both_ends
                                               : Places::anywhere;
  const Problem& problem = job_.subject.problem;
  return draw_changes(operation(problem.op), problem.type, oracle.dataset(),
                      job_.standard_on(oracle.dataset().pattern.data), random_, places);
}

void CheckedCalls::enqueue_changes(Order order) {
  scrutinies_.clear();
  for (int number = 0; number < sets_; ++number) {
    Oracle& oracle = buffers_.operands()[number].oracle();
    const Changes changes = changes_for(oracle, order);
    oracle.enqueue_replacements(changes.replacements);
    scrutinies_.push_back({{changes.bound}, job_.implementation().role == Role::copy_ceiling});
    if (number == 0) replacements_ = changes.replacements;
  }
}

/// A result that does not fit the outputs is a wrong one.
void CheckedCalls::deliver(int number) {
  try {
    check_cuda(job_.entry.deliver(arguments_[number]));
  } catch (const std::runtime_error& error) {
    throw CaseStopped(reasons::wrong_output, error.what(), occasion_, HUGE_VAL);
  }
}

void CheckedCalls::enqueue_check() {
  const Implementation& implementation = job_.implementation();
  for (int number = 0; number < sets_; ++number) {
    Operands& operands = buffers_.operands()[number];
    const bool judging_reads_input = !operands.oracle().has_one_output();
    if (job_.entry.deliver != nullptr) deliver(number);
    if (job_.plan.result_on_host) operands.enqueue_fetching_results(scrutinies_[number]);
    if (implementation.destroys_input && judging_reads_input) operands.oracle().enqueue_repair();
    if (implementation.role != Role::read_ceiling) operands.enqueue_judging(scrutinies_[number]);
    if (implementation.destroys_input && !judging_reads_input) operands.oracle().enqueue_repair();
  }
}

void CheckedCalls::call_once(Order order) {
  heartbeat().beat();
  const Processor processor = buffers_.processor();
  if (order == Order::apart) wait_for_all(processor);
  const auto check = [&] {
    enqueue_check();
    wait_for_all(processor);
  };
  const double nanoseconds = nanoseconds_for([&] {
    calls_.enqueue(0);
    order == Order::apart ? wait_for_all(processor) : check();
  });
  if (order == Order::apart) check();
  shortest_call_ns_ = std::min(shortest_call_ns_, nanoseconds);
}

std::optional<CaseStopped> CheckedCalls::fault() {
  if (job_.implementation().role == Role::read_ceiling) {
    const std::uint64_t claimed =
        sum_of_words(buffers_.processor(), buffers_.workspace().data(), job_.plan.workspace_bytes);
    if (static_cast<std::uint32_t>(claimed - buffers_.operands()[sets_ - 1].oracle().byte_sum()) == 0)
      return std::nullopt;
    return CaseStopped(reasons::wrong_output, fmt::format("did not read every byte once ({})", occasion_), occasion_);
  }
  if (!buffers_.take_alarm()) return std::nullopt;

  const bool is_unchanged = scrutinies_.front().thorough;
  Finding finding = Finding::none();
  std::string of_keys;
  for (int number = 0; number < sets_; ++number) {
    finding.absorb(buffers_.operands()[number].oracle().finding());
    of_keys = std::max(of_keys, buffers_.operands()[number].partition().take_fault());
  }
  if (!of_keys.empty())
    return CaseStopped(reasons::wrong_output, fmt::format("{} ({})", of_keys, occasion_), occasion_, HUGE_VAL);
  const std::string mismatch = fmt::format("{}index {}: expected {}, got {}",
                                           finding.bad_output > 0 ? fmt::format("output {}, ", finding.bad_output) : "",
                                           finding.first_bad, as_text(finding.expected), as_text(finding.actual));
  if (const auto excuse =
          excuse_for(finding, job_.implementation(), buffers_.operands().front().oracle().dataset().pattern.data))
    return CaseStopped(excuse->reason, fmt::format("{} ({})", excuse->words, mismatch));
  CaseStopped wrong(reasons::wrong_output, fmt::format("{} ({})", mismatch, occasion_), occasion_, finding.error);
  if (is_unchanged) wrong.mismatch = {finding.first_bad, as_real(finding.expected), as_real(finding.actual)};
  return wrong;
}

void CheckedCalls::conclude() {
  checked_calls_ += sets_;
  std::optional<CaseStopped> found = fault();
  if (!found && interrupt_requested()) throw Interrupted{};
  if (!found) return;

  buffers_.require_undamaged(job_, sets_, occasion_);
  throw found->reason.status == Status::wrong ? with_cause(*found) : *found;
}

/// Repeats the call that failed, on the same input, to see whether its surroundings were to blame.
CaseStopped CheckedCalls::with_cause(const CaseStopped& failure) {
  const Leftover leftover = leftover_;
  const bool on_gpu = buffers_.processor() == Processor::gpu;
  if ((!on_gpu && leftover == Leftover::poison) || !passes_again(Order::apart)) return failure;

  // A fault that comes at random, or in every second call, does not follow this pattern.
  using enum Order;
  constexpr std::array pattern{held, held, apart, held, apart, apart, held};
  if (on_gpu && std::ranges::all_of(pattern, [&](Order order) { return passes_again(order) == (order == apart); })) {
    return {reasons::escapes_stream, std::string("does not keep to the order of its stream: ") + failure.what(),
            "in a call behind a held stream", failure.error};
  }
  // Work that is never joined may also lose its race only now and then. A capture always shows it, and stops the case.
  if (on_gpu && job_.subject.problem.timing->on_device) inspect_resources(calls_);
  if (leftover == Leftover::poison) return failure;
  CaseStopped explained(failure.reason,
                        fmt::format("{}, where the output held {} before", failure.what(), name_of(leftover)),
                        failure.caught_by, failure.error);
  explained.mismatch = failure.mismatch;
  return explained;
}

bool CheckedCalls::passes_again(Order order) {
  sets_ = 1;
  Oracle& oracle = buffers_.operands().front().oracle();
  if (order == Order::held) {
    oracle.enqueue_replacements(changes_for(oracle, order).replacements);
    wait_for_all(buffers_.processor());
    enqueue_hold();
  }
  enqueue_leftover(Leftover::poison);
  oracle.enqueue_replacements(replacements_);
  call_once(order);
  return !fault();
}

}  // namespace sumscan::bench
