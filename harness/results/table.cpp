#include "results/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace sumscan::bench {
namespace {

void print_section(const std::vector<const Record*>& rows, const std::string& peer, std::size_t width) {
  double ceiling_time = 0;
  double peer_time = 0;
  for (const Record* row : rows) {
    if (row->status != Status::ok) continue;
    const Implementation& implementation = *row->subject.implementation;
    if (implementation.role == Role::read_ceiling || implementation.role == Role::copy_ceiling)
      ceiling_time = row->nanoseconds;
    if (implementation.name == peer) peer_time = row->nanoseconds;
  }

  const Problem& problem = rows.front()->subject.problem;
  fmt::print("\n{}{}\n", heading_of(problem), std::ranges::any_of(rows, &Record::fits_in_l2) ? " (fits in L2)" : "");
  fmt::print("  {:{}} {:>12} {:>9} {:>8} {:>14}  verdict\n", "implementation", width, "time (us)", "GB/s", "ceiling",
             "vs " + peer);
  for (const Record* row : rows) {
    fmt::print("  {:{}} ", label_of(row->subject), width);
    if (row->status != Status::ok) {
      fmt::print("{:>12} {:>9} {:>8} {:>14}  {}\n", "-", "-", "-", "-", name_of(row->status));
      continue;
    }
    const double time = row->nanoseconds;
    fmt::print("{:12.2f} {:9.1f} {:>8} {:>14}  ok{}\n", time / 1e3, static_cast<double>(problem.bytes()) / time,
               ceiling_time > 0 ? fmt::format("{:.0f}%", 100 * ceiling_time / time) : "-",
               peer_time > 0 ? fmt::format("{:.2f}x", peer_time / time) : "-",
               row->disturbances.any() ? fmt::format(" ({})", fmt::join(row->disturbances.names(), ", ")) : "");
  }
}

}  // namespace

std::string label_of(const Case& subject) {
  std::string label = subject.implementation->name;
  const auto& [block, items, blocks_per_sm] = subject.settings;
  if (block != 0) label += fmt::format(" {}", block);
  if (items != 0) label += fmt::format("x{}", items);
  if (blocks_per_sm != 0) label += fmt::format(" {}/SM", blocks_per_sm);
  return subject.best ? label + " best" : label;
}

std::string heading_of(const Problem& problem) {
  return fmt::format("{} {}, n = {}, {} data{}, {} cache, {} timing", name_of(problem.op), name_of(problem.type),
                     problem.n, problem.data_name(),
                     problem.offset != 0 ? fmt::format(", offset {}", problem.offset) : "", name_of(problem.cache),
                     name_of(problem.timing));
}

void print_table(const std::vector<Record>& rows, const std::string& peer) {
  std::map<Problem, std::vector<const Record*>> sections;
  std::size_t width = std::string_view("implementation").size();
  for (const Record& row : rows) {
    if (row.status == Status::skipped) continue;
    sections[row.subject.problem].push_back(&row);
    width = std::max(width, label_of(row.subject).size());
  }
  for (const auto& [problem, section] : sections) print_section(section, peer, width);
  fmt::print("\n");
}

}  // namespace sumscan::bench
