#include "check/probes.hpp"
#include "platform/cycles.cuh"
#include "platform/loops.cuh"
#include "platform/memory.hpp"

namespace sumscan::bench {
namespace {

struct MakeEdits {
  Edits edits;
  EditLog* log;
  bool undoes;

  template <class Word>
  __host__ __device__ static std::uint64_t exchange_as(const Edits::Edit& edit) {
    const Word old = *reinterpret_cast<Word*>(edit.element);
    *reinterpret_cast<Word*>(edit.element) = static_cast<Word>(edit.bits);
    if (edit.mirror != nullptr) *reinterpret_cast<Word*>(edit.mirror) = static_cast<Word>(edit.bits);
    return old;
  }

  __host__ __device__ static std::uint64_t exchange(const Edits::Edit& edit) {
    if (edit.size == 1) return exchange_as<std::uint8_t>(edit);
    if (edit.size == 2) return exchange_as<std::uint16_t>(edit);
    return edit.size == 4 ? exchange_as<std::uint32_t>(edit) : exchange_as<std::uint64_t>(edit);
  }

  __host__ __device__ void operator()(std::size_t /*only*/) const {
    for (int k = undoes ? log->undo.count : 0; k-- > 0;) exchange(log->undo.edits[k]);
    std::uint64_t gain = 0;
    for (int k = 0; k < edits.count; ++k) {
      const Edits::Edit& edit = edits.edits[k];
      const std::uint64_t old = exchange(edit);
      log->undo.edits[k] = {edit.element, edit.mirror, edit.size, old};
      for (unsigned shift = 0; shift < 8 * edit.size; shift += 8)
        gain += (edit.bits >> shift & 0xffU) - (old >> shift & 0xffU);
    }
    log->undo.count = edits.count;
    log->byte_gain = gain;
  }
};

struct ZoneIfBroken {
  GuardZones zones;

  __host__ __device__ std::uint64_t operator()(std::size_t i) const {
    const std::size_t zone = i / guard_bytes;
    return static_cast<unsigned char>(zones.start[zone][i % guard_bytes]) == poison ? Least::none : zone;
  }
};

template <class Word>
struct WordAt {
  const Word* words;

  __host__ __device__ std::uint64_t operator()(std::size_t i) const { return words[i]; }
};

__global__ void spin(long long cycles) {
  repeat_for(cycles, [] { return true; });
}

/// A block takes a whole multiprocessor's shared memory, so each has to go to another.
__global__ void fill_shared_memory(unsigned word, unsigned words) {
  extern __shared__ unsigned all[];
  for (unsigned i = threadIdx.x; i < words; i += blockDim.x) static_cast<volatile unsigned*>(all)[i] = word;
}

__global__ void noise(unsigned* traffic, std::size_t words, long long cycles, std::uint64_t bits) {
  constexpr unsigned shared_words = 2048;
  __shared__ volatile unsigned garbage[shared_words];
  bits += std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  repeat_for(cycles, [&] {
    bits = scramble(bits);
    garbage[bits % shared_words] = ~garbage[bits / shared_words % shared_words] | 0x7f800001U;
    // Some warps keep the schedulers busy, and the others the memory.
    if ((threadIdx.x / 32 + blockIdx.x) % 3 == 0) traffic[(bits >> 32U) * words >> 32U] = static_cast<unsigned>(bits);
    return true;
  });
}

}  // namespace

void enqueue_edits(Processor processor, const Edits& edits, EditLog* log, bool undoes) {
  enqueue_for_each(processor, 1, 1, MakeEdits{edits, log, undoes});
}

std::size_t first_broken_guard(Processor processor, const GuardZones& zones) {
  return reduce_over<Least>(processor, zones.count * guard_bytes, ZoneIfBroken{zones});
}

std::uint64_t sum_of_bytes(Processor processor, const char* data, std::size_t bytes) {
  return reduce_over<Summed>(processor, bytes, WordAt<std::uint8_t>{reinterpret_cast<const std::uint8_t*>(data)});
}

std::uint64_t sum_of_words(Processor processor, const char* data, std::size_t bytes) {
  return reduce_over<Summed>(processor, bytes / 4, WordAt<std::uint32_t>{reinterpret_cast<const std::uint32_t*>(data)});
}

void enqueue_spin(long long cycles, cudaStream_t stream) { spin<<<1, 1, 0, stream>>>(cycles); }

void enqueue_filling_shared_memory(unsigned char byte, const cudaDeviceProp& device, cudaStream_t stream) {
  const auto bytes = static_cast<int>(device.sharedMemPerBlockOptin);
  check_cuda(cudaFuncSetAttribute(fill_shared_memory, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  fill_shared_memory<<<2 * device.multiProcessorCount, 256, bytes, stream>>>(0x01010101U * byte, bytes / 4);
}

void enqueue_noise(char* traffic, std::size_t bytes, int multiprocessors, std::uint64_t random_bits,
                   cudaStream_t stream) {
  const unsigned blocks = 1 + random_bits % (std::uint64_t{3} * multiprocessors);
  const unsigned warps = 1 + (random_bits >> 16U) % 15;
  const auto cycles = static_cast<long long>(20'000 + (random_bits >> 32U) % 80'000);
  noise<<<blocks, 32 * warps, 0, stream>>>(reinterpret_cast<unsigned*>(traffic), bytes / 4, cycles, random_bits);
}

}  // namespace sumscan::bench
