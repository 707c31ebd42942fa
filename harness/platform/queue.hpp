// Work in order, on either processor: in the harness's stream on the GPU, and at once on the CPU.
#pragma once

#include <functional>
#include <sumscan/vocabulary.hpp>

namespace sumscan::bench {

/// Fewer elements than this fit a core's own caches, from which other threads would take them.
constexpr std::size_t worth_threads = 1U << 20U;
/// Threads pay off sooner if each element takes a logarithm, a division or a scattered store.
constexpr std::size_t worth_threads_if_costly = 1U << 15U;

cudaStream_t harness_stream();

void enqueue_copy(Processor processor, void* to, const void* from, std::size_t bytes);
void enqueue_fill(Processor processor, void* to, unsigned char byte, std::size_t bytes);
void enqueue_poison(Processor processor, void* to, std::size_t bytes);

/// Both throw if any of the work failed. The second waits for other streams too.
void wait_for(Processor processor);
void wait_for_all(Processor processor);

/// Gives a profiler its cues around the work, with the device idle before and after.
void under_profiler(Processor processor, const std::function<void()>& work);

/// Where the parts of a loop leave their results for the host.
constexpr std::size_t max_partial_results = 2048;
std::uint64_t* partial_results(Processor processor);

}  // namespace sumscan::bench
