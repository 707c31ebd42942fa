#include "cases/suite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

#include "cases/numbers.hpp"
#include "cases/registry.hpp"
#include "cases/toml_lines.hpp"
#include "platform/errors.hpp"

namespace sumscan::bench {
namespace {

constexpr std::uintmax_t max_suite_bytes = 1U << 16U;
constexpr const char* optional_key = "optional_impl";

const std::map<std::string, std::string>& built_in_suites() {
  static const std::map<std::string, std::string> texts{
#include "built_in_suites.inc"
  };
  return texts;
}

std::string suite_text(const std::string& name_or_path) {
  if (built_in_suites().contains(name_or_path)) return built_in_suites().at(name_or_path);
  const std::ifstream file(name_or_path);
  if (!file || !std::filesystem::is_regular_file(name_or_path)) {
    throw UsageError(fmt::format("not a readable file, nor one of {}", fmt::join(built_in_suite_names(), ", ")));
  }
  if (std::filesystem::file_size(name_or_path) > max_suite_bytes) throw UsageError("larger than the limit of 64 KiB");
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

struct Table {
  Values name;  // empty for the keys above the first table
  Sweep keys;
};

Values values_of(const Statement& statement) {
  if (statement.key != optional_key) return spell_out(axis_named(statement.key, {optional_key}).key, statement.values);
  Values present;
  for (const std::string& glob : comma_separated(statement.values))
    std::ranges::copy(any_matching_names(glob), std::back_inserter(present));
  return present;
}

std::vector<Table> read_tables(const std::string& text) {
  std::vector<Table> tables(1);
  for (const Statement& statement : parse_statements(text)) {
    try {
      if (!statement.table.empty()) {
        tables.push_back({statement.table, {}});
      } else if (!tables.back().keys.emplace(statement.key, values_of(statement)).second) {
        throw UsageError(fmt::format("'{}' is given twice", statement.key));
      }
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("line {}: {}", statement.line, error.what()));
    }
    if (statement.key == "size") note_grouped_digits(statement.as_typed);
  }
  if (tables.size() == 1 && tables[0].keys.empty()) throw UsageError("it has no keys");
  return tables;
}

/// With the keys of the tables that it lies in. Of several with one name, as in [[a]], the last before it counts.
Sweep with_inherited_keys(const std::vector<Table>& tables, std::size_t place) {
  Sweep sweep = tables[place].keys;
  for (Values outer = tables[place].name; !outer.empty();) {
    outer.pop_back();
    const Table* found = nullptr;
    for (std::size_t other = 0; other < tables.size(); ++other) {
      if (tables[other].name == outer && (other < place || found == nullptr)) found = &tables[other];
    }
    if (found != nullptr) sweep.insert(found->keys.begin(), found->keys.end());
  }
  return sweep;
}

std::vector<Sweep> parse_suite(const std::string& text) {
  const std::vector<Table> tables = read_tables(text);
  const Sweep usual = default_sweep();
  std::vector<Sweep> sweeps;
  for (std::size_t place = tables.size() > 1 ? 1 : 0; place < tables.size(); ++place) {
    Sweep& sweep = sweeps.emplace_back(with_inherited_keys(tables, place));
    const auto optional = sweep.extract(optional_key);
    if (optional) std::ranges::copy(optional.mapped(), std::back_inserter(sweep["impl"]));
    sweep.insert(usual.begin(), usual.end());
  }
  return sweeps;
}

}  // namespace

std::vector<Sweep> load_suite(const std::string& name_or_path) {
  try {
    return parse_suite(suite_text(name_or_path));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("suite '{}': {}", name_or_path, error.what()));
  }
}

Values built_in_suite_names() {
  Values names;
  for (const auto& [name, text] : built_in_suites()) names.push_back(name);
  return names;
}

}  // namespace sumscan::bench
