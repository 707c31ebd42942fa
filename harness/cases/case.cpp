#include "cases/case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inputs/types.hpp"

namespace sumscan::bench {

std::size_t Problem::bytes_with(int inputs) const {
  const Evaluator& operands = evaluator();
  std::vector<std::size_t> sizes;
  for (const Type input : std::span(operands.input_types, operands.input_count)) sizes.push_back(facts_of(input).size);
  std::ranges::sort(sizes);
  std::size_t total = 0;
  for (const std::size_t size : std::span(sizes).first(inputs)) total += elements() * size;
  for (const std::size_t size : std::span(operands.output_sizes, operands.output_count))
    total += output_length() * size;
  return total;
}

std::size_t Problem::bytes() const {
  const std::size_t rows = layout.rows(n);
  std::size_t total = bytes_with(evaluator().input_count);
  if (layout.kind == LayoutKind::keys || layout.is_indexed()) total += rows * sizeof(std::int32_t);
  if (layout.kind == LayoutKind::keys && reduces()) total += layout.parts(n) * sizeof(std::int32_t);
  if (layout.gives_offsets())
    total += (layout.parts(n) + 1) * (has_narrow_offsets(rows) ? sizeof(std::int32_t) : sizeof(std::int64_t));
  return total;
}

std::size_t Case::bytes() const {
  if (!is_ceiling(*implementation)) return problem.bytes();
  Problem flat = problem;
  flat.layout = {};
  flat.n = problem.elements();
  const Evaluator& operands = problem.evaluator();
  return flat.bytes_with(problem.reduces() ? operands.input_count : operands.spacing());
}

Settings usual_settings(const Implementation& implementation) {
  Settings settings;
  for (const SettingKind& kind : setting_kinds) settings.*kind.chosen = (implementation.*kind.declared).usual;
  return settings;
}

Case emulated(Case subject) {
  if (subject.implementation->processor == Processor::gpu)
    subject.problem.timing = emulated_twin_of(*subject.problem.timing);
  return subject;
}

bool is_ceiling(const Implementation& implementation) {
  return implementation.role == Role::read_ceiling || implementation.role == Role::copy_ceiling;
}

bool supports(const Implementation& implementation, Op op, Type type) {
  return implementation.supports(op, type) && operation(op).takes(type);
}

bool supports(const Implementation& implementation, Op op, Type type, LayoutKind layout) {
  return supports(implementation, op, type) && implementation.entry(op, type).layouts.contains(layout) &&
         (operation(op).extent == Extent::total || !layouts_for_reductions_only.contains(layout));
}

std::vector<Task> tasks_of(const Implementation& implementation) {
  std::vector<Task> tasks;
  for (const Operation* known : operations()) {
    for (int number = 0; number < type_count; ++number) {
      if (const auto type = static_cast<Type>(number); supports(implementation, known->op, type))
        tasks.emplace_back(known->op, type);
    }
  }
  return tasks;
}

bool Case::is_supported() const { return supports(*implementation, problem.op, problem.type, problem.layout.kind); }

bool Case::claims_any_order_of_rows() const {
  return problem.layout.is_indexed() && problem.evaluator().error_bound(1, 1) > 0 &&
         implementation->determinism_in(problem.op, problem.layout.kind) == Determinism::any_order;
}

std::optional<CaseStopped> Case::objection() const {
  const Evaluator& operands = problem.evaluator();
  const auto takes_hard_data = [](Type input) { return facts_of(input).takes_hard_data; };
  if (is_hard(problem.data) &&
      !std::all_of(operands.input_types, operands.input_types + operands.input_count, takes_hard_data))
    return CaseStopped(reasons::unsupported_data,
                       fmt::format("{} data is for f32 and f64 only", name_of(problem.data)));
  if (operation(problem.op).compounding_input >= 0 && has_large_elements(problem.data))
    return CaseStopped(reasons::unsupported_data,
                       fmt::format("the products of {} data would overflow", name_of(problem.data)));
  if (problem.data == Data::declared && find_hard_data(operands, problem.declared_data) == nullptr)
    return CaseStopped(reasons::unsupported_data, fmt::format("{} of {} has no {} data", operation(problem.op).name,
                                                              name_of(problem.type), problem.declared_data));
  if (problem.n > 0 && problem.elements() == 0)
    return CaseStopped(reasons::unsupported_layout,
                       fmt::format("{} elements do not fill a row of {}", problem.n, problem.layout.unit()));
  if (problem.layout.is_indexed() && problem.layout.rows(problem.n) > max_indices)
    return CaseStopped(reasons::unsupported_layout, fmt::format("the harness takes at most {} indices", max_indices));

  const TimingMode& timing = *problem.timing;
  if ((timing.on_device || timing.emulated) && implementation->processor == Processor::cpu)
    return CaseStopped(reasons::unsupported_timing, fmt::format("runs on the CPU, so it has no {} time", timing.name));
  if (timing.emulated && problem.n > max_emulated_elements)
    return CaseStopped(reasons::too_much_work,
                       fmt::format("the emulator takes at most {} elements", max_emulated_elements));
  if (timing.on_device) {
    if (implementation->synchronises.contains(problem.op) && timing.most_calls > 1)
      return CaseStopped(reasons::not_capturable, "cannot be captured in a graph: it synchronises");
    if (implementation->synchronises.contains(problem.op))
      return CaseStopped(reasons::unsupported_timing, fmt::format("synchronises, so it has no {} time", timing.name));
  }
  for (const SettingKind& kind : setting_kinds) {
    const Setting& setting = implementation->*kind.declared;
    if (const int value = settings.*kind.chosen; !setting.allows(value)) {
      return CaseStopped(reasons::unsupported_setting,
                         fmt::format("{} {} is not allowed: takes {}", kind.words, value, in_words(setting)));
    }
  }
  return std::nullopt;
}

const TimingMode* natural_timing(const Implementation& implementation, Op op) {
  const bool has_device_time = implementation.processor == Processor::gpu && !implementation.synchronises.contains(op);
  return find_timing_mode(has_device_time ? "device" : "call");
}

std::string in_words(const Setting& setting) {
  return fmt::format("{} from {} to {}", setting.powers_of_two ? "powers of two" : "any", setting.least, setting.most);
}

}  // namespace sumscan::bench
