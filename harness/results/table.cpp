#include "results/table.hpp"

#include <fmt/format.h>

#include <map>

#include "gpu.hpp"

namespace sumscan::bench {
namespace {

std::string label_of(const Case& subject) {
  std::string label = subject.implementation->name;
  const auto& [block, items, blocks_per_sm] = subject.settings;
  if (block != 0) label += fmt::format(" {}", block);
  if (items != 0) label += fmt::format("x{}", items);
  if (blocks_per_sm != 0) label += fmt::format(" {}/SM", blocks_per_sm);
  return subject.best ? label + " best" : label;
}

std::string heading_of(const Case& subject) {
  const Problem& problem = subject.problem;
  return fmt::format("{} {}, n = {}, {} data{}, {} cache, {} timing{}", name_of(problem.op), name_of(problem.type),
                     problem.n, problem.data_name(),
                     problem.offset != 0 ? fmt::format(", offset {}", problem.offset) : "", name_of(problem.cache),
                     name_of(problem.timing), fits_in_l2(subject) ? " (fits in L2)" : "");
}

void print_section(const std::vector<const Row*>& rows, const std::string& peer, std::size_t width) {
  double ceiling_time = 0;
  double peer_time = 0;
  for (const Row* row : rows) {
    if (row->status != Status::ok) continue;
    const Implementation& implementation = *row->subject.implementation;
    if (implementation.role == Role::read_ceiling || implementation.role == Role::copy_ceiling)
      ceiling_time = row->nanoseconds();
    if (implementation.name == peer) peer_time = row->nanoseconds();
  }

  fmt::print("\n{}\n", heading_of(rows.front()->subject));
  fmt::print("  {:{}} {:>12} {:>9} {:>8} {:>14}  verdict\n", "implementation", width, "time (us)", "GB/s", "ceiling",
             "vs " + peer);
  for (const Row* row : rows) {
    fmt::print("  {:{}} ", label_of(row->subject), width);
    if (row->status != Status::ok) {
      fmt::print("{:>12} {:>9} {:>8} {:>14}  {}\n", "-", "-", "-", "-", name_of(row->status));
      continue;
    }
    const double time = row->nanoseconds();
    fmt::print("{:12.2f} {:9.1f} {:>8} {:>14}  ok\n", time / 1e3, row->bytes_per_second() / 1e9,
               ceiling_time > 0 ? fmt::format("{:.0f}%", 100 * ceiling_time / time) : "-",
               peer_time > 0 ? fmt::format("{:.2f}x", peer_time / time) : "-");
  }
}

}  // namespace

bool fits_in_l2(const Case& subject) {
  return subject.implementation->processor == Processor::gpu && gpu().present() &&
         subject.problem.bytes() <= static_cast<std::size_t>(gpu().properties.l2CacheSize);
}

void print_table(const std::vector<Row>& rows, const std::string& peer) {
  std::map<Problem, std::vector<const Row*>> sections;
  std::size_t width = std::string_view("implementation").size();
  for (const Row& row : rows) {
    if (row.status == Status::skipped) continue;
    sections[row.subject.problem].push_back(&row);
    width = std::max(width, label_of(row.subject).size());
  }
  for (const auto& [problem, section] : sections) print_section(section, peer, width);
  fmt::print("\n");
}

void print_verdicts(std::FILE* to, const std::vector<Row>& rows) {
  std::map<Status, int> counts;
  std::map<std::string, int> skips;
  for (const Row& row : rows) {
    ++counts[row.status];
    if (row.failed()) fmt::print(to, "{}: {}: {}\n", name_of(row.status), row.subject.name(), row.reason);
    if (row.status != Status::skipped) continue;
    ++skips[row.reason == gpu().absence ? row.reason
                                        : fmt::format("{}: {}", row.subject.implementation->name, row.reason)];
  }
  for (const auto& [reason, count] : skips) fmt::print(to, "skipped {}: {}\n", count, reason);
  fmt::print(to, "{} ok, {} wrong, {} errors, {} skipped\n", counts[Status::ok], counts[Status::wrong],
             counts[Status::error], counts[Status::skipped]);
}

}  // namespace sumscan::bench
