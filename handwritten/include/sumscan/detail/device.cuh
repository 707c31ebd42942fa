// The device layer: picks a row of the tuning tables, and launches its kernel.
#pragma once

#include <sumscan/detail/exact_kernel.cuh>
#include <sumscan/detail/reduce_kernel.cuh>
#include <sumscan/detail/scan_kernel.cuh>
#include <sumscan/tuning.cuh>
#include <sumscan/workspace.cuh>

namespace sumscan::detail {

constexpr std::size_t divide_up(std::size_t n, std::size_t d) { return n / d + (n % d != 0 ? 1 : 0); }

/// Unlike <<<>>>, this returns its own error and not an earlier call's.
template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), std::size_t grid, unsigned block, unsigned shared_bytes,
                   cudaStream_t stream, Parameters... arguments) {
  void* pointers[] = {static_cast<void*>(&arguments)...};
  return cudaLaunchKernel(kernel, static_cast<unsigned>(grid), block, pointers, shared_bytes, stream);
}

template <int Block, int Loads, unsigned MaxBlocks, class Source, class M, class Out>
cudaError_t launch_reduce(const ReduceProblem<Source, M, Out>& problem, Scratch scratch, cudaStream_t stream) {
  constexpr int packs = Loads / Source::arrays;
  const std::size_t whole_packs = problem.n / Pack<typename Source::Item>::size;
  const std::size_t tiles = std::max<std::size_t>(1, divide_up(whole_packs, std::size_t{Block} * packs));
  const auto rounds = static_cast<unsigned>(divide_up(tiles, MaxBlocks));
  const auto kernel = problem.source.aligned() ? reduce_kernel<Block, packs, MaxBlocks, true, Source, M, Out>
                                               : reduce_kernel<Block, packs, MaxBlocks, false, Source, M, Out>;
  return launch(kernel, divide_up(tiles, rounds), Block, 0, stream, problem, rounds, scratch);
}

template <class Source>
cudaError_t check_reduction(const Workspace& workspace, const Source& source, const void* out, std::size_t n) {
  if (const cudaError_t error = workspace.status(n)) return error;
  return out == nullptr || (n > 0 && source.is_null()) ? cudaErrorInvalidValue : cudaSuccess;
}

template <int Row = 0, class Source, class M, class Out>
cudaError_t device_reduce(const Workspace& workspace, const ReduceProblem<Source, M, Out>& problem,
                          cudaStream_t stream) {
  using Item = typename Source::Item;
  constexpr tuning::ReduceRow row = tuning::reduce_table[Row];
  if constexpr (row.up_to_bytes != tuning::any_size) {
    constexpr std::size_t most = row.up_to_bytes / (vector_bytes * Source::arrays) * Pack<Item>::size;
    static_assert(row.max_blocks > 1 || row.up_to_bytes <= std::size_t{vector_bytes} * row.block * row.loads,
                  "a lone block takes one tile");
    if (problem.n > most) return device_reduce<Row + 1>(workspace, problem, stream);
  }
  if (const cudaError_t error = check_reduction(workspace, problem.source, problem.out, problem.n)) return error;
  return launch_reduce<row.block, row.loads, row.max_blocks>(problem, workspace.scratch(), stream);
}

template <bool Aligned, class Source, class Out>
cudaError_t launch_exact(Source source, Out* out, std::size_t n, unsigned block, Scratch scratch, cudaStream_t stream) {
  constexpr tuning::ExactRow row =
      Aligned && std::is_same_v<Source, Elements<float>> ? tuning::exact_light : tuning::exact_heavy;
  constexpr int packs = row.loads / Source::arrays;
  constexpr unsigned batch = packs * Pack<Out>::size;
  int device = 0;
  int multiprocessors = 0;
  if (const cudaError_t error = cudaGetDevice(&device)) return error;
  if (const cudaError_t error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device))
    return error;

  const std::size_t tiles = std::max<std::size_t>(1, divide_up(n, std::size_t{block} * batch));
  const std::size_t most = max_exact_rounds(block, batch);
  std::size_t rounds = divide_up(tiles, std::size_t{exact_threads / block} * multiprocessors);
  if (rounds > most) rounds = std::min(most, row.block_bytes / row.loads / vector_bytes / block);
  return launch(exact_kernel<packs, Aligned, Source, Out>, divide_up(tiles, rounds), block, 0, stream, source, out, n,
                static_cast<unsigned>(rounds), scratch.header);
}

/// `block` is any multiple of 32, and has no effect on the result.
template <class Source, class Out>
cudaError_t device_exact(const Workspace& workspace, Source source, Out* out, std::size_t n, cudaStream_t stream,
                         unsigned block = tuning::exact_block) {
  if (const cudaError_t error = check_reduction(workspace, source, out, n)) return error;
  const auto start = source.aligned() ? launch_exact<true, Source, Out> : launch_exact<false, Source, Out>;
  return start(source, out, n, block, workspace.scratch(), stream);
}

template <int Block, int Items, tuning::Route Way, bool Inclusive, class In, class M, class Out>
cudaError_t launch_scan(ScanProblem<In, M, Out> problem, const typename M::Value& initial, Scratch scratch,
                        cudaStream_t stream) {
  using Route = std::conditional_t<Way == tuning::Route::direct, DirectRoute<Block, M>, ScannerRoute<M>>;
  constexpr std::size_t tile_size = std::size_t{Block} * Items;
  constexpr unsigned shared_bytes = Block / warp_size * room_bytes<Items, Out>;
  const auto kernel = scan_kernel<Block, Items, Inclusive, Route, In, M, Out>;
  if constexpr (shared_bytes > 46 << 10) {
    const auto error = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    if (error != cudaSuccess) return error;
  }
  if (problem.n >= tuning::prefetch_from / sizeof(Out)) {
    problem.prefetch_tiles = tuning::prefetch_distance / (tile_size * sizeof(Out));
  }

  const std::size_t n = problem.n;
  for (std::size_t done = 0; done < n; done += problem.n) {
    problem.n = std::min(n - done, Route::max_tiles(scratch) * tile_size);
    const auto tiles = static_cast<unsigned>(divide_up(problem.n, tile_size));
    const Route route{{scratch}, tiles, {initial, done > 0}};
    const auto error =
        launch(kernel, tiles + (Route::has_scanner ? 1 : 0), Block, shared_bytes, stream, problem, route);
    if (error != cudaSuccess) return error;
    problem.in += problem.n;
    problem.out += problem.n;
  }
  return cudaSuccess;
}

template <bool Inclusive, int Row = 0, class In, class M, class Out>
cudaError_t device_scan(const Workspace& workspace, const ScanProblem<In, M, Out>& problem,
                        const typename M::Value& initial, cudaStream_t stream) {
  constexpr tuning::ScanRow row = tuning::scan_table[Row];
  constexpr int items = divide_up(sizeof(int) * row.items, std::max(sizeof(Out), sizeof(int))) | 1U;
  if constexpr (row.route == tuning::Route::direct) {
    constexpr auto most = static_cast<std::size_t>(row.block) * row.block * items;
    if (problem.n > most) return device_scan<Inclusive, Row + 1>(workspace, problem, initial, stream);
  }
  if (const cudaError_t error = workspace.status(problem.n)) return error;
  if (problem.n > 0 && (problem.in == nullptr || problem.out == nullptr)) return cudaErrorInvalidValue;
  return launch_scan<row.block, items, row.route, Inclusive>(problem, initial, workspace.scratch(), stream);
}

}  // namespace sumscan::detail
