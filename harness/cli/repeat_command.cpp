#include "cli/repeat_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <regex>
#include <set>

namespace sumscan::bench {
namespace {

std::string quoted(const std::string& word) {
  static const std::regex plain("[A-Za-z0-9_@%+:,./-]+");
  if (std::regex_match(word, plain)) return word;
  return fmt::format("'{}'", std::regex_replace(word, std::regex("'"), R"('\'')"));
}

/// Outputs that differ between settings cannot be seen with one of them.
std::vector<Case> cases_behind(const Record& failed, const std::vector<Record>& rows) {
  if (!failed.reason.starts_with("claims the same bits in any order")) return {failed.subject};
  std::vector<Case> cases;
  for (const Record& row : rows) {
    if (row.subject.implementation == failed.subject.implementation &&
        row.subject.problem.key() == failed.subject.problem.key())
      cases.push_back(row.subject);
  }
  return cases;
}

Values case_flags(const std::vector<Case>& cases) {
  std::map<std::string, std::set<std::string>> values;
  for (const Case& subject : cases) {
    for (const auto& [axis, value] : axis_values(subject)) values[axis].insert(value);
  }
  if (cases.front().problem.data == Data::file) values.erase("data");
  if (cases.front().problem.offset == 0) values.erase("offset");
  Values words;
  for (const Axis& axis : axes()) {
    if (values.contains(axis.name))
      words.insert(words.end(), {flag_for(axis.name), fmt::to_string(fmt::join(values[axis.name], ","))});
  }
  return words;
}

}  // namespace

std::string repeat_command(const Record& failed, const std::vector<Record>& rows, const Request& request) {
  const Sampling& sampling = request.sampling;
  Values words{request.program, sampling.verify_only ? "verify" : "run"};
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::to_string(value)});
  };

  std::ranges::copy(case_flags(cases_behind(failed, rows)), std::back_inserter(words));
  for (const std::string& input : request.inputs) add("--input", input);
  add("--seed", request.seed);
  // A kernel may go wrong only after many calls.
  const Sampling usual;
  if (std::isinf(sampling.budget_seconds)) {
    add("--benchmark_min_time", fmt::format("{}x", sampling.samples));
  } else {
    if (sampling.precision != usual.precision) add("--precision", sampling.precision);
    if (sampling.samples != usual.samples) add("--samples", sampling.samples);
    if (sampling.budget_seconds != usual.budget_seconds) add("--budget", sampling.budget_seconds);
  }
  if (request.device) add("--device", *request.device);
  if (request.timeout_seconds) add("--timeout", *request.timeout_seconds);

  std::ranges::transform(words, words.begin(), quoted);
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace sumscan::bench
