#include "cli/session.hpp"

#include <fmt/format.h>

#include "cli/context.hpp"
#include "cli/verdicts.hpp"
#include "errors.hpp"
#include "results/output.hpp"
#include "running/driver.hpp"
#include "running/interrupts.hpp"
#include "running/ledger.hpp"

namespace sumscan::bench {
namespace {

static_assert(stopped_by_user == interrupted_status);

std::unique_ptr<Output> open_output(const Request& request) {
  if (request.out.empty() && request.resume) throw UsageError("--resume needs --out, the file to continue");
  if (request.out.empty()) return nullptr;
  Values sources = request.inputs;
  sources.insert(sources.end(), {request.suite, request.recorded});
  for (const std::string& source : sources) {
    std::error_code either_is_missing;
    if (std::filesystem::equivalent(source, request.out, either_is_missing)) {
      throw UsageError(fmt::format("--out would overwrite '{}', which this run reads", source));
    }
  }
  return std::make_unique<Output>(request.out);
}

std::unique_ptr<Runner> make_runner(const Request& request, const std::vector<InputFile>& inputs) {
  const Setup setup{request.seed, request.sampling, inputs, request.device};
  auto runner = request.in_process ? make_local_runner(setup) : make_supervisor(setup, request.timeout_seconds);
  const Machine& machine = runner->machine();
  if (request.needs_gpu && !machine.absence.empty()) throw UsageError("this command needs a GPU: " + machine.absence);
  fmt::print(stderr, "{}\n",
             machine.absence.empty() ? machine.gpu.at("name").get<std::string>()
                                     : machine.absence + ". Only the CPU implementations will run.");
  return runner;
}

}  // namespace

ExitStatus run_session(const Request& request, const std::vector<InputFile>& inputs, std::vector<Group> groups,
                       const std::function<void(const Results&)>& report) {
  const Driver driver(request.benchmark_flags);
  groups = Driver::filter(std::move(groups));
  const Json sweep = describe_sweep(request, inputs, groups, driver.repetitions());
  if (request.shard) groups = take_shard(std::move(groups), *request.shard);
  if (driver.repetitions() == 0) {
    driver.drive(groups, {});
    return fine;
  }

  catch_interrupts();
  const std::unique_ptr<Output> output = open_output(request);
  std::unique_ptr<Runner> runner = make_runner(request, inputs);
  Results results{context_of(request, sweep, runner->machine()), {}};
  if (output && request.resume) results.rows = output->resume(results.context);
  if (output && !request.resume) output->start_afresh(results.context);

  Ledger ledger(groups, driver.repetitions(), std::move(results.rows), *runner, [&](const std::vector<Record>& rows) {
    if (output) output->add(rows);
  });
  driver.drive(groups, std::bind_front(&Ledger::row_for, &ledger));
  results.rows = ledger.close();

  const bool complete = !ledger.interrupted() && ledger.failure().empty();
  const bool succeeded = complete && std::ranges::none_of(results.rows, &Record::failed);
  results.context["complete"] = complete;
  if (ledger.interrupted()) fmt::print(stderr, "Interrupted.\n");
  if (!ledger.failure().empty()) fmt::print(stderr, "Stopped early: {}\n", ledger.failure());
  if (output) output->finish(results, succeeded);
  runner.reset();  // so that what the worker and its tools print comes before the report

  if (!driver.owns_standard_output()) report(results);
  print_verdicts(driver.owns_standard_output() ? stderr : stdout, results.rows, request);
  std::fflush(stdout);
  if (ledger.interrupted()) return stopped_by_user;
  return succeeded ? fine : wrong_result;
}

}  // namespace sumscan::bench
