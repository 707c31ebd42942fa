// Reduces segments whose elements are rows. Each thread walks down a few neighbouring columns, and meets no other.
//
// A short segment is walked whole. A longer one is cut into pieces, counted from its own start, and the last piece
// takes the remainder. The pieces' totals are the rows of the next level, where the same happens in another launch. So
// a segment's order of additions follows from its length alone, and a giant one is shared among all blocks.
//
// Offsets are only compared and clamped, so wrong ones cannot lead outside the arrays or into an endless loop.
#pragma once

#include <sumscan/detail/base/integers.cuh>
#include <sumscan/detail/base/launch.cuh>
#include <sumscan/detail/carries/spare.cuh>
#include <sumscan/detail/operands/part_problem.cuh>

namespace sumscan::detail {
namespace {

constexpr unsigned piece_rows = 1U << tuning::piece_bits;

struct RowRange {
  std::size_t first;
  std::size_t count;
};

/// What the threads across one row add up, and where its total goes.
struct WideTask {
  RowRange rows;
  bool is_piece;
  std::size_t target;  // a row of the next level for a piece, and else a segment
};

struct WideLevel {
  Integers offsets;
  std::size_t segments;
  std::size_t n;
  std::size_t width;
  const std::int32_t* order;  // the input's row for each row of this level; null if they are the same
  std::size_t* owners = nullptr;
  unsigned level = 0;

  /// Each multiple of `piece_rows` among the rows lies in at most one piece, and names it.
  [[nodiscard]] __host__ __device__ std::size_t piece_tasks() const { return rows_at_level(n, level + 1); }
  /// Beyond level 0, a segment's first row names it, which is fewer to try.
  [[nodiscard]] __host__ __device__ std::size_t tasks() const {
    return piece_tasks() + (level == 0 ? segments : rows_at_level(n, level));
  }

  [[nodiscard]] __device__ RowRange rows_of(std::size_t segment) const {
    if (n == 0) return {0, 0};  // and then there need be no offsets
    const std::size_t first = smaller(offsets[segment], n);
    const std::size_t end = smaller(larger(offsets[segment + 1], first), n);
    return {rows_at_level(first, level), (end - first) >> level * tuning::piece_bits};
  }

  /// The only segment that this row can belong to.
  [[nodiscard]] __device__ std::size_t owner_of(std::size_t row) const {
    if (level > 0) return owners[row << (level - 1) * tuning::piece_bits];
    return count_passing(segments - 1, [&](std::size_t segment) { return offsets[segment + 1] <= row; });
  }

  /// Returns whether there is such a task. One thread of those across a row `leads`.
  __device__ bool find(std::size_t number, bool leads, WideTask& task) const {
    if (number >= piece_tasks()) {
      number -= piece_tasks();
      const std::size_t segment = level == 0 ? number : owner_of(number);
      task = {rows_of(segment), false, segment};
      return task.rows.count < piece_rows && (level == 0 || (task.rows.first == number && task.rows.count > 0));
    }
    const std::size_t segment = owner_of(number * piece_rows);
    if (level == 0 && leads) owners[number] = segment;
    const RowRange rows = rows_of(segment);
    const std::size_t piece = number - rows_at_level(rows.first, 1);
    const std::size_t pieces = rows.count / piece_rows;
    task = {{rows.first + piece * piece_rows, piece_rows + (piece + 1 == pieces ? rows.count % piece_rows : 0)},
            true,
            number};
    return piece < pieces;
  }
};

/// Takes the totals of an earlier level as they are, where Lifting would take elements.
template <class M>
struct Joining : M {
  using Value = typename M::Value;
  __device__ explicit Joining(const M& combine) : M(combine) {}
  __device__ static Value of(const Value& total, unsigned /*place*/) { return total; }
  __device__ Value extended(const Value& total, const Value& later, unsigned /*place*/) const {
    return (*this)(total, later);
  }
};

/// So many neighbouring elements of a source: a whole, aligned pack, or else one.
template <int Across, class Source>
struct Neighbours {
  Storage<std::conditional_t<(Across > 1), typename Source::Loaded, typename Source::Value>> loaded;

