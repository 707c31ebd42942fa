#include "cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <iomanip>
#include <random>
#include <sstream>

#include "cases/numbers.hpp"
#include "cases/suite.hpp"
#include "loading/kernel_files.hpp"
#include "platform/errors.hpp"
#include "results/peer.hpp"
#include "results/provenance.hpp"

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

/// CLI11's own range lets NaN through, and its conversions take an empty text for 0 and cut a long number short.
template <class Number>
CLI::Validator within(Number least, Number most) {
  const std::string range = fmt::format("from {} to {}", least, most);
  const auto objection = [=](const std::string& text) {
    char* end = nullptr;
    const long double value =
        std::is_integral_v<Number> ? std::strtold(text.c_str(), &end) : std::strtod(text.c_str(), &end);
    const bool is_within = !text.empty() && *end == '\0' && value >= least && value <= most;
    return is_within ? "" : fmt::format("'{:.60}' is not a number {}", text, range);
  };
  return {objection, range};
}

CLI::Validator any_seed() { return within<std::uint64_t>(0, UINT64_MAX); }

std::uint64_t fresh_seed() { return std::random_device{}(); }

/// A flag that takes several values would swallow a PATH that follows them, so this hands those back.
Values without_paths(Values texts, const Axis& axis, Request& request) {
  const auto is_path = [&](const std::string& text) {
    std::error_code unfit;
    return ends_like_kernel_file(text) ||
           (axis.scope != Scope::implementation && std::filesystem::is_directory(text, unfit));
  };
  const auto paths = std::find_if(texts.begin() + 1, texts.end(), is_path);
  request.paths.insert(request.paths.end(), paths, texts.end());
  texts.erase(paths, texts.end());
  return texts;
}

CLI::Option* add_axis(CLI::App* command, const Axis& axis, Request& request) {
  if (axis.is_switch)
    return command->add_flag_callback(flag_for(axis), [&] { request.flags[axis.key] = {"true"}; }, axis.help);
  const auto take = [&](const Values& texts) {
    for (const std::string& text : request.flags[axis.key] = without_paths(texts, axis, request)) {
      if (axis.key == std::string_view("size")) note_grouped_digits(text);
    }
  };
  return command->add_option_function<Values>(flag_for(axis), take, axis.help);
}

/// For a flag that takes one value, and may come again.
void add_repeatable(CLI::App* command, const char* flag, const std::function<void(const std::string&)>& take,
                    const char* help) {
  command->add_option_function<Values>(
             flag, [take](const Values& texts) { std::ranges::for_each(texts, take); }, help)
      ->allow_extra_args(false);
}

void add_files(CLI::App* command, Request& request) {
  static constexpr std::size_t longest_call = 4096;
  command->add_option_function<Values>(
      "PATH", [&](const Values& paths) { request.paths = paths + request.paths; },
      "Files of kernels, or folders of them");
  command
      ->add_option("--call", request.call,
                   "C++ that launches a file's kernel; it sees a, b, out, partials, n, block and stream")
      ->check([](const std::string& text) {
        return text.empty() || text.size() > longest_call ? fmt::format("it takes 1 to {} characters", longest_call)
                                                          : "";
      });
  Values& flags = request.compiler_flags;
  add_repeatable(
      command, "-D", [&](const std::string& macro) { flags.push_back("-D" + macro); }, "A macro for the files");
  add_repeatable(
      command, "-I", [&](const std::string& folder) { flags.push_back("-I" + folder); }, "A folder of their headers");
  const auto take_flags = [&](const std::string& text) {
    std::istringstream words(text);
    for (std::string word; words >> std::quoted(word);) flags.push_back(word);
  };
  add_repeatable(command, "--flags", take_flags, "Any other flags for nvcc, such as '--use_fast_math -lcublas'");
  command->add_option("--aligned", request.alignment, "The kernel needs pointers that are aligned to so many bytes")
      ->check(CLI::IsMember({1, 2, 4, 8, 16, 32, 64, 128, 256}));
}

void add_axes(CLI::App* command, Request& request) {
  for (const Axis& axis : axes()) add_axis(command, axis, request);
}

void add_suite(CLI::App* command, Request& request) {
  command->add_option("--suite", request.suite,
                      fmt::format("A suite file, or one of {}", fmt::join(built_in_suite_names(), ", ")));
}

