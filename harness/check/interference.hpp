// Work that gets in a call's way on purpose.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <thread>

#include "platform/memory.hpp"

namespace sumscan::bench {

/// Keeps the harness's stream busy for that long. Work that does not wait for the stream goes ahead meanwhile.
void enqueue_delay(double nanoseconds);

/// Holds up the harness's stream until `end_wait_for_host`, so that a slow host cannot miss the delay that follows. It
/// gives up after a moment, since the host may be waiting for the stream.
void enqueue_wait_for_host();
void end_wait_for_host();

/// Disturbs the scheduling of calls while it lives, so that a race gets a chance to show.
class Disturber {
 public:
  explicit Disturber(Processor processor);
  Disturber(const Disturber&) = delete;
  ~Disturber();

  /// Just before a call. `bits` are random. Some calls get other work beside them. The others find shared memory
  /// full of values that spoil a result, and a series of `calls_in_a_round` meets each of those.
  void stir(std::uint64_t bits);
  static constexpr std::size_t calls_in_a_round = 32;

 private:
  cudaStream_t stream_ = nullptr;
  cudaEvent_t call_is_next_ = nullptr;
  std::size_t calls_ = 0;
  Buffer traffic_;
  std::atomic<bool> over_ = false;
  std::thread intruder_;
};

}  // namespace sumscan::bench
