#include "cli/plain_kernels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "cases/registry.hpp"
#include "cli/session.hpp"
#include "judge/inference.hpp"
#include "loading/file_kernels.hpp"
#include "platform/terminal.hpp"

namespace sumscan::bench {
namespace {

Values named_in(const Request& request, const char* key) {
  return request.flags.contains(key) ? spell_out(key, request.flags.at(key)) : Values();
}

template <class Test>
void keep_tasks(Implementation& implementation, const Test& is_kept) {
  for (const auto& [op, type] : tasks_of(implementation)) {
    if (!is_kept(op, type)) implementation.entries[static_cast<int>(op)][static_cast<int>(type)] = {};
  }
}

/// The range that holds the values of --block.
Setting block_sizes_for(const Setting& usual, const Values& named) {
  if (!usual.exists() || named.empty()) return usual;
  std::set<int> sizes;
  for (const std::string& size : named) sizes.insert(std::stoi(size));
  return {sizes.contains(usual.usual) ? usual.usual : *sizes.begin(), *sizes.begin(), *sizes.rbegin(),
          std::ranges::all_of(sizes, std::has_single_bit<unsigned>)};
}

/// Plain code makes no claims. It is taken to wait for the device, unless the user asks for a time on the device.
void declare(Implementation& implementation, const Request& request) {
  const Values timings = named_in(request, "timing");
  const bool waits = std::ranges::none_of(timings, [](const std::string& name) {
    return find_timing_mode(name) != nullptr && find_timing_mode(name)->on_device;
  });
  for (const auto& [op, type] : tasks_of(implementation)) {
    if (waits) implementation.synchronises = implementation.synchronises | Ops{op};
  }
  implementation.arithmetic = Arithmetic::flushes_subnormals;
  implementation.ignores_nan = true;
  implementation.block = block_sizes_for(implementation.block, named_in(request, "block"));
}

/// Throws CaseStopped if the flags leave none.
void narrow_to_flags(Implementation& implementation, const Request& request) {
  const std::vector<Task> all = tasks_of(implementation);
  const Values ops = named_in(request, "op");
  std::vector<Type> types = types_named_in(request);
  // Code that takes any type gets the usual one.
  const Type usual = named<Type>(axis_named("type").usual).value_or(Type{});
  if (types.empty() && std::ranges::count(all, usual, &Task::second) > 0) types = {usual};
  keep_tasks(implementation, [&](Op op, Type type) {
    return (ops.empty() || std::ranges::count(ops, operation(op).name) > 0) &&
           (types.empty() || std::ranges::count(types, type) > 0);
  });
  if (!tasks_of(implementation).empty()) return;
  std::set<std::string> fitting_ops;
  std::set<std::string> fitting_types;
  for (const auto& [op, type] : all) {
    fitting_ops.insert(operation(op).name);
    fitting_types.insert(name_of(type));
  }
  throw CaseStopped(reasons::refused, fmt::format("its operands fit only --op {} and --type {}",
                                                  fmt::join(fitting_ops, ","), fmt::join(fitting_types, ",")));
}

/// The kernel in each of its operations, in one of its types.
std::vector<Entrant> candidates_for(const std::string& name, const Contract& contract, bool has_gpu) {
  const Implementation& implementation = implementation_named(name);
  const std::vector<Task> tasks = tasks_of(implementation);
  const bool is_emulated = !has_gpu && implementation.processor == Processor::gpu;
  std::vector<Entrant> candidates;
  for (const auto& [op, type] : tasks) {
    if (type == tasks.front().second) {
      candidates.push_back({&implementation,
                            op,
                            type,
                            LayoutKind::flat,
                            {},
                            {},
                            {},
                            is_emulated ? std::optional(Pace{}) : std::nullopt,
                            contract.for_code_of(implementation)});
    }
  }
  return candidates;
}

CaseStopped trouble_with(const Inference& inference) {
  if (!inference.obstacle) return {reasons::refused, "its operation is not certain; name it with --op"};
  const Record& row = *inference.obstacle;
  if (!row.failed() && !row.stopped_for(reasons::hung)) return {reasons::not_emulated, row.reason};
  const std::string words =
      fmt::format("whatever its operation is (see --op), at n = {}: {}", row.subject.problem.n, row.reason);
  return {row.stopped_for(reasons::hung) ? reasons::hung : reasons::failed, words};
}

void infer_operations(const std::vector<Applicant*>& applicants, const Request& request, const Contract& contract) {
  std::unique_ptr<Runner> runner = make_runner(request, {}, {});
  const bool has_gpu = runner->machine().absence.empty();
  if (!has_gpu) {
    std::vector<Case> cases;
    cases.reserve(applicants.size());
    for (const Applicant* applicant : applicants)
      cases.push_back(candidates_for(applicant->impl, contract, false).front().case_at(1));
    runner = make_runner(request, {}, cases);
  }
  for (Applicant* applicant : applicants) {
    runner->start_afresh();
    Inference inference = infer_operation(*runner, candidates_for(applicant->impl, contract, has_gpu));
    if (!inference.op && has_gpu && applicant->impl.ends_with(".cu")) {
      // A race can spoil every result on a GPU, and the emulator can keep threads in step.
      const std::vector<Entrant> candidates = candidates_for(applicant->impl, contract, false);
      inference.op = infer_operation(*make_emulator(request, candidates.front().case_at(1)), candidates).op;
    }
    FileKernel kernel = file_kernels().at(applicant->impl);
    keep_tasks(kernel.declarations, [&](Op op, Type /*type*/) { return op == inference.op; });
    admit(kernel);
    if (inference.op) {
      notice(fmt::format("{} gives the results of --op {}.", applicant->impl, operation(*inference.op).name));
    } else {
      applicant->trouble = trouble_with(inference);
    }
  }
}

}  // namespace

std::vector<Type> types_named_in(const Request& request) {
  std::vector<Type> types;
  for (const std::string& name : named_in(request, "type")) types.push_back(named<Type>(name).value_or(Type{}));
  return types;
}

void settle_plain_kernels(std::vector<Applicant>& applicants, const Request& request, const Contract& contract) {
  std::vector<Applicant*> uncertain;
  for (Applicant& applicant : applicants) {
    if (applicant.trouble || !file_kernels().at(applicant.impl).is_plain()) continue;
    FileKernel kernel = file_kernels().at(applicant.impl);
    try {
      declare(kernel.declarations, request);
      narrow_to_flags(kernel.declarations, request);
    } catch (const CaseStopped& stop) {
      applicant.trouble = stop;
    }
    admit(kernel);
    const std::vector<Task> tasks = tasks_of(kernel.declarations);
    if (!request.flags.contains("op") && !tasks.empty() && tasks.front().first != tasks.back().first)
      uncertain.push_back(&applicant);
  }
  if (!uncertain.empty()) infer_operations(uncertain, request, contract);
}

}  // namespace sumscan::bench
