#include "measure/job.hpp"

#include <cfloat>
#include <cmath>

#include "loading/emulated_calls.hpp"
#include "loading/file_kernels.hpp"
#include "platform/gpu.hpp"

namespace sumscan::bench {
namespace {

Plan plan_of(const Entry& entry, const Shape& shape, bool is_emulated) {
  if (entry.plan == nullptr) return {};
  if (!is_emulated) return entry.plan(shape);
  Plan plan;
  emulate({[&](cudaStream_t /*stream*/) {
             plan = entry.plan(shape);
             return cudaSuccess;
           },
           {}});
  return plan;
}

}  // namespace

Standard Job::standard_on(Data data) const {
  const Checking& checking = subject.checking;
  if (data == Data::exact && operation(subject.problem.op).keeps_data_exact) {
    // A user who allows an error allows the narrower arithmetic that it stands for.
    const double digits = -std::log2(checking.max_error.value_or(0));
    return {0, static_cast<int>(std::clamp<double>(digits, 1, DBL_MANT_DIG))};
  }
  if (is_ceiling(implementation())) return {};
  const Layout& layout = subject.problem.layout;
  const std::size_t depth = std::min(plan.depth, checking.max_depth.value_or(SIZE_MAX));
  const double of_rounding = subject.problem.evaluator().error_bound(layout.longest_part(subject.problem.n), depth);
  return {of_rounding > 0 ? checking.max_error.value_or(of_rounding) : 0, 0, !layout.is_flat()};
}

Job plan_job(const Case& subject) {
  if (subject.processor() == Processor::gpu && !gpu().present()) throw CaseStopped(reasons::no_gpu, gpu().absence);
  if (const std::optional<CaseStopped> objection = subject.objection()) throw CaseStopped(*objection);

  const Problem& problem = subject.problem;
  const Layout& layout = problem.layout;
  const Implementation& code = subject.is_emulated() ? *subject.implementation : callable_for(subject);
  const Shape shape{problem.elements(),
                    subject.settings.block,
                    subject.settings.items,
                    subject.settings.blocks_per_sm,
                    subject.is_emulated() ? emulator::multiprocessors : gpu().properties.multiProcessorCount,
                    !problem.timing->on_device,
                    problem.op,
                    problem.type,
                    code.state,
                    layout.kind,
                    layout.parts(problem.n),
                    layout.is_matrix() ? layout.longest_part(problem.n) : 0,
                    layout.width};
  const Entry entry = subject.is_emulated() ? emulated_entry(subject) : code.entry(problem.op, problem.type);
  const Plan plan = plan_of(entry, shape, subject.is_emulated());
  if (plan.refusal != nullptr) throw CaseStopped(reasons::refused, plan.refusal);
  if (plan.result_on_host && !layout.is_flat())
    throw CaseStopped(reasons::unsupported_layout, "ends on the host, where there is room for only one result");
  return {subject, shape, plan, entry};
}

}  // namespace sumscan::bench
