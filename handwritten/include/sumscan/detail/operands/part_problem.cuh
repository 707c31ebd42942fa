// What a call with a layout asks for, apart from the layout.
#pragma once

#include <sumscan/detail/operands/carried_affine.cuh>
#include <sumscan/detail/operands/local.cuh>
#include <sumscan/detail/operands/views.cuh>

namespace sumscan::detail {
namespace {

template <class Source, class M, class Sink>
struct PartProblem {
  using Input = Source;
  using Monoid = M;
  using Value = typename M::Value;
  using Out = typename Sink::Item;
  Source source;
  Sink sink;
  M combine;
  Initial<M> initial;        // It goes before every part.
  Initial<M> if_empty = {};  // A reduction gives this for a part with no elements, or else the identity.
  bool exclusive = false;
  bool reverse = false;

  __device__ static Out result(const Value& value) { return number_cast<Out>(M::lower(value)); }

  /// Returns result_of(total, has_elements), which gives a reduction's result for one part.
  __device__ auto results() const {  // NOLINT(modernize-use-nodiscard): for the host, CUDA 12 makes this return void.
    const Padded<M> padded(combine);
    return
        [padded, start = initial.get(padded), empty = if_empty.get(padded)](const Maybe<M>& total, bool has_elements) {
          return result(padded.unwrap(!has_elements ? empty : lifts_results<M> ? padded(start, total) : total));
        };
  }

  /// Returns put(i, total, has_elements), which stores that result for the part first + i.
  __device__ auto results_from(std::size_t first) const {
    return [out = from(sink, first), result_of = results()](std::ptrdiff_t i, const Maybe<M>& total,
                                                            bool has_elements = true) {
      out.put(i, result_of(total, has_elements));
    };
  }
};

/// The kernels for small problems unroll their runs, which larger values or costly monoids would make too long.
template <class M>
constexpr bool suits_direct_kernels = sizeof(typename M::Value) <= 8 && !adds_up_runs<M> && !resumes<M>;

/// Where in memory so many of n elements begin, if they begin at `first` in a scan's order.
__device__ inline std::size_t lowest_of(std::size_t first, std::size_t count, std::size_t n, bool reverse) {
  return reverse ? n - first - count : first;
}

}  // namespace
}  // namespace sumscan::detail
