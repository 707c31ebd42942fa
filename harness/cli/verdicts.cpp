#include "cli/verdicts.hpp"

#include <fmt/format.h>

#include "cli/repeat_command.hpp"

namespace sumscan::bench {
namespace {

constexpr int many_failures = 20;
constexpr int shown_among_many = 3;  // for each implementation

void print_failures(std::FILE* to, const std::vector<Record>& rows, const Request& request) {
  const int shown = std::ranges::count_if(rows, &Record::failed) > many_failures ? shown_among_many : many_failures;
  std::map<std::string, int> failures;
  for (const Record& row : rows) {
    if (!row.failed() || ++failures[row.subject.implementation->name] > shown) continue;
    fmt::print(to, "{}: {}: {}\n  repeat: {}\n", name_of(row.status), row.subject.name(), row.reason,
               repeat_command(row, rows, request));
  }
  for (const auto& [name, count] : failures) {
    if (count > shown) fmt::print(to, "{} failed in {} more cases; the --out file has them all\n", name, count - shown);
  }
}

void print_skips(std::FILE* to, const std::vector<Record>& rows) {
  std::map<std::string, int> skips;
  for (const Record& row : rows) {
    if (row.status != Status::skipped) continue;
    const bool applies_to_all = row.reason.starts_with("no GPU");
    const std::string cause = row.reason.substr(0, row.reason.find(" (index "));  // without the values, which vary
    ++skips[applies_to_all ? cause : fmt::format("{}: {}", row.subject.implementation->name, cause)];
  }
  for (const auto& [reason, count] : skips) fmt::print(to, "skipped {}: {}\n", count, reason);
}

void print_disturbances(std::FILE* to, const std::vector<Record>& rows) {
  const auto throttled = std::ranges::count_if(rows, &Disturbances::throttled, &Record::disturbances);
  const auto shared = std::ranges::count_if(rows, &Disturbances::shared, &Record::disturbances);
  if (throttled > 0) fmt::print(to, "throttled {}: power or heat held the GPU's clocks down\n", throttled);
  if (shared > 0) fmt::print(to, "shared {}: another process was using the GPU\n", shared);
}

}  // namespace

void print_verdicts(std::FILE* to, const std::vector<Record>& rows, const Request& request) {
  print_failures(to, rows, request);
  print_skips(to, rows);
  print_disturbances(to, rows);
  const auto count = [&](Status status) { return std::ranges::count(rows, status, &Record::status); };
  fmt::print(to, "{} ok, {} wrong, {} errors, {} skipped\n", count(Status::ok), count(Status::wrong),
             count(Status::error), count(Status::skipped));
}

}  // namespace sumscan::bench
