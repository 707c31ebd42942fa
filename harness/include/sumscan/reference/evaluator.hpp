// An operation with its types erased, which is all that the rest of the harness knows of it.
#pragma once

#include <sumscan/reference/chunks.hpp>
#include <sumscan/reference/finding.hpp>
#include <sumscan/reference/hard_data.hpp>
#include <vector>

namespace sumscan::bench {

constexpr int max_operands = 8;  // inputs, and outputs

/// The shape of a result: in each output one element for each part, or one for each input element.
enum class Extent : std::uint8_t { total, inclusive_prefixes, exclusive_prefixes };

/// What the passes of a reference work on.
struct Sheet {
  std::size_t n = 0;
  Parts parts;
  Chunks chunks;
  const void* inputs[max_operands] = {};
  void* outputs[max_operands] = {};
  void* totals = nullptr;  // a reference for each chunk
  void* before = nullptr;  // for each chunk, the total of those before it; and last, the total of all

  static constexpr int max_listed = 8;
  int listed = 0;  // if not 0, `tally` takes only these chunks
  std::size_t list[max_listed] = {};

  Tolerance tolerance;
  bool copies = false;    // the right output is the input itself
  bool thorough = false;  // marks the good outputs too
  bool poisons = false;   // the outputs, once they are judged
  Finding* findings = nullptr;
  int* alarm = nullptr;  // set if an output is bad
};

/// One loop of a reference, in pieces that can run side by side.
struct Pass {
  void (*run_on_host)(const Sheet& sheet, std::size_t piece);
  void (*enqueue)(const Sheet& sheet, std::size_t pieces, cudaStream_t stream);
};

/// Asks for a value that changes the answer visibly, if it replaces one element of an input.
struct Wish {
  int input = 0;
  double other_inputs = 1;  // the size of their elements at that index
  double largest = 0;       // that the input's type holds
  std::size_t n = 0;
  double bound = 0;        // the error that will be allowed
  int exact_digits = 0;    // if not 0, the data's sums are exact and must stay so, within this many binary digits
  std::uint64_t bits = 0;  // random
};

struct Change {
  Value value;     // none if the data leaves no room for one
  bool dominates;  // it is at least 64 times all the other terms together
};

struct Summary {
  double condition_number;  // NaN where that has no meaning
  int inputs_needed;        // how many whole inputs any algorithm has to read
};

/// An operation on one type. Each `total` is a reference, in host memory.
struct Evaluator {
  int input_count = 0;
  Type input_types[max_operands] = {};
  int output_count = 0;
  std::size_t output_sizes[max_operands] = {};
  Value (*read_output[max_operands])(const void* element) = {};
  std::size_t reference_size = 0;
  bool wraps = false;  // so that its sums are exact on any data
  bool interleaved = false;

  Pass tally{};  // the chunks' totals
  Pass carry{};  // from those, what is before each chunk
  Pass judge{};
  void (*refine)(Processor, const Sheet&, void* total) = nullptr;
  Change (*change)(const void* total, const Wish&) = nullptr;
  Summary (*summarise)(const void* total) = nullptr;
  double (*error_bound)(std::size_t n, std::size_t depth) = nullptr;
  std::vector<HardData> hard_data = {};

  /// How many operands share one array, and so how far apart the elements of each lie.
  [[nodiscard]] int spacing() const { return interleaved ? input_count : 1; }
};

struct Operation {
  Op op{};
  const char* name = nullptr;
  Extent extent{};
  int factors = 1;
  bool terms_cancel = true;
  bool usual = true;
  bool backwards = false;
  bool is_running_sum = false;
  int compounding_input = -1;
  Evaluator evaluators[type_count] = {};
  bool keeps_data_exact = true;

  [[nodiscard]] const Evaluator& on(Type type) const { return evaluators[static_cast<int>(type)]; }
  [[nodiscard]] bool takes(Type type) const { return on(type).input_count > 0; }
};

/// Call it before `run_program`, in a worker too. The name must last.
bool register_operation(const Operation& operation);

}  // namespace sumscan::bench
