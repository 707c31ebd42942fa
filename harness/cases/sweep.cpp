#include "cases/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/StringTools.hpp>
#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "cases/numbers.hpp"
#include "errors.hpp"
#include "registry.hpp"

namespace sumscan::bench {
namespace {

constexpr std::size_t max_cases = 1'000'000;

Values one_of(const char* what, const std::string& text, std::span<const char* const> names) {
  if (std::ranges::find(names, text) == names.end()) {
    throw UsageError(fmt::format("unknown {} '{}'; choose from {}", what, text, fmt::join(names, ", ")));
  }
  return {text};
}

Values numbers(const char* what, const std::string& text, std::size_t least, std::size_t most) {
  Values values;
  for (const std::size_t value : parse_numbers(what, text, least, most)) values.push_back(std::to_string(value));
  return values;
}

/// Cancelling data carries its condition number, as in cancelling:1e10.
Values kinds_of_data(const std::string& text) {
  const auto names = names_of(Data{});
  if (!text.starts_with(name_of(Data::cancelling)))
    return one_of("data", text, std::span(names).first(static_cast<std::size_t>(Data::file)));
  for (int exponent = 0; exponent <= max_condition_exponent; ++exponent) {
    const std::string name = Problem{.data = Data::cancelling, .condition_exponent = exponent}.data_name();
    if (text == name) return {name};
  }
  throw UsageError(fmt::format("bad data '{}': give a condition number from cancelling:1e0 to cancelling:1e{}", text,
                               max_condition_exponent));
}

bool contains(const Values& values, const std::string& value) {
  return std::ranges::find(values, value) != values.end();
}

/// One value from each axis. An axis that the sweep leaves out has none.
class Point {
 public:
  explicit Point(const Sweep& sweep) : sweep_(sweep) {
    for (const auto& [axis, values] : sweep) place_[axis] = 0;
  }

  bool advance() {
    for (auto& [axis, place] : place_) {
      if (++place < sweep_.at(axis).size()) return true;
      place = 0;
    }
    return false;
  }

  [[nodiscard]] std::string text(const std::string& axis) const {
    return place_.contains(axis) ? sweep_.at(axis)[place_.at(axis)] : "";
  }

  template <class Enum>
  [[nodiscard]] Enum choice(const std::string& axis) const {
    const auto names = names_of(Enum{});
    const std::string name = text(axis).substr(0, text(axis).find(':'));
    return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
  }

  [[nodiscard]] int setting(const std::string& axis, const Setting& setting) const {
    return setting.exists() && place_.contains(axis) ? std::stoi(text(axis)) : setting.usual;
  }

