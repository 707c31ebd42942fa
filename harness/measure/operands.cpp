#include "measure/operands.hpp"

#include <cmath>
#include <utility>

#include "inputs/types.hpp"
#include "platform/queue.hpp"

namespace sumscan::bench {
namespace {

Pattern pattern_of(const Problem& problem, Data data, std::uint64_t seed) {
  const Operation& op = operation(problem.op);
  const Evaluator& evaluator = problem.evaluator();
  Pattern pattern{data, problem.condition_exponent, seed, problem.elements(), op.factors, evaluator.wraps};
  pattern.input_of_signs = op.compounding_input;
  if (!op.terms_cancel) {  // so their sum has to leave room for the changes
    const double room = evaluator.output_sizes[0] < sizeof(double) ? 0x1p22 : 0x1p51;
    const double most = static_cast<double>(problem.n) * std::pow(largest_exact_element, op.factors);
    pattern.spacing = static_cast<std::size_t>(most / room) + 1;
  }
  return pattern;
}

std::vector<const Buffer*> both(const std::vector<Buffer>& some, const std::vector<Buffer>& others) {
  std::vector<const Buffer*> all;
  for (const auto* buffers : {&some, &others}) {
    for (const Buffer& buffer : *buffers) all.push_back(&buffer);
  }
  return all;
}

std::vector<char> read_elements(const std::vector<Buffer>& arrays, int spacing, int number, std::size_t size,
                                std::size_t first, std::size_t count) {
  const std::size_t pitch = size * spacing;
  std::vector<char> bytes(count * pitch);
  arrays[number / spacing].read(bytes.data(), bytes.size(), first * pitch);
  for (std::size_t i = 0; spacing > 1 && i < count; ++i)
    std::memmove(&bytes[i * size], &bytes[i * pitch + number * size], size);
  bytes.resize(count * size);
  return bytes;
}

}  // namespace

Operands::Operands(const Problem& problem, Processor processor, std::uint64_t seed, const std::vector<Buffer>& files,
                   const Grouping& grouping, int* alarm)
    : processor_(processor),
      evaluator_(problem.evaluator()),
      alarm_(alarm),
      partition_(processor, problem.layout, problem.elements(), grouping, problem.offset, problem.reduces()) {
  const bool transfers = problem.timing->transfers && processor == Processor::gpu;
  const auto spacing = static_cast<std::size_t>(evaluator_.spacing());
  // Where an operand begins: in a new array, or within the last one.
  const auto place = [&](std::vector<Buffer>& arrays, Space space, int number, std::size_t length, std::size_t size) {
    const std::size_t skew = space == Space::pinned ? 0 : problem.offset * size * spacing;
    if (number % spacing == 0) arrays.emplace_back(space, length * size * spacing, skew);
    return arrays.back().data() + number % spacing * size;
  };

  Arrays arrays{.inputs = {}, .mirrors = {}, .outputs = {}, .partition = partition_};
  for (int number = 0; number < evaluator_.output_count; ++number) {
    const std::size_t size = evaluator_.output_sizes[number];
    arrays.outputs.push_back(place(outputs_, space_of(processor), number, problem.output_length(), size));
    output_list_.push_back(arrays.outputs.back());
    host_result_list_.push_back(place(host_results_, Space::host, number, 1, size));
    if (transfers) place(pinned_outputs_, Space::pinned, number, problem.output_length(), size);
  }
  for (int number = 0; number < evaluator_.input_count; ++number) {
    const Type type = evaluator_.input_types[number];
    const std::size_t size = facts_of(type).size;
    char* const data = place(inputs_, space_of(processor), number, problem.elements(), size);
    arrays.inputs.push_back({number, type, data, files.empty() ? nullptr : files[number].data(), spacing});
    input_list_.push_back(data);
    if (transfers) arrays.mirrors.push_back(place(pinned_inputs_, Space::pinned, number, problem.elements(), size));
  }
  given_ = {pattern_of(problem, problem.data, seed), transfers};
  exact_ = {pattern_of(problem, Data::exact, seed + 1)};
  oracle_ = std::make_unique<Oracle>(processor, operation(problem.op), problem.type, problem.elements(),
                                     std::move(arrays), alarm);
}

void Operands::use(Which which) {
  if (partition_.is_mirrored()) forget();
  if (!std::exchange(guarded_, true)) {
    for (const auto& buffers : {inputs(), outputs()}) {
      for (const Buffer* buffer : buffers) buffer->enqueue_poison_guards(buffer->size());
    }
    enqueue_filling(poison);
    partition_.enqueue_writing(false);
  }
  oracle().use(which == Which::given ? given_ : exact_);
}

void Operands::enqueue_renewal(std::uint64_t seed) {
  partition_.enqueue_writing(!partition_.is_mirrored());
  oracle().enqueue_reseeding(seed);
}

void Operands::enqueue_judging(const Scrutiny& scrutiny) {
  oracle().enqueue_judging(scrutiny);
  partition_.enqueue_judging(alarm_);
}

std::vector<const Buffer*> Operands::inputs() const { return both(inputs_, partition_.inputs()); }
std::vector<const Buffer*> Operands::outputs() const { return both(outputs_, partition_.outputs()); }

std::vector<char> Operands::read_input(int number, std::size_t first, std::size_t count) const {
  const std::size_t size = facts_of(evaluator_.input_types[number]).size;
  return read_elements(inputs_, evaluator_.spacing(), number, size, first, count);
}

std::vector<char> Operands::read_output(int number, std::size_t first, std::size_t count) const {
  return read_elements(outputs_, evaluator_.spacing(), number, evaluator_.output_sizes[number], first, count);
}

void Operands::forget() {
  guarded_ = false;
  oracle().forget();
}

void Operands::enqueue_filling(unsigned char byte) const {
  for (const Buffer* output : outputs()) enqueue_fill(processor_, output->data(), byte, output->size());
  for (const Buffer& result : host_results_) enqueue_fill(Processor::cpu, result.data(), byte, result.size());
}

void Operands::enqueue_fetching_results(const Scrutiny& scrutiny) const {
  for (std::size_t k = 0; k < outputs_.size(); ++k) {
    const Buffer& result = host_results_[k];
    // CUDA has taken a copy of pageable memory by the time that it returns.
    enqueue_copy(processor_, outputs_[k].data(), result.data(), std::min(result.size(), outputs_[k].size()));
    if (scrutiny.poisons) enqueue_poison(Processor::cpu, result.data(), result.size());
  }
}

void Operands::enqueue_upload() const {
  for (std::size_t k = 0; k < inputs_.size(); ++k)
    enqueue_copy(processor_, inputs_[k].data(), pinned_inputs_[k].data(), inputs_[k].size());
}

void Operands::enqueue_download() const {
  for (std::size_t k = 0; k < outputs_.size(); ++k)
    enqueue_copy(processor_, pinned_outputs_[k].data(), outputs_[k].data(), outputs_[k].size());
}

void Operands::lend_to(ErasedCall& call, bool result_on_host) const {
  call.inputs = input_list_.data();
  call.outputs = output_list_.data();
  call.host_outputs = result_on_host ? host_result_list_.data() : nullptr;
  call.bounds = partition_.bounds();
  call.a = input_list_[0];
  call.b = input_list_.size() > 1 ? input_list_[1] : nullptr;
  call.out = output_list_[0];
  call.host_out = call.host_output<void>(0);
}

}  // namespace sumscan::bench
