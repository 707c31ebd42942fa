// The library's scan in other shapes, for `sumscan tune`. Each takes the direct route where that can serve the size.
#include <algorithm>
#include <iterator>
#include <sumscan/dispatch.hpp>

#include "common/library_kernel.cuh"

namespace sumscan::bench {
namespace {

struct ScanCandidates : LibraryKernel {
  static constexpr const char* name = "candidate/scan";
  static constexpr Role role = Role::candidate;
  static constexpr Ops ops{Op::inclusive_scan};
  using Types = TypeList<float>;
  static constexpr Setting block = powers_of_two(128, 512, 128);
  static constexpr Setting items = any_of(9, 55, 55);
  static constexpr int compiled_items[] = {9, 17, 31, 47, 55};

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    const bool compiled = std::count(std::begin(compiled_items), std::end(compiled_items), shape.items) > 0;
    return compiled ? LibraryKernel::plan<op, T>(shape) : refuse("items per thread must be 9, 17, 31, 47 or 55");
  }

  template <int Block, std::size_t Choice = 0>
  static cudaError_t launch(const Call<float>& call) {
    constexpr int count = compiled_items[Choice];
    if constexpr (Choice + 1 < std::size(compiled_items)) {
      if (call.items != count) return launch<Block, Choice + 1>(call);
    }
    using M = detail::Adder<float>;
    const detail::ScanProblem<true, false, detail::Elements<float>, M, detail::Outputs<float>> problem{
        {call.a}, {call.out}, call.n, {}};
    const detail::Initial<M> none{};
    const detail::Scratch scratch = workspace_of(call).scratch();
    constexpr bool bulk = tuning::copies_in_bulk({tuning::Route::direct, Block, count});
    if (call.n <= std::size_t{Block} * Block * count)
      return detail::launch_scan<Block, count, tuning::Route::direct, bulk>(problem, none, scratch, call.stream);
    return detail::launch_scan<Block, count, tuning::Route::scanner, true>(problem, none, scratch, call.stream);
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    return with_power_of_two<block.least, block.most>(call.block,
                                                      [&](auto threads) { return launch<threads()>(call); });
  }
};
SUMSCAN_REGISTER(ScanCandidates);

}  // namespace
}  // namespace sumscan::bench
