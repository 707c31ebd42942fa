#include "measure/problem_buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "inputs/declared_data.hpp"
#include "platform/errors.hpp"
#include "platform/queue.hpp"

namespace sumscan::bench {
namespace {

/// Several calls in a sample only serve to share out a fixed cost, which long calls do not feel.
std::size_t calls_in_a_sample(const Problem& problem) {
  constexpr std::size_t enough_bytes = std::size_t{1} << 30U;
  const auto most = static_cast<std::size_t>(problem.timing->most_calls);
  return std::clamp(enough_bytes / (problem.bytes() + 1), std::min<std::size_t>(2, most), most);
}

std::vector<char> declared_input(const Problem& problem, int number, const Grouping& grouping, std::uint64_t seed) {
  const Evaluator& evaluator = problem.evaluator();
  const Parts parts = grouping.parts_of(problem.layout, problem.n);
  return draw_elements(*find_hard_data(evaluator, problem.declared_data), number, evaluator.input_types[number], parts,
                       seed);
}

int* alarm_for(Processor processor) {
  static int on_the_host = 0;
  if (processor == Processor::cpu) return &on_the_host;
  static const Buffer pinned(Space::pinned, sizeof(int));
  return reinterpret_cast<int*>(pinned.data());
}

}  // namespace

ProblemBuffers::ProblemBuffers(const Problem& problem, Processor processor, const InputSource& source)
    : processor_(processor), alarm_(alarm_for(processor)) {
  const Space space = space_of(processor);
  const std::size_t calls = calls_in_a_sample(problem);
  const bool is_stored = problem.data == Data::file || problem.data == Data::declared;
  require_room(space, problem.bytes() * (calls + (is_stored ? 1 : 0)));
  if (problem.timing->transfers && processor == Processor::gpu) require_room(Space::pinned, problem.bytes());

  const Layout& layout = problem.layout;
  grouping_ = layout.spread == Spread::file ? source.grouping : draw_grouping(layout, problem.n, source.seed);
  const auto store = [&](const std::vector<char>& bytes) {
    files_.emplace_back(space, bytes.size()).write(bytes.data(), bytes.size());
  };
  for (int number = 0; number < problem.evaluator().input_count; ++number) {
    if (problem.data == Data::file) store(source.files.at(number).bytes);
    if (problem.data == Data::declared) store(declared_input(problem, number, grouping_, source.seed));
  }
  for (std::size_t call = 0; call < calls; ++call) {
    const std::uint64_t seed = call == 0 ? source.seed : scramble(source.seed + call);
    operands_.emplace_back(problem, processor, seed, files_, grouping_, alarm_);
  }
  workspace_ = Buffer(space, 0);
  *alarm_ = 0;
}

void ProblemBuffers::reserve(const Job& job) {
  if (job.plan.workspace_bytes <= workspace_.size()) return;
  require_room(space_of(processor_), job.plan.workspace_bytes);
  workspace_ = Buffer(space_of(processor_), job.plan.workspace_bytes);
}

ErasedCall ProblemBuffers::call_for(const Job& job, int number) const {
  ErasedCall call{job.shape};
  call.workspace = workspace_.data();
  call.workspace_bytes = job.plan.workspace_bytes;
  call.stream = harness_stream();
  operands_[number].lend_to(call, job.plan.result_on_host);
  return call;
}

emulator::HostCall ProblemBuffers::host_call_for(const Job& job, cudaError_t (*function)(const ErasedCall&)) const {
  std::vector<emulator::Loan> loans{{workspace_.data(), job.plan.workspace_bytes, "the workspace"}};
  for (const Buffer* input : operands_.front().inputs()) loans.push_back({input->data(), input->size(), "an input"});
  for (const Buffer* output : operands_.front().outputs())
    loans.push_back({output->data(), output->size(), "an output"});
  const auto enqueue = [function, call = call_for(job, 0)](cudaStream_t stream) mutable {
    call.stream = stream;
    return function(call);
  };
  return {.enqueue = enqueue, .loans = loans, .in_step = job.in_step};
}

void ProblemBuffers::prepare(const Job& job) {
  workspace_.enqueue_poison_all(job.plan.workspace_bytes);
  wait_for(processor_);
  if (job.entry.prepare == nullptr) return;
  if (job.subject.is_emulated()) {
    emulate(host_call_for(job, job.entry.prepare));
  } else {
    check_cuda(job.entry.prepare(call_for(job, 0)));
  }
  wait_for_all(processor_);
}

void ProblemBuffers::require_undamaged(const Job& job, int count, const char* occasion) {
  const auto damage = [&](Reason reason, const std::string& words) {
    return CaseStopped(reason, fmt::format("{} ({})", words, occasion), occasion, HUGE_VAL);
  };
  wait_for_all(processor_);
  for (int number = 0; number < count; ++number) {
    GuardZones zones;
    std::vector<const char*> guarded;
    const auto guard = [&](const char* what, const Buffer& buffer, std::size_t used) {
      zones.start[zones.count++] = buffer.data() - guard_bytes;
      zones.start[zones.count++] = buffer.data() + used;
      guarded.push_back(what);
    };
    for (const Buffer* output : operands_[number].outputs()) guard("output", *output, output->size());
    for (const Buffer* input : operands_[number].inputs()) guard("input", *input, input->size());
    guard("workspace", workspace_, job.plan.workspace_bytes);
    if (const std::size_t zone = first_broken_guard(processor_, zones); zone != nowhere)
      throw damage(reasons::wrote_outside, fmt::format("wrote outside the {}", guarded[zone / 2]));

    if (!operands_[number].partition().is_intact())
      throw damage(reasons::changed_input, "changed the offsets, keys or indices");
    if (job.implementation().destroys_input) continue;
    if (const std::size_t index = operands_[number].oracle().first_changed_input(); index != nowhere)
      throw damage(reasons::changed_input, fmt::format("changed the input at index {}", index));
  }
}

void ProblemBuffers::recover() {
  for (Operands& set : operands_) set.forget();
  *alarm_ = 0;
}

bool ProblemBuffers::take_alarm() const { return std::exchange(*alarm_, 0) != 0; }

}  // namespace sumscan::bench
