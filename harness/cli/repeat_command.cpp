#include "cli/repeat_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/admission.hpp"
#include "loading/tools.hpp"
#include "platform/commands.hpp"

namespace sumscan::bench {
namespace {

constexpr std::size_t calls_to_repeat = 20'000;  // a fault of one call in 1,000 hides from them twice in a billion
constexpr std::size_t runs_to_repeat = 1000;

/// A failure may be rare, so it gets many more calls than it took to show. A common one ends them at once.
Case with_more_calls(const Record& failed) {
  Case subject = failed.subject;
  if (subject.is_emulated()) return subject;  // the seeds repeat it exactly
  Checking& checking = subject.checking;
  std::size_t calls = std::max(calls_to_repeat, checking.calls.value_or(0));
  while (calls < 4 * failed.checked_calls) calls *= 10;
  checking.calls = calls;
  if (failed.stopped_for(reasons::not_repeatable)) checking.runs = std::max(runs_to_repeat, checking.runs.value_or(0));
  return subject;
}

/// Outputs that differ between settings cannot be seen with one of them.
std::vector<Case> cases_behind(const Record& failed, const std::vector<Record>& rows) {
  if (!failed.stopped_for(reasons::depends_on_settings)) return {with_more_calls(failed)};
  std::vector<Case> cases;
  for (const Record& row : rows) {
    if (row.subject.implementation == failed.subject.implementation && row.subject.problem == failed.subject.problem)
      cases.push_back(row.subject);
  }
  return cases;
}

}  // namespace

std::string repeat_command(const Record& failed, const std::vector<Record>& rows, const Request& request) {
  const Sampling& sampling = request.sampling;
  Values words = request.host.name;
  words.emplace_back(sampling.verify_only ? "verify" : "run");
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::to_string(value)});
  };

  words = words + arguments_choosing(*failed.subject.implementation) + flags_for(cases_behind(failed, rows));
  for (const std::string& input : request.inputs) add("--input", input);
  const Layout& layout = failed.subject.problem.layout;
  if (const auto& file = request.parts) {
    // Offsets may have chosen a window of the inputs, and they are taken only along with their own layout.
    const bool needs_window = !file->has_indices && layout.spread != Spread::file && !request.inputs.empty();
    if (needs_window) add("--layout", layout.is_flat() ? "flat,segments:file" : "segments:file");
    if (needs_window || layout.spread == Spread::file) add((std::string("--") + file->word()).c_str(), file->path);
  }
  add("--seed", request.seed);
  add("--change-seed", request.change_seed);
  // A kernel may go wrong only after many calls.
  const Sampling usual;
  if (std::isinf(sampling.budget_seconds)) {
    add("--benchmark_min_time", fmt::format("{}x", sampling.samples));
  } else {
    if (sampling.precision != usual.precision) add("--precision", sampling.precision);
    if (sampling.samples != usual.samples) add("--samples", sampling.samples);
    if (sampling.budget_seconds != usual.budget_seconds) add("--budget", sampling.budget_seconds);
  }
  if (!request.own_sources.empty()) words.insert(words.end(), {"--emulate", "--sources", request.own_sources});
  if (request.device) add("--device", *request.device);
  if (request.timeout_seconds) add("--timeout", *request.timeout_seconds);
  return as_shell_line(words);
}

}  // namespace sumscan::bench
