#include "check/oracle.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "inputs/types.hpp"
#include "platform/queue.hpp"

namespace sumscan::bench {

Oracle::Oracle(Processor processor, const Operation& operation, Type type, std::size_t n, Arrays arrays, int* alarm)
    : processor_(processor),
      extent_(operation.extent),
      backwards_(operation.backwards),
      evaluator_(operation.on(type)),
      arrays_(std::move(arrays)) {
  sheet_.n = n;
  sheet_.parts = arrays_.partition.parts();
  sheet_.chunks = Chunks(sheet_.parts, n);
  std::ranges::transform(arrays_.inputs, sheet_.inputs, &Input::data);
  std::ranges::copy(arrays_.outputs, sheet_.outputs);

  const auto scratch = [&](std::size_t bytes) {
    Buffer buffer(space_of(processor), bytes);
    enqueue_poison(processor, buffer.data(), bytes);  // gives the structs' padding a value
    return buffer;
  };
  totals_ = scratch(sheet_.chunks.count() * evaluator_.reference_size);
  before_ = scratch((sheet_.chunks.count() + 1) * evaluator_.reference_size);
  findings_ = scratch(judged_pieces() * sizeof(Finding));
  log_ = scratch(sizeof(EditLog));
  sheet_.totals = totals_.data();
  sheet_.before = before_.data();
  sheet_.findings = reinterpret_cast<Finding*>(findings_.data());
  sheet_.alarm = alarm;
}

void Oracle::use(Dataset& dataset) {
  if (dataset_ != &dataset || pattern_.seed != dataset.pattern.seed) {
    dataset_ = &dataset;
    enqueue_elements(dataset.pattern.seed);
    for (std::size_t k = 0; dataset.mirrored && k < arrays_.mirrors.size(); ++k) {
      const Input& input = arrays_.inputs[k];
      enqueue_copy(processor_, arrays_.mirrors[k], input.data, array_bytes(input));
    }
    const bool is_new = dataset.total.empty();
    if (is_new) learn_total(dataset);
    if (!is_new || !sheet_.parts.is_flat()) enqueue_totals({});
  }
  enqueue_replacements({});

  const std::size_t size = evaluator_.reference_size;
  enqueue_copy(processor_, before_.data() + sheet_.chunks.count() * size, dataset.total.data(), size);
}

/// It leaves the chunks' totals of a flat layout.
void Oracle::learn_total(Dataset& dataset) {
  sheet_.parts = {LayoutKind::flat, 1, sheet_.n};
  enqueue_totals({});
  sheet_.parts = arrays_.partition.parts();
  const std::size_t size = evaluator_.reference_size;
  dataset.total.resize(divide_up(size, sizeof dataset.total[0]));
  before_.read(dataset.total.data(), size, sheet_.chunks.count() * size);
  if (sheet_.parts.is_flat() && dataset.pattern.data != Data::exact)
    evaluator_.refine(processor_, sheet_, dataset.total.data());
}

std::size_t Oracle::array_bytes(const Input& input) const {
  return input.number % input.spacing == 0 ? sheet_.n * input.spacing * facts_of(input.type).size : 0;
}

void Oracle::enqueue_replacements(const std::vector<Replacement>& replacements) {
  if (replacements.empty() && edits_.count == 0 && !lacks_totals_) return;
  std::vector<std::size_t> chunks = std::exchange(edited_chunks_, {});
  edits_.count = 0;
  for (const Replacement& replacement : replacements) {
    for (const Input& input : arrays_.inputs) {
      const Value value = input.number == replacement.input ? replacement.value : replacement.others;
      if (value.kind == Value::Kind::none) continue;
      const auto size = static_cast<unsigned>(facts_of(input.type).size);
      const std::size_t place = replacement.index * input.spacing * size;
      char* const mirror = dataset_->mirrored ? arrays_.mirrors[input.number] + place : nullptr;
      edits_.edits[edits_.count++] = {input.data + place, mirror, size, bits_as(input.type, value)};
    }
    const std::size_t position = arrays_.partition.position_of(replacement.index);
    edited_chunks_.push_back(sheet_.chunks.holding(backwards_ ? sheet_.n - 1 - position : position));
    chunks.push_back(edited_chunks_.back());
  }
  enqueue_edits(processor_, edits_, log(), true);

  if (std::exchange(lacks_totals_, false)) chunks.clear();
  std::ranges::sort(chunks);
  chunks.erase(std::unique(chunks.begin(), chunks.end()), chunks.end());
  enqueue_totals(chunks);
}

void Oracle::enqueue_reseeding(std::uint64_t seed) {
  enqueue_elements(seed);
  lacks_totals_ = true;
}

void Oracle::enqueue_elements(std::uint64_t seed) {
  pattern_ = dataset_->pattern;
  pattern_.seed = seed;
  edits_.count = 0;
  edited_chunks_.clear();
  enqueue_repair();
}

void Oracle::enqueue_repair() {
  for (const Input& input : arrays_.inputs) enqueue_pattern(processor_, pattern_, input);
  enqueue_edits(processor_, edits_, log(), false);
}

void Oracle::enqueue_judging(const Scrutiny& scrutiny) {
  sheet_.tolerance = scrutiny.tolerance;
  sheet_.copies = scrutiny.copies;
  sheet_.thorough = scrutiny.thorough;
  sheet_.poisons = scrutiny.poisons;
  enqueue(evaluator_.judge, judged_pieces(), has_one_output() ? 1 : sheet_.n);
}

Finding Oracle::finding() const {
  std::vector<Finding> findings(judged_pieces());
  findings_.read(findings.data(), findings_.size());
  Finding all = Finding::none();
  for (const Finding& finding : findings) all.absorb(finding);
  return all;
}

std::size_t Oracle::first_changed_input() const {
  std::size_t first = nowhere;
  for (const Input& input : arrays_.inputs) {
    const std::size_t pitch = facts_of(input.type).size * input.spacing;
    Exceptions replaced;
    for (const Edits::Edit& edit : std::span(edits_.edits, edits_.count)) {
      const std::size_t distance = edit.element - input.data;
      if (distance >= sheet_.n * pitch || distance % pitch != 0) continue;
      replaced.index[replaced.count] = distance / pitch;
      replaced.bits[replaced.count++] = edit.bits;
    }
    first = std::min(first, first_departure(processor_, pattern_, input, replaced));
  }
  return first;
}

std::uint64_t Oracle::byte_sum() {
  std::uint64_t gain = 0;
  log_.read(&gain, sizeof gain, offsetof(EditLog, byte_gain));
  const bool is_the_datasets = pattern_.seed == dataset_->pattern.seed;
  if (is_the_datasets && dataset_->byte_sum) return *dataset_->byte_sum + gain;

  std::uint64_t sum = 0;
  for (const Input& input : arrays_.inputs) sum += sum_of_bytes(processor_, input.data, array_bytes(input));
  if (is_the_datasets) dataset_->byte_sum = sum - gain;
  return sum;
}

/// Of those chunks, or of all if none is named.
void Oracle::enqueue_totals(const std::vector<std::size_t>& chunks) {
  sheet_.listed = static_cast<int>(chunks.size());
  std::ranges::copy(chunks, sheet_.list);
  const std::size_t pieces = chunks.empty() ? sheet_.chunks.count() : chunks.size();
  enqueue(evaluator_.tally, pieces, pieces * sheet_.chunks.longest());
  enqueue(evaluator_.carry, 1, sheet_.chunks.count());
}

void Oracle::enqueue(const Pass& pass, std::size_t pieces, [[maybe_unused]] std::size_t elements) {
  if (processor_ == Processor::gpu) return pass.enqueue(sheet_, pieces, harness_stream());
#pragma omp parallel for if (elements >= worth_threads)
  for (std::size_t piece = 0; piece < pieces; ++piece) pass.run_on_host(sheet_, piece);
}

}  // namespace sumscan::bench
