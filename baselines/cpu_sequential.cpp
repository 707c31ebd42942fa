// The plain loop that the GPU is compared with, for every operation and layout.
#include <complex>
#include <memory>
#include <sumscan/user_operators.hpp>

#include "arithmetic.hpp"
#include "every_operation.hpp"

namespace sumscan::bench {
namespace {

// A fold is the loop's state within one part. It takes the element at `i`, which has `rank` elements before it there.

/// For the operations whose state is their result so far.
template <Op op, class T>
struct Fold {
  using R = Result<T>;
  R total = initial_value<op, R>();

  void take(const Call<T>& call, std::size_t i, std::size_t /*rank*/) {
    R term = call.a[i];
    if constexpr (op == Op::dot) term *= static_cast<R>(call.b[i]);
    if constexpr (op == Op::sum_of_magnitudes) term = users::Magnitude{}(term);
    if constexpr (op == Op::exclusive_scan) call.out[i] = total;
    if constexpr (op == Op::linear_recurrence) {
      total = term * total + static_cast<R>(call.b[i]);
    } else if constexpr (op == Op::cumprod) {
      total *= term;
    } else if constexpr (op == Op::cummax) {
      total = Combine<Op::max, R>{}(total, term);
    } else if constexpr (op == Op::xor_reduce || op == Op::xor_scan) {
      total = users::Xor{}(total, term);
    } else {
      total = Combine<op, R>{}(total, term);
    }
    if constexpr (every_scan.contains(op) && op != Op::exclusive_scan) call.out[i] = total;
  }
  void finish(const Call<T>& call, std::size_t part) const { call.out[part] = total; }
};

template <Op op, class T>
struct Search {
  T best = initial_value<op, T>();
  std::int64_t index = -1;

  void take(const Call<T>& call, std::size_t i, std::size_t rank) {
    if (rank > 0 && !replaces<op>(call.a[i], best)) return;
    best = call.a[i];
    index = static_cast<std::int64_t>(rank);
  }
  void finish(const Call<T>& call, std::size_t part) const {
    call.out[part] = best;
    call.template output<std::int64_t>(1)[part] = index;
  }
};
template <class T>
struct Fold<Op::argmin, T> : Search<Op::argmin, T> {};
template <class T>
struct Fold<Op::argmax, T> : Search<Op::argmax, T> {};

template <class T>
struct Fold<Op::complex_sum, T> {
  std::complex<T> total;

  void take(const Call<T>& call, std::size_t i, std::size_t /*rank*/) {
    total += call.template input<std::complex<T>>(0)[i];
  }
  void finish(const Call<T>& call, std::size_t part) const { call.template output<std::complex<T>>(0)[part] = total; }
};

template <class T>
struct Fold<Op::affine_scan, T> {
  users::Affine<T> total{1, 0};

  void take(const Call<T>& call, std::size_t i, std::size_t /*rank*/) {
    total = users::Compose{}(total, call.template input<users::Affine<T>>(0)[i]);
    call.template output<users::Affine<T>>(0)[i] = total;
  }
};

/// `Step` keeps its state in long double, so that a long part loses no digits.
template <class Step, Op op, class T>
struct LongFold {
  Step step;

  void take(const Call<T>& call, std::size_t i, std::size_t /*rank*/) {
    step.take(static_cast<Result<T>>(call.a[i]));
    if constexpr (every_scan.contains(op)) finish(call, i);
  }
  void finish(const Call<T>& call, std::size_t place) const { call.out[place] = static_cast<Result<T>>(step.result()); }
};

struct MeanStep {
  long double sum = 0;
  std::size_t count = 0;

  void take(long double x) {
    sum += x;
    ++count;
  }
  [[nodiscard]] long double result() const { return sum / static_cast<long double>(count); }
};

/// This is Welford's update.
struct VarianceStep {
  long double mean = 0;
  MeanStep squares;

  void take(long double x) {
    const long double distance = x - mean;
    mean += distance / static_cast<long double>(squares.count + 1);
    squares.take(distance * (x - mean));
  }
  [[nodiscard]] long double result() const { return squares.result(); }
};

struct LogSumStep {
  double largest = -HUGE_VAL;
  long double sum = 0;

