// The three loops that work out any operation's right answers in any layout, and judge outputs where they lie.
#pragma once

#include <sumscan/reference/evaluator.hpp>
#include <sumscan/reference/team.cuh>
#include <utility>

namespace sumscan::bench {

template <class List>
struct NumbersOf;
template <class... T>
struct NumbersOf<TypeList<T...>> {
  using Type = std::index_sequence_for<T...>;
};

/// The total of some neighbouring terms, or of those since the last start of a part among them.
template <class Reference>
struct SincePartStart {
  Reference total;  // first, so that it can be read where the types are erased
  bool has_start;

  __host__ __device__ static SincePartStart none() { return {Reference::none(), false}; }
  __host__ __device__ void absorb(const SincePartStart& later) {
    if (later.has_start) {
      *this = later;
    } else {
      total.absorb(later.total);
    }
  }
};

template <class Definition, class Inputs, class Outputs, class = typename NumbersOf<Inputs>::Type,
          class = typename NumbersOf<Outputs>::Type>
struct Passes;

template <class Definition, class... In, class... Out, std::size_t... input, std::size_t... output>
struct Passes<Definition, TypeList<In...>, TypeList<Out...>, std::index_sequence<input...>,
              std::index_sequence<output...>> {
  using Reference = decltype(Definition::term(std::size_t{}, In{}...));
  using State = SincePartStart<Reference>;

  struct Tally {
    __host__ __device__ static void run(const Sheet& sheet, std::size_t piece) {
      const std::size_t chunk = sheet.listed > 0 ? sheet.list[piece] : sheet.chunks.of_piece(piece);
      PartFinder finder(sheet.parts);
      const State total = team::walk(
          sheet.chunks.start_of(chunk), sheet.chunks.start_of(chunk + 1), State::none(),
          [&](std::size_t step) { return term(sheet, finder, step); }, [](std::size_t, const State&, const State&) {});
      if (team::rank() == 0) static_cast<State*>(sheet.totals)[chunk] = total;
    }
  };

  struct Carry {
    __host__ __device__ static void run(const Sheet& sheet, std::size_t /*piece*/) {
      auto* const before = static_cast<State*>(sheet.before);
      const State total = team::walk(
          0, sheet.chunks.count(), State::none(),
          [&](std::size_t chunk) { return static_cast<const State*>(sheet.totals)[chunk]; },
          [&](std::size_t chunk, const State& earlier, const State&) { before[chunk] = earlier; });
      if (team::rank() == 0) before[sheet.chunks.count()] = total;
    }
  };

  /// A piece is a chunk of the input, or the one total of a flat layout.
  struct Judge {
    __host__ __device__ static void run(const Sheet& sheet, std::size_t piece) {
      const auto* const before = static_cast<const State*>(sheet.before);
      const std::size_t chunk = sheet.chunks.of_piece(piece);
      const std::size_t first = sheet.chunks.start_of(chunk);
      const std::size_t end = sheet.chunks.start_of(chunk + 1);
      PartFinder finder(sheet.parts);
      Finding own = Finding::none();
      if (gives_totals && sheet.parts.is_flat()) {
        if (team::rank() == 0) judge_total(own, sheet, 0, before[sheet.chunks.count()].total);
      } else {
        team::walk(
            first, end, before[chunk], [&](std::size_t step) { return term(sheet, finder, step); },
            [&](std::size_t step, const State& earlier, const State& through) {
              judge_step(own, sheet, finder, step, earlier.total, through.total);
            });
        if constexpr (gives_totals) judge_empty_parts(own, sheet, piece);
      }

      Finding all = Finding::none();
      if (team::any(sheet.thorough || own.first_bad != nowhere)) team::add_in_order(all, own);
      if (team::rank() == 0) sheet.findings[chunk] = all;
      if (team::rank() == 0 && all.first_bad != nowhere) *sheet.alarm = 1;
      // For the next call, while the outputs are in the cache.
      for (std::size_t step = first + team::rank(); step < end && !gives_totals && sheet.poisons; step += team::size)
        spoil(sheet, index_at(sheet, finder, step));
    }
  };

 private:
  static constexpr bool gives_totals = Definition::extent == Extent::total;
  static constexpr std::size_t spacing = Definition::interleaved ? sizeof...(In) : 1;

  // A step counts positions in the direction in which the operation joins its terms.
  __host__ __device__ static std::size_t index_at(const Sheet& sheet, PartFinder& finder, std::size_t step) {
    return finder.index_of(Definition::backwards ? sheet.n - 1 - step : step);
  }
  __host__ __device__ static Place place_at(const Sheet& sheet, PartFinder& finder, std::size_t step) {
    Place place = finder.place_of(Definition::backwards ? sheet.n - 1 - step : step);
    if (Definition::backwards) place.rank = place.length - 1 - place.rank;
    return place;
  }

  template <class T>
  __host__ __device__ static T element(const void* array, std::size_t index) {
    return static_cast<const T*>(array)[index * spacing];
  }

  __host__ __device__ static State term(const Sheet& sheet, PartFinder& finder, std::size_t step) {
    const std::size_t rank = place_at(sheet, finder, step).rank;
    const std::size_t index = index_at(sheet, finder, step);
    return {Definition::term(rank, element<In>(sheet.inputs[input], index)...), rank == 0 && step > 0};
  }

  __host__ __device__ static void spoil(const Sheet& sheet, std::size_t index) {
    ((static_cast<Out*>(sheet.outputs[output])[index * spacing] = poisoned<Out>()), ...);
  }

  __host__ __device__ static void judge_step(Finding& finding, const Sheet& sheet, PartFinder& finder, std::size_t step,
                                             const Reference& earlier, const Reference& through) {
    const Place place = place_at(sheet, finder, step);
    if constexpr (gives_totals) {
      if (place.rank + 1 == place.length) judge_total(finding, sheet, place.part, through);
    } else {
      Reference right = through;
      if (Definition::extent == Extent::exclusive_prefixes) right = place.rank > 0 ? earlier : Reference::none();
      if (sheet.copies) right = term(sheet, finder, step).total;
      (judge_output<output, Out>(finding, sheet, index_at(sheet, finder, step), right), ...);
      if constexpr (Definition::is_running_sum) {
        if (sheet.thorough) note_monotony<In..., Out...>(finding, sheet, finder, step, place.rank);
      }
    }
  }

  __host__ __device__ static void judge_total(Finding& finding, const Sheet& sheet, std::size_t part,
                                              const Reference& reference) {
    const std::size_t index = sheet.parts.output_of(part);
    (judge_output<output, Out>(finding, sheet, index, reference), ...);
    if (sheet.poisons) spoil(sheet, index);
  }

  __host__ __device__ static void judge_empty_parts(Finding& finding, const Sheet& sheet, std::size_t piece) {
    const Parts& parts = sheet.parts;
    const std::size_t share = divide_up(parts.count, sheet.chunks.count());
    for (std::size_t part = piece * share + team::rank(); part < (piece + 1) * share && part < parts.count;
         part += team::size) {
      if (parts.start_of(part) == parts.start_of(part + 1)) judge_total(finding, sheet, part, Reference::none());
    }
  }

  template <std::size_t number, class T>
  __host__ __device__ static void judge_output(Finding& finding, const Sheet& sheet, std::size_t index,
                                               const Reference& reference) {
    const T actual = element<T>(sheet.outputs[number], index);
    const bool good = reference.accepts(OutputNumber<number>{}, actual, sheet.tolerance);
    if (good && !sheet.thorough) return;

    const Mark mark = reference.mark(OutputNumber<number>{}, actual);
    const std::size_t length = gives_totals ? sheet.parts.count : sheet.n;
    Finding one = Finding::none();
    one.error = mark.error;
    one.ulps = mark.ulps;
    one.hash = scramble(scramble(number * length + index) ^ bits_of(actual));
    if (!good) {
      one.first_bad = index;
      one.expected = mark.expected;
      one.actual = Value::of(actual);
      one.bad_output = number;
      one.excuses = mark.excuses;
    }
    finding.absorb(one);
  }

  template <class T, class R>
  __host__ __device__ static void note_monotony(Finding& finding, const Sheet& sheet, PartFinder& finder,
                                                std::size_t step, std::size_t rank) {
    const auto input_at = [&](std::size_t at) {
      return static_cast<double>(element<T>(sheet.inputs[0], index_at(sheet, finder, at)));
    };
    finding.negative_input |= !(input_at(step) >= 0);
    if (rank == 0) return;
    const R sum = element<R>(sheet.outputs[0], index_at(sheet, finder, step));
    const R previous = element<R>(sheet.outputs[0], index_at(sheet, finder, step - 1));
    const double added = input_at(Definition::extent == Extent::exclusive_prefixes ? step - 1 : step);
    finding.decreases += sum < previous ? 1 : 0;
    finding.rises_at_zeros += added == 0 && sum > previous ? 1 : 0;
  }
};

/// A large reference would take so many registers that only one block fits a multiprocessor, so it is bound for two.
template <class State>
constexpr unsigned launch_bound = (sizeof(State) > 80 ? 2 : 1) * team::block_size;

template <class Loop, class State>
__global__ __launch_bounds__(launch_bound<State>) void pass_kernel(const __grid_constant__ Sheet sheet) {
  Loop::run(sheet, blockIdx.x);
}

template <class Loop, class State>
Pass pass_of() {
  return {[](const Sheet& sheet, std::size_t piece) { Loop::run(sheet, piece); },
          [](const Sheet& sheet, std::size_t pieces, cudaStream_t stream) {
            pass_kernel<Loop, State><<<pieces, team::block_size, 0, stream>>>(sheet);
          }};
}

}  // namespace sumscan::bench