  __device__ static Neighbours load(const Source& source, std::size_t number) {
    if constexpr (Across > 1) {
      return {source.template load<Fetch::aligned>(number)};
    } else {
      return {source[number]};
    }
  }
  [[nodiscard]] __device__ typename Source::Value get([[maybe_unused]] const Source& source,
                                                      [[maybe_unused]] int i) const {
    if constexpr (Across > 1) {
      return source.get(loaded.value, i);
    } else {
      return loaded.value;
    }
  }
};

/// The totals of one group of columns, of which a row has `groups`. There is at least one row.
template <int Across, class L, class Source>
__device__ Run<typename L::Value, Across> add_up_rows(const L& local, const Source& source, const std::int32_t* order,
                                                      RowRange rows, std::size_t group, std::size_t groups) {
  using Loaded = Neighbours<Across, Source>;
  constexpr unsigned batch =
      smaller<std::size_t>(std::size_t{tuning::wide_loads} * vector_bytes / sizeof(Loaded), tuning::wide_loads);
  const auto count = static_cast<unsigned>(rows.count);
  Run<typename L::Value, Across> totals = blank<Run<typename L::Value, Across>>().value;
#pragma unroll 1
  for (unsigned done = 0; done < count; done += batch) {
    std::int32_t chosen[batch] = {};
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      if (order != nullptr && done + i < count) chosen[i] = order[rows.first + done + i];
    }
    Run<Loaded, batch> loaded = blank<Run<Loaded, batch>>().value;
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      const std::size_t row = order != nullptr ? chosen[i] : rows.first + done + i;
      if (done + i < count) loaded.item[i].value = Loaded::load(source, row * groups + group);
    }
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
#pragma unroll
      for (int column = 0; column < Across && done + i < count; ++column) {
        auto& total = totals.item[column].value;
        const auto item = loaded.item[i].value.get(source, column);
        total = done + i == 0 ? L::of(item, 0) : local.extended(total, item, 0);
      }
    }
  }
  return totals;
}

template <int Across, class L, class Problem>
__global__ __launch_bounds__(tuning::wide_block) void reduce_wide_kernel(const WideLevel level, const Problem problem,
                                                                         typename Problem::Value* const next_level) {
  using Value = typename Problem::Value;
  using M = typename Problem::Monoid;
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const std::size_t groups = level.width / Across;
  const std::size_t number = thread_in_grid() / groups;
  const std::size_t group = thread_in_grid() - number * groups;
  WideTask task;
  if (number >= level.tasks() || !level.find(number, group == 0, task)) return;

  const auto totals = add_up_rows<Across>(L(problem.combine), problem.source, level.order, task.rows, group, groups);
  const std::size_t first = task.target * level.width + group * Across;
  if (task.is_piece) return put_run(Outputs<Value>{next_level}, first, totals);
  const auto result_of = problem.results();
  Run<typename Problem::Out, Across> results;
#pragma unroll
  for (int i = 0; i < Across; ++i)
    results.item[i].value = result_of(Padded<M>::wrap(totals.item[i].value), task.rows.count > 0);
  put_run(problem.sink, first, results);
}

template <class L, class Problem>
cudaError_t launch_wide_level(const WideLevel& level, const Problem& problem, void* next_level, cudaStream_t stream) {
  using Source = typename Problem::Input;
  constexpr int pack = Source::by_vectors ? Pack<typename Source::Item>::size : 1;
  const bool by_packs = problem.source.aligned() && level.width % pack == 0;
  const std::size_t threads = times(level.tasks(), by_packs ? level.width / pack : level.width);
  return launch(by_packs ? reduce_wide_kernel<pack, L, Problem> : reduce_wide_kernel<1, L, Problem>,
                divide_up(threads, tuning::wide_block), tuning::wide_block, 0, stream, level, problem,
                static_cast<typename Problem::Value*>(next_level));
}

template <class Source, class M, class Sink>
cudaError_t reduce_wide(WideLevel level, const PartProblem<Source, M, Sink>& problem, Spare spare,
                        cudaStream_t stream) {
  using Value = typename M::Value;
  static_assert(sizeof(Value) <= sizeof(PieceArrays::WidestValue));
  const PieceArrays arrays(spare, level.n, level.width);
  level.owners = arrays.owners;
  cudaError_t error = launch_wide_level<Lifting<M>>(level, problem, arrays.totals[0], stream);
  level.order = nullptr;
  for (level.level = 1; error == cudaSuccess && level.n >> level.level * tuning::piece_bits > 0; ++level.level) {
    const auto* const totals = reinterpret_cast<const Value*>(arrays.totals[(level.level + 1) % 2]);
    const PartProblem<Elements<Value>, M, Sink> of_totals{{totals}, problem.sink, problem.combine, problem.initial};
    error = launch_wide_level<Joining<M>>(level, of_totals, arrays.totals[level.level % 2], stream);
  }
  return error;
}

template <class Offset>
WideLevel level_0_of(const Segments<Offset>& segments, std::size_t width) {
  return {Integers::at(segments.offsets), segments.count, segments.n, width, nullptr};
}

inline WideLevel level_0_of(const PreparedIndices& prepared, std::size_t width) {
  return {Integers::at(prepared.offsets), prepared.parts, prepared.n, width, prepared.order};
}

}  // namespace
}  // namespace sumscan::detail
