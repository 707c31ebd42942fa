#include "cases/fitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cases/layout_names.hpp"
#include "platform/errors.hpp"

namespace sumscan::bench {
namespace {

/// Whether the operation, on that type, has the first of these files as its inputs.
bool fits(const Operation& op, Type type, const std::vector<InputFile>& files) {
  const Evaluator& operands = op.on(type);
  return std::cmp_less_equal(operands.input_count, files.size()) &&
         std::equal(operands.input_types, operands.input_types + operands.input_count, files.begin(),
                    [](Type wanted, const InputFile& file) { return wanted == file.type; });
}

void require_usable_together(const std::vector<InputFile>& files) {
  const InputFile& first = files.front();
  const auto takes_them_all = [&](const Operation* op) {
    return std::cmp_equal(op->on(first.type).input_count, files.size()) && fits(*op, first.type, files);
  };
  const bool usable = std::ranges::any_of(operations(), takes_them_all);
  for (const InputFile& file : files) {
    if (!usable && file.type != first.type)
      throw UsageError(
          fmt::format("the inputs differ: one is {}, and one {}", name_of(first.type), name_of(file.type)));
  }
  if (!usable)
    throw UsageError(fmt::format("--input takes one file for each input, and no operation has {}", files.size()));
}

/// The files decide the type, the size and the data, and which operations there can be.
void fit_to_inputs(std::vector<Sweep>& sweeps, const Sweep& flags, const std::vector<InputFile>& files) {
  require_usable_together(files);
  const InputFile& first = files.front();
  const Sweep fixed{{"type", {name_of(first.type)}}, {"size", {std::to_string(first.n)}}, {"data", {"file"}}};
  for (const auto& [axis, values] : fixed) {
    if (flags.contains(axis) && flags.at(axis) != values) {
      throw UsageError(fmt::format("--{} contradicts --input, whose {} is {}", axis, axis, values[0]));
    }
    for (Sweep& sweep : sweeps) sweep[axis] = values;
  }
  const auto lacks_inputs = [&](const std::string& op) { return !fits(*find_operation(op), first.type, files); };
  for (const std::string& op : flags.contains("op") ? flags.at("op") : Values()) {
    if (lacks_inputs(op))
      throw UsageError(fmt::format("{} needs {}", op, files.size() == 1 ? "a second --input" : "other --input files"));
  }
  for (Sweep& sweep : sweeps) std::erase_if(sweep["op"], lacks_inputs);
}

Layout layout_named(const std::string& name) { return parse_layouts(name).front(); }
bool is_of_a_file(const std::string& layout) { return layout_named(layout).spread == Spread::file; }

UsageError lacks_file(const Layout& layout) {
  return UsageError(
      fmt::format("{}:file needs --{} FILE.npy", name_of(layout.kind), PartsFile{"", layout.is_indexed()}.word()));
}

/// The file is the layout, unless --layout names it among others. Those then get the size of the first that does.
std::map<std::size_t, Values> layouts_by_size(const Sweep& flags, const PartsFile& file) {
  const Values named = flags.contains("layout") ? flags.at("layout") : Values{name_of(file.layout())};
  const auto first = std::ranges::find_if(named, is_of_a_file);
  if (first == named.end()) {
    throw UsageError(fmt::format("--{} gives the layout {}:file; add that to --layout, or leave --layout out",
                                 file.word(), name_of(file.layout().kind)));
  }
  std::map<std::size_t, Values> by_size;
  for (const std::string& name : named) {
    Layout layout = layout_named(name);
    if (is_of_a_file(name)) {
      if (layout.is_indexed() != file.has_indices) throw lacks_file(layout);
      layout.size = file.parts;
    }
    by_size[file.rows * (is_of_a_file(name) ? layout : layout_named(*first)).width].push_back(name_of(layout));
  }
  return by_size;
}

/// The file decides the number of rows, and so the size.
void fit_to_parts(std::vector<Sweep>& sweeps, const Sweep& flags, const PartsFile& file,
                  const std::vector<InputFile>& inputs) {
  std::vector<Sweep> fitted;
  for (const auto& [n, layouts] : layouts_by_size(flags, file)) {
    const Values size{std::to_string(n)};
    if (flags.contains("size") && flags.at("size") != size) {
      throw UsageError(
          file.has_indices
              ? fmt::format("--size contradicts --indices, which make {} elements", n)
              : fmt::format("--size contradicts --offsets, whose first offset is {} and whose last offset is {}",
                            file.first, file.first + file.rows));
    }
    if (!inputs.empty() && inputs.front().n != n) {
      throw UsageError(
          fmt::format("--input has {} elements, but --{} makes {} in the layout {}. For rows of several numbers, "
                      "pass --indices and --layout wide_indices:WIDTH:file",
                      inputs.front().n, file.word(), n, layouts.front()));
    }
    for (const Sweep& sweep : sweeps) {
      fitted.push_back(sweep);
      fitted.back()["size"] = size;
      fitted.back()["layout"] = layouts;
    }
  }
  sweeps = fitted;
}

}  // namespace

void fit_to_files(std::vector<Sweep>& sweeps, const Sweep& flags, const UserFiles& files) {
  const auto& [inputs, parts] = files;
  if (!inputs.empty()) fit_to_inputs(sweeps, flags, inputs);
  if (parts) return fit_to_parts(sweeps, flags, *parts, inputs);
  for (Sweep& sweep : sweeps) {
    const Values& layouts = sweep["layout"];
    if (const auto found = std::ranges::find_if(layouts, is_of_a_file); found != layouts.end())
      throw lacks_file(layout_named(*found));
  }
}

}  // namespace sumscan::bench
