// The parts of one call's input: the offsets, keys or indices that a kernel is given, and the reference's own copy of
// them.
#pragma once

#include <sumscan/implementation.hpp>

#include "inputs/grouping.hpp"
#include "platform/memory.hpp"

namespace sumscan::bench {

class Partition {
 public:
  /// The grouping has to outlive it. Every array is `skew` elements off alignment.
  Partition(Processor processor, const Layout& layout, std::size_t n, const Grouping& grouping, std::size_t skew,
            bool reduces);

  /// Writes those arrays. Mirrored, they count both the rows and the parts from the other end.
  void enqueue_writing(bool mirrored);
  [[nodiscard]] bool is_mirrored() const { return mirrored_; }
  /// Whether they are still as written. It waits.
  [[nodiscard]] bool is_intact() const;

  /// Of a reduction by key: checks the keys and the count that it wrote, and poisons them again.
  void enqueue_judging(int* alarm) const;
  /// What that has found since this was last asked; empty if nothing. It waits.
  [[nodiscard]] std::string take_fault() const;

  [[nodiscard]] const Parts& parts() const { return parts_; }
  /// The same, for the host to use; never mirrored, and with no milestones.
  [[nodiscard]] const Parts& parts_on_host() const { return on_host_; }
  /// Where an element lies in the reference's walk, as the arrays were last written.
  [[nodiscard]] std::size_t position_of(std::size_t index) const;
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  /// The arrays behind `bounds`.
  [[nodiscard]] const std::vector<Buffer>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Buffer>& outputs() const { return outputs_; }

 private:
  Processor processor_;
  std::size_t n_;
  const Grouping& grouping_;
  Parts on_host_, unmirrored_, parts_;
  bool mirrored_ = false;
  Bounds bounds_;
  std::vector<Buffer> references_;  // behind `unmirrored_` and `parts_`
  Buffer fault_;
  std::vector<Buffer> inputs_, outputs_;
};

}  // namespace sumscan::bench
