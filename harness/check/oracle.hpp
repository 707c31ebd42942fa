// Writes one call's inputs, changes them, and judges its outputs where they lie.
//
// It keeps the total of each chunk of the input, so after a change it reads only the chunks that changed.
#pragma once

#include <optional>
#include <vector>

#include "check/partition.hpp"
#include "check/probes.hpp"
#include "platform/memory.hpp"

namespace sumscan::bench {

struct Arrays {
  std::vector<Input> inputs;
  std::vector<char*> mirrors;  // the inputs' copies in pinned memory, if there are any
  std::vector<char*> outputs;
  const Partition& partition;
};

/// A pattern, and what an oracle has learned of it.
struct Dataset {
  Pattern pattern;
  bool mirrored = false;
  std::vector<std::uint64_t> total = {};  // its reference, as one flat part; empty until it has been written once
  std::optional<std::uint64_t> byte_sum = {};
};

/// One element of one input, and its new value. Where `others` has one, the other inputs get that at the same index.
struct Replacement {
  std::size_t index;
  int input;
  Value value;
  Value others;
};

struct Scrutiny {
  Tolerance tolerance;
  bool copies = false;  // as in a Sheet
  bool thorough = false;
  bool poisons = false;
};

class Oracle {
 public:
  /// `alarm` is set when an output is bad. The host and the processor must both be able to reach it.
  Oracle(Processor processor, const Operation& operation, Type type, std::size_t n, Arrays arrays, int* alarm);

  /// The inputs will hold it, unchanged. It has to outlive its use here.
  void use(Dataset& dataset);
  /// Something else has written to the inputs.
  void forget() { dataset_ = nullptr; }
  [[nodiscard]] const Dataset& dataset() const { return *dataset_; }

  /// Takes back the last replacements, and makes these.
  void enqueue_replacements(const std::vector<Replacement>& replacements);
  /// Replaces every element, by the same pattern with another seed. The parts may have moved too. Replacements must
  /// follow, since the totals are worked out only after those.
  void enqueue_reseeding(std::uint64_t seed);
  /// Writes the inputs again as they should be, replacements included.
  void enqueue_repair();

  /// If so, it is judged by the totals that the oracle keeps, without reading the input.
  [[nodiscard]] bool has_one_output() const { return extent_ == Extent::total && sheet_.parts.is_flat(); }
  void enqueue_judging(const Scrutiny& scrutiny);
  /// These wait.
  [[nodiscard]] Finding finding() const;
  [[nodiscard]] std::size_t first_changed_input() const;
  [[nodiscard]] std::uint64_t byte_sum();

 private:
  void enqueue(const Pass& pass, std::size_t pieces, std::size_t elements);
  void enqueue_elements(std::uint64_t seed);
  void learn_total(Dataset& dataset);
  void enqueue_totals(const std::vector<std::size_t>& chunks);
  [[nodiscard]] std::size_t judged_pieces() const { return has_one_output() ? 1 : sheet_.chunks.count(); }
  /// Of the array that begins with this input; 0 if it lies within another's.
  [[nodiscard]] std::size_t array_bytes(const Input& input) const;
  [[nodiscard]] EditLog* log() const { return reinterpret_cast<EditLog*>(log_.data()); }

  Processor processor_;
  Extent extent_;
  bool backwards_;
  const Evaluator& evaluator_;
  Arrays arrays_;
  Sheet sheet_;
  Buffer totals_, before_, findings_, log_;

  Dataset* dataset_ = nullptr;
  Pattern pattern_;  // the dataset's, but for the seed
  Edits edits_{};
  std::vector<std::size_t> edited_chunks_;
  bool lacks_totals_ = false;
};

}  // namespace sumscan::bench
