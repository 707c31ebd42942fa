#include "judge/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "loading/file_kernels.hpp"

namespace sumscan::bench {
namespace {

/// Of the values that were measured; empty if none was.
std::string range_of(const std::vector<Speed>& speeds, double Speed::* ratio) {
  double least = HUGE_VAL;
  double most = 0;
  for (const Speed& speed : speeds) {
    least = std::fmin(least, speed.*ratio);
    most = std::fmax(most, speed.*ratio);
  }
  if (most == 0) return {};
  return std::round(100 * least) == std::round(100 * most) ? fmt::format("{:.2f}x", most)
                                                           : fmt::format("{:.2f}x to {:.2f}x", least, most);
}

Values speed_in_words(const std::vector<Speed>& speeds) {
  Values parts;
  if (const std::string range = range_of(speeds, &Speed::against_library); !range.empty())
    parts.push_back(
        fmt::format("{} the speed of {}", range, speeds.size() == 1 ? speeds[0].library : "the best library"));
  if (const std::string range = range_of(speeds, &Speed::against_ceiling); !range.empty())
    parts.push_back(range + " the ceiling's");
  return parts;
}

std::string in_words(const Fault& fault) {
  if (fault.kind == nullptr) return fmt::format("at n = {}, {}", fault.n, fault.reason);
  const std::string line = fault.line();
  return line.empty() ? fault.kind->words : fmt::format("{} at {}", fault.kind->words, line);
}

std::string in_words(const Failure& failure) {
  if (failure.where.empty()) return failure.reason;
  Values parts;
  for (const Fault& fault : failure.diagnosis.faults) {
    if (fault.kind != nullptr || fault.reason != failure.reason) parts.push_back(in_words(fault));
  }
  if (const std::string& pattern = failure.diagnosis.pattern.words; !pattern.empty()) parts.push_back(pattern);
  parts.push_back(fmt::format("{}, among {}: {}", failure.where, failure.trial, failure.reason));
  return fmt::to_string(fmt::join(parts, "; "));
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json as_json(const Diagnosis& diagnosis) {
  Json faults = Json::array();
  for (const Fault& fault : diagnosis.faults) {
    faults.push_back({{"kind", fault.kind != nullptr ? Json(fault.kind->code) : Json()},
                      {"line", text_or_null(fault.line())},
                      {"case", fault.where},
                      {"n", fault.n},
                      {"evidence", fault.reason}});
  }
  return {{"faults", faults}, {"pattern", text_or_null(diagnosis.pattern.words)}};
}

Json number_or_null(double value) { return std::isnan(value) ? Json() : Json(value); }

}  // namespace

void Verdict::count(const Record& row, const char* trial) {
  if (row.stopped_for(reasons::not_emulated)) {
    untested = row.reason;
    return;
  }
  if (row.status != Status::ok) {
    const std::string cause = row.stopped_for(reasons::refused) ? "refused: " + row.reason : row.reason_code;
    const Problem& problem = row.subject.problem;
    if (problem.data == Data::overflow) return;  // plain additions do overflow on data that is made for it
    left_out.insert(
        fmt::format("{} ({})", problem.data == Data::declared ? problem.declared_data + " data" : trial, cause));
    return;
  }
  ++cases;
  calls += row.checked_calls;
  worst_error = std::fmax(worst_error, row.error);
  if (row.subject.checking.runs) repeats = repeats.value_or(true) && Json::parse(row.text).at("distinct_outputs") == 1;
}

std::string Verdict::reason() const {
  if (failure) return in_words(*failure);
  if (!passes()) return untested;
  Values parts{fmt::format("{}{} calls in {} cases", emulated ? "emulated, so not timed; " : "", calls, cases),
               in_words(coverage), fmt::format("worst error {:.2g}", worst_error)};
  if (!contract.empty()) parts.insert(parts.begin(), "only for " + contract);
  if (const FileKernel* const kernel = file_kernel_of(*implementation); kernel != nullptr && kernel->is_plain()) {
    Values tasks;
    for (const Coverage& task : coverage) tasks.push_back(task_in_words(task.op, task.type, task.layout));
    parts.insert(parts.begin(), fmt::format("as {}", fmt::join(tasks, ", ")));
    if (implementation->destroys_input) parts.emplace_back("it may change its input, which is not const");
  }
  if (repeats) parts.emplace_back(*repeats ? "the same bits on every run" : "bits that differ between runs");
  std::ranges::copy(speed_in_words(speeds), std::back_inserter(parts));
  if (!left_out.empty()) parts.push_back(fmt::format("left out: {}", fmt::join(left_out, ", ")));
  return fmt::to_string(fmt::join(parts, "; "));
}

Values Verdict::advice() const {
  if (!failure || failure->repeat.empty()) return {};
  Values lines;
  for (const Fault& fault : failure->diagnosis.faults) {
    if (fault.kind != nullptr && fault.reason != failure->reason)
      lines.push_back(fmt::format("{}, at n = {}: {}", fault.kind->words, fault.n, fault.reason));
  }
  if (const auto& sizes = failure->diagnosis.pattern.right)
    lines.push_back("if those are all the sizes that it promises: --size " + as_typed(*sizes));
  lines.push_back("repeat: " + failure->repeat);
  return lines;
}

Json as_json(const Verdict& verdict) {
  Json json{{"impl", verdict.implementation->name},
            {"verdict", verdict.word()},
            {"reason", verdict.reason()},
            {"cases", verdict.cases},
            {"checked_calls", verdict.calls},
            {"left_out", verdict.left_out},
            {"emulated", verdict.emulated},
            {"file", text_or_null(verdict.file)},
            {"contract", text_or_null(verdict.contract)}};
  if (const auto& failure = verdict.failure) {
    json.update({{"case", failure->where},
                 {"n", failure->n},
                 {"trial", failure->trial},
                 {"reason_code", failure->reason_code},
                 {"caught_by", failure->caught_by},
                 {"repeat", failure->repeat}});
    json.update(as_json(failure->diagnosis));
  }
  if (!verdict.passes()) return json;
  const Determinism seen = verdict.repeats.value_or(false) ? Determinism::run_to_run : Determinism::none;
  json.update({{"worst_error", verdict.worst_error}, {"determinism", name_of(seen)}, {"speeds", Json::array()}});
  for (const Coverage& coverage : verdict.coverage) json["sizes"].push_back(as_json(coverage));
  for (const Speed& speed : verdict.speeds) {
    json["speeds"].push_back({{"case", name_of(speed.subject)},
                              {"time_us", speed.nanoseconds / 1e3},
                              {"library", speed.library.empty() ? Json() : Json(speed.library)},
                              {"vs_library", number_or_null(speed.against_library)},
                              {"vs_ceiling", number_or_null(speed.against_ceiling)}});
  }
  return json;
}

}  // namespace sumscan::bench
