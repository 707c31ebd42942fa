// Writes inputs and judges outputs where they lie. The same code runs on both processors, so that the tests
// that need no GPU prove the checker that GPU results rest on.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "inputs/pattern.hpp"

namespace sumscan::bench {

struct Operands {
  void* input[2] = {};  // the second is null except for dot
  void* output = nullptr;
};

using Number = std::variant<std::monostate, std::int64_t, double>;

struct Judgement {
  static constexpr std::size_t nowhere = SIZE_MAX;
  std::size_t first_bad_output = nowhere;
  Number expected;  // at that place
  Number actual;
  std::size_t first_changed_input = nowhere;
  double error = 0;  // the worst, relative to the sum of |x|
  double ulps = 0;   // the worst, in units in the last place of the right answer
  std::uint64_t output_hash = 0;
  Number last_output;
  bool may_overflow = false;  // every bad output is infinite or NaN, and has too large a sum of |x| behind it
  std::optional<double> condition_number;  // of a float sum or dot: the sum of |x| over |the sum|
  std::optional<std::size_t> decreases;    // of a float scan of non-negative data: outputs below the one before
};

/// How far an output may be off, relative to the sum of |x| behind it.
struct Tolerance {
  double bound = 0;
  bool correctly_rounded = false;  // asks instead for the very bits of the exact sum or dot, rounded once
};

class Oracle {
 public:
  virtual ~Oracle() = default;

  virtual void write_input() const = 0;
  /// A ceiling's output is not an answer: see Role.
  [[nodiscard]] virtual Judgement judge(Role role, Tolerance tolerance) const = 0;
  /// The judgement's, at a fraction of its cost.
  [[nodiscard]] virtual std::uint64_t output_hash() const = 0;
  /// Of all input bytes, wrapped.
  [[nodiscard]] virtual std::uint32_t byte_sum() const = 0;
};

std::unique_ptr<Oracle> make_oracle(Processor processor, Type type, const Pattern& pattern, const Operands& operands);

}  // namespace sumscan::bench
