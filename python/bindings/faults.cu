#include <algorithm>
#include <atomic>

#include "dispatch.cuh"
#include "faults.hpp"
#include "guards.hpp"

namespace sumscan::python {
namespace {

/// A fault is one word, so that the host never sees half of one: its position times `causes`, plus its cause.
using Fault = unsigned long long;
enum Cause : std::uint8_t { negative, past_the_end, decreases, stray_index, causes };
constexpr const char* offset_faults[] = {"is negative", "is greater than len(x)", "is less than the offset before it"};
constexpr Fault no_fault = ~Fault{0};

struct Note {
  Fault fault = no_fault;
  // These two describe a stray index, and are written before the fault.
  std::int64_t index = 0;
  std::size_t size = 0;
};

constexpr unsigned block = 256;
constexpr std::size_t items_a_block = 4096;
constexpr std::size_t most_blocks = 1024;

template <class Offset>
struct Offsets {
  const Offset* values;
  std::size_t count;
  std::int64_t n;

  /// The first fault at the positions from `first` up to `end`, in steps.
  [[nodiscard]] __device__ Fault first_fault(std::size_t first, std::size_t end, std::size_t step) const {
    Fault found = no_fault;
    for (std::size_t i = first; i < end; i += step) {
      const std::int64_t offset = values[i];
      const std::int64_t before = values[i > 0 ? i - 1 : 0];
      const Cause cause = offset < 0 ? negative : offset > n ? past_the_end : decreases;
      if (cause != decreases || offset < before) found = min(found, Fault{i * causes + cause});
    }
    return found;
  }

  [[nodiscard]] __device__ std::size_t clamped(std::size_t i) const {
    return values[i] < 0 ? 0 : values[i] > n ? n : values[i];
  }
};

/// Every result has one or two 32-bit words.
struct Output {
  std::uint32_t* words;
  std::size_t words_a_result;
  std::size_t results;

  __device__ void fill(std::size_t from, std::size_t to, std::uint32_t word, std::size_t thread,
                       std::size_t threads) const {
    for (std::size_t i = from * words_a_result + thread; i < to * words_a_result; i += threads) words[i] = word;
  }
};

template <class Offset>
__global__ void finish_segments_kernel(Offsets<Offset> offsets, Output output, bool scans, volatile Note* note) {
  const std::size_t thread = std::size_t{blockIdx.x} * block + threadIdx.x;
  const std::size_t threads = std::size_t{gridDim.x} * block;
  if (scans) {
    output.fill(0, offsets.clamped(0), 0, thread, threads);
    output.fill(offsets.clamped(offsets.count - 1), output.results, 0, thread, threads);
  }

  __shared__ Fault blocks_first;
  if (threadIdx.x == 0) blocks_first = no_fault;
  const Fault own = offsets.first_fault(thread, offsets.count, threads);
  if (__syncthreads_or(own != no_fault) == 0) return;
  atomicMin(&blocks_first, own);
  __syncthreads();
  // Only the block with the very first fault goes on, so a call is reported once, and always in the same words.
  if (__syncthreads_or(offsets.first_fault(threadIdx.x, blocks_first / causes, block) != no_fault) != 0) return;
  if (threadIdx.x == 0 && note->fault == no_fault) note->fault = blocks_first;
  output.fill(0, output.results, ~0U, threadIdx.x, block);
}

template <class Index>
__global__ void finish_indices_kernel(const std::int64_t* first_stray, const Index* index, std::size_t size,
                                      Output output, volatile Note* note) {
  if (*first_stray < 0) return;
  output.fill(0, output.results, ~0U, std::size_t{blockIdx.x} * block + threadIdx.x, std::size_t{gridDim.x} * block);
  if (blockIdx.x > 0 || threadIdx.x > 0 || note->fault != no_fault) return;
  note->index = index[*first_stray];
  note->size = size;
  __threadfence_system();
  note->fault = *first_stray * causes + stray_index;
}

/// Host memory that every GPU can write. It is null until the first call with offsets or indices.
std::atomic<Note*> shared_note{nullptr};

Note* note_for_kernels() {
  static Note* const note = [] {
    const RelaxedCapture relaxed;
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, sizeof(Note), cudaHostAllocPortable | cudaHostAllocMapped));
    return shared_note = new (memory) Note;
  }();
  return note;
}

Output output_of(const Job& job, std::size_t results) {
  return {static_cast<std::uint32_t*>(job.output), job.result == Element::float32 ? 1U : 2U, results};
}

/// Unlike <<<>>>, this returns its own error and not an earlier call's.
template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), std::size_t blocks, const Job& job, Parameters... arguments) {
  void* pointers[] = {static_cast<void*>(&arguments)...};
  return cudaLaunchKernel(kernel, static_cast<unsigned>(blocks), block, pointers, 0, job.stream);
}

}  // namespace

cudaError_t finish_segments(const Job& job, bool scans) {
  const Geometry& is = job.geometry;
  const Output output = output_of(job, scans ? is.length : is.parts * is.inner);
  const std::size_t blocks = std::min(std::max(is.parts + 1, output.results) / items_a_block + 1, most_blocks);
  return with_integers(job, [&](const auto* values) {
    using Offset = std::decay_t<decltype(*values)>;
    const Offsets<Offset> offsets{values, is.parts + 1, static_cast<std::int64_t>(is.length)};
    return launch(finish_segments_kernel<Offset>, blocks, job, offsets, output, scans,
                  static_cast<volatile Note*>(note_for_kernels()));
  });
}

cudaError_t finish_indices(const Job& job, std::size_t results) {
  constexpr std::size_t few_blocks = 16;  // They nearly always return at once.
  return with_integers(job, [&](const auto* index) {
    return launch(finish_indices_kernel<std::decay_t<decltype(*index)>>, few_blocks, job, job.workspace->first_stray(),
                  index, job.geometry.parts, output_of(job, results), static_cast<volatile Note*>(note_for_kernels()));
  });
}

void throw_noted_fault() {
  Note* const note = shared_note;
  if (note == nullptr || __atomic_load_n(&note->fault, __ATOMIC_ACQUIRE) == no_fault) return;
  const Note seen = *note;
  const Fault fault = __atomic_exchange_n(&note->fault, no_fault, __ATOMIC_ACQ_REL);
  if (fault == no_fault) return;  // another thread has taken it
  const std::string position = std::to_string(fault / causes);
  if (fault % causes == stray_index) {
    throw std::out_of_range("an earlier call of sumscan.index_sum or prepare_index got an index out of range: index[" +
                            position + "] is " + std::to_string(seen.index) + ", and the size is " +
                            std::to_string(seen.size));
  }
  throw std::invalid_argument("an earlier call of sumscan.segment_sum or segment_cumsum got invalid offsets: offsets[" +
                              position + "] " + offset_faults[fault % causes] +
                              ". Offsets are the positions in x where segments start and end, not their lengths");
}

}  // namespace sumscan::python
