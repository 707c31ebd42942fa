// The buffers that a group's cases share, and the way to call one case on them.
#pragma once

#include <deque>

#include "inputs/npy.hpp"
#include "loading/emulated_calls.hpp"
#include "measure/job.hpp"
#include "measure/operands.hpp"

namespace sumscan::bench {

struct InputSource {
  std::uint64_t seed = 1;
  std::vector<Array> files;
  Grouping grouping;  // for Spread::file
};

class ProblemBuffers {
 public:
  /// This and `reserve` stop the case if there is no room.
  ProblemBuffers(const Problem& problem, Processor processor, const InputSource& source);
  ProblemBuffers(const ProblemBuffers&) = delete;
  void reserve(const Job& job);

  /// Poisons the workspace, and lets the implementation set it up. None of its work is left running.
  void prepare(const Job& job);
  [[nodiscard]] ErasedCall call_for(const Job& job, int number) const;
  /// The emulator's call of a function of the job's entry, on the first set of operands.
  [[nodiscard]] emulator::HostCall host_call_for(const Job& job, cudaError_t (*function)(const ErasedCall&)) const;

  /// Stops the case if its calls on the first `count` sets of operands touched anything but their outputs.
  void require_undamaged(const Job& job, int count, const char* occasion);
  /// So that the next case is not blamed for what this one did.
  void recover();

  /// Whether an oracle has found a bad output since it was last asked.
  bool take_alarm() const;

  [[nodiscard]] Processor processor() const { return processor_; }
  /// A set for each call in a sample.
  [[nodiscard]] std::deque<Operands>& operands() { return operands_; }
  [[nodiscard]] const Buffer& workspace() const { return workspace_; }

 private:
  Processor processor_;
  int* alarm_;
  Grouping grouping_;
  std::vector<Buffer> files_;
  std::deque<Operands> operands_;
  Buffer workspace_;
};

}  // namespace sumscan::bench
