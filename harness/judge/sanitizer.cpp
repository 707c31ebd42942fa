#include "judge/sanitizer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

#include "cases/layout_names.hpp"
#include "loading/file_kernels.hpp"
#include "platform/commands.hpp"
#include "platform/errors.hpp"
#include "platform/interrupts.hpp"
#include "platform/terminal.hpp"
#include "results/row_json.hpp"
#include "running/worker.hpp"

namespace sumscan::bench {
namespace {

constexpr const char* program = "compute-sanitizer";
constexpr const char* address_space_flag = "--initcheck-address-space";
constexpr int found_something = 99;
constexpr double usual_seconds_for_a_task = 120;

constexpr Layout layouts_to_sanitize[] = {{LayoutKind::flat},
                                          {LayoutKind::rows, {}, 37},
                                          {LayoutKind::rows, {}, 9001},
                                          {LayoutKind::columns, {}, 37},
                                          {LayoutKind::segments, Spread::power_law, 64},
                                          {LayoutKind::segments, Spread::mostly_empty, 64},
                                          {LayoutKind::keys, Spread::power_law, 64},
                                          {LayoutKind::indices, Spread::skewed, 9001},
                                          {LayoutKind::wide_segments, Spread::power_law, 64, 3},
                                          {LayoutKind::wide_indices, Spread::skewed, 600, 3},
                                          {LayoutKind::prepared_indices, Spread::skewed, 600, 3}};

/// Its lines begin with equals signs, and the first is its banner.
std::string first_report_in(const std::string& output) {
  const std::string mark = "========= ";
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(mark) && line != mark + "COMPUTE-SANITIZER") return line.substr(mark.size());
  }
  return "it printed no report";
}

Values under(const std::string& tool) {
  return {program, "--tool", tool, "--report-api-errors", "no", "--error-exitcode", std::to_string(found_something)};
}

std::optional<Finished> ask_for_help() { return run_command({program, "--help"}, usual_seconds_for_a_task); }

std::set<std::size_t> sizes_for(const Verdict& verdict) {
  std::set<std::size_t> sizes;
  for (const Coverage& coverage : verdict.coverage) {
    if (coverage.small_problems.empty()) sizes.insert(std::begin(sizes_to_sanitize), std::end(sizes_to_sanitize));
    for (const Problem& problem : coverage.small_problems) sizes.insert(problem.n);
  }
  return sizes;
}

/// What follows the program's name.
Values verifying(const Sanitizing& how, const Verdict& verdict) {
  Sweep sweep = how.chosen;
  sweep.erase("impl");
  // Plain code would take on any other operation that is named.
  if (const FileKernel* const kernel = file_kernel_of(*verdict.implementation);
      kernel != nullptr && kernel->is_plain()) {
    sweep["op"] = sweep["type"] = {};
    for (const Coverage& task : verdict.coverage) {
      sweep["op"].emplace_back(operation(task.op).name);
      sweep["type"].emplace_back(name_of(task.type));
    }
  }
  for (const std::size_t n : sizes_for(verdict)) sweep["size"].push_back(std::to_string(n));
  Values& layouts = sweep["layout"];
  const auto add = [&](const Layout& layout) {
    if (std::ranges::count(layouts, name_of(layout)) == 0) layouts.push_back(name_of(layout));
  };
  for (const Coverage& coverage : verdict.coverage) {
    for (const Layout& layout : layouts_to_sanitize) {
      if (layout.kind == coverage.layout) add(layout);
    }
    for (const Problem& problem : coverage.small_problems) add(problem.layout);
  }
  const auto is_choosy = [](const Coverage& coverage) { return !coverage.small_problems.empty(); };
  sweep["offset"] = std::ranges::any_of(verdict.coverage, is_choosy) ? Values{"0", "1"} : Values{"1"};
  if (how.contract.alignment > 1) sweep["offset"] = {"0"};

  Values words = Values{"verify"} + how.choosing(*verdict.implementation) +
                 Values{"--in-process", "--data", "exact", "--cache", "warm", "--calls", "1"};
  for (const auto& [key, values] : sweep) words = words + flag_with(axis_named(key), values);
  if (how.device) words.insert(words.end(), {"--device", std::to_string(*how.device)});
  return words;
}

struct Outcome {
  Finished finished;
  std::vector<Record> rows;  // none if the run did not end
};

Outcome run_and_read(Values command, double timeout_seconds) {
  std::string folder = std::filesystem::temp_directory_path() / "sumscan-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::system_error(errno, std::generic_category(), folder);
  const std::string out = folder + "/rows.json";
  command.insert(command.end(), {"--out", out});
  const Finished finished = run_command(command, timeout_seconds).value_or(Finished{-1, {}});
  const Json document = Json::parse(std::ifstream(out), nullptr, false);
  std::filesystem::remove_all(folder);
  if (interrupt_requested()) throw Interrupted{};
  return {finished, records_from(field_of(document, "benchmarks"))};
}

