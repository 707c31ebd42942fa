// The library's reduce in other shapes, for `sumscan tune`. An item is a 16-byte load, as in tuning/bits.cuh.
#include <iterator>
#include <sumscan/dispatch.hpp>

#include "common/library_kernel.cuh"

namespace sumscan::bench {
namespace {

struct ReduceCandidates : LibraryKernel {
  static constexpr const char* name = "candidate/reduce";
  static constexpr Role role = Role::candidate;
  static constexpr Ops ops{Op::sum};
  using Types = TypeList<float>;
  static constexpr Setting block = powers_of_two(128, 512, 256);
  static constexpr Setting items = powers_of_two(2, 8, 8);

  /// The grid is capped as in the shipped table.
  template <int Block, int Loads, class Problem>
  static cudaError_t launch(const Problem& problem, detail::Scratch scratch, cudaStream_t stream) {
    constexpr tuning::ReduceShape one_wave = tuning::reduce_table[std::size(tuning::reduce_table) - 2];
    constexpr tuning::ReduceShape many_waves = tuning::reduce_table[std::size(tuning::reduce_table) - 1];
    const std::size_t bytes = problem.n * sizeof(float);
    if (bytes <= std::size_t{detail::vector_bytes} * Block * Loads)
      return detail::launch_reduce<Block, Loads, 1>(problem, scratch, stream);
    if (bytes <= one_wave.up_to_bytes)
      return detail::launch_reduce<Block, Loads, one_wave.max_blocks>(problem, scratch, stream);
    return detail::launch_reduce<Block, Loads, many_waves.max_blocks>(problem, scratch, stream);
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    const detail::ReduceProblem<detail::Elements<T>, detail::Adder<T>, T> problem{{call.a}, {call.out}, call.n, {}, {}};
    const detail::Scratch scratch = workspace_of(call).scratch();
    return with_power_of_two<block.least, block.most>(call.block, [&](auto threads) {
      return with_power_of_two<items.least, items.most>(call.items, [&](auto loads) {
        return launch<decltype(threads)::value, loads()>(problem, scratch, call.stream);
      });
    });
  }
};
SUMSCAN_REGISTER(ReduceCandidates);

}  // namespace
}  // namespace sumscan::bench