  void take(double x) {
    const double weight = x == largest ? 1 : std::exp(-std::abs(x - largest));
    sum = x > largest ? sum * weight + 1 : sum + weight;
    largest = std::max(largest, x);
  }
  [[nodiscard]] double result() const { return largest + std::log(static_cast<double>(sum)); }
};

template <class T>
struct Fold<Op::mean, T> : LongFold<MeanStep, Op::mean, T> {};
template <class T>
struct Fold<Op::var, T> : LongFold<VarianceStep, Op::var, T> {};
template <class T>
struct Fold<Op::logsumexp, T> : LongFold<LogSumStep, Op::logsumexp, T> {};
template <class T>
struct Fold<Op::logcumsumexp, T> : LongFold<LogSumStep, Op::logcumsumexp, T> {};

template <Op op>
std::size_t in_order(std::size_t rank, std::size_t length) {
  return op == Op::reverse_scan ? length - 1 - rank : rank;
}

// By value, so that the compiler knows that no output can change its pointers.
template <Op op, class T>
void fold_part(const Call<T> call, std::size_t part, std::size_t start, std::size_t end) {
  Fold<op, T> fold;
  for (std::size_t rank = 0; rank < end - start; ++rank) fold.take(call, start + in_order<op>(rank, end - start), rank);
  if constexpr (!every_scan.contains(op)) fold.finish(call, part);
}

/// Row by row, as the memory lies, with each column's fold in the workspace.
template <Op op, class T>
void fold_columns(const Call<T> call) {
  auto* const folds = static_cast<Fold<op, T>*>(call.workspace);
  std::uninitialized_value_construct_n(folds, call.parts);
  for (std::size_t rank = 0; rank < call.part_length; ++rank) {
    const std::size_t row = in_order<op>(rank, call.part_length) * call.parts;
    for (std::size_t column = 0; column < call.parts; ++column) folds[column].take(call, row + column, rank);
  }
  if constexpr (!every_scan.contains(op)) {
    for (std::size_t column = 0; column < call.parts; ++column) folds[column].finish(call, column);
  }
}

template <Op op, class T>
void fold_runs(const Call<T>& call) {
  const Bounds& bounds = call.bounds;
  std::size_t runs = 0;
  for (std::size_t start = 0, end = 0; start < call.n; start = end, ++runs) {
    while (end < call.n && bounds.keys[end] == bounds.keys[start]) ++end;
    fold_part<op>(call, runs, start, end);
    if (!every_scan.contains(op)) bounds.keys_out[runs] = bounds.keys[start];
  }
  if (!every_scan.contains(op)) *bounds.count_out = static_cast<std::int64_t>(runs);
}

/// Calls visit(row, part) for each row, and within each part in order.
template <class T, class Visit>
void for_each_row(const Call<T>& call, const Visit& visit) {
  const Bounds& bounds = call.bounds;
  if (bounds.wide_offsets == nullptr) {
    for (std::size_t row = 0; row < call.n / call.width; ++row) visit(row, bounds.indices[row]);
    return;
  }
  for (std::size_t part = 0; part < call.parts; ++part) {
    for (auto place = bounds.wide_offsets[part]; place < bounds.wide_offsets[part + 1]; ++place)
      visit(bounds.order != nullptr ? bounds.order[place] : place, part);
  }
}

template <Op op, class T>
struct CountedFold {
  Fold<op, T> fold;
  std::size_t taken;
};

/// Each result has its fold in the workspace.
template <Op op, class T>
void fold_by_row(const Call<T> call) {
  auto* const folds = static_cast<CountedFold<op, T>*>(call.workspace);
  std::uninitialized_value_construct_n(folds, call.parts * call.width);
  for_each_row(call, [&](std::size_t row, std::size_t part) {
    for (std::size_t column = 0; column < call.width; ++column) {
      auto& [fold, taken] = folds[part * call.width + column];
      fold.take(call, row * call.width + column, taken++);
    }
  });
  for (std::size_t result = 0; result < call.parts * call.width; ++result) folds[result].fold.finish(call, result);
}

template <class T>
std::size_t start_of(const Call<T>& call, std::size_t part) {
  if (call.layout == LayoutKind::segments) return call.bounds.wide_offsets[part];
  return part * (call.layout == LayoutKind::rows ? call.part_length : call.n);
}

struct CpuSequential : Defaults {
  static constexpr const char* name = "cpu/sequential";
  static constexpr const char* idea = "The plain loop, on one core";
  static constexpr Determinism determinism = Determinism::run_to_run;
  static constexpr LayoutKinds layouts = all_layouts | layouts_for_reductions_only;
  static constexpr LayoutKinds batch_invariant = layouts;
  static constexpr bool monotonic = true;
  static constexpr Processor processor = Processor::cpu;
  static constexpr Ops ops = every_reduction | every_scan;
  static constexpr bool is_library = true;
  using Types = AllTypes;

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    if (layouts_for_reductions_only.contains(shape.layout))
      return {shape.parts * shape.width * sizeof(CountedFold<op, T>)};
    return {shape.layout == LayoutKind::columns ? shape.parts * sizeof(Fold<op, T>) : 0};
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    if (layouts_for_reductions_only.contains(call.layout)) {
      if constexpr (!every_scan.contains(op)) fold_by_row<op>(call);
    } else if (call.layout == LayoutKind::columns) {
      fold_columns<op>(call);
    } else if (call.layout == LayoutKind::keys) {
      fold_runs<op>(call);
    } else {
      for (std::size_t part = 0; part < call.parts; ++part)
        fold_part<op>(call, part, start_of(call, part), start_of(call, part + 1));
    }
    return cudaSuccess;
  }
};
SUMSCAN_REGISTER(CpuSequential);

}  // namespace
}  // namespace sumscan::bench
