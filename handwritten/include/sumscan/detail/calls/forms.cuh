// Each public call as a source, a monoid and a sink.
#pragma once

#include <sumscan/detail/calls/layout_calls.cuh>
#include <sumscan/detail/calls/spare_calls.cuh>
#include <sumscan/detail/kernels/flat_launches.cuh>
#include <sumscan/detail/operands/affine.cuh>
#include <sumscan/detail/operands/arg_extreme.cuh>
#include <sumscan/detail/operands/arguments.cuh>
#include <sumscan/layouts.cuh>

namespace sumscan::detail {
namespace {

/// A result is `initial`, if that exists, and then the elements. Where there are none, it is `if_empty`.
template <class Source, class Sink, class Layout, class M>
cudaError_t reduce_into(Workspace& workspace, const Source& source, const Sink& sink, const Layout& layout,
                        const M& combine, const Initial<M>& initial, const Initial<M>& if_empty, cudaStream_t stream) {
  if constexpr (has_parts<Layout>) {
    const PartProblem<Source, M, Sink> problem{source, sink, combine, initial, if_empty};
    if constexpr (needs_spare<Layout>) {
      return device_reduce_with_spare(workspace, layout, problem, stream);
    } else {
      return device_reduce_parts(workspace, layout, problem, stream);
    }
  } else {
    const ReduceProblem<Source, M, ResultOf<M>, Sink> problem{source, sink, layout, combine,
                                                              layout == 0 ? if_empty : initial};
    return device_reduce(workspace, problem, stream);
  }
}

template <class T, class Source, class Out, class Layout>
cudaError_t add_up(Workspace& workspace, const Source& source, const Out& out, const Layout& layout,
                   cudaStream_t stream) {
  using M = Adder<T>;
  // Starting from +0 would spoil a sum of -0s.
  return reduce_into(workspace, source, sink_for<T>(out), layout, M{}, {}, starting_from<M>(T{}), stream);
}

template <class A, class B, class Out, class Layout>
cudaError_t add_products(Workspace& workspace, const A& a, const B& b, const Out& out, const Layout& layout,
                         cudaStream_t stream) {
  const auto products = products_of(a, b);
  return add_up<Working<typename decltype(products)::Factor, Out>>(workspace, products, out, layout, stream);
}

template <class In, class Out, class Layout, class Op, class Given>
cudaError_t reduce_from(Workspace& workspace, const In& in, const Out& out, const Layout& layout, Op op,
                        const Given& initial, cudaStream_t stream) {
  using T = OperandType<In, Out>;
  using M = MonoidFor<T, Op>;
  const Initial<M> start = starting_from<M>(initial);
  if (!start.exists) return cudaErrorInvalidValue;
  return reduce_into(workspace, source_for(in), sink_for<T>(out), layout, M{op}, start, start, stream);
}

template <class Op, class In, class ValueOut, class IndexOut, class Layout>
cudaError_t find_extreme(Workspace& workspace, const In& in, const ValueOut& value, const IndexOut& index,
                         const Layout& layout, cudaStream_t stream) {
  using T = ValueOf<In>;
  static_assert(is_real<T>, "argmin and argmax take integers and floats");
  static_assert(!needs_spare<Layout>, "argmin and argmax take neither Indices nor a wide layout");
  static_assert(!is_real<ValueOf<IndexOut>> || sizeof(ValueOf<IndexOut>) == 8, "the index has 64 bits");
  [[maybe_unused]] const Numbered<decltype(source_for(in))> source{source_for(in)};
  const PlacedOutputs<T, decltype(sink_for<T>(value)), decltype(sink_for<std::int64_t>(index))> sink{
      sink_for<T>(value), sink_for<std::int64_t>(index)};
  if constexpr (has_parts<Layout>) {
    return reduce_into(workspace, source_for(in), sink, layout, ArgExtreme<T, Op>{}, {}, {}, stream);
  } else if constexpr (sizeof(T) > 4) {
    return reduce_into(workspace, source, sink, layout, ArgExtreme<T, Op>{}, {}, {}, stream);
  } else {
    if (layout > 0 && layout <= most_packed_elements)
      return reduce_into(workspace, source, sink, layout, PackedArgExtreme<T, Op>{}, {}, {}, stream);
    using Problem =
        ReduceProblem<std::decay_t<decltype(source)>, ArgExtreme<T, Op>, void, std::decay_t<decltype(sink)>>;
    return device_reduce<tuning::last_reduce_shape>(workspace, Problem{source, sink, layout, {}, {}}, stream);
  }
}

template <class... Ins>
constexpr bool are_floats = (std::is_floating_point_v<result_t<ValueOf<Ins>>> && ...);

template <class Source, class Out, class Layout>
cudaError_t add_exactly(Workspace& workspace, const Source& source, const Out& out, const Layout& layout,
                        cudaStream_t stream) {
  using Result = typename TermsOf<Source>::Result;
  static_assert(stores_as_is<Result, Out>, "an exact result has the type result_t<T>");
  [[maybe_unused]] const auto sink = sink_for<Result>(out);
  if constexpr (is_indices<Layout>) {
    return add_up<Result>(workspace, source, out, layout, stream);  // which is always exact
  } else if constexpr (has_parts<Layout>) {
    if (const cudaError_t error = check_parts(workspace, extent_of(layout), source, sink, layout.count)) return error;
    return layout.count == 0 ? cudaSuccess : device_exact_rows(workspace, source, sink, layout, stream);
  } else {
    return device_exact(workspace, source, sink, layout, stream);
  }
}

template <class In, class KeysIn, class KeysOut, class Out, class CountOut, class M>
cudaError_t reduce_by_keys(Workspace& workspace, const Keys<KeysIn>& keys, const In& in, const KeysOut& keys_out,
                           const Out& out, const CountOut& count_out, const M& combine, cudaStream_t stream) {
  auto source = source_for(in);
  auto sink = sink_for<ResultOf<M>>(out);
  auto key_sink = sink_for<ValueOf<KeysIn>>(keys_out);
  auto count_sink = sink_for<std::int64_t>(count_out);
  if (const cudaError_t error = check_parts(workspace, extent_of(keys), source, sink, keys.n)) return error;
  if (count_sink.is_null() || (keys.n > 0 && key_sink.is_null())) return cudaErrorInvalidValue;
  const PartProblem<decltype(source), M, decltype(sink)> problem{source, sink, combine, {}};
  const KeyOutputs<decltype(key_sink), decltype(count_sink)> others{key_sink, count_sink};
  return reduce_keys(keys, problem, others, workspace.scratch(), stream);
}

template <class Layout>
constexpr bool is_reversed = false;
template <class Layout>
constexpr bool is_reversed<Reversed<Layout>> = true;

/// A layout without its direction. Anything else is a number of elements.
template <class Layout>
auto undirected(const Layout& layout) {
  if constexpr (is_reversed<Layout>) {
    return layout.layout;
  } else if constexpr (has_parts<Layout>) {
    return layout;
  } else {
    const std::size_t n = layout;
    return n;
  }
}

/// The monoid needs no initial value, even where there are no elements.
template <class M, class In, class Sink, class Layout>
cudaError_t reduce_floats(Workspace& workspace, const In& in, const Sink& sink, const Layout& layout,
                          cudaStream_t stream) {
  static_assert(are_floats<In>, "mean, var and logsumexp take floats");
  static_assert(!is_reversed<Layout> && !is_keys<Layout>, "mean, var and logsumexp take neither a direction nor Keys");
  return reduce_into(workspace, source_for(in), sink, undirected(layout), M{}, {}, {}, stream);
}

template <bool Inclusive, class Source, class Sink, class Layout, class M>
cudaError_t scan_into(Workspace& workspace, const Source& source, const Sink& sink, const Layout& layout,
                      const M& combine, const Initial<M>& initial, cudaStream_t stream) {
  auto shape = undirected(layout);
  static_assert(!needs_spare<decltype(shape)>, "a scan takes neither Indices nor a wide layout");
  if constexpr (has_parts<decltype(shape)>) {
    const PartProblem<Source, M, Sink> problem{source, sink, combine, initial, {}, !Inclusive, is_reversed<Layout>};
    return device_scan_parts<Inclusive, is_reversed<Layout>>(workspace, shape, problem, stream);
  } else {
    const ScanProblem<Inclusive, is_reversed<Layout>, Source, M, Sink> problem{source, sink, shape, combine};
    return device_scan(workspace, problem, initial, stream);
  }
}

template <bool Inclusive, class In, class Out, class Layout, class M>
cudaError_t scan(Workspace& workspace, const In& in, const Out& out, const Layout& layout, const M& combine,
                 const Initial<M>& initial, cudaStream_t stream) {
  return scan_into<Inclusive>(workspace, source_for(in), sink_for<ResultOf<M>>(out), layout, combine, initial, stream);
}

template <class A, class B, class Out, class Layout>
cudaError_t recur(Workspace& workspace, const A& a, const B& b, const Out& out, const Layout& layout,
                  cudaStream_t stream) {
  static_assert(are_floats<A, B>, "linear_recurrence takes floats");
  using T = Working<std::common_type_t<result_t<ValueOf<A>>, result_t<ValueOf<B>>>, Out>;
  const Steps<T, decltype(source_for(a)), decltype(source_for(b))> steps{source_for(a), source_for(b)};
  return scan_into<true>(workspace, steps, sink_for<T>(out), layout, Composition<T>{}, {}, stream);
}

template <bool Inclusive, class M, class In, class Out, class Layout>
cudaError_t scan_sums(Workspace& workspace, const In& in, const Out& out, const Layout& layout, cudaStream_t stream) {
  const Initial<M> initial = Inclusive ? Initial<M>{} : starting_from<M>(ResultOf<M>{});
  return scan<Inclusive>(workspace, in, out, layout, M{}, initial, stream);
}

template <bool Inclusive, class In, class Out, class Layout>
cudaError_t scan_in_double(Workspace& workspace, const In& in, const Out& out, const Layout& layout,
                           cudaStream_t stream) {
  static_assert(std::is_same_v<result_t<ValueOf<In>>, float> && stores_as_is<float, Out>,
                "the accurate scans take float or half precision, and give float");
  return scan_sums<Inclusive, BuiltInMonoid<float, Plus, double>>(workspace, in, out, layout, stream);
}

template <bool Inclusive, class In, class Out, class Layout, class Op, class Given>
cudaError_t scan_from(Workspace& workspace, const In& in, const Out& out, const Layout& layout, Op op,
                      const Given& initial, cudaStream_t stream) {
  using M = ScanMonoidFor<OperandType<In, Out>, Op>;
  const Initial<M> start = starting_from<M>(initial);
  return start.exists ? scan<Inclusive>(workspace, in, out, layout, M{op}, start, stream) : cudaErrorInvalidValue;
}

}  // namespace
}  // namespace sumscan::detail
