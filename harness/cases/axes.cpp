#include "cases/axes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cases/codecs.hpp"
#include "platform/errors.hpp"

namespace sumscan::bench {
namespace {

std::string spread_names(LayoutKind kind) {
  std::string names;
  for (const Spread spread : spreads_of(kind)) names += fmt::format("{}, ", name_of(spread));
  return names + name_of(Spread::file);
}

// clang-format off
std::vector<Axis> make_axes() {
  using enum Scope;
  return {
      {.key = "impl", .scope = implementation, .help = "Implementations: names or globs, such as 'cub/*'",
       .codec = implementation_codec(), .usual = "*", .in_name = "{}", .in_words = "{}"},
      {.key = "op", .scope = problem, .help = fmt::to_string(fmt::join(operation_names(false), ", ")),
       .codec = operation_codec(), .usual = fmt::to_string(fmt::join(operation_names(true), ",")),
       .in_name = "/{}", .in_words = "{}"},
      {.key = "type", .scope = problem, .help = fmt::to_string(fmt::join(names_of(Type{}), ", ")),
       .codec = choice("type", &Case::problem, &Problem::type), .usual = "f32", .in_name = "/{}", .in_words = " {}"},
      {.key = "size", .scope = problem, .help = "Elements, such as 1000,2^20,2^10..2^28",
       .codec = number("size", 0, max_elements, &Case::problem, &Problem::n), .field = "n", .usual = "1000,2^20",
       .in_name = "/n:{}", .in_words = ", n = {}"},
      {.key = "layout", .scope = problem,
       .help = "flat, rows:WIDTH, columns:WIDTH, segments:LENGTHS[:MEAN], keys:LENGTHS[:MEAN], indices:INDICES[:PARTS], "
               "wide_segments:WIDTH:LENGTHS[:MEAN], or wide_indices or prepared_indices with :WIDTH:INDICES[:PARTS]; "
               + fmt::format("LENGTHS: {}; INDICES: {}", spread_names(LayoutKind::segments), spread_names(LayoutKind::indices)),
       .codec = layout_codec(), .usual = "flat", .plain = "flat", .in_name = "/{}", .in_words = ", {}"},
      {.key = "block", .scope = setting, .help = "Threads per block",
       .codec = number("block size", 1, max_setting, &Case::settings, &Settings::block),
       .in_name = "/block:{}", .in_words = " {}"},
      {.key = "items", .scope = setting, .help = "Items per thread",
       .codec = number("items per thread", 1, max_setting, &Case::settings, &Settings::items),
       .in_name = "/items:{}", .in_words = "x{}"},
      {.key = "blocks_per_sm", .scope = setting, .help = "Blocks per multiprocessor",
       .codec = number("blocks per SM", 1, max_setting, &Case::settings, &Settings::blocks_per_sm),
       .in_name = "/blocks_per_sm:{}", .in_words = " {}/SM"},
      {.key = "best", .scope = winner, .help = "true measures each kernel's fastest settings again",
       .codec = truth("best", &Case::best), .plain = "false", .in_name = "/best", .in_words = " best"},
      {.key = "offset", .scope = problem, .help = "Elements by which every pointer is misaligned",
       .codec = number("offset", 0, max_offset, &Case::problem, &Problem::offset), .usual = "0", .plain = "0",
       .in_name = "/offset:{}", .in_words = ", offset {}"},
      {.key = "data", .scope = problem, .help = "The values in the inputs, such as uniform, normal or cancelling:1e10",
       .codec = data_codec(), .usual = "uniform", .in_name = "/{}", .in_words = ", {} data"},
      {.key = "cache", .scope = problem, .help = fmt::to_string(fmt::join(names_of(Cache{}), ", ")),
       .codec = choice("cache mode", &Case::problem, &Problem::cache), .usual = "cold",
       .in_name = "/{}", .in_words = ", {} cache"},
      {.key = "timing", .scope = problem,
       .help = fmt::format("{}: device where there is one, else call", fmt::join(timing_names(), ", ")),
       .codec = timing_codec(), .usual = automatic_timing, .in_name = "/{}", .in_words = ", {} timing"},
      {.key = "runs", .scope = checking, .help = "Calls whose outputs are compared bit for bit; also the most samples",
       .codec = number("runs", 2, 100'000, &Case::checking, &Checking::runs)},
      {.key = "calls", .scope = checking, .help = "Further checked calls, on the case's data and on exact data",
       .codec = number("calls", 0, 1'000'000'000, &Case::checking, &Checking::calls)},
      {.key = "max_error", .scope = checking, .help = "The error allowed in floats, as a share of the sum of |x|",
       .codec = max_error_codec()},
      {.key = "max_depth", .scope = checking, .help = "The most roundings that an implementation may declare",
       .codec = number("depth", 0, max_elements, &Case::checking, &Checking::max_depth)},
      {.key = "disturb", .scope = checking, .help = "true runs other work beside the calls on exact data",
       .codec = truth("disturb", &Case::checking, &Checking::disturb), .plain = "false"},
      {.key = "max_steps", .scope = checking, .help = "The emulator skips a case that takes it more steps",
       .codec = number("steps", 1, max_elements, &Case::checking, &Checking::max_steps)},
      {.key = "zeroed", .scope = checking, .help = "The kernel needs an output that starts zeroed",
       .codec = truth("zeroed", &Case::checking, &Checking::zeroed), .plain = "false", .is_switch = true},
  };
}
// clang-format on

template <class Wanted>
std::string written(const Case& subject, const char* Axis::* format, const Wanted& is_wanted) {
  std::string text;
  for (const Axis& axis : axes()) {
    if (axis.*format == nullptr || !is_wanted(axis.scope)) continue;
    if (const std::string value = notable_value(axis, subject); !value.empty())
      text += fmt::format(fmt::runtime(axis.*format), value);
  }
  return text;
}

}  // namespace

const std::vector<Axis>& axes() {
  static const std::vector<Axis> all = make_axes();
  return all;
}

const Axis& axis_named(const std::string& key, const Values& other_keys) {
  if (const auto found = std::ranges::find(axes(), key, &Axis::key); found != axes().end()) return *found;
  Values keys;
  for (const Axis& known : axes()) keys.emplace_back(known.key);
  keys.insert(keys.end(), other_keys.begin(), other_keys.end());
  throw UsageError(fmt::format("unknown key '{:.60}'; the keys are {}", key, fmt::join(keys, ", ")));
}

std::string flag_for(const Axis& axis) {
  std::string flag = std::string("--") + axis.key;
  std::ranges::replace(flag, '_', '-');
  return flag;
}

Values flag_with(const Axis& axis, const Values& values) {
  if (axis.is_switch) return {flag_for(axis)};
  return {flag_for(axis), fmt::to_string(fmt::join(values, ","))};
}

Values flags_for(const std::vector<Case>& cases) {
  Values words;
  for (const Axis& axis : axes()) {
    std::set<std::string> values;
    for (const Case& subject : cases) values.insert(notable_value(axis, subject));
    values.erase("");
    values.erase(name_of(Data::file));  // --input says that
    if (!values.empty() && axis.scope != Scope::winner && axis.scope != Scope::implementation)
      std::ranges::copy(flag_with(axis, {values.begin(), values.end()}), std::back_inserter(words));
  }
  return words;
}

std::string notable_value(const Axis& axis, const Case& subject) {
  const std::string value = axis.codec.get(subject);
  return value == axis.plain ? "" : value;
}

std::string name_of(const Case& subject) {
  // A winner has its name before its settings are known.
  return written(subject, &Axis::in_name, [&](Scope scope) { return scope != Scope::setting || !subject.best; });
}

std::string heading_of(const Case& subject) {
  return written(subject, &Axis::in_words, [](Scope scope) { return scope == Scope::problem; });
}

std::string label_of(const Case& subject) {
  return written(subject, &Axis::in_words, [](Scope scope) { return scope != Scope::problem; });
}

}  // namespace sumscan::bench
