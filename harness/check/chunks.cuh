// The oracle's loops. An array is cut into chunks, and one thread walks each in order.
#pragma once

#include <cstring>

#include "check/exact_sum.cuh"
#include "check/oracle.hpp"
#include "check/reference.cuh"
#include "inputs/generate.cuh"

namespace sumscan::bench {

template <class T>
__host__ __device__ std::uint64_t bits_of(const T& value) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class R>
__host__ __device__ std::uint64_t hash_of(std::size_t i, R output) {
  return scramble(scramble(i) ^ bits_of(output));
}

template <class T>
struct Chunks {
  using R = Result<T>;
  Pattern pattern;
  Operands operands;
  std::size_t length;

  [[nodiscard]] __host__ __device__ int inputs() const { return pattern.op == Op::dot ? 2 : 1; }
  [[nodiscard]] __host__ __device__ T* input(int operand) const { return static_cast<T*>(operands.input[operand]); }
  [[nodiscard]] __host__ __device__ std::size_t end_of(std::size_t chunk) const {
    return (chunk + 1) * length < pattern.n ? (chunk + 1) * length : pattern.n;
  }
};

template <class T>
struct WriteElement : Chunks<T> {
  __host__ __device__ void operator()(std::size_t i) const {
    for (int operand = 0; operand < this->inputs(); ++operand)
      this->input(operand)[i] = element<T>(this->pattern, operand, i);
  }
};

template <class R>
struct Subtotal {
  Reference<R> reference;
  std::uint32_t byte_sum;
  bool non_negative;
};

template <class T>
struct AddUpChunk : Chunks<T> {
  using R = Result<T>;
  Reference<R> start;
  Subtotal<R>* subtotals;

  __host__ __device__ void operator()(std::size_t chunk) const {
    Subtotal<R> subtotal{start, 0, true};
    for (std::size_t i = chunk * this->length; i < this->end_of(chunk); ++i) {
      R factors[] = {1, 1};
      for (int operand = 0; operand < this->inputs(); ++operand) {
        const T value = element<T>(this->pattern, operand, i);
        factors[operand] = static_cast<R>(value);
        for (unsigned byte = 0; byte < sizeof(T); ++byte) subtotal.byte_sum += bits_of(value) >> 8 * byte & 0xffU;
      }
      subtotal.non_negative &= static_cast<double>(factors[0]) >= 0;
      subtotal.reference.absorb(this->pattern.op, Reference<R>::of(factors[0], factors[1]));
    }
    subtotals[chunk] = subtotal;
  }
};

template <class T>
struct AddUpChunkExactly : Chunks<T> {
  using R = Result<T>;
  ExactSum<R>* sums;

  __host__ __device__ void operator()(std::size_t chunk) const {
    const auto factor = [this](int operand, std::size_t i) {
      return operand < this->inputs() ? static_cast<R>(element<T>(this->pattern, operand, i)) : R(1);
    };
    ExactSum<R> sum;
    for (std::size_t i = chunk * this->length; i < this->end_of(chunk); ++i)
      sum.add_product(factor(0, i), factor(1, i));
    sums[chunk] = sum;
  }
};

/// The order does not matter here, so neighbouring threads read neighbouring outputs.
template <class T>
struct HashStripe : Chunks<T> {
  std::size_t stripes;
  std::uint64_t* hashes;

  __host__ __device__ void operator()(std::size_t stripe) const {
    const auto* const output = static_cast<const Result<T>*>(this->operands.output);
    const std::size_t outputs = is_scan(this->pattern.op) ? this->pattern.n : 1;
    std::uint64_t hash = 0;
    for (std::size_t i = stripe; i < outputs; i += stripes) hash += hash_of(i, output[i]);
    hashes[stripe] = hash;
  }
};

template <class R>
struct Finding {
  std::size_t first_bad_output = Judgement::nowhere;
  std::size_t first_changed_input = Judgement::nowhere;
  R expected{};
  R actual{};
  R last_output{};
  double error = 0;
  double ulps = 0;
  std::uint64_t output_hash = 0;
  std::size_t decreases = 0;
  bool may_overflow = true;

  __host__ __device__ void compare(std::size_t i, R output, const Reference<R>& reference, Tolerance tolerance) {
    const double distance = reference.error_of(output);
    const bool is_nan = std::isnan(static_cast<double>(output));
    const bool good = tolerance.correctly_rounded && !is_nan ? bits_of(output) == bits_of(reference.rounded())
                                                             : distance <= tolerance.bound;
    if (!good && first_bad_output == Judgement::nowhere) {
      first_bad_output = i;
      expected = reference.rounded();
      actual = output;
    }
    may_overflow &= good || reference.may_overflow_to(output);
    error = fmax(error, distance);
    ulps = fmax(ulps, reference.ulps_of(output));
    output_hash += hash_of(i, output);
    last_output = output;
  }
};

template <class T>
struct JudgeChunk : Chunks<T> {
  using R = Result<T>;
  const Reference<R>* before;  // for each chunk, the total of those before it
  Reference<R> total;
  Role role;
  Tolerance tolerance;
  Finding<R>* findings;

  __host__ __device__ void operator()(std::size_t chunk) const {
    const Op op = this->pattern.op;
    const R* const output = static_cast<const R*>(this->operands.output);
    Finding<R> finding;
    Reference<R> running = before[chunk];
    for (std::size_t i = chunk * this->length; i < this->end_of(chunk); ++i) {
      const T value = element<T>(this->pattern, 0, i);
      const bool changed = bits_of(this->input(0)[i]) != bits_of(value) ||
                           (op == Op::dot && bits_of(this->input(1)[i]) != bits_of(element<T>(this->pattern, 1, i)));
      if (changed && finding.first_changed_input == Judgement::nowhere) finding.first_changed_input = i;
      if (!is_scan(op)) continue;

      const auto term = Reference<R>::of(static_cast<R>(value), 1);
      const Reference<R> exclusive = running;
      running.absorb(op, term);
      const Reference<R>& answer = op == Op::inclusive_scan ? running : exclusive;
      finding.compare(i, output[i], role == Role::copy_ceiling ? term : answer, tolerance);
      if (i > 0 && output[i] < output[i - 1]) ++finding.decreases;
    }
    if (!is_scan(op) && role != Role::read_ceiling && chunk == 0) finding.compare(0, output[0], total, tolerance);
    findings[chunk] = finding;
  }
};

}  // namespace sumscan::bench
