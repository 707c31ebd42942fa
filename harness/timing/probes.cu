#include <sumscan/reference/bits.hpp>

#include "platform/cycles.cuh"
#include "timing/probes.hpp"

namespace sumscan::bench {
namespace {

__global__ void gate(GateSignals* signals, long long patience) {
  if (repeat_for(patience, [=] { return signals->open == 0; })) signals->timed_out = 1;
}

__global__ void empty() {}

/// One thread for each 16 bytes of the output, which may be several times as long as the input.
__global__ void stream_through(const uint4* input, std::size_t widening, uint4* output, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const unsigned seen = *reinterpret_cast<const volatile unsigned*>(input + i / widening);
  constexpr unsigned poisoned = 0x01010101U * poison;
  output[i] = {seen | poisoned, poisoned, poisoned, poisoned};
}

__global__ void read_all(uint4* zeros, std::size_t count) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  unsigned seen = 0;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads) seen |= zeros[i].x;
  if (seen != 0) zeros->x = 0;  // never happens, but keeps the loads
}

}  // namespace

void enqueue_gate(GateSignals* signals, long long patience, cudaStream_t stream) {
  signals->open = 0;
  signals->timed_out = 0;
  gate<<<1, 1, 0, stream>>>(signals, patience);
}

void enqueue_empty_kernel(cudaStream_t stream) { empty<<<1, 1, 0, stream>>>(); }

void enqueue_streaming(const char* input, std::size_t input_bytes, char* output, std::size_t output_bytes,
                       cudaStream_t stream) {
  constexpr std::size_t size = sizeof(uint4);
  if (input_bytes < 2 * size) return;
  const auto to_boundary = [](const char* start) { return -reinterpret_cast<std::uintptr_t>(start) % size; };
  const std::size_t widening = output_bytes / input_bytes;
  const std::size_t count = (input_bytes / size - 1) * widening;
  stream_through<<<divide_up(count, 256), 256, 0, stream>>>(
      reinterpret_cast<const uint4*>(input + to_boundary(input)), widening,
      reinterpret_cast<uint4*>(output + to_boundary(output)), count);
}

void enqueue_read(void* zeros, std::size_t bytes, int multiprocessors, cudaStream_t stream) {
  read_all<<<8 * multiprocessors, 256, 0, stream>>>(static_cast<uint4*>(zeros), bytes / sizeof(uint4));
}

}  // namespace sumscan::bench
