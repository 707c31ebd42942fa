// The library's means, variances and sums of exponentials, and its running products, maxima and sums of exponentials.
#include "tuned/pieces.cuh"

namespace sumscan::bench {
namespace {

template <Op op, class T, class Extent>
cudaError_t call_in(Extent extent, Workspace& workspace, const Call<T>& call) {
  if constexpr (op == Op::mean) return mean(workspace, call.a, call.out, extent, call.stream);
  if constexpr (op == Op::var) return var(workspace, call.a, call.out, extent, 0, call.stream);
  if constexpr (op == Op::logsumexp) return logsumexp(workspace, call.a, call.out, extent, call.stream);
  if constexpr (op == Op::cumprod) return cumprod(workspace, call.a, call.out, extent, call.stream);
  if constexpr (op == Op::cummax) return cummax(workspace, call.a, call.out, extent, call.stream);
  if constexpr (op == Op::logcumsumexp) return logcumsumexp(workspace, call.a, call.out, extent, call.stream);
}

// The quick program has no case that needs these.
[[maybe_unused]] std::size_t extent_of(Tag<LayoutKind::flat> /*layout*/, const Shape& shape) { return shape.n; }
[[maybe_unused]] Rows extent_of(Tag<LayoutKind::rows> /*layout*/, const Shape& shape) {
  return {shape.parts, shape.part_length};
}
[[maybe_unused]] Columns extent_of(Tag<LayoutKind::columns> /*layout*/, const Shape& shape) {
  return {shape.part_length, shape.parts};
}

struct Statistics : TunedInParts<Statistics> {
  static constexpr Ops ops = statistics | running_statistics;
  static constexpr LayoutKinds layouts{LayoutKind::flat, LayoutKind::rows, LayoutKind::columns};

  // The library takes every type of float in every layout. These few keep the build short.
  static constexpr bool takes(Op /*op*/, Type type) { return type == Type::f32 || type == Type::bf16; }
  static constexpr bool takes_layout(Op /*op*/, Type type, LayoutKind layout) {
    return type == Type::f32 || layout == LayoutKind::rows;
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    return with_layout<Statistics, op, T>(
        call.layout, [&](auto layout) { return call_in<op>(extent_of(layout, call), workspace_of(call), call); });
  }
};

}  // namespace

const Implementation& tuned_statistics() { return as_piece<Statistics>(); }

}  // namespace sumscan::bench
