// Changes from shuffle: blocks add their sums to the result atomically, so there is no second pass. The result must be
// zeroed first, and float sums depend on the order in which blocks finish.
#include "common/sums.cuh"

namespace sumscan::bench {
namespace {

template <int Items, Op op, class T>
__global__ void reduce(Terms<op, T> terms, T* out) {
  const T sum = block_sum(thread_sum<Items>(terms));
  if (threadIdx.x == 0) add_atomically(out, sum);
}

struct ShuffleAtomic : ReduceInOneLaunch {
  static constexpr const char* name = "handwritten/shuffle_atomic";
  static constexpr const char* idea = "An atomic add for each block replaces the second pass";
  static constexpr Arithmetic arithmetic = Arithmetic::flushes_subnormals;
  static constexpr int ladder_step = 9;
  static constexpr Determinism determinism = Determinism::none;

  template <Op op, class T>
  static Plan plan(const Shape& shape) {
    return {0, depth(shape) + blocks(shape)};
  }

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    cudaMemsetAsync(call.out, 0, sizeof(T), call.stream);
    with_items<ShuffleAtomic>(call, [&](auto count) {
      reduce<count()><<<blocks(call), call.block, 0, call.stream>>>(terms_of<op>(call), call.out);
    });
    return cudaGetLastError();
  }
};
SUMSCAN_REGISTER(ShuffleAtomic);

}  // namespace
}  // namespace sumscan::bench
