// The thread layer. A run is the elements that one thread works through in turn. `at(i)` gives its i-th value, and
// `local` adds values up; see operands/local.cuh. Bit i of the run's end flags says that a part ends with element i.
#pragma once

#include <sumscan/detail/threads/warp.cuh>
#include <sumscan/tuning/bits.cuh>

namespace sumscan::detail {
namespace {

/// How many of a run's elements lie in parts that end in it.
__device__ inline unsigned closed_by(std::uint64_t ends) { return 64 - __clzll(static_cast<long long>(ends)); }

/// How many of them lie in the first such part; 0 if there is none.
__device__ inline unsigned first_closed_by(std::uint64_t ends) { return __ffsll(static_cast<long long>(ends)); }

/// The total of the item at `place`, and of the next ones, for each of which later(take) calls take(item).
template <class L, class Item, class Later>
__device__ __forceinline__ typename L::Value add_up_items([[maybe_unused]] const L& local, const Item& first,
                                                          [[maybe_unused]] unsigned place, const Later& later) {
  if constexpr (adds_up_runs<L>) {
    return L::of_run(first, later);
  } else {
    auto total = L::of(first, place);
    later([&](const Item& item) { total = local.extended(total, item, ++place); });
    return total;
  }
}

/// The total of the values from `first` up to `end`.
template <class L, class At>
__device__ Maybe<L> add_up_run(const L& local, const At& at, unsigned first, unsigned end) {
  if (first >= end) return Padded<L>(local).identity();
  return Padded<L>::wrap(add_up_items(local, at(first), first, [&](const auto& take) {
#pragma unroll 8
    for (unsigned i = first + 1; i < end; ++i) take(at(i));
  }));
}

/// The total of `count` elements that lie `step` apart in global memory.
template <class L, class Source>
__device__ Maybe<L> add_up_spaced(const L& local, const Source& source, unsigned count, std::size_t step) {
  using Item = decltype(source[0]);
  constexpr unsigned batch = tuning::loads_in_flight(sizeof(Item));
  const Padded<L> padded(local);
  Maybe<L> sum = padded.identity();
  const auto add_batch = [&](unsigned first, unsigned size) {
    Run<Item, batch> loaded;
    std::size_t index = first * step;
#pragma unroll
    for (unsigned i = 0; i < batch; index += ++i < size ? step : 0) loaded.item[i].value = source[index];
    const auto total = add_up_items(local, loaded.item[0].value, first, [&](const auto& take) {
#pragma unroll
      for (unsigned i = 1; i < batch; ++i) {
        if (i < size) take(loaded.item[i].value);
      }
    });
    sum = padded(sum, padded.wrap(total));
  };
  unsigned first = 0;
#pragma unroll 1
  for (; first + batch <= count; first += batch) add_batch(first, batch);
  if (first < count) add_batch(first, count - first);
  return sum;
}

/// For the `length` values from `first` on, calls visit(i, total of its part within the run up to i, whether the part
/// ends there), which may overwrite element i. Returns the total after the last end. The first part goes on from
/// `total` if it `continues`.
template <class L, class At, class Visit>
__device__ Maybe<L> walk_run(const L& local, const At& at, unsigned first, unsigned length, std::uint64_t ends,
                             const Visit& visit, bool continues = false,
                             Storage<typename L::Value> total = blank<typename L::Value>()) {
  using Item = decltype(at(0));
  constexpr unsigned stride = 6;  // One instruction turns the flags of so many elements into predicates.
  unsigned starts = static_cast<unsigned>(ends) << 1U | (continues ? 0U : 1U);
  auto later_starts = static_cast<unsigned>(ends >> 31U);
  const auto pass = [&](unsigned count) {
    starts = __funnelshift_r(starts, later_starts, count);
    later_starts >>= count;
    first += count;
  };
  const auto take = [&](unsigned i, const Item& item) {
    if ((starts & 1U << i) == 0) {
      total.value = local.extended(total.value, item, first + i);
    } else {
      total.value = L::of(item, first + i);
    }
    visit(first + i, total.value, (starts & 2U << i) != 0);
  };
  const unsigned end = first + length;
#pragma unroll 1
  for (; first + stride <= end; pass(stride)) {
    Run<Item, stride> items;
#pragma unroll
    for (unsigned i = 0; i < stride; ++i) items.item[i].value = at(first + i);
#pragma unroll
    for (unsigned i = 0; i < stride; ++i) take(i, items.item[i].value);
  }
#pragma unroll 1
  for (; first < end; pass(1)) take(0, at(first));
  return pick((starts & 1U) != 0, Padded<L>(local).identity(), Padded<L>::wrap(total.value));
}

/// Walks a run of one element or more in which no part ends. Without the flags, an element takes fewer instructions.
template <class L, class At, class Visit>
__device__ void walk_open_run(const L& local, const At& at, unsigned length, const Visit& visit, bool continues,
                              Storage<typename L::Value> total) {
  constexpr unsigned stride = 6;
  total.value = continues ? local.extended(total.value, at(0), 0) : L::of(at(0), 0);
  visit(0, total.value, false);
  const auto take = [&](unsigned i, const auto& item) {
    visit(i, total.value = local.extended(total.value, item, i), false);
  };
  unsigned first = 1;
#pragma unroll 1
  for (; first + stride <= length; first += stride) {
    Run<decltype(at(0)), stride> items;
#pragma unroll
    for (unsigned i = 0; i < stride; ++i) items.item[i].value = at(first + i);
#pragma unroll
    for (unsigned i = 0; i < stride; ++i) take(first + i, items.item[i].value);
  }
#pragma unroll 1
  for (; first < length; ++first) take(first, at(first));
}

/// Calls close(i, total within the run) where a part ends, and returns the total after the last end. A whole warp
/// calls it.
template <class L, class At, class Close>
__device__ Maybe<L> close_parts(const L& local, const At& at, unsigned first, unsigned length, std::uint64_t ends,
                                const Close& close) {
  if (!__any_sync(all_lanes, ends != 0)) return add_up_run(local, at, first, first + length);
  return walk_run(local, at, first, length, ends, [&](unsigned i, const typename L::Value& total, bool is_end) {
    if (is_end) close(i, total);
  });
}

}  // namespace
}  // namespace sumscan::detail
