// Lends the harness's workspace to the kernel library.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <sumscan/implementation.hpp>
#include <sumscan/sumscan.cuh>

namespace sumscan::bench {

template <Op op, class T>
auto source_of(const Call<T>& call) {
  if constexpr (op == Op::dot) {
    return detail::products_of(call.a, call.b);
  } else {
    return detail::source_for(call.a);
  }
}

/// A user makes a workspace once, so the checks of its constructor stay out of the timed calls too.
template <class T>
Workspace& workspace_of(const Call<T>& call) {
  static Workspace kept(0, nullptr);
  if (kept.max_n() != call.n || kept.scratch().header != call.workspace) kept = Workspace(call.n, call.workspace);
  return kept;
}

/// The spare memory of a layout that needs some follows the rest of the harness's workspace.
inline std::size_t spare_start(const Shape& shape) { return divide_up(Workspace::bytes_for(shape.n), 256) * 256; }

template <class Layout>
std::size_t bytes_with_spare(const Shape& shape, const Layout& layout) {
  return spare_start(shape) + Workspace::spare_bytes_for(layout);
}

template <class T>
Workspace& workspace_with_spare(const Call<T>& call) {
  Workspace& workspace = workspace_of(call);
  workspace.borrow_spare(static_cast<char*>(call.workspace) + spare_start(call),
                         call.workspace_bytes - spare_start(call));
  return workspace;
}

/// A Call that was made from a Shape alone gives the sizes.
template <class T>
Indices<std::int32_t> indices_of(const Call<T>& call) {
  return {call.bounds.indices, call.n / call.width, call.parts};
}

struct LibraryKernel : Defaults {
  static constexpr Determinism determinism = Determinism::gpu_to_gpu;

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    // A reduction's threads add packs in turn, and a scan's scanner adds rows of tiles in turn.
    return {Workspace::bytes_for(shape.n), shape.n / 32768 + 160};
  }

  template <Op op, class T>
  static cudaError_t prepare(const Call<T>& call) {
    const bool has_spare = layouts_for_reductions_only.contains(call.layout);  // which may hold anything
    return cudaMemsetAsync(call.workspace, 0, has_spare ? spare_start(call) : call.workspace_bytes, call.stream);
  }
};

}  // namespace sumscan::bench
