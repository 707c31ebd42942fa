#include "rig.hpp"

#include <fmt/format.h>

#include "errors.hpp"
#include "gpu.hpp"
#include "running/heartbeat.hpp"
#include "timing/probes.hpp"

namespace sumscan::bench {
namespace {

void require_room(Space space, std::size_t bytes) {
  const std::size_t available = available_bytes(space);
  if (bytes > available / 10 * 9) {
    throw OutOfMemory(fmt::format("does not fit in {} memory: needs {:.3g} GB", space == Space::device ? "GPU" : "host",
                                  static_cast<double>(bytes) / 1e9));
  }
}

}  // namespace

Job plan_job(const Case& subject) {
  const Shape shape{subject.problem.n,
                    subject.settings.block,
                    subject.settings.items,
                    subject.settings.blocks_per_sm,
                    gpu().properties.multiProcessorCount,
                    subject.problem.timing != Timing::device};
  return {subject, shape, subject.entry().plan(shape)};
}

Rig::Rig(const Problem& problem, Processor processor, const InputSource& source)
    : problem_(problem), processor_(processor) {
  const Space space = space_of(processor);
  const bool from_file = problem.data == Data::file;
  const bool transfers = problem.timing == Timing::transfer && processor == Processor::gpu;
  require_room(space, problem.bytes() * (from_file ? 2 : 1));
  if (transfers) require_room(Space::pinned, problem.bytes());

  output_ = Buffer(space, problem.output_bytes(), problem.offset * result_size(problem.type));
  host_result_ = Buffer(Space::host, result_size(problem.type));
  workspace_ = Buffer(space, 0);
  Operands operands{{}, output_.data()};
  Pattern pattern{problem.data, source.seed, problem.op, problem.n, {}, problem.condition_exponent};
  for (int operand = 0; operand < (problem.op == Op::dot ? 2 : 1); ++operand) {
    const Buffer& input = inputs_.emplace_back(space, problem.input_bytes(), problem.offset * input_size(problem.type));
    input.poison_all(input.size());
    operands.input[operand] = input.data();
    if (from_file) {
      const Buffer& file = files_.emplace_back(space, problem.input_bytes());
      file.write(source.files.at(operand).bytes.data(), file.size());
      pattern.file[operand] = file.data();
    }
  }
  given_ = make_oracle(processor, problem.type, pattern, operands);
  exact_ = make_oracle(processor, problem.type, {Data::exact, source.seed + 1, problem.op, problem.n}, operands);
  unseen_ = make_oracle(processor, problem.type, {Data::exact, source.seed + 2, problem.op, problem.n}, operands);

  if (transfers) {
    given_->write_input();
    for (const Buffer& input : inputs_)
      input.read(pinned_inputs_.emplace_back(Space::pinned, input.size()).data(), input.size());
    pinned_output_ = Buffer(Space::pinned, output_.size());
  }
}

void Rig::reserve(const Job& job) {
  if (job.plan.workspace_bytes <= workspace_.size()) return;
  require_room(space_of(processor_), job.plan.workspace_bytes);
  workspace_ = Buffer(space_of(processor_), job.plan.workspace_bytes);
}

ErasedCall Rig::call_for(const Job& job) const {
  return {job.shape,
          inputs_.front().data(),
          inputs_.size() > 1 ? inputs_.back().data() : nullptr,
          output_.data(),
          job.plan.result_on_host ? host_result_.data() : nullptr,
          workspace_.data(),
          job.plan.workspace_bytes,
          gpu().stream};
}

void Rig::prepare(const Job& job) const {
  workspace_.poison_all(job.plan.workspace_bytes);
  check_cuda(job.subject.entry().prepare(call_for(job)));
  wait();
}

void Rig::enqueue(const Job& job) const { check_cuda(job.subject.entry().run(call_for(job))); }

void Rig::wait() const {
  if (processor_ == Processor::cpu) return;
  check_cuda(cudaGetLastError());  // a launch that failed unnoticed
  check_cuda(cudaStreamSynchronize(gpu().stream));
}

void Rig::call_afresh(const Job& job) const {
  heartbeat().beat();
  output_.poison_all(output_.size());
  host_result_.poison_all(host_result_.size());
  // Work sent to another stream would escape the timer. It does not wait for this either, which spoils its output.
  if (processor_ == Processor::gpu)
    enqueue_late_poison(output_.data(), std::min<std::size_t>(output_.size(), 4), gpu().stream);
  enqueue(job);
  wait();
  if (job.plan.result_on_host) output_.write(host_result_.data(), host_result_.size());
}

void Rig::enqueue_upload() const {
  for (std::size_t i = 0; i < pinned_inputs_.size(); ++i) {
    check_cuda(cudaMemcpyAsync(inputs_[i].data(), pinned_inputs_[i].data(), inputs_[i].size(), cudaMemcpyHostToDevice,
                               gpu().stream));
  }
}

void Rig::enqueue_download(const Job& job) const {
  if (job.plan.result_on_host) return;
  check_cuda(
      cudaMemcpyAsync(pinned_output_.data(), output_.data(), output_.size(), cudaMemcpyDeviceToHost, gpu().stream));
}

}  // namespace sumscan::bench
