// The library by index, and on wide rows.
#include "tuned/pieces.cuh"

namespace sumscan::bench {
namespace {

template <class T>
auto layout_of(Tag<LayoutKind::indices> /*layout*/, const Call<T>& call) {
  return indices_of(call);
}

template <class T>
auto layout_of(Tag<LayoutKind::wide_indices> /*layout*/, const Call<T>& call) {
  return wide(indices_of(call), call.width);
}

template <class T>
auto layout_of(Tag<LayoutKind::wide_segments> /*layout*/, const Call<T>& call) {
  return wide(Segments{call.bounds.wide_offsets, call.parts, call.n / call.width}, call.width);
}

/// A reduction only reads these arrays.
template <class T>
auto layout_of(Tag<LayoutKind::prepared_indices> /*layout*/, const Call<T>& call) {
  const PreparedIndices prepared{const_cast<std::int32_t*>(call.bounds.order),
                                 const_cast<std::int32_t*>(call.bounds.offsets), call.n / call.width, call.parts};
  return wide(prepared, call.width);
}

struct ByIndex : Tuned {
  static constexpr Ops ops{Op::sum, Op::min, Op::max};
  static constexpr LayoutKinds layouts = layouts_for_reductions_only;

  /// The library takes every type. These few keep the build short.
  static constexpr bool takes(Op op, Type type) {
    return type == Type::f32 || (op == Op::sum && (type == Type::i32 || type == Type::f64 || type == Type::bf16));
  }

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    Plan plan{0, shape.layout == LayoutKind::indices ? 0 : 700U};
    with_layout<ByIndex, op, T>(shape.layout, [&](auto kind) {
      plan.workspace_bytes = bytes_with_spare(shape, layout_of(kind, Call<T>{shape}));
      return cudaSuccess;
    });
    return plan;
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    return with_layout<ByIndex, op, T>(call.layout, [&](auto kind) {
      return call_library(Tag<op>{}, workspace_with_spare(call), call, layout_of(kind, call));
    });
  }
};

}  // namespace

const Implementation& tuned_indices() { return as_piece<ByIndex>(); }

}  // namespace sumscan::bench
