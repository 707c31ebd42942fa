// The library's exact sums. The block size is a setting only to show that it changes no bit of a flat sum.
#include "common/library_kernel.cuh"

namespace sumscan::bench {
namespace {

struct Exact : LibraryKernel {
  static constexpr const char* name = "handwritten/exact";
  static constexpr const char* idea = "The true sum, rounded once: doubles while they are exact, else integers";
  static constexpr Ops ops = sum_and_dot;
  static constexpr LayoutKinds layouts{LayoutKind::flat, LayoutKind::rows, LayoutKind::indices};
  static constexpr LayoutKinds batch_invariant{LayoutKind::rows, LayoutKind::indices};
  using Types = TypeList<float, double, __half, __nv_bfloat16>;
  static constexpr Determinism determinism = Determinism::any_order;
  static constexpr Arithmetic arithmetic = Arithmetic::exact;
  static constexpr Setting block = powers_of_two(32, 1024, tuning::exact_block);

  static constexpr bool takes_layout(Op op, Type /*type*/, LayoutKind layout) {
    return op == Op::sum || layout != LayoutKind::indices;
  }

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    if (shape.layout == LayoutKind::indices) return {bytes_with_spare(shape, indices_of(Call<T>{shape})), 0};
    return {Workspace::bytes_for(shape.n), 0};
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    if (op == Op::sum && call.layout == LayoutKind::indices)
      return exact_sum(workspace_with_spare(call), call.a, call.out, indices_of(call), call.stream);
    Workspace& workspace = workspace_of(call);
    if (call.layout == LayoutKind::rows) {
      return detail::add_exactly(workspace, source_of<op>(call), call.out, Rows{call.parts, call.part_length},
                                 call.stream);
    }
    return detail::device_exact(workspace, source_of<op>(call), detail::Outputs<Result<T>>{call.out}, call.n,
                                call.stream, call.block);
  }
};
SUMSCAN_REGISTER(Exact);

}  // namespace
}  // namespace sumscan::bench
