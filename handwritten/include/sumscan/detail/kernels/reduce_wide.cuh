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

/// A thread's share of a row: some neighbouring columns, which may be a whole, aligned pack.
template <bool IsPack, class Source>
struct ColumnGroup {
  static constexpr int size = IsPack ? Pack<typename Source::Item>::size : Pack<typename Source::Value>::size;
  using Loaded = std::conditional_t<IsPack, typename Source::Loaded, Run<typename Source::Value, size>>;
  std::size_t width;
  std::size_t first;
  int columns = IsPack ? size : static_cast<int>(count_from(first, size, width));

  [[nodiscard]] __device__ Loaded load(const Source& source, std::size_t row) const {
    if constexpr (IsPack) {
      return source.template load<Fetch::aligned>(row * (width / size) + first / size);
    } else {
      const auto in = from(source, row * width + first);
      Loaded loaded;
#pragma unroll
      for (int i = 0; i < size; ++i) loaded.item[i].value = in[smaller(i, columns - 1)];
      return loaded;
    }
  }

  __device__ static typename Source::Value get([[maybe_unused]] const Source& source, const Loaded& loaded, int i) {
    if constexpr (IsPack) {
      return source.get(loaded, i);
    } else {
      return loaded.item[i].value;
    }
  }

  template <class Sink>
  __device__ void put(const Sink& sink, std::size_t row, const Run<typename Sink::Item, size>& items) const {
    if (columns == size) return put_run(sink, row * width + first, items);
#pragma unroll
    for (int i = 0; i < size - 1; ++i) {
      if (i < columns) sink.put(row * width + first + i, items.item[i].value);
    }
  }
};

/// The totals of one group of columns. They mean nothing if there are no rows.
template <class L, class Source, class Group>
__device__ Run<typename L::Value, Group::size> add_up_rows(const L& local, const Source& source,
                                                           const std::int32_t* order, RowRange rows,
                                                           const Group& group) {
  using Loaded = typename Group::Loaded;
  constexpr unsigned batch = divide_up(tuning::wide_loads, divide_up(sizeof(Loaded), vector_bytes));
  const auto count = static_cast<unsigned>(rows.count);
  auto totals = blank<Run<typename L::Value, Group::size>>().value;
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
      if (done + i < count) loaded.item[i].value = group.load(source, row);
    }
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
#pragma unroll
      for (int column = 0; column < Group::size && done + i < count; ++column) {
        auto& total = totals.item[column].value;
        const auto item = Group::get(source, loaded.item[i].value, column);
        total = done + i == 0 ? L::of(item, 0) : local.extended(total, item, 0);
      }
    }
  }
  return totals;
}

template <bool ByPacks, class L, class Problem>
__global__ __launch_bounds__(tuning::wide_block) void reduce_wide_kernel(const WideLevel level, const Problem problem,
                                                                         typename Problem::Value* const next_level) {
  using Group = ColumnGroup<ByPacks, typename Problem::Input>;
  take_turn_in_stream(gridDim.x <= tuning::brief_blocks, [] {});
  const std::size_t groups = divide_up(level.width, Group::size);
  const std::size_t number = thread_in_grid() / groups;
  const Group group{level.width, (thread_in_grid() - number * groups) * Group::size};
  WideTask task;
  if (number >= level.tasks() || !level.find(number, group.first == 0, task)) return;

  const auto totals = add_up_rows(L(problem.combine), problem.source, level.order, task.rows, group);
  if (task.is_piece) return group.put(Outputs<typename Problem::Value>{next_level}, task.target, totals);
  const auto result_of = problem.results();
  Run<typename Problem::Out, Group::size> results;
#pragma unroll
  for (int i = 0; i < Group::size; ++i)
    results.item[i].value =
        result_of(Padded<typename Problem::Monoid>::wrap(totals.item[i].value), task.rows.count > 0);
  group.put(problem.sink, task.target, results);
}

template <class L, class Problem>
cudaError_t launch_wide_level(const WideLevel& level, const Problem& problem, void* next_level, cudaStream_t stream) {
  using Source = typename Problem::Input;
  constexpr int pack = ColumnGroup<Source::by_vectors, Source>::size;
  const bool by_packs = problem.source.aligned() && level.width % pack == 0;
  const std::size_t threads =
      times(level.tasks(), divide_up(level.width, by_packs ? pack : ColumnGroup<false, Source>::size));
  return launch(by_packs ? reduce_wide_kernel<Source::by_vectors, L, Problem> : reduce_wide_kernel<false, L, Problem>,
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
