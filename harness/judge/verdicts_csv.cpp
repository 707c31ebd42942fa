#include "judge/verdicts_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <istream>
#include <ostream>

#include "platform/files.hpp"

namespace sumscan::bench {
namespace {

struct Column {
  const char* heading;
  const char* pointer;  // into the verdict's JSON
};

constexpr Column columns[] = {{"file", "/file"},
                              {"impl", "/impl"},
                              {"verdict", "/verdict"},
                              {"fault", "/faults/0/kind"},
                              {"line", "/faults/0/line"},
                              {"n", "/n"},
                              {"pattern", "/pattern"},
                              {"time_us", "/speeds/0/time_us"},
                              {"library", "/speeds/0/library"},
                              {"vs_library", "/speeds/0/vs_library"},
                              {"emulated", "/emulated"},
                              {"reason", "/reason"}};

/// A spreadsheet would take text that starts with one of these signs for a formula.
void write_cell(std::ostream& out, const Json& value) {
  if (value.is_string()) {
    const std::string text = value;
    out << std::quoted((text.find_first_of("=+-@\t\r") == 0 ? "'" : "") + text, '"', '"');
  } else if (!value.is_null()) {
    out << (value.is_number_float() ? fmt::format("{:.4g}", value.get<double>()) : as_text(value));
  }
}

char end_of(const Column& column) { return &column + 1 == std::end(columns) ? '\n' : ','; }

std::string headings() {
  std::string line;
  for (const Column& column : columns) line.append(column.heading).push_back(end_of(column));
  return line;
}

int gravity_of(const Verdict* verdict) { return verdict->failure ? 2 : verdict->passes() ? 0 : 1; }

}  // namespace

void write_csv(std::ostream& out, const std::vector<Verdict>& verdicts) {
  std::vector<const Verdict*> worst;
  for (const Verdict& verdict : verdicts) {
    if (worst.empty() || verdict.file.empty() || worst.back()->file != verdict.file) worst.push_back(&verdict);
    worst.back() = std::ranges::max({worst.back(), &verdict}, {}, gravity_of);
  }
  out << headings();
  for (const Verdict* verdict : worst) {
    const Json fields = Json::parse(as_text(as_json(*verdict)));  // which mends text that is not UTF-8
    for (const Column& column : columns) {
      const Json::json_pointer field(column.pointer);
      if (fields.contains(field)) write_cell(out, fields.at(field));
      out << end_of(column);
    }
  }
}

bool may_be_verdicts_csv(const std::filesystem::path& path) {
  std::string start(headings().size(), '\0');
  read_text(path, [&](std::istream& text) { start.resize(text.read(start.data(), std::ssize(start)).gcount()); });
  return start.empty() || start == headings();
}

}  // namespace sumscan::bench
