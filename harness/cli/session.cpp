#include "cli/session.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/context.hpp"
#include "cli/verdicts.hpp"
#include "loading/kernel_files.hpp"
#include "platform/errors.hpp"
#include "platform/files.hpp"
#include "platform/gpu.hpp"
#include "platform/interrupts.hpp"
#include "platform/terminal.hpp"
#include "running/benchmark_report.hpp"
#include "running/driver.hpp"
#include "running/ledger.hpp"

namespace sumscan::bench {
namespace {

static_assert(stopped_by_user == interrupted_status);

std::unique_ptr<BenchmarkReport> open_benchmark_report(const std::string& path, const Request& request) {
  if (path.empty()) return nullptr;
  require_not_read("--benchmark_out", path, request);
  if (is_same_file(path, request.out) || is_same_file(path, request.out + ".journal"))
    throw UsageError(fmt::format("--benchmark_out would overwrite '{}', which --out writes", path));
  return std::make_unique<BenchmarkReport>(path);
}

void refuse_too_many_rows(const std::vector<Group>& groups, int repetitions) {
  constexpr std::size_t max_rows = 2'000'000;
  std::size_t rows = 0;
  for (const Group& group : groups) rows += group.size() * repetitions;
  if (rows > max_rows)
    throw UsageError(fmt::format("{} repetitions would make {} rows; the limit is {}", repetitions, rows, max_rows));
}

/// What the run gives if every case that can run here is right.
Inventory at_best(const Json& context, const std::vector<Case>& cases, int repetitions, const Machine& machine) {
  Inventory inventory{context, {}};
  inventory.context["complete"] = true;
  for (const Case& subject : cases) {
    const bool runs = !subject.objection() && (machine.absence.empty() || subject.processor() == Processor::cpu);
    for (int repetition = 0; repetition < repetitions; ++repetition)
      inventory.add(subject, repetition, runs ? Status::ok : Status::skipped);
  }
  return inventory;
}

/// Says why, and returns false, if `write` throws.
bool attempt_writing(const std::function<bool()>& write, const char* advice = "") {
  try {
    return write();
  } catch (const std::exception& error) {
    notice(fmt::format("sumscan: {}{}", error.what(), advice));
    return false;
  }
}

}  // namespace

void require_not_read(const char* flag, const std::string& path, const Request& request) {
  Values sources = request.inputs;
  sources.insert(sources.end(), {request.suite, request.recorded, request.parts ? request.parts->path : ""});
  for (const std::string& source : sources) {
    if (std::filesystem::exists(source) && is_same_file(source, path))
      throw UsageError(fmt::format("{} would overwrite '{}', which this run reads", flag, source));
  }
  if (ends_like_kernel_file(path)) throw UsageError(fmt::format("{} cannot be '{}', a file of kernels", flag, path));
}

std::unique_ptr<Output> open_output(const Request& request) {
  if (!request.writes_file() && request.resume) throw UsageError("--resume needs --out, the file to continue");
  if (!request.writes_file()) return nullptr;
  require_not_read("--out", request.out, request);
  return std::make_unique<Output>(request.out);
}

std::unique_ptr<Runner> make_runner(const Request& request, const UserFiles& files, const std::vector<Case>& cases) {
  const Setup setup{request.seed,
                    request.change_seed,
                    !request.sampling.verify_only,
                    files,
                    request.device,
                    request.emulates,
                    compile_for_emulator(cases, request.own_sources)};
  auto runner =
      request.in_process ? make_local_runner(setup) : make_supervisor(request.host, setup, request.timeout_seconds);
  const std::string& absence = runner->machine().absence;
  if (request.needs_gpu && !absence.empty()) throw UsageError("this command needs a GPU: " + absence);
  return runner;
}

std::unique_ptr<Runner> make_emulator(Request request, const Case& subject) {
  request.emulates = !request.in_process;  // this process may have the GPU already
  request.device.reset();
  request.needs_gpu = false;
  return make_runner(request, {}, {subject});
}

void announce(const Machine& machine, bool emulates) {
  const char* const instead = emulates ? "GPU kernels run on the emulator, which checks them but gives no time"
                                       : "Only the CPU implementations will run";
  notice(machine.absence.empty() ? machine.gpu.at("name").get<std::string>()
                                 : fmt::format("{}. {}.", machine.absence, instead));
  if (launches_block()) notice("CUDA_LAUNCH_BLOCKING is set, so every launch waits. Unset it to time GPU code.");
}

bool save(Results& results, Output* output, const Request& request) {
  if (request.prints_file()) std::cout << results << std::flush;
  if (output == nullptr) return true;
  const char* const advice =
      results.context.contains("verdicts")
          ? ""
          : "\nThe journal keeps the rows that it could take. Make room, and repeat the command with --resume.";
  return attempt_writing([&] { return output->finish(results); }, advice);
}

ExitStatus run_session(const Request& request, const UserFiles& files, std::vector<Group> groups,
                       const std::function<void(const Results&)>& report) {
  const Driver driver(request.benchmark_flags);
  if (request.prints_file() && driver.owns_standard_output())
    throw UsageError("--out - and --benchmark_format both need standard output");
  if (request.prints_file() || driver.owns_standard_output()) report_stream() = stderr;
  groups = Driver::filter(std::move(groups));
  const Json sweep = describe_sweep(request, files, groups, driver.repetitions());
  if (request.shard) groups = take_shard(std::move(groups), *request.shard);
  if (driver.repetitions() == 0) {
    Driver::list(groups);
    return fine;
  }

  refuse_too_many_rows(groups, driver.repetitions());
  catch_interrupts();
  const std::unique_ptr<BenchmarkReport> benchmark_report = open_benchmark_report(driver.report_file(), request);
  const std::unique_ptr<Output> output = open_output(request);
  const std::vector<Case> cases = cases_in(groups);
  std::unique_ptr<Runner> runner = make_runner(request, files, cases);
  announce(runner->machine(), std::ranges::any_of(cases, &Case::is_emulated));
  Results results{context_of(request, sweep, runner->machine()), {}};
  const Inventory planned = at_best(results.context, cases, driver.repetitions(), runner->machine());
  results.context["planned_rows"] = planned.outcomes.size();
  if (benchmark_report) benchmark_report->require_open_to(planned);
  if (output && request.resume) results.rows = output->resume(results.context);
  if (output && !request.resume) output->start_afresh(planned);

  Ledger ledger(groups, request.sampling, driver.repetitions(), std::move(results.rows), *runner,
                [&](const std::vector<Record>& rows) {
                  if (output) output->add(rows);
                });
  const std::string benchmark_text =
      driver.drive(groups, !request.sampling.verify_only, std::bind_front(&Ledger::row_for, &ledger));
  results.rows = ledger.close();

  const bool complete = !ledger.interrupted() && ledger.failure().empty();
  const bool succeeded = complete && std::ranges::none_of(results.rows, &Record::failed);
  results.context["complete"] = complete;
  if (ledger.interrupted()) notice("Interrupted.");
  if (!ledger.failure().empty()) notice("Stopped early: " + ledger.failure());
  bool written = save(results, output.get(), request);
  if (benchmark_report)
    written &= attempt_writing([&] { return benchmark_report->deliver(inventory_of(results), benchmark_text); });
  runner.reset();  // so that what the worker and its tools print comes before the report

  if (!driver.owns_standard_output()) report(results);
  print_verdicts(results.rows, request);
  std::fflush(report_stream());
  if (ledger.interrupted()) return stopped_by_user;
  return succeeded && written ? fine : wrong_result;
}

}  // namespace sumscan::bench