/// Throws unless the tool has seen a case of each task, since a clean report would then mean nothing.
void require_coverage(const char* tool, const std::vector<Record>& rows, const Verdict& verdict) {
  for (const Coverage& task : verdict.coverage) {
    const auto covers = [&](const Record& row) {
      const Problem& problem = row.subject.problem;
      return row.status == Status::ok && problem.op == task.op && problem.type == task.type &&
             problem.layout.kind == task.layout;
    };
    if (std::ranges::none_of(rows, covers))
      throw std::runtime_error(
          fmt::format("no case of {} ran under {}", task_in_words(task.op, task.type, task.layout), tool));
  }
}

std::optional<Failure> failure_under(const char* tool, const Values& options, const Sanitizing& how,
                                     const Verdict& verdict) {
  const auto command = [&](const Values& start) { return under(tool) + options + start + verifying(how, verdict); };
  const auto failure = [&](std::string_view code, const std::string& words) {
    return Failure{"the sanitizer's tools",
                   verdict.implementation->name,
                   std::string(code),
                   fmt::format("{}: {}", tool, words),
                   fmt::format("by {}", tool),
                   *sizes_for(verdict).rbegin(),
                   as_shell_line(command(how.host.name))};
  };
  if (interrupt_requested()) throw Interrupted{};
  notice(fmt::format("{}: {}", tool, verdict.implementation->name));
  const double seconds = how.seconds_to_start + how.timeout_seconds.value_or(usual_seconds_for_a_task) *
                                                    static_cast<double>(verdict.coverage.size());
  const auto [finished, rows] = run_and_read(command(command_under_a_tool(how.host)), seconds);
  if (finished.timed_out)
    return failure(reasons::hung.code, fmt::format("hung: timed out after {:g} s (see --timeout)", seconds));
  if (finished.status == 0) {
    require_coverage(tool, rows, verdict);
    return std::nullopt;
  }
  const std::string report = first_report_in(finished.output);
  if (finished.status != found_something && finished.status != 1)
    throw std::runtime_error(fmt::format("{} could not run: {}", tool, report));
  const auto failed = std::ranges::find_if(rows, &Record::failed);
  if (finished.status == found_something || failed == rows.end()) return failure("sanitizer", report);
  return failure(failed->reason_code, fmt::format("{}: {}", name_of(failed->subject), failed->reason));
}

}  // namespace

std::optional<Fault> fault_under_sanitizer(const Sanitizing& how, const Case& subject) {
  Case once = subject;
  once.checking.calls = 0;
  once.checking.disturb = false;
  const Values start = command_under_a_tool(how.host) + Values{"verify"} + how.choosing(*subject.implementation) +
                       flags_for({once}) + Values{"--in-process", "--device", std::to_string(how.device.value_or(0))};
  static const std::regex place(R"(0x[0-9a-f]+ in .+?:\d+)");
  for (const std::string tool : {"memcheck", "racecheck"}) {
    const std::optional<Finished> finished =
        run_command(under(tool) + start, how.seconds_to_start + how.timeout_seconds.value_or(usual_seconds_for_a_task));
    std::smatch found;
    if (!finished || finished->status != found_something || !std::regex_search(finished->output, found, place))
      continue;
    std::string report = first_report_in(finished->output);
    if (report.find(found.str()) == std::string::npos) report += " at " + found.str();
    if (tool == "racecheck") report += ", and another access, with no barrier between";
    return Fault{tool == "memcheck" ? &fault_kind("bad_access") : nullptr, name_of(subject), subject.problem.n,
                 "sanitizer", without_users_folders(fmt::format("{}: {}", tool, report))};
  }
  return std::nullopt;
}

void require_sanitizer() {
  if (!ask_for_help()) throw UsageError(fmt::format("--sanitize needs {} on the PATH", program));
}

void sanitize(const Sanitizing& how, Verdict& verdict) {
  const bool sees_shared_memory =
      ask_for_help().value_or(Finished{}).output.find(address_space_flag) != std::string::npos;
  if (!sees_shared_memory) verdict.left_out.insert("initcheck of shared memory (this compute-sanitizer has none)");
  try {
    for (const char* tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
      const bool widens = sees_shared_memory && std::string_view(tool) == "initcheck";
      verdict.failure = failure_under(tool, widens ? Values{address_space_flag, "all"} : Values{}, how, verdict);
      if (verdict.failure) return;
    }
  } catch (const Interrupted&) {
    verdict.untested = "interrupted";
  } catch (const std::runtime_error& error) {
    verdict.untested = error.what();
  }
}

}  // namespace sumscan::bench
