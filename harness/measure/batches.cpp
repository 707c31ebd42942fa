#include "measure/batches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inputs/types.hpp"

namespace sumscan::bench {
namespace {

using Elements = std::vector<char>;

constexpr const char* in_another_batch = "in another batch";

/// A copy of every operand after one call.
struct Snapshot {
  Parts parts;
  std::vector<Elements> inputs, outputs;
};

Snapshot take_snapshot(CheckedCalls& checked, const char* occasion) {
  const Problem& problem = checked.job().subject.problem;
  Snapshot snapshot;
  checked.series(Which::given, CheckedCalls::Kind::untimed, occasion, [&] {
    checked.judge_unchanged([&](const Operands& operands) {
      snapshot.parts = operands.partition().parts_on_host();
      for (int number = 0; number < problem.evaluator().input_count; ++number)
        snapshot.inputs.push_back(operands.read_input(number, 0, problem.elements()));
      for (int number = 0; number < problem.evaluator().output_count; ++number)
        snapshot.outputs.push_back(operands.read_output(number, 0, problem.output_length()));
    });
  });
  return snapshot;
}

/// Some neighbouring parts of a larger batch.
struct Batch {
  const Parts& whole;
  std::size_t first, count;

  [[nodiscard]] std::size_t start() const { return whole.start_of(first); }
  [[nodiscard]] std::size_t elements() const { return whole.start_of(first + count) - start(); }

  [[nodiscard]] Layout layout(Layout of_whole) const {
    if (of_whole.has_offsets()) of_whole.spread = Spread::file;
    if (of_whole.kind != LayoutKind::rows) of_whole.size = count;
    return of_whole;
  }

  [[nodiscard]] Offsets offsets() const {
    Offsets own;
    for (std::size_t part = first; part <= first + count; ++part)
      own.push_back(static_cast<std::int64_t>(whole.start_of(part) - start()));
    return own;
  }

  /// Its share of an array that has an element for each of the input's.
  [[nodiscard]] Elements share_of(const Elements& array, std::size_t size) const {
    const Parts own{whole.layout, count, whole.length};
    Elements share(elements() * size);
    for (std::size_t position = 0; position < elements(); ++position)
      std::copy_n(&array[whole.index_of(start() + position) * size], size, &share[own.index_of(position) * size]);
    return share;
  }

  /// And of one that has an element for each part.
  [[nodiscard]] Elements totals_in(const Elements& array, std::size_t size) const {
    return {array.data() + first * size, array.data() + (first + count) * size};
  }
};

/// Nothing, if the implementation refuses a batch of that shape.
std::vector<Elements> outputs_for(const Batch& batch, const Snapshot& whole, Case subject, Random& random) {
  Problem& problem = subject.problem;
  problem.layout = batch.layout(problem.layout);
  problem.n = batch.elements();
  problem.data = Data::file;
  problem.offset = random() % 4;
  const TimingMode* const natural = natural_timing(*subject.implementation, problem.op);
  problem.timing = subject.is_emulated() ? emulated_twin_of(*natural) : natural;
  InputSource source{0, {}, batch.offsets()};
  for (int number = 0; number < problem.evaluator().input_count; ++number) {
    const Type type = problem.evaluator().input_types[number];
    source.files.push_back({type, problem.n, batch.share_of(whole.inputs[number], facts_of(type).size)});
  }
  try {
    const Job job = plan_job(subject);
    ProblemBuffers buffers(problem, subject.processor(), source);
    buffers.reserve(job);
    CheckedCalls checked(buffers, job, random());
    return take_snapshot(checked, in_another_batch).outputs;
  } catch (const CaseStopped& stop) {
    if (stop.reason.status != Status::skipped) throw;
    return {};
  }
}

}  // namespace

void check_batch_invariance(CheckedCalls& checked, std::uint64_t seed) {
  const Case& subject = checked.job().subject;
  if (subject.problem.layout.is_flat() || subject.problem.n == 0) return;
  const Snapshot whole = take_snapshot(checked, "on the case's data");
  const std::size_t parts = whole.parts.count;

  Random random(seed);
  for (const std::size_t wanted : {std::size_t{1}, std::size_t{1}, 2 + random() % 6, 1 + random() % parts, parts}) {
    const std::size_t count = std::min(wanted, parts);
    const Batch batch{whole.parts, random() % (parts - count + 1), count};
    const std::vector<Elements> outputs = outputs_for(batch, whole, subject, random);
    for (std::size_t number = 0; number < outputs.size(); ++number) {
      const std::size_t size = subject.problem.evaluator().output_sizes[number];
      const Elements& all = whole.outputs[number];
      if (outputs[number] == (subject.problem.reduces() ? batch.totals_in(all, size) : batch.share_of(all, size)))
        continue;
      throw CaseStopped(reasons::depends_on_batch,
                        fmt::format("claims batch invariance, but parts {} to {} of {} give other bits by themselves",
                                    batch.first, batch.first + count - 1, parts),
                        in_another_batch);
    }
  }
}

}  // namespace sumscan::bench
