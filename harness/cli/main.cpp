// The command line.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "cases/suite.hpp"
#include "cli/commands.hpp"
#include "errors.hpp"
#include "results/table.hpp"
#include "running/worker.hpp"

namespace sumscan::bench {
namespace {

/// Google Benchmark's own minimum counts only the timed part, which would keep a 5 us kernel running for minutes.
void apply_min_time(Sampling& sampling, const std::string& text) {
  char* unit = nullptr;
  const double amount = std::strtod(text.c_str(), &unit);
  const std::string_view suffix = unit;
  sampling.precision = 0;
  if (suffix == "x" && amount >= 1 && amount <= max_samples) {
    sampling.samples = static_cast<int>(amount);
    sampling.budget_seconds = HUGE_VAL;
  } else if ((suffix.empty() || suffix == "s") && amount > 0 && amount <= 3600) {
    sampling.samples = max_samples;
    sampling.budget_seconds = amount;
  } else {
    throw UsageError(
        fmt::format("bad --benchmark_min_time '{}': write seconds, as in 0.5s, or samples, as in 200x", text));
  }
}

/// For an option whose absence means something.
template <class T>
CLI::Option* add_optional(CLI::App* command, const char* flag, std::optional<T>& target, const std::string& help) {
  return command->add_option_function<T>(flag, [&](const T& value) { target = value; }, help);
}

CLI::App* add_measuring_command(CLI::App& app, const char* name, const char* help, Request& request) {
  CLI::App* command = app.add_subcommand(name, help);
  for (const Axis& axis : axes()) {
    command->add_option_function<Values>(
        flag_for(axis.name), [&](const Values& texts) { request.flags[axis.name] = texts; }, axis.help);
  }
  command->add_option("--input", request.inputs, "A NumPy .npy file to use as the data; a second one for dot");
  add_optional(command, "--peer", request.peer,
               fmt::format("The implementation that ratios refer to; usually {}", usual_peer));
  command->add_option("--out", request.out, "The result file to write");
  command->add_flag("--resume", request.resume, "Keep the rows that --out has already, and measure the rest");
  add_optional(command, "--device", request.device, "The GPU, as CUDA numbers them")->check(CLI::Range(0, 1023));
  CLI::Option* timeout = add_optional(command, "--timeout", request.timeout_seconds,
                                      "Seconds before a call counts as hung; usually 60, and 1 per 10^6 elements")
                             ->check(CLI::Range(0.1, 1e9));
  command->add_flag("--in-process", request.in_process, "Run kernels in this process, as a debugger needs")
      ->excludes(timeout);
  return command;
}

CLI::App* add_sweeping_command(CLI::App& app, const char* name, const char* help, Request& request) {
  CLI::App* command = add_measuring_command(app, name, help, request);
  command->add_option("--suite", request.suite,
                      fmt::format("A suite file, or one of {}", fmt::join(built_in_suite_names(), ", ")));
  command->add_option_function<std::string>(
      "--shard", [&](const std::string& text) { request.shard = parse_shard(text); },
      "I/N: only part I of N, for `sumscan-report merge` to join");
  command->add_option("--seed", request.seed, "Seeds the inputs")->check(CLI::NonNegativeNumber)->capture_default_str();
  command->add_option("--precision", request.sampling.precision, "The standard error at which sampling stops")
      ->check(CLI::Range(0.0, 1.0))
      ->capture_default_str();
  command->add_option("--samples", request.sampling.samples, "Samples for each case, at most")
      ->check(CLI::Range(1, max_samples))
      ->capture_default_str();
  command->add_option("--budget", request.sampling.budget_seconds, "Seconds of sampling for each case, at most")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  command->add_option_function<std::string>(
      "--benchmark_min_time", [&](const std::string& text) { apply_min_time(request.sampling, text); },
      "Sample each case for this long (0.5s), or this often (200x)");
  command->footer("Google Benchmark's other --benchmark_* flags work too.");
  return command;
}

int run_command_line(const std::string& program, const Values& arguments) {
  if (arguments.size() == 3 && arguments[0] == worker_flag) {
    serve_supervisor(std::stoi(arguments[1]), std::stoi(arguments[2]));
    return fine;
  }

  Request request;
  request.program = program;
  request.arguments = arguments;
  bool as_json = false;
  CLI::App app("Checks and times reduce and scan kernels against Thrust and CUB.", "sumscan");
  app.require_subcommand(0, 1);
  CLI::App* list_command = app.add_subcommand("list", "Show the implementations");
  list_command->add_flag("--json", as_json, "As JSON");
  const CLI::App* run_command = add_sweeping_command(app, "run", "Check and time", request);
  const CLI::App* verify_command = add_sweeping_command(app, "verify", "Only check", request);
  const CLI::App* tune_command =
      add_sweeping_command(app, "tune", "Find this GPU's best shapes for the tuned kernels", request);
  CLI::App* reproduce_command =
      add_measuring_command(app, "reproduce", "Run what a result file records, and judge its ratios", request);
  reproduce_command->add_option("file", request.recorded, "The result file; the axes only narrow it")->required();

  Values own;
  for (const std::string& argument : arguments) {
    const bool foreign = argument.starts_with("--benchmark_") && !argument.starts_with("--benchmark_min_time");
    (foreign ? request.benchmark_flags : own).push_back(argument);
  }
  try {
    app.parse(Values(own.rbegin(), own.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? fine : bad_usage;
  }

  if (list_command->parsed()) return list(as_json);
  if (run_command->parsed())
    return run(request, [&](const auto& rows) { print_table(rows, request.peer.value_or(usual_peer)); });
  if (tune_command->parsed()) return tune(request);
  if (reproduce_command->parsed()) return reproduce(request);
  if (!verify_command->parsed())
    throw UsageError("choose a command: list, run, verify, tune or reproduce (see --help)");
  request.sampling.verify_only = true;
  return run(request, [](const auto& /*rows*/) {});
}

}  // namespace
}  // namespace sumscan::bench

int main(int argc, char** argv) {
  using namespace sumscan::bench;
  try {
    return run_command_line(argv[0], {argv + 1, argv + argc});
  } catch (const Interrupted&) {
    return stopped_by_user;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sumscan: %s\n", error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? bad_usage : wrong_result;
  }
}
