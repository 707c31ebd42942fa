// Picks the shape for a flat call from the tuning tables, and launches its kernel.
#pragma once

#include <sumscan/detail/base/launch.cuh>
#include <sumscan/detail/kernels/exact.cuh>
#include <sumscan/detail/kernels/reduce.cuh>
#include <sumscan/detail/kernels/scan.cuh>
#include <sumscan/detail/kernels/short_exact.cuh>
#include <sumscan/tuning/speed.cuh>
#include <sumscan/workspace.cuh>

namespace sumscan::detail {
namespace {

/// A pack of each array takes so many loads of 16 bytes in all.
template <class Source>
constexpr int loads_a_pack = Source::arrays * divide_up(sizeof(typename Source::Item), vector_bytes);

template <int Block, int Loads, unsigned MaxBlocks, class Problem>
cudaError_t launch_reduce(const Problem& problem, Scratch scratch, cudaStream_t stream) {
  using Source = std::decay_t<decltype(Problem::source)>;
  constexpr int packs = Loads / loads_a_pack<Source>;
  const std::size_t whole_packs = problem.n / Pack<typename Source::Item>::size;
  const auto tiles = larger<std::size_t>(1, divide_up(whole_packs, std::size_t{Block} * packs));
  const auto rounds = static_cast<unsigned>(divide_up(tiles, MaxBlocks));
  // Alignment matters only to vectors, so other sources need no second kernel.
  const auto kernel = problem.source.aligned() ? reduce_kernel<Block, packs, MaxBlocks, true, Problem>
                                               : reduce_kernel<Block, packs, MaxBlocks, !Source::by_vectors, Problem>;
  return launch(kernel, divide_up(tiles, rounds), Block, 0, stream, problem, rounds, scratch);
}

template <class Source, class Sink>
cudaError_t check_reduction(const Workspace& workspace, const Source& source, const Sink& sink, std::size_t n) {
  if (const cudaError_t error = workspace.status(n)) return error;
  return sink.is_null() || (n > 0 && source.is_null()) ? cudaErrorInvalidValue : cudaSuccess;
}

template <int Choice = 0, class Problem>
cudaError_t device_reduce(const Workspace& workspace, const Problem& problem, cudaStream_t stream) {
  using Source = std::decay_t<decltype(Problem::source)>;
  constexpr tuning::ReduceShape shape = tuning::reduce_table[Choice];
  if constexpr (shape.up_to_bytes != tuning::any_size) {
    constexpr std::size_t most =
        shape.up_to_bytes / (vector_bytes * loads_a_pack<Source>)*Pack<typename Source::Item>::size;
    static_assert(shape.max_blocks > 1 || shape.up_to_bytes <= std::size_t{vector_bytes} * shape.block * shape.loads,
                  "a lone block takes one tile");
    if (problem.n > most) return device_reduce<Choice + 1>(workspace, problem, stream);
  }
  if (const cudaError_t error = check_reduction(workspace, problem.source, problem.sink, problem.n)) return error;
  return launch_reduce<shape.block, shape.loads, shape.max_blocks>(problem, workspace.scratch(), stream);
}

template <bool Aligned, class Source>
constexpr tuning::ExactShape exact_shape() {
  constexpr bool float_terms = std::is_same_v<typename TermsOf<Source>::Term, float>;
  if (float_terms && sizeof(typename Source::Item) < sizeof(float)) return tuning::exact_narrow;
  return float_terms && Aligned ? tuning::exact_light : tuning::exact_heavy;
}

template <bool Aligned, class Source, class Sink>
cudaError_t launch_exact(Source source, Sink sink, std::size_t n, unsigned block, Scratch scratch,
                         cudaStream_t stream) {
  constexpr tuning::ExactShape shape = exact_shape<Aligned, Source>();
  constexpr int packs = shape.loads / Source::arrays;
  constexpr unsigned batch = packs * Pack<typename Source::Item>::size;
  int multiprocessors = 0;
  if (const cudaError_t error = count_multiprocessors(multiprocessors)) return error;

  const auto tiles = larger<std::size_t>(1, divide_up(n, std::size_t{block} * batch));
  const std::size_t most = max_exact_rounds<TermsOf<Source>>(block, batch);
  std::size_t rounds = divide_up(tiles, std::size_t{exact_threads / block} * multiprocessors);
  if (rounds > most) rounds = smaller(most, shape.block_bytes / shape.loads / vector_bytes / block);
  return launch(exact_kernel<packs, Aligned, Source, Sink>, divide_up(tiles, rounds), block, 0, stream, source, sink, n,
                static_cast<unsigned>(rounds), scratch.header);
}

/// `block` is any multiple of 32, and has no effect on the result.
template <class Source, class Sink>
cudaError_t device_exact(const Workspace& workspace, Source source, Sink sink, std::size_t n, cudaStream_t stream,
                         unsigned block = tuning::exact_block) {
  if (const cudaError_t error = check_reduction(workspace, source, sink, n)) return error;
  if (constexpr int terms = tuning::exact_short_terms; n > 0 && n <= std::size_t{exact_threads} * terms) {
    const auto threads = static_cast<unsigned>(divide_up(n, std::size_t{warp_size} * terms) * warp_size);
    return launch(short_exact_kernel<terms, Source, Sink>, 1, threads, 0, stream, source, sink,
                  static_cast<unsigned>(n));
  }
  const auto start =
      source.aligned() ? launch_exact<true, Source, Sink> : launch_exact<!Source::by_vectors, Source, Sink>;
  return start(source, sink, n, smaller(block, exact_threads), workspace.scratch(), stream);
}

template <int Block, int Items, tuning::Route Way, bool Bulk, class Problem, class M, class Memory>
cudaError_t launch_scan(Problem problem, const Initial<M>& initial, Memory scratch, cudaStream_t stream,
                        std::size_t rows = 1) {
  using Carry = CarryMonoid<M>;
  using Route =
      std::conditional_t<Way == tuning::Route::direct, DirectRoute<Block, Carry>, ScannerRoute<Block, Carry, Memory>>;
  constexpr std::size_t tile_size = std::size_t{Block} * Items;
  constexpr unsigned shared_bytes = Block / warp_size * buffer_bytes<Items, Problem>;
  const auto kernel = scan_kernel<Block, Items, Bulk, Problem, Route>;
  if constexpr (shared_bytes > 44 << 10) {
    if (const cudaError_t error = allow_shared(kernel, shared_bytes)) return error;
  }
  if (rows * problem.n >= tuning::prefetch_from / Problem::element_bytes) {
    problem.prefetch_tiles = tuning::prefetch_distance / (tile_size * Problem::element_bytes);
  }

  const std::size_t all_tiles = divide_up(problem.n, tile_size);
  for (std::size_t done = 0; done < all_tiles; done += Route::max_tiles(scratch)) {
    const auto tiles = static_cast<unsigned>(smaller(all_tiles - done, Route::max_tiles(scratch)));
    const Route route{{scratch}, {done, tiles, initial_carry(initial)}};
    const auto error =
        launch(kernel, {tiles + (Route::has_scanner ? 1 : 0), rows}, Block, shared_bytes, stream, problem, route);
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

template <int Choice = 0, class Problem, class M>
cudaError_t device_scan(const Workspace& workspace, const Problem& problem, const Initial<M>& initial,
                        cudaStream_t stream) {
  constexpr tuning::ScanShape shape = tuning::scan_table[Choice];
  constexpr int items = tuning::items_for(shape, Problem::element_bytes);
  if constexpr (shape.route == tuning::Route::direct) {
    constexpr auto most = static_cast<std::size_t>(shape.block) * shape.block * items;
    if (problem.n > most) return device_scan<Choice + 1>(workspace, problem, initial, stream);
  }
  if (const cudaError_t error = workspace.status(problem.n)) return error;
  if (problem.n > 0 && (problem.source.is_null() || problem.sink.is_null())) return cudaErrorInvalidValue;
  return launch_scan<shape.block, items, shape.route, tuning::copies_in_bulk(shape)>(problem, initial,
                                                                                     workspace.scratch(), stream);
}

}  // namespace
}  // namespace sumscan::detail