/// Where kernels run.
void add_processes(CLI::App* command, Request& request) {
  add_optional(command, "--device", request.device, "The GPU, as CUDA numbers them")->check(within(0, 1023));
  CLI::Option* timeout = add_optional(command, "--timeout", request.timeout_seconds,
                                      "Seconds before a call counts as hung; usually 60, and 1 per 10^6 elements")
                             ->check(within(0.1, 1e9));
  command->add_flag("--in-process", request.in_process, "Run kernels in this process, as a debugger needs")
      ->excludes(timeout);
}

/// The same, and where their rows go.
void add_running(CLI::App* command, Request& request) {
  const auto take_out = [&](const std::string& name) {
    if (name.empty()) throw UsageError("--out is empty; name a file, or - for standard output");
    request.out = name;
  };
  command->add_option_function<std::string>("--out", take_out, "The result file to write; - is standard output");
  add_processes(command, request);
}

/// Returns the flag that chooses the emulator.
CLI::Option* add_emulating(CLI::App* command, Request& request) {
  CLI::Option* emulate =
      command
          ->add_flag("--emulate", request.emulates, "Run GPU kernels on the emulator, which checks but gives no time")
          ->excludes("--device");
  command->add_option("--sources", request.own_sources, "For the emulator, an edited copy of sumscan's handwritten/")
      ->check(CLI::ExistingDirectory)
      ->needs(emulate);
  return emulate;
}

void add_measuring(CLI::App* command, Request& request) {
  add_axes(command, request);
  command->add_option("--input", request.inputs, "A .npy or .npz file to use as the data, one for each input");
  const auto add_parts_file = [&](bool has_indices) {
    const PartsFile kind{"", has_indices};
    return command->add_option_function<std::string>(
        std::string("--") + kind.word(),
        [&request, has_indices](const std::string& path) { request.parts = {path, has_indices}; },
        fmt::format("A .npy or .npz file of {}, for the layout {}:file", kind.word(), name_of(kind.layout().kind)));
  };
  add_parts_file(false)->excludes(add_parts_file(true));
  add_optional(command, "--peer", request.peer,
               fmt::format("The implementation that ratios refer to; usually {}", usual_peer));
  add_running(command, request);
  command->add_flag("--resume", request.resume, "Keep the rows that --out has already, and measure the rest");
  command->add_option("--change-seed", request.change_seed, "Seeds the changes between calls; usually a fresh one")
      ->check(any_seed());
}

void add_sweeping(CLI::App* command, Request& request) {
  add_files(command, request);
  add_measuring(command, request);
  add_suite(command, request);
  command
      ->add_flag("--or-emulate", request.emulates_without_gpu, "Without a GPU, emulate the small cases that need one")
      ->excludes(add_emulating(command, request));
  command->add_option_function<std::string>(
      "--shard", [&](const std::string& text) { request.shard = parse_shard(text); },
      "I/N: only part I of N, for `sumscan-report merge` to join");
  command->add_option("--seed", request.seed, "Seeds the inputs")->check(any_seed())->capture_default_str();
  command->add_option("--precision", request.sampling.precision, "The standard error at which sampling stops")
      ->check(within(0.0, 1.0))
      ->capture_default_str();
  command->add_option("--samples", request.sampling.samples, "Samples for each case, at most")
      ->check(within(1, max_samples))
      ->capture_default_str();
  command->add_option("--budget", request.sampling.budget_seconds, "Seconds of sampling for each case, at most")
      ->check(within(0.0, 3600.0))
      ->capture_default_str();
  command->add_option_function<std::string>(
      "--benchmark_min_time", [&](const std::string& text) { apply_min_time(request.sampling, text); },
      "Sample each case for this long (0.5s), or this often (200x)");
  command
      ->add_option("--benchmark_min_warmup_time", request.sampling.warm_up_seconds,
                   "Seconds of calls before a case's samples")
      ->check(within(0.0, 3600.0));
  command->add_flag("--profile", request.sampling.profiles, "Cue a profiler at one call of each case")
      ->needs("--in-process");
  command->footer("Google Benchmark's other --benchmark_* flags work too.");
}

