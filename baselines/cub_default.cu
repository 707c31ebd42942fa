// CUB's device-wide algorithms, with their scratch allocated beforehand and 32-bit offsets wherever those suffice.
// A layout goes to the call that a user of CUB would reach for: by offsets where there is one, and otherwise by key.
#include <climits>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <sumscan/joined.hpp>

#include "cub_arguments.cuh"

namespace sumscan::bench {
namespace {

/// Before CCCL 2.8, scans and searches count their elements in an int.
constexpr bool counts_in_int = CUB_VERSION < 200800;

template <class In, class Value, class Operator, class Offset>
cudaError_t launch(const ReduceForm<In, Value, Operator>& form, Offset n, const CubScratch& scratch) {
  return cub::DeviceReduce::Reduce(scratch.memory, scratch.bytes, form.in, form.out, n, form.combine, form.initial,
                                   scratch.stream);
}

template <class In, class Value, class Transform, class Offset>
cudaError_t launch(const TransformedSumForm<In, Value, Transform>& form, Offset n, const CubScratch& scratch) {
#if CUB_VERSION >= 200400
  return cub::DeviceReduce::TransformReduce(scratch.memory, scratch.bytes, form.in, form.out, n, KnownPlus{},
                                            form.transform, Value(0), scratch.stream);
#else
  const auto terms = thrust::make_transform_iterator(form.in, form.transform);
  return launch(ReduceForm{terms, form.out, KnownPlus{}, Value(0)}, n, scratch);
#endif
}

template <Op op, class T, class Offset>
cudaError_t launch(const SearchForm<op, T>& form, Offset n, const CubScratch& scratch) {
  const auto search = [&](auto... arguments) {
    if constexpr (op == Op::argmin) {
      return cub::DeviceReduce::ArgMin(scratch.memory, scratch.bytes, form.in, arguments..., scratch.stream);
    } else {
      return cub::DeviceReduce::ArgMax(scratch.memory, scratch.bytes, form.in, arguments..., scratch.stream);
    }
  };
  if constexpr (counts_in_int) {
    return search(StoringIterator<cub::KeyValuePair<int, T>, StoreFound<T>>{{form.out, form.index}},
                  static_cast<int>(n));
  } else {
    return search(form.out, form.index, static_cast<std::int64_t>(n));
  }
}

template <class In, class Out, class Operator, class Offset>
cudaError_t launch(const InclusiveScanForm<In, Out, Operator>& form, Offset n, const CubScratch& scratch) {
  return cub::DeviceScan::InclusiveScan(scratch.memory, scratch.bytes, form.in, form.out, form.combine, n,
                                        scratch.stream);
}

template <class In, class Value, class Offset>
cudaError_t launch(const ExclusiveSumForm<In, Value>& form, Offset n, const CubScratch& scratch) {
  return cub::DeviceScan::ExclusiveSum(scratch.memory, scratch.bytes, form.in, form.out, n, scratch.stream);
}

template <Op op, class T>
auto cub_form_of(std::integral_constant<Op, op> tag, const Call<T>& call) {
  return form_of(tag, call);
}

/// CUB's reduce widens by itself, so narrow types keep their pointer and its vector loads.
template <class T>
auto cub_form_of(Tag<Op::sum> /*op*/, const Call<T>& call) {
  using Plus = std::conditional_t<std::is_arithmetic_v<T>, KnownPlus, cuda::std::plus<Result<T>>>;
  return ReduceForm{call.a, call.out, Plus{}, Result<T>(0)};
}

struct CubDefault : CubWithScratch<CubDefault> {
  static constexpr const char* name = "cub/default";
  static constexpr const char* idea = "cub::DeviceReduce and cub::DeviceScan, and their forms by offsets and by key";
  static constexpr Ops ops = reducing | scanning;
  // CUB promises the same bits from run to run for its reductions, and not for its float scans. Its reduction
  // by key is such a scan inside.
  static constexpr Determinism determinism = Determinism::run_to_run;
  static constexpr Ops determinism_except = scans | Ops{Op::reverse_scan, Op::linear_recurrence};
  static constexpr LayoutKinds determinism_except_in{LayoutKind::keys, LayoutKind::indices};
  using Types = AllTypes;

  static std::size_t depth(const Shape& shape) { return library_depth(shape.n); }

  template <Op op>
  static const char* refusal(const Shape& shape) {
    if (is_arg_extremum(op) && shape.n == 0) return "CUB gives an empty input the index 1, not -1";
    const bool overflows = counts_in_int && shape.n > INT_MAX && (scanning | arg_extrema).contains(op);
    return overflows ? "this version of CUB counts elements in 32 bits" : nullptr;
  }

  template <Op op, class T>
  static cudaError_t call_cub(const Call<T>& call, const CubScratch& scratch) {
    return with_fastest_offset(call.n, [&](auto n) { return launch(cub_form_of(Tag<op>{}, call), n, scratch); });
  }
};

[[maybe_unused]] const bool registered =
    register_implementation(Joined<as_piece<CubDefault>, cub_by_offsets, cub_by_key, cub_by_sorting>::whole());

}  // namespace
}  // namespace sumscan::bench
