#include "platform/memory.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <fstream>
#include <map>

#include "platform/errors.hpp"
#include "platform/queue.hpp"
#include "platform/reasons.hpp"

namespace sumscan::bench {
namespace {

/// Linux grants more than it has and kills the process later, so ask first.
std::size_t available_host_bytes() {
  std::ifstream info("/proc/meminfo");
  std::string word;
  while (info >> word && word != "MemAvailable:") {
  }
  std::size_t kibibytes = 0;
  info >> kibibytes;
  std::size_t container_limit = 0;
  const bool limited = static_cast<bool>(std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit);
  return limited ? std::min(kibibytes * 1024, container_limit) : kibibytes * 1024;
}

std::shared_ptr<char> allocate(Space space, std::size_t bytes) {
  void* memory = nullptr;
  if (space == Space::host) {
    memory = std::aligned_alloc(guard_bytes, divide_up(bytes, guard_bytes) * guard_bytes);
    if (bytes > std::size_t{1} << 31U) madvise(memory, bytes, MADV_HUGEPAGE);  // or first touching it takes longest
    return {static_cast<char*>(memory), std::free};
  }
  const cudaError_t error = space == Space::device ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes);
  if (error == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check_cuda(error);
  return {static_cast<char*>(memory), space == Space::device ? cudaFree : cudaFreeHost};
}

/// The device memory of earlier buffers is kept by its size.
using Kept = std::multimap<std::size_t, std::shared_ptr<char>>;
std::shared_ptr<Kept> kept;  // It is null while nothing is recycled.

std::shared_ptr<char> recycle_or_allocate(Space space, std::size_t bytes) {
  constexpr std::size_t most_to_keep = 128U << 20U;
  if (!kept || space != Space::device || bytes > most_to_keep) return allocate(space, bytes);
  bytes = std::bit_ceil(bytes);
  const auto earlier = kept->extract(bytes);
  const std::shared_ptr<char> memory = earlier ? earlier.mapped() : allocate(space, bytes);
  if (!memory) return nullptr;
  return {memory.get(), [memory, bytes, owner = std::weak_ptr(kept)](char* /*start*/) {
            cudaDeviceSynchronize();  // A faulty kernel may still be writing there, and cudaFree would wait too.
            if (const auto all = owner.lock()) all->emplace(bytes, memory);
          }};
}

}  // namespace

void recycle_memory(bool on) {
  if (on == (kept != nullptr)) return;
  kept = on ? std::make_shared<Kept>() : nullptr;
  // With the C library's defaults, which come second here, large blocks are fresh from the system each time.
  mallopt(M_MMAP_MAX, on ? 0 : 65536);
  mallopt(M_TRIM_THRESHOLD, on ? INT_MAX : 128 << 10);
  malloc_trim(0);
}

std::size_t available_bytes(Space space) {
  if (space != Space::device) return available_host_bytes();
  if (kept) kept->clear();  // A large case may need the room.
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total));
  return free;
}

void require_room(Space space, std::size_t bytes) {
  constexpr std::size_t not_worth_asking = 64U << 20U;
  if (bytes < not_worth_asking || bytes <= available_bytes(space) / 10 * 9) return;
  throw CaseStopped(reasons::out_of_memory,
                    fmt::format("does not fit in {} memory: needs {:.3g} GB", space == Space::device ? "GPU" : "host",
                                static_cast<double>(bytes) / 1e9));
}

Buffer::Buffer(Space space, std::size_t bytes, std::size_t skew)
    : space_(space),
      front_(guard_bytes + skew),
      bytes_(bytes),
      memory_(recycle_or_allocate(space, front_ + bytes + guard_bytes)) {
  if (memory_) return;
  throw CaseStopped(reasons::out_of_memory, fmt::format("does not fit in memory: allocating {:.3g} GB failed",
                                                        static_cast<double>(bytes) / 1e9));
}

void Buffer::read(void* to, std::size_t bytes, std::size_t from) const {
  enqueue_copy(processor(), to, data() + from, bytes);
  wait_for(processor());
}

void Buffer::write(const void* from, std::size_t bytes) const {
  enqueue_copy(processor(), data(), from, bytes);
  wait_for(processor());
}

void Buffer::enqueue_poison_all(std::size_t used) const {
  enqueue_poison(processor(), memory_.get(), front_ + used + guard_bytes);
}

void Buffer::enqueue_poison_guards(std::size_t used) const {
  enqueue_poison(processor(), memory_.get(), front_);
  enqueue_poison(processor(), data() + used, guard_bytes);
}

}  // namespace sumscan::bench
