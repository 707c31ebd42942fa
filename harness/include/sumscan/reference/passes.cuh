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
      Finder finder(sheet.parts, sheet.n);
      const State total = team::add_up<State>(
          sheet.chunks.start_of(chunk), sheet.chunks.start_of(chunk + 1),
          [&](std::size_t start, unsigned length) { return total_of(sheet, finder, start, length); });
      if (team::rank() == 0) static_cast<State*>(sheet.totals)[chunk] = total;
    }
  };

  struct Carry {
    __host__ __device__ static void run(const Sheet& sheet, std::size_t /*piece*/) {
      const auto* const totals = static_cast<const State*>(sheet.totals);
      auto* const before = static_cast<State*>(sheet.before);
      if (team::rank() == 0) before[0] = State::none();
      team::walk(
          0, sheet.chunks.count(), State::none(),
          [&](std::size_t start, unsigned length) {
            State total = State::none();
            for (unsigned k = 0; k < length; ++k) total.absorb(totals[start + k]);
            return total;
          },
          [&](std::size_t start, unsigned length, State through) {
            for (unsigned k = 0; k < length; ++k) {
              through.absorb(totals[start + k]);
              before[start + k + 1] = through;
            }
          });
    }
  };

  /// A piece is a chunk of the input, or the one total of a flat layout.
  struct Judge {
    __host__ __device__ static void run(const Sheet& sheet, std::size_t piece) {
      const auto* const before = static_cast<const State*>(sheet.before);
      const std::size_t chunk = sheet.chunks.of_piece(piece);
      const std::size_t first = sheet.chunks.start_of(chunk);
      const std::size_t end = sheet.chunks.start_of(chunk + 1);
      Finder finder(sheet.parts, sheet.n);
      Finding own = Finding::none();
      if (gives_totals && sheet.parts.is_flat()) {
        if (team::rank() == 0) judge_total(own, sheet, 0, before[sheet.chunks.count()].total);
      } else {
        team::walk(
            first, end, before[chunk],
            [&](std::size_t start, unsigned length) { return total_of(sheet, finder, start, length); },
            [&](std::size_t start, unsigned length, const State& earlier) {
              // Only a run's first stretch can go on with an earlier part.
              for_each_stretch(finder, start, length, [&](const Stretch& stretch) {
                judge_stretch(own, sheet, finder, stretch, stretch.rank > 0 ? earlier.total : Reference::none());
              });
            });
        if constexpr (gives_totals) judge_empty_parts(own, sheet, piece);
      }

      Finding all = Finding::none();
      if (team::any(sheet.thorough || own.first_bad != nowhere)) team::add_in_order(all, own);
      if (team::rank() == 0) sheet.findings[chunk] = all;
      if (team::rank() == 0 && all.first_bad != nowhere) *sheet.alarm = 1;
      // For the next call, while the outputs are in the cache.
      for (std::size_t step = first + team::rank(); step < end && !gives_totals && sheet.poisons; step += team::size)
        spoil(sheet, finder.index_at(finder.stretch_at(step, 1), 0));
    }
  };

 private:
  using Finder = PartFinder<Definition::backwards>;
  static constexpr bool gives_totals = Definition::extent == Extent::total;
  static constexpr std::size_t spacing = Definition::interleaved ? sizeof...(In) : 1;

  template <class T>
  __host__ __device__ static T element(const void* array, std::size_t index) {
    return static_cast<const T*>(array)[index * spacing];
  }

  template <class Visit>
  __host__ __device__ static void for_each_stretch(Finder& finder, std::size_t start, unsigned length,
                                                   const Visit& visit) {
    for (unsigned done = 0; done < length;) {
      const Stretch stretch = finder.stretch_at(start + done, length - done);
      visit(stretch);
      done += stretch.length;
    }
  }

  __host__ __device__ static Reference term(const Sheet& sheet, const Finder& finder, const Stretch& stretch,
                                            unsigned k) {
    const std::size_t index = finder.index_at(stretch, k);
    return Definition::term(stretch.rank + k, element<In>(sheet.inputs[input], index)...);
  }

  /// The loop has no search in it, so that its loads can all be under way at once.
  __host__ __device__ static void absorb_terms(Reference& total, const Sheet& sheet, const Finder& finder,
                                               const Stretch& stretch) {
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
    for (unsigned k = 0; k < stretch.length; ++k) total.absorb(term(sheet, finder, stretch, k));
  }

  __host__ __device__ static State total_of(const Sheet& sheet, Finder& finder, std::size_t start, unsigned length) {
    State state = State::none();
    for_each_stretch(finder, start, length, [&](const Stretch& stretch) {
      if (stretch.rank == 0) state = {Reference::none(), true};
      absorb_terms(state.total, sheet, finder, stretch);
    });
    return state;
  }

  __host__ __device__ static void spoil(const Sheet& sheet, std::size_t index) {
    ((static_cast<Out*>(sheet.outputs[output])[index * spacing] = poisoned<Out>()), ...);
  }

  /// `through` starts as the total of the part's earlier terms.
  __host__ __device__ static void judge_stretch(Finding& finding, const Sheet& sheet, const Finder& finder,
                                                const Stretch& stretch, Reference through) {
    if constexpr (gives_totals) {
      if (!stretch.ends_part) return;
      absorb_terms(through, sheet, finder, stretch);
      judge_total(finding, sheet, stretch.part, through);
    } else {
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
      for (unsigned k = 0; k < stretch.length; ++k) {
        const Reference own = term(sheet, finder, stretch, k);
        Reference right = through;
        through.absorb(own);
        if (Definition::extent == Extent::inclusive_prefixes) right = through;
        if (sheet.copies) right = own;
        (judge_output<output, Out>(finding, sheet, finder.index_at(stretch, k), right), ...);
        if constexpr (Definition::is_running_sum) {
          if (sheet.thorough) note_monotony<In..., Out...>(finding, sheet, finder, stretch, k);
        }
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
  __host__ __device__ static void note_monotony(Finding& finding, const Sheet& sheet, const Finder& finder,
                                                const Stretch& stretch, std::ptrdiff_t k) {
    const auto input_at = [&](std::ptrdiff_t at) {
      return static_cast<double>(element<T>(sheet.inputs[0], finder.index_at(stretch, at)));
    };
    finding.negative_input |= !(input_at(k) >= 0);
    if (stretch.rank + k == 0) return;
    const R sum = element<R>(sheet.outputs[0], finder.index_at(stretch, k));
    const R previous = element<R>(sheet.outputs[0], finder.index_at(stretch, k - 1));
    const double added = input_at(Definition::extent == Extent::exclusive_prefixes ? k - 1 : k);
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
