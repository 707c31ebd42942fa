#include <fmt/format.h>

#include "cases/suite.hpp"
#include "cli/session.hpp"
#include "errors.hpp"

namespace sumscan::bench {
namespace {

/// The files decide the type, the size and the data, and whether there can be a dot.
void fit_to_files(std::vector<Sweep>& sweeps, const Sweep& flags, const std::vector<InputFile>& files) {
  const InputFile& first = files.front();
  const Sweep fixed{{"type", {name_of(first.type)}}, {"size", {std::to_string(first.n)}}, {"data", {"file"}}};
  for (const auto& [axis, values] : fixed) {
    if (flags.contains(axis) && flags.at(axis) != values) {
      throw UsageError(fmt::format("--{} contradicts --input, whose {} is {}", axis, axis, values[0]));
    }
    for (Sweep& sweep : sweeps) sweep[axis] = values;
  }
  if (files.size() == 2) return;
  if (flags.contains("op") && std::ranges::count(flags.at("op"), "dot") > 0)
    throw UsageError("dot needs a second --input");
  for (Sweep& sweep : sweeps) std::erase(sweep["op"], "dot");
  std::erase_if(sweeps, [](const Sweep& sweep) { return sweep.at("op").empty(); });
}

std::vector<Group> select_cases(const Request& request, const std::vector<InputFile>& files) {
  std::vector<Sweep> sweeps = request.suite.empty() ? std::vector{default_sweep()} : load_suite(request.suite);
  Sweep flags;
  for (const auto& [axis, texts] : request.flags) flags[axis] = spell_out(axis, texts);
  apply_flags(sweeps, flags);
  if (!files.empty()) fit_to_files(sweeps, flags, files);
  return expand(sweeps);
}

void require_among(const std::vector<Group>& groups, const std::string& peer) {
  for (const Group& group : groups) {
    if (std::ranges::any_of(group, [&](const Case& subject) { return subject.implementation->name == peer; })) return;
  }
  throw UsageError(fmt::format("--peer '{}' is not among the implementations of this sweep", peer));
}

}  // namespace

ExitStatus run(const Request& request, const Report& report) {
  const std::vector<InputFile> inputs = inspect_inputs(request.inputs);
  std::vector<Group> groups = select_cases(request, inputs);
  if (request.peer) require_among(groups, *request.peer);
  return run_session(request, inputs, std::move(groups), [&](const Results& results) { report(results.rows); });
}

}  // namespace sumscan::bench