void add_listing(CLI::App* command, Request& request) {
  add_axes(command, request);
  add_suite(command, request);
  command->add_flag("-v,--verbose", request.verbose, "With each one's operations, types, settings and claims");
  command->add_flag("--json", request.as_json, "All of that, as JSON");
}

void add_judging(CLI::App* command, Request& request) {
  add_files(command, request);
  for (const char* key : {"impl", "op", "type", "layout", "max_error", "zeroed"})
    add_axis(command, axis_named(key), request);
  add_axis(command, axis_named("size"), request)
      ->description("The only sizes that it promises: 2..2048 doubles, and 1..1024:+1 or 256..2^30:+256 adds");
  add_axis(command, axis_named("block"), request)
      ->description("The values of `block` in --call; usually 256")
      ->needs("--call");
  command->add_option_function<std::string>(
      "--max-size",
      [&](const std::string& text) { request.max_size = parse_numbers("size", text, 1, SIZE_MAX / 2).back(); },
      "Leave out the cases with more elements");
  command->preparse_callback([&](std::size_t /*arguments*/) { request.seed = fresh_seed(); });
  command->add_option("--seed", request.seed, "Seeds the sizes and inputs; usually a fresh one")->check(any_seed());
  command->add_flag("--sanitize", request.sanitize, "Also run compute-sanitizer's four tools");
  command->add_flag("--no-diagnosis", request.skips_diagnosis, "Give a failure as it was found, which is quicker");
  command->add_flag("--json", request.as_json, "Print the verdicts as JSON");
  command->add_option("--csv", request.csv, "Also write them to this file, a row for each file of kernels");
  add_running(command, request);
  add_emulating(command, request)->excludes("--sanitize");
}

void add_explaining(CLI::App* command, Request& request) {
  add_files(command, request);
  for (const char* key :
       {"impl", "op", "type", "size", "layout", "block", "items", "blocks_per_sm", "timing", "zeroed"})
    add_axis(command, axis_named(key), request);
  command->add_flag("--json", request.as_json, "Print the causes as JSON");
  add_processes(command, request);
}

void add_reproducing(CLI::App* command, Request& request) {
  add_measuring(command, request);
  command->add_option("file", request.recorded, "The result file; the axes only narrow it")->required();
}

struct Subcommand {
  const char* name;
  const char* help;
  void (*add_options)(CLI::App* command, Request& request);
  Command command;
};

constexpr Subcommand subcommands[] = {
    {"list", "Show the implementations", add_listing, list},
    {"run", "Check and time", add_sweeping, run},
    {"verify", "Only check", add_sweeping, verify},
    {"judge", "Choose hard cases, and give each implementation one verdict", add_judging, judge},
    {"explain", "Say why a kernel is slower than the fastest library", add_explaining, explain},
    {"tune", "Find this GPU's best shapes for the tuned kernels", add_sweeping, tune},
    {"reproduce", "Run what a result file records, and judge its ratios", add_reproducing, reproduce}};

}  // namespace

Parsed parse_options(Request& request) {
  request.change_seed = fresh_seed();
  CLI::App app("Checks and times reduce and scan kernels against Thrust and CUB.", "sumscan");
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", version_in_words());
  Values names;
  for (const Subcommand& subcommand : subcommands) {
    subcommand.add_options(app.add_subcommand(subcommand.name, subcommand.help), request);
    names.emplace_back(subcommand.name);
  }

  Values own;
  for (const std::string& argument : request.arguments) {
    const bool foreign = argument.starts_with("--benchmark_") && !argument.starts_with("--benchmark_min_");
    (foreign ? request.benchmark_flags : own).push_back(argument);
  }
  try {
    app.parse(Values(own.rbegin(), own.rend()));
  } catch (const CLI::ParseError& error) {
    return {nullptr, app.exit(error) == 0 ? fine : bad_usage};
  }
  for (const Subcommand& subcommand : subcommands) {
    if (!app.got_subcommand(subcommand.name)) continue;
    if (!request.paths.empty() && app.get_subcommand(subcommand.name)->get_option_no_throw("PATH") == nullptr)
      throw UsageError(
          fmt::format("{} takes no file of kernels, such as '{}'", subcommand.name, request.paths.front()));
    return {subcommand.command, fine};
  }
  throw UsageError(fmt::format("choose a command: {} (see --help)", fmt::join(names, ", ")));
}

}  // namespace sumscan::bench
