// An exact sum of a few thousand terms. Its time is all latency, so each thread takes only a few terms, and ordinary
// data runs through a short, straight stretch of code that never touches a tally.
#pragma once

#include <sumscan/detail/kernels/exact.cuh>

namespace sumscan::detail {
namespace {

/// Each thread of the only block takes `Count` terms. They are loaded one by one, so any alignment will do.
template <int Count, class Source, class Sink>
__global__ __launch_bounds__(exact_threads) void short_exact_kernel(const Source source, const Sink sink,
                                                                    const unsigned n) {
  using Terms = TermsOf<Source>;
  constexpr unsigned pack_size = Pack<typename Source::Item>::size;
  take_turn_in_stream(true, [&] { prefetch_tile<divide_up(Count, pack_size)>(source, n); });

  Storage<typename Source::Value> values[Count];
#pragma unroll
  for (unsigned i = 0; i < Count; ++i) values[i].value = source[smaller(i * blockDim.x + threadIdx.x, n - 1)];
  ExactShare<Terms> share;
#pragma unroll
  for (unsigned i = 0; i < Count; ++i)
    share.running.add(pick(i * blockDim.x + threadIdx.x < n, Terms::of(values[i].value), Terms::nothing()));
  if (__builtin_expect(finish_in_registers(share, blockDim.x / warp_size, sink), true)) return;

  add_span_exactly<1, !Source::by_vectors>(source, sink, n, divide_up(Count, pack_size), 0, 1, nullptr);
}

}  // namespace
}  // namespace sumscan::detail
