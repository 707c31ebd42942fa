// handwritten/tuned takes minutes to compile, so each file in this folder compiles a piece of it.
#pragma once

#include <sumscan/joined.hpp>

#include "tuned/calls.cuh"

namespace sumscan::bench {

const Implementation& tuned_scans();
const Implementation& tuned_users_forms();
const Implementation& tuned_rows();
const Implementation& tuned_columns();
const Implementation& tuned_segments();
const Implementation& tuned_keys();
const Implementation& tuned_indices();
const Implementation& tuned_statistics();

/// What all pieces declare.
struct Tuned : LibraryKernel {
  static constexpr const char* name = "handwritten/tuned";
  static constexpr const char* idea = "The kernel library: its shape chosen by size, the same bits everywhere";
  static constexpr int ladder_step = 100;
  static constexpr bool monotonic = true;
  static constexpr LayoutKinds batch_invariant = LayoutKinds{LayoutKind::rows, LayoutKind::indices} | wide_layouts;
  using Types = AllTypes;

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    Workspace& workspace = workspace_of(call);
    return call_library(Tag<op>{}, workspace, call, call.n);
  }
};

/// `Layout` is the piece for one layout. It supplies `with_extent(call, body)`, which calls `body` with the library's
/// form of it.
template <class Layout>
struct TunedInParts : Tuned {
  static constexpr Ops ops = Ops{Op::reverse_scan,      Op::linear_recurrence, Op::xor_scan,  Op::affine_scan,
                                 Op::sum_of_magnitudes, Op::complex_sum,       Op::xor_reduce} |
                             reductions | scans | arg_extrema;

  /// The library takes every type. These few keep the build short.
  static constexpr bool takes(Op op, Type type) {
    const bool has_more_types =
        Ops{Op::sum, Op::dot, Op::max, Op::argmax, Op::inclusive_scan, Op::reverse_scan, Op::linear_recurrence}
            .contains(op);
    return type == Type::f32 || type == Type::i32 || (has_more_types && (type == Type::f64 || type == Type::bf16));
  }

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    const std::size_t longest_part = shape.part_length > 0 ? shape.part_length : shape.n;
    return {Workspace::bytes_for(shape.n), longest_part / 1024 + 700};
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    Workspace& workspace = workspace_of(call);
    return Layout::with_extent(call, [&](auto extent) { return call_library(Tag<op>{}, workspace, call, extent); });
  }
};

}  // namespace sumscan::bench
