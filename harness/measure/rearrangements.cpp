#include "measure/rearrangements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "inputs/types.hpp"
#include "platform/queue.hpp"

namespace sumscan::bench {
namespace {

using Elements = std::vector<char>;

constexpr const char* in_another_batch = "in another batch";
constexpr const char* in_another_order = "in another order";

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

/// Some neighbouring parts of a snapshot, as a problem of their own. Their rows keep their order within each part.
struct Batch {
  const Snapshot& whole;
  std::size_t first;
  Problem problem;
  Grouping grouping;

  Batch(const Snapshot& snapshot, Problem of_whole, std::size_t first_part, std::size_t count)
      : whole(snapshot), first(first_part), problem(std::move(of_whole)) {
    Layout& layout = problem.layout;
    if (layout.kind != LayoutKind::rows) layout.size = count;
    problem.n = (whole.parts.start_of(first + count) - whole.parts.start_of(first)) * layout.width;
    if (!layout.is_ragged()) return;
    layout.spread = Spread::file;
    for (std::size_t part = first; part <= first + count; ++part)
      grouping.offsets.push_back(whole.parts.offsets[part] - whole.parts.offsets[first]);
    if (!layout.is_indexed()) return;
    grouping.order.resize(layout.rows(problem.n));
    std::iota(grouping.order.begin(), grouping.order.end(), 0);
    grouping.positions = grouping.order;
  }

  /// Its share of an array that has an element for each of the input's.
  [[nodiscard]] Elements share_of(const Elements& array, std::size_t size) const {
    const Parts own = grouping.parts_of(problem.layout, problem.n);
    const std::size_t rows = problem.layout.rows(problem.n);
    Elements share(problem.n * size);
#pragma omp parallel for if (problem.n >= worth_threads_if_costly)
    for (std::size_t position = 0; position < problem.n; ++position) {
      const std::size_t in_whole = position / rows * whole.parts.length + whole.parts.start_of(first) + position % rows;
      std::copy_n(&array[whole.parts.index_of(in_whole) * size], size, &share[own.index_of(position) * size]);
    }
    return share;
  }

  /// The outputs that the whole call gave it.
  [[nodiscard]] std::vector<Elements> outputs() const {
    std::vector<Elements> shares;
    for (const Elements& all : whole.outputs) {
      const std::size_t size = problem.evaluator().output_sizes[shares.size()];
      const char* const totals = all.data() + (problem.reduces() ? first * problem.layout.width * size : 0);
      shares.push_back(problem.reduces() ? Elements(totals, totals + problem.output_length() * size)
                                         : share_of(all, size));
    }
    return shares;
  }

  /// Whether the implementation gives it those outputs by itself too, unless it refuses a batch of that shape.
  bool repeats(Case subject, Random& random, const char* occasion) const {
    subject.problem = problem;
    subject.problem.data = Data::file;
    subject.problem.offset = random() % 4;
    const TimingMode* const natural = natural_timing(*subject.implementation, problem.op);
    subject.problem.timing = subject.is_emulated() ? emulated_twin_of(*natural) : natural;
    InputSource source{0, {}, grouping};
    for (const Elements& input : whole.inputs) {
      const Type type = problem.evaluator().input_types[source.files.size()];
      source.files.push_back({type, problem.n, share_of(input, facts_of(type).size)});
    }
    try {
      const Job job = plan_job(subject);
      ProblemBuffers buffers(subject.problem, subject.processor(), source);
      buffers.reserve(job);
      CheckedCalls checked(buffers, job, random());
      return take_snapshot(checked, occasion).outputs == outputs();
    } catch (const CaseStopped& stop) {
      if (stop.reason.status != Status::skipped) throw;
      return true;
    }
  }
};

}  // namespace

void check_batch_invariance(CheckedCalls& checked, std::uint64_t seed) {
  const Case& subject = checked.job().subject;
  if (subject.problem.layout.is_flat() || subject.problem.n == 0) return;
  const Snapshot whole = take_snapshot(checked, "on the case's data");
  const std::size_t parts = whole.parts.in_a_column();

  Random random(seed);
  for (const std::size_t wanted : {std::size_t{1}, std::size_t{1}, 2 + random() % 6, 1 + random() % parts, parts}) {
    const std::size_t count = std::min(wanted, parts);
    const Batch batch(whole, subject.problem, random() % (parts - count + 1), count);
    if (batch.repeats(subject, random, in_another_batch)) continue;
    throw CaseStopped(reasons::depends_on_batch,
                      fmt::format("claims batch invariance, but parts {} to {} of {} give other bits by themselves",
                                  batch.first, batch.first + count - 1, parts),
                      in_another_batch);
  }
}

void check_other_orders(CheckedCalls& checked, std::uint64_t seed) {
  const Case& subject = checked.job().subject;
  Snapshot shuffled = take_snapshot(checked, "on the case's data");
  const Parts& parts = shuffled.parts;
  if (parts.order == nullptr) return;
  std::vector<std::int32_t> order(parts.order, parts.order + parts.length);
  shuffled.parts.order = order.data();

  // A batch has its rows sorted by part, so even without a shuffle they lie elsewhere than they did.
  Random random(seed);
  for (int tries = 0; tries < 2; ++tries) {
    if (!Batch(shuffled, subject.problem, 0, parts.in_a_column()).repeats(subject, random, in_another_order)) {
      throw CaseStopped(reasons::depends_on_order,
                        "claims the same bits in any order, but the same elements in another order give other bits",
                        in_another_order);
    }
    for (std::size_t part = 0; part < parts.in_a_column(); ++part)
      std::shuffle(order.begin() + parts.offsets[part], order.begin() + parts.offsets[part + 1], random);
  }
}

}  // namespace sumscan::bench
