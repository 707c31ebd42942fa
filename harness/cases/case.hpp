// What gets measured: a problem, and an implementation with its settings.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <sumscan/implementation.hpp>
#include <vector>

#include "inputs/layout.hpp"
#include "inputs/pattern.hpp"
#include "operations/catalogue.hpp"
#include "platform/reasons.hpp"
#include "timing/modes.hpp"

namespace sumscan::bench {

/// Cases with the same problem share their buffers, and are timed interleaved. A run takes them in this order.
struct Problem {
  Op op{};
  Type type{};
  Data data{};
  int condition_exponent = 0;   // cancelling data has the condition number 10 to this power
  std::string declared_data{};  // the name of the operation's own kind, for Data::declared
  Cache cache{};
  const TimingMode* timing = nullptr;
  std::size_t offset = 0;  // elements between every pointer and an aligned address
  Layout layout{};
  std::size_t n = 0;  // as asked for

  auto operator<=>(const Problem&) const = default;

  [[nodiscard]] const Evaluator& evaluator() const { return operation(op).on(type); }
  [[nodiscard]] std::size_t elements() const { return layout.elements(n); }
  [[nodiscard]] bool reduces() const { return operation(op).extent == Extent::total; }
  [[nodiscard]] std::size_t output_length() const { return reduces() ? layout.totals(n) : elements(); }

  /// What an algorithm has to move: each input, offset, key and index read once, and each output written once.
  [[nodiscard]] std::size_t bytes() const;
  /// Without the offsets, keys and indices, and if only so many of the inputs are read.
  [[nodiscard]] std::size_t bytes_with(int inputs) const;
};

constexpr std::size_t max_offset = 255;
constexpr int max_setting = 1024;

/// Each is 0 where the implementation has no such setting.
struct Settings {
  int block = 0;
  int items = 0;
  int blocks_per_sm = 0;

  auto operator<=>(const Settings&) const = default;
};

struct SettingKind {
  const char* key;
  const char* words;
  Setting Implementation::* declared;
  int Settings::* chosen;
};

constexpr SettingKind setting_kinds[] = {
    {"block", "block size", &Implementation::block, &Settings::block},
    {"items", "items per thread", &Implementation::items, &Settings::items},
    {"blocks_per_sm", "blocks per SM", &Implementation::blocks_per_sm, &Settings::blocks_per_sm}};

Settings usual_settings(const Implementation& implementation);

/// How strictly, and how often, a case's outputs are checked. None of it is in the case's name.
struct Checking {
  std::optional<std::size_t> runs;   // in an accuracy study, how many outputs are compared, and the most samples
  std::optional<std::size_t> calls;  // untimed, on each kind of data; if absent, as many as the time allows
  std::optional<double> max_error;
  std::optional<std::size_t> max_depth;
  bool disturb = false;
  std::optional<std::size_t> max_steps = {};  // of the emulator, after which it gives the case up
  bool zeroed = false;                        // each call begins by setting its outputs to zero, which is timed with it

  bool operator==(const Checking&) const = default;
};

struct Case {
  const Implementation* implementation = nullptr;
  Problem problem;
  Settings settings;
  bool best = false;  // stands for the fastest of the settings swept, measured afresh
  Checking checking;

  [[nodiscard]] const Entry& entry() const { return implementation->entry(problem.op, problem.type); }
  [[nodiscard]] bool is_emulated() const { return problem.timing->emulated; }
  /// The one that really runs it, and holds its buffers.
  [[nodiscard]] Processor processor() const { return is_emulated() ? Processor::cpu : implementation->processor; }
  /// The problem's bytes. But a ceiling ignores the layout, and a copy reads only one array.
  [[nodiscard]] std::size_t bytes() const;
  /// Whether this program has the implementation, and it takes the operation, the type and the layout.
  [[nodiscard]] bool is_supported() const;
  /// Only a result that is rounded could depend on their order without being wrong.
  [[nodiscard]] bool claims_any_order_of_rows() const;
  /// Why the declarations rule this case out, if they do.
  [[nodiscard]] std::optional<CaseStopped> objection() const;
};

/// Cases with one problem and one processor.
using Group = std::vector<Case>;

/// The emulator would take minutes over more elements.
constexpr std::size_t max_emulated_elements = std::size_t{1} << 24U;

/// The same case on the emulator, unless it is one of the CPU's.
Case emulated(Case subject);

bool is_ceiling(const Implementation& implementation);
bool supports(const Implementation& implementation, Op op, Type type);
bool supports(const Implementation& implementation, Op op, Type type, LayoutKind layout);

using Task = std::pair<Op, Type>;

/// Those that it supports, in the order of their operations.
std::vector<Task> tasks_of(const Implementation& implementation);

/// `device` where the implementation has such a time, else `call`.
const TimingMode* natural_timing(const Implementation& implementation, Op op);

/// For example "powers of two from 32 to 1024".
std::string in_words(const Setting& setting);

}  // namespace sumscan::bench
