#include <sumscan/reference/bits.hpp>

#include "check/bounds.hpp"
#include "platform/loops.cuh"

namespace sumscan::bench {
namespace {

/// Neighbours differ. Beyond that, keys are unsorted and come up again, as runs allow.
__host__ __device__ std::int32_t key_of(std::size_t run) {
  return static_cast<std::int32_t>((scramble(run) & 0x8001000eU) | run % 2);
}

/// To a kernel and to the reference these arrays are read-only.
struct Put {
  template <class T>
  __host__ __device__ void operator()(const T* array, std::size_t index, std::size_t value) const {
    if (array != nullptr) const_cast<T*>(array)[index] = static_cast<T>(value);
  }
};

struct CopyParts {
  Parts from;
  bool mirrored;
  Parts to;

  __host__ __device__ void operator()(std::size_t i) const {
    const std::size_t parts = from.in_a_column();
    const std::size_t rows = from.length;
    if (i <= parts) Put{}(to.offsets, i, mirrored ? rows - from.offsets[parts - i] : from.offsets[i]);
    if (i < rows && from.order != nullptr)
      Put{}(to.order, i, mirrored ? rows - 1 - from.order[rows - 1 - i] : from.order[i]);
  }
};

struct WriteMilestone {
  Parts parts;

  __host__ __device__ void operator()(std::size_t number) const {
    Put{}(parts.milestones, number, parts.search(number * Parts::stride, 0, parts.count - 1));
  }
};

/// What a kernel's arrays hold. Step i covers the offset of part i, and the row at position i.
struct Contents {
  Parts parts;
  Bounds bounds;

  [[nodiscard]] std::size_t steps() const { return std::max(parts.in_a_column() + 1, has_rows() ? parts.length : 0); }
  [[nodiscard]] __host__ __device__ bool has_rows() const { return bounds.keys != nullptr || parts.order != nullptr; }

  /// Calls visit(array, index, value), for arrays that are null too.
  template <class Visit>
  __host__ __device__ void at(std::size_t i, Visit& visit) const {
    if (i <= parts.in_a_column()) {
      visit(bounds.offsets, i, parts.offsets[i]);
      visit(bounds.wide_offsets, i, parts.offsets[i]);
    }
    if (i >= parts.length || !has_rows()) return;
    const std::size_t part = parts.span_at(i).part;
    const std::size_t row = parts.order != nullptr ? parts.order[i] : i;
    visit(bounds.keys, row, key_of(part));
    visit(bounds.indices, row, part);
    visit(bounds.order, i, row);
  }
};

struct WriteBounds : Contents {
  __host__ __device__ void operator()(std::size_t i) const {
    Put put;
    at(i, put);
  }
};

struct Compare {
  std::uint64_t differences = 0;

  template <class T>
  __host__ __device__ void operator()(const T* array, std::size_t index, std::size_t value) {
    if (array != nullptr && array[index] != static_cast<T>(value)) ++differences;
  }
};

struct CountDifferences : Contents {
  __host__ __device__ std::uint64_t operator()(std::size_t i) const {
    Compare compare;
    at(i, compare);
    return compare.differences;
  }
};

struct JudgeKey {
  std::size_t runs;
  Bounds bounds;
  std::size_t* fault;
  int* alarm;

  __host__ __device__ void operator()(std::size_t run) const {
    if (run < runs ? takes(bounds.keys_out[run], key_of(run)) : takes(*bounds.count_out, runs)) return;
    *fault = run;
    *alarm = 1;
  }

  template <class T, class Right>
  __host__ __device__ static bool takes(T& output, Right right) {
    const bool is_right = output == static_cast<T>(right);
    output = poisoned<T>();
    return is_right;
  }
};

}  // namespace

void enqueue_bounds(Processor processor, const Parts& from, bool mirrored, std::size_t n, const Parts& parts,
                    const Bounds& bounds) {
  const Contents contents{parts, bounds};
  enqueue_for_each(processor, contents.steps(), contents.steps(), CopyParts{from, mirrored, parts});
  if (n > 0) enqueue_for_each(processor, n / Parts::stride + 2, n, WriteMilestone{parts});
  enqueue_for_each(processor, contents.steps(), contents.steps(), WriteBounds{contents});
}

bool bounds_agree(Processor processor, const Parts& parts, const Bounds& bounds) {
  const Contents contents{parts, bounds};
  return reduce_over<Summed>(processor, contents.steps(), CountDifferences{contents}) == 0;
}

void enqueue_judging_keys(Processor processor, const Parts& parts, const Bounds& bounds, std::size_t* fault,
                          int* alarm) {
  enqueue_for_each(processor, parts.count + 1, parts.count, JudgeKey{parts.count, bounds, fault, alarm});
}

}  // namespace sumscan::bench
