// Gives each implementation one verdict.
#include "judge/judge.hpp"

#include <regex>

#include "cases/layout_names.hpp"
#include "cases/registry.hpp"
#include "cli/admission.hpp"
#include "cli/context.hpp"
#include "cli/repeat_command.hpp"
#include "cli/session.hpp"
#include "judge/sanitizer.hpp"
#include "judge/verdicts_csv.hpp"
#include "platform/errors.hpp"
#include "platform/files.hpp"
#include "platform/interrupts.hpp"

namespace sumscan::bench {
namespace {

Contract contract_in(const Request& request) {
  Contract contract{{}, request.alignment, request.flags.contains("zeroed")};
  if (!request.flags.contains("size")) return contract;
  for (const std::string& text : comma_separated(request.flags.at("size")))
    contract.sizes.push_back(parse_progression("size", text, 0, max_elements));
  if (contract.sizes.empty()) throw UsageError("'size' has no values");
  return contract;
}

/// The flags but --size and --impl, with every operation and type where they name none.
Sweep to_be_judged(Sweep flags) {
  for (const char* key : {"size", "impl"}) flags.erase(key);
  Sweep chosen = spell_out(flags);
  const Sweep every = sweep_of_every_task();
  for (const char* key : {"op", "type"}) chosen.emplace(key, every.at(key));
  return chosen;
}

Sanitizing sanitizing_for(const Request& request, const Sweep& chosen) {
  return {.host = request.host,
          .chosen = chosen,
          .device = request.device,
          .timeout_seconds = request.timeout_seconds,
          .contract = contract_in(request),
          .choosing = arguments_choosing};
}

JudgeOptions options_for(const Request& request, const Sweep& chosen, const Values& names) {
  JudgeOptions options;
  for (const std::string& name : names) options.implementations.push_back(&implementation_named(name));
  for (const std::string& op : chosen.at("op")) {
    for (const std::string& type : chosen.at("type"))
      options.tasks.emplace_back(find_operation(op)->op, named<Type>(type).value_or(Type{}));
  }
  for (const std::string& name : chosen.contains("layout") ? chosen.at("layout") : Values()) {
    if (options.layouts.emplace_back(parse_layouts(name).front()).spread == Spread::file)
      throw UsageError(
          "judge draws its own offsets and indices; check those of a file with `verify --offsets` or `verify "
          "--indices`");
  }
  if (chosen.contains("max_error")) options.max_error = std::stod(chosen.at("max_error").front());
  options.max_size = request.max_size;
  options.seed = request.seed;
  options.diagnoses = !request.skips_diagnosis;
  options.repeat = [request](const Record& failed, const std::vector<Record>& rows, const Sampling& sampling) {
    Request sampled = request;
    sampled.sampling = sampling;
    return repeat_command(failed, rows, sampled);
  };
  options.contract = contract_in(request);
  options.emulator_for = std::bind_front(make_emulator, request);
  options.sanitize = std::bind_front(fault_under_sanitizer, sanitizing_for(request, chosen));
  return options;
}

/// A case of each operation, type and layout in which a GPU kernel is to be judged.
std::vector<Case> emulated_tasks(const JudgeOptions& options) {
  std::vector<Case> cases;
  for (const LayoutKind layout : options.layout_kinds()) {
    for (const auto& [op, type] : options.tasks) {
      for (const Implementation* implementation : options.implementations) {
        if (implementation->processor == Processor::gpu && supports(*implementation, op, type, layout))
          cases.push_back(Entrant{implementation, op, type, layout, {}, {}, {}, Pace{}}.case_at(0));
      }
    }
  }
  return cases;
}

void note_files(std::vector<Verdict>& verdicts, const std::vector<Applicant>& applicants) {
  for (Verdict& verdict : verdicts) {
    const auto applicant = std::ranges::find(applicants, verdict.implementation->name, &Applicant::impl);
    if (applicant == applicants.end()) continue;
    verdict.file = applicant->file;
    const std::optional<CaseStopped>& trouble = applicant->trouble;
    if (!trouble) continue;
    verdict.untested = trouble->what();
    if (trouble->reason.status != Status::skipped)
      verdict.failure = {"loading", "", std::string(trouble->reason.code), trouble->what(), "", 0, ""};
  }
}

void sanitize_those_that_pass(std::vector<Verdict>& verdicts, const Request& request, const Sweep& chosen) {
  for (Verdict& verdict : verdicts) {
    if (!verdict.passes() || verdict.implementation->processor == Processor::cpu) continue;
    if (verdict.emulated) {
      verdict.untested = "compute-sanitizer needs a GPU; without --sanitize, it passes on the emulator";
    } else {
      sanitize(sanitizing_for(request, chosen), verdict);
    }
  }
}

/// A traceback has several.
std::string on_one_line(const std::string& text) {
  static const std::regex line_break(R"(\s*[\r\n]\s*)");
  return std::regex_replace(text, line_break, " / ");
}

void print_verdicts(const std::vector<Verdict>& verdicts) {
  std::size_t width = 0;
  for (const Verdict& verdict : verdicts)
    width = std::max(width, std::string_view(verdict.implementation->name).size());
  for (const Verdict& verdict : verdicts) {
    say("{:8} {:{}}  {}\n", verdict.word(), verdict.implementation->name, width, on_one_line(verdict.reason()));
    std::fflush(report_stream());
    for (const std::string& line : verdict.advice()) notice("  " + line);
  }
}

/// Empty without --csv. Throws UsageError unless it can be written, and would replace nothing but an earlier one.
std::filesystem::path csv_path_for(const Request& request) {
  if (request.csv.empty()) return {};
  require_not_read("--csv", request.csv, request);
  if (is_same_file(request.csv, request.out)) throw UsageError("--csv and --out name the same file");
  std::filesystem::path path = writable_path(request.csv);
  if (std::filesystem::exists(path) && !may_be_verdicts_csv(path))
    throw UsageError(fmt::format("--csv would overwrite '{}', which holds no verdicts", request.csv));
  return path;
}

Json verdicts_as_json(const std::vector<Verdict>& verdicts) {
  Json all = Json::array();
  for (const Verdict& verdict : verdicts) all.push_back(as_json(verdict));
  return all;
}

}  // namespace

ExitStatus judge(Request request) {
  if (request.paths.empty() && !request.flags.contains("impl"))
    throw UsageError("judge needs a file of kernels, or --impl");
  const Sweep chosen = to_be_judged(request.flags);
  if (!request.benchmark_flags.empty()) throw UsageError("judge takes no --benchmark_* flags");
  if (request.sanitize) require_sanitizer();
  if (request.prints_file() && request.as_json) throw UsageError("--out - and --json both need standard output");
  if (request.prints_file()) report_stream() = stderr;

  catch_interrupts();
  const std::unique_ptr<Output> output = open_output(request);
  const std::filesystem::path csv = csv_path_for(request);
  request.change_seed = request.seed;
  const std::vector<Applicant> applicants = admit_files(request, contract_in(request));
  JudgeOptions options = options_for(request, chosen, chosen_names(request, applicants));
  std::unique_ptr<Runner> runner = make_runner(request, {}, {});
  const std::vector<Case> for_gpu = runner->machine().absence.empty() ? std::vector<Case>() : emulated_tasks(options);
  options.emulates = !for_gpu.empty();
  announce(runner->machine(), options.emulates);
  if (options.emulates) runner = make_runner(request, {}, for_gpu);
  Judge the_judge(*runner, std::move(options));
  note_files(the_judge.verdicts(), applicants);
  Request untimed = request;
  untimed.sampling.verify_only = true;  // most rows have one rough sample
  Results results{context_of(request, describe_sweep(untimed, {}, {}, 1), runner->machine()), {}};
  // Before the trials, every implementation that can run here passes.
  results.context.update({{"complete", true}, {"verdicts", verdicts_as_json(the_judge.verdicts())}});
  if (output) output->start_afresh(inventory_of(results));

  notice(fmt::format("Judging with --seed {}", request.seed));
  the_judge.judge_all();
  runner.reset();
  if (request.sanitize) sanitize_those_that_pass(the_judge.verdicts(), request, chosen);

  const Json verdicts = verdicts_as_json(the_judge.verdicts());
  notice(fmt::format("Judged {} case{}.", the_judge.rows().size(), the_judge.rows().size() == 1 ? "" : "s"));
  if (request.as_json) {
    say("{}\n", as_text(verdicts, 1));
  } else {
    print_verdicts(the_judge.verdicts());
  }

  results.rows = std::move(the_judge.rows());
  results.context.update({{"complete", the_judge.finished() && !interrupt_requested()}, {"verdicts", verdicts}});
  const bool written = save(results, output.get(), request);
  if (interrupt_requested()) return stopped_by_user;
  if (!csv.empty()) write_whole(csv, [&](std::ostream& out) { write_csv(out, the_judge.verdicts()); });
  return written && std::ranges::all_of(the_judge.verdicts(), &Verdict::passes) ? fine : wrong_result;
}

}  // namespace sumscan::bench
