#include <algorithm>
#include <numeric>
#include <vector>

#include "check/chunks.cuh"
#include "check/for_each.cuh"
#include "check/oracle.hpp"
#include "memory.hpp"

namespace sumscan::bench {
namespace {

constexpr std::size_t max_chunks = 32768;
constexpr std::size_t min_chunk_length = 256;

template <class R>
Number as_number(R value) {
  return std::conditional_t<std::is_integral_v<R>, std::int64_t, double>{value};
}

template <class T>
class TypedOracle final : public Oracle {
  using R = Result<T>;

 public:
  TypedOracle(Processor processor, const Pattern& pattern, const Operands& operands)
      : processor_(processor),
        chunks_{pattern, operands, std::max(min_chunk_length, divide_up(pattern.n, max_chunks))},
        count_(std::max<std::size_t>(1, divide_up(pattern.n, chunks_.length))),
        before_(space_of(processor), count_ * sizeof(Reference<R>)),
        outcomes_(space_of(processor), count_ * std::max(sizeof(Finding<R>), sizeof(Subtotal<R>))),
        total_(Reference<R>::start(pattern.op)) {
    outcomes_.poison_all(outcomes_.size());  // gives the structs' padding a value
    std::vector<Reference<R>> before;
    for (const auto& subtotal : run<Subtotal<R>>(AddUpChunk<T>{chunks_, total_, outcomes<Subtotal<R>>()})) {
      before.push_back(total_);
      total_.absorb(pattern.op, subtotal.reference);
      byte_sum_ += subtotal.byte_sum;
      non_negative_ &= subtotal.non_negative;
    }
    before_.write(before.data(), before_.size());
    if constexpr (std::is_floating_point_v<R>) {
      if (is_sum_or_dot() && pattern.data != Data::exact) make_total_exact();
    }
  }

  void write_input() const override { for_each(processor_, chunks_.pattern.n, WriteElement<T>{chunks_}); }

  [[nodiscard]] Judgement judge(Role role, Tolerance tolerance) const override {
    const auto* before = reinterpret_cast<const Reference<R>*>(before_.data());
    const auto findings =
        run<Finding<R>>(JudgeChunk<T>{chunks_, before, total_, role, tolerance, outcomes<Finding<R>>()});
    Judgement judgement;
    judgement.may_overflow = true;
    std::size_t decreases = 0;
    for (const Finding<R>& finding : findings) {
      if (finding.first_bad_output < judgement.first_bad_output) {
        judgement.first_bad_output = finding.first_bad_output;
        judgement.expected = as_number(finding.expected);
        judgement.actual = as_number(finding.actual);
      }
      judgement.first_changed_input = std::min(judgement.first_changed_input, finding.first_changed_input);
      judgement.error = std::max(judgement.error, finding.error);
      judgement.ulps = std::max(judgement.ulps, finding.ulps);
      judgement.output_hash += finding.output_hash;
      judgement.may_overflow &= finding.may_overflow;
      decreases += finding.decreases;
    }
    const bool scans = is_scan(chunks_.pattern.op);
    if (scans ? chunks_.pattern.n > 0 : role != Role::read_ceiling) {
      judgement.last_output = as_number((scans ? findings.back() : findings.front()).last_output);
    }
    if constexpr (std::is_floating_point_v<R>) {
      if (scans && non_negative_ && role != Role::copy_ceiling) judgement.decreases = decreases;
      if (is_sum_or_dot()) judgement.condition_number = total_.magnitude / std::abs(total_.high);
    }
    return judgement;
  }

  [[nodiscard]] std::uint64_t output_hash() const override {
    const auto hashes = run<std::uint64_t>(HashStripe<T>{chunks_, count_, outcomes<std::uint64_t>()});
    return std::accumulate(hashes.begin(), hashes.end(), std::uint64_t{0});
  }

  [[nodiscard]] std::uint32_t byte_sum() const override { return byte_sum_; }

 private:
  [[nodiscard]] bool is_sum_or_dot() const { return sum_and_dot.contains(chunks_.pattern.op); }

  void make_total_exact() {
    const Buffer room(space_of(processor_), count_ * sizeof(ExactSum<R>));
    for_each(processor_, count_, AddUpChunkExactly<T>{chunks_, reinterpret_cast<ExactSum<R>*>(room.data())});
    std::vector<ExactSum<R>> parts(count_);
    room.read(parts.data(), room.size());
    ExactSum<R> sum;
    for (const ExactSum<R>& part : parts) sum.absorb(part);
    const R nearest = chunks_.pattern.n == 0 ? 0 : sum.rounded();
    sum.add_product(nearest, -1);
    total_.high = nearest;
    // Shortened by a hair, so that a near tie cannot round the pair away from `nearest`.
    total_.low = std::isfinite(nearest) ? std::nextafter(sum.template rounded<double>(), 0.0) * (1 - 0x1p-24) : 0;
  }

  template <class Outcome>
  [[nodiscard]] Outcome* outcomes() const {
    return reinterpret_cast<Outcome*>(outcomes_.data());
  }

  template <class Outcome, class Body>
  [[nodiscard]] std::vector<Outcome> run(const Body& body) const {
    for_each(processor_, count_, body);
    std::vector<Outcome> all(count_);
    outcomes_.read(all.data(), count_ * sizeof(Outcome));
    return all;
  }

  Processor processor_;
  Chunks<T> chunks_;
  std::size_t count_;
  Buffer before_;
  Buffer outcomes_;
  Reference<R> total_;
  std::uint32_t byte_sum_ = 0;
  bool non_negative_ = true;
};

template <class... T>
std::unique_ptr<Oracle> make_typed(TypeList<T...> /*types*/, Processor processor, Type type, const Pattern& pattern,
                                   const Operands& operands) {
  std::unique_ptr<Oracle> oracle;
  ((type == type_of<T>() ? oracle = std::make_unique<TypedOracle<T>>(processor, pattern, operands) : oracle), ...);
  return oracle;
}

}  // namespace

std::unique_ptr<Oracle> make_oracle(Processor processor, Type type, const Pattern& pattern, const Operands& operands) {
  return make_typed(AllTypes{}, processor, type, pattern, operands);
}

}  // namespace sumscan::bench