 private:
  const Sweep& sweep_;
  std::map<std::string, std::size_t> place_;
};

Case case_at(const Point& point) {
  const Implementation& implementation = implementation_named(point.text("impl"));
  Case result{
      &implementation,
      {point.choice<Op>("op"), point.choice<Type>("type"), point.choice<Data>("data"), point.choice<Cache>("cache"),
       point.choice<Timing>("timing"), std::stoul(point.text("offset")), std::stoul(point.text("size"))},
      {point.setting("block", implementation.block), point.setting("items", implementation.items),
       point.setting("blocks_per_sm", implementation.blocks_per_sm)}};
  if (result.problem.data == Data::cancelling)
    result.problem.condition_exponent = std::stoi(point.text("data").substr(point.text("data").rfind('e') + 1));
  if (!point.text("runs").empty()) result.runs = std::stoi(point.text("runs"));
  if (result.problem.timing == Timing::automatic) {
    const bool has_device_time =
        implementation.processor == Processor::gpu && !implementation.synchronises.contains(result.problem.op);
    result.problem.timing = has_device_time ? Timing::device : Timing::call;
  }
  return result;
}

void refuse_if_too_many(const std::vector<Sweep>& sweeps) {
  double total = 0;
  for (const Sweep& sweep : sweeps) {
    double combinations = 1;
    for (const auto& [axis, values] : sweep) combinations *= static_cast<double>(values.size());
    total += combinations;
  }
  if (total > max_cases)
    throw UsageError(fmt::format("the sweep has {:.0f} combinations; the limit is {}", total, max_cases));
}

}  // namespace

const std::vector<Axis>& axes() {
  using Text = const std::string&;
  static const std::vector<Axis> all{
      {"impl", "Implementations: names or globs, such as 'cub/*'", matching_names},
      {"op", "sum, dot, inclusive_scan, exclusive_scan, min, max",
       [](Text text) { return one_of("operation", text, names_of(Op{})); }},
      {"type", "i32, i64, f32, f64, u8, f16, bf16", [](Text text) { return one_of("type", text, names_of(Type{})); }},
      {"size", "Elements, such as 1000,2^20,2^10..2^28", [](Text text) { return numbers("size", text, 0, max_size); }},
      {"block", "Threads per block", [](Text text) { return numbers("block size", text, 1, max_setting); }},
      {"items", "Items per thread", [](Text text) { return numbers("items per thread", text, 1, max_setting); }},
      {"blocks_per_sm", "Blocks per multiprocessor",
       [](Text text) { return numbers("blocks per SM", text, 1, max_setting); }},
      {"offset", "Elements by which every pointer is misaligned",
       [](Text text) { return numbers("offset", text, 0, max_offset); }},
      {"data",
       "uniform, normal, harmonic, ones, digits, ramp, sorted, wide, cancelling:1e0 to cancelling:1e30, subnormal, "
       "infinite, nan, overflow",
       kinds_of_data},
      {"cache", "cold, dirty, warm", [](Text text) { return one_of("cache mode", text, names_of(Cache{})); }},
      {"timing", "device, call, transfer, or auto: device where there is one, else call",
       [](Text text) { return one_of("timing mode", text, names_of(Timing{})); }},
      {"runs", "Calls whose outputs are compared bit for bit; also the most samples",
       [](Text text) { return numbers("runs", text, 2, max_runs); }},
      {"best", "true measures each kernel's fastest settings again",
       [](Text text) { return one_of("value for best", text, std::array{"true", "false"}); }},
  };
  return all;
}

Values spell_out(const std::string& axis, const Values& texts) {
  const auto found = std::ranges::find(axes(), axis, &Axis::name);
  if (found == axes().end()) {
    Values keys;
    for (const Axis& known : axes()) keys.emplace_back(known.name);
    throw UsageError(fmt::format("unknown key '{:.60}'; the keys are {}", axis, fmt::join(keys, ", ")));
  }
  Values values;
  std::set<std::string> seen;
  for (const std::string& text : texts) {
    for (std::string& piece : CLI::detail::split(text, ',')) {
      if (CLI::detail::trim(piece).empty()) continue;
      for (const std::string& value : found->spell_out(piece)) {
        if (seen.insert(value).second) values.push_back(value);
      }
    }
  }
  if (values.empty()) throw UsageError(fmt::format("'{}' has no values", axis));
  if (axis == "runs" && values.size() > 1) throw UsageError("'runs' takes one value");
  return values;
}

void apply_flags(std::vector<Sweep>& sweeps, const Sweep& flags) {
  const std::vector<Sweep> suite = sweeps;
  for (const auto& [axis, wanted] : flags) {
    const auto is_wanted = [&values = wanted](const std::string& value) { return contains(values, value); };
    const bool narrows = std::ranges::all_of(wanted, [&suite, &key = axis](const std::string& value) {
      return std::ranges::any_of(
          suite, [&](const Sweep& sweep) { return sweep.contains(key) && contains(sweep.at(key), value); });
    });
    for (Sweep& sweep : sweeps) {
      if (narrows && sweep.contains(axis)) {
        std::erase_if(sweep[axis], std::not_fn(is_wanted));
      } else {
        sweep[axis] = wanted;
      }
    }
    std::erase_if(sweeps, [&key = axis](const Sweep& sweep) { return sweep.at(key).empty(); });
  }
}

std::map<std::string, std::string> axis_values(const Case& subject) {
  const auto& [implementation, problem, settings, best, runs] = subject;
  std::map<std::string, std::string> values{
      {"impl", implementation->name},      {"op", name_of(problem.op)},
      {"type", name_of(problem.type)},     {"size", std::to_string(problem.n)},
      {"data", problem.data_name()},       {"cache", name_of(problem.cache)},
      {"timing", name_of(problem.timing)}, {"offset", std::to_string(problem.offset)}};
  for (const auto& [axis, value] : {std::pair{"block", settings.block}, std::pair{"items", settings.items},
                                    std::pair{"blocks_per_sm", settings.blocks_per_sm}, std::pair{"runs", runs}}) {
    if (value != 0) values[axis] = std::to_string(value);
  }
  return values;
}

std::string flag_for(std::string axis) {
  std::ranges::replace(axis, '_', '-');
  return "--" + axis;
}

std::vector<Group> in_groups(const std::vector<Case>& cases) {
  std::map<std::pair<Problem, Processor>, Group> by_problem;
  std::set<std::string> names;
  for (const Case& next : cases) {
    if (names.insert(next.name()).second) by_problem[{next.problem, next.implementation->processor}].push_back(next);
  }
  std::vector<Group> groups;
  groups.reserve(by_problem.size());
  for (auto& [key, group] : by_problem) {
    std::ranges::stable_sort(group, {}, [](const Case& member) {
      const auto& [block, items, blocks_per_sm] = member.settings;
      return std::tuple(std::string_view(member.implementation->name), member.best, block, items, blocks_per_sm);
    });
    groups.push_back(std::move(group));
  }
  return groups;
}

std::vector<Group> expand(const std::vector<Sweep>& sweeps) {
  refuse_if_too_many(sweeps);
  std::vector<Case> cases;
  for (const Sweep& sweep : sweeps) {
    Point point(sweep);
    do {
      const Case next = case_at(point);
      if (!next.implementation->supports(next.problem.op, next.problem.type)) continue;
      cases.push_back(next);
      const bool has_settings = next.settings != Settings{};
      if (point.text("best") == "true" && has_settings)
        cases.push_back({next.implementation, next.problem, usual_settings(*next.implementation), true, next.runs});
    } while (point.advance());
  }
  if (cases.empty()) {
    throw UsageError(
        "no case matches: no chosen implementation runs a chosen operation and type here (see `sumscan list`)");
  }
  return in_groups(cases);
}

}  // namespace sumscan::bench
