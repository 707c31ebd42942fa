// A thread's run in a scan of any layout. It is read once for its total, and once more to replace it by its outputs.
#pragma once

#include <sumscan/detail/carries/link.cuh>
#include <sumscan/detail/operands/part_problem.cuh>
#include <sumscan/detail/threads/run.cuh>
#include <sumscan/detail/tiles/loader.cuh>
#include <sumscan/detail/tiles/run_outputs.cuh>

namespace sumscan::detail {
namespace {

template <class Problem>
using ScanCell = CellFor<LastItem<typename Problem::Input>, typename Problem::Out>;

template <class Problem>
using ScanFootprint = Footprint<typename Problem::Input, ScanCell<Problem>>;

template <class Problem>
using CarryOf = CarryMonoid<typename Problem::Monoid>;

/// Where a run lies in its tile. A tile is in memory's order, so the runs of a reverse scan step backwards.
struct RunPlace {
  int start;  // the cell of its first element
  int step;
  unsigned length;
  std::uint64_t ends = 0;

  /// This lane's run, if each lane in turn takes `items` of a slice's `count` elements.
  __device__ static RunPlace in_slice(unsigned count, unsigned items, bool reverse) {
    const unsigned skipped = lane_id() * items;
    return {static_cast<int>(reverse ? count - 1 - skipped : skipped), reverse ? -1 : 1,
            left_of(count, skipped, items)};
  }

  [[nodiscard]] __device__ int cell(unsigned i) const { return start + static_cast<int>(i) * step; }

  /// Returns body(this place). In a slice the step is 1 or -1, and as a constant it saves an instruction for each cell.
  template <class Body>
  __device__ auto with_known_step(const Body& body) const {
    return step > 0 ? body(RunPlace{start, 1, length, ends}) : body(RunPlace{start, -1, length, ends});
  }
};

/// MayEnd says whether parts can end in the run.
template <class Problem, class Staged, bool MayEnd = true>
struct ScanRun {
  using M = typename Problem::Monoid;
  using Value = typename M::Value;
  using Carry = CarryOf<Problem>;
  const Problem& problem;
  const Staged& staged;
  RunPlace place;

  __device__ auto operator()(unsigned i) const { return staged[place.cell(i)]; }

  [[nodiscard]] __device__ Cells<typename Problem::Out, ScanCell<Problem>> outputs() const {
    return {last_array(staged).in.first};
  }

  /// The total after the run's last end flag. A whole warp calls it, and its lanes read in step: starting at their own
  /// last ends, they might all meet in one bank.
  [[nodiscard]] __device__ Maybe<Carry> open_total() const {
    const unsigned closed = closed_by(place.ends);
    if (__all_sync(all_lanes, closed >= place.length)) return Padded<Carry>(for_carries(problem.combine)).identity();
    if constexpr (resumes<M>) {
      if (closed >= place.length) return Carry::identity();
      return Carry::of_run((*this)(closed), [&](const auto& take) {
#pragma unroll 6
        for (unsigned i = 1; i < place.length; ++i) {
          if (const auto item = (*this)(i); i > closed) take(item);
        }
      });
    } else {
      return close_parts(Lifting<M>(problem.combine), *this, 0, place.length, place.ends,
                         [](unsigned, const Value&) {});
    }
  }

  /// The prefixes are the totals of the first part's elements in earlier tiles, and in this tile's earlier threads.
  __device__ void finish(const Prefix<Carry>& tiles, const Prefix<Carry>& threads) const {
    const Lifting<M> local(problem.combine);
    const auto put = [&](unsigned i, const Value& value) { outputs()[place.cell(i)] = Problem::result(value); };
    const auto walk = [&](const auto& visit, bool continues, const Storage<Value>& total) {
      if constexpr (MayEnd) {
        walk_run(local, *this, 0, place.length, place.ends, visit, continues, total);
      } else {
        walk_open_run(local, *this, place.length, visit, continues, total);
      }
    };
    if constexpr (resumes<M>) {
      walk([&](unsigned i, const Value& total, bool /*is_end*/) { put(i, total); }, true,
           Carry::resumed(for_carries(problem.combine)(tiles.part[0], threads.part[0])));
    } else {
      const unsigned first_part = place.ends == 0 ? UINT32_MAX : first_closed_by(place.ends);
      auto output = outputs_of_run(problem, tiles, threads);
      const auto visit = [&](unsigned i, const Value& total, bool is_end) {
        put(i, output(total, !MayEnd || i < first_part, is_end));
      };
      walk(visit, false, blank<Value>());
    }
  }
};

}  // namespace
}  // namespace sumscan::detail
