#include "check/interference.hpp"

#include <array>
#include <random>
#include <sumscan/reference/bits.hpp>

#include "check/probes.hpp"
#include "platform/errors.hpp"
#include "platform/gpu.hpp"
#include "timing/probes.hpp"

namespace sumscan::bench {
namespace {

/// Wakes often, and takes a core from whichever thread has it.
void intrude(const std::atomic<bool>& over) {
  std::minstd_rand random(std::random_device{}());
  while (!over) {
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 200));
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(random() % 40);
    while (std::chrono::steady_clock::now() < end) {
    }
  }
}

GateSignals* host_signals() {
  static const Buffer pinned(Space::pinned, sizeof(GateSignals));
  return reinterpret_cast<GateSignals*>(pinned.data());
}

}  // namespace

void enqueue_wait_for_host() {
  constexpr long long milliseconds = 20;
  enqueue_gate(host_signals(), milliseconds * gpu().core_khz, gpu().stream);
}

void end_wait_for_host() { host_signals()->open = 1; }

void enqueue_delay(double nanoseconds) {
  enqueue_spin(static_cast<long long>(nanoseconds * gpu().core_khz / 1e6), gpu().stream);
}

Disturber::Disturber(Processor processor) {
  if (processor == Processor::cpu) {
    intruder_ = std::thread(intrude, std::cref(over_));
    return;
  }
  traffic_ = Buffer(Space::device, std::size_t{2} * gpu().properties.l2CacheSize);
  check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  check_cuda(cudaEventCreateWithFlags(&call_is_next_, cudaEventDisableTiming));
}

Disturber::~Disturber() {
  over_ = true;
  if (intruder_.joinable()) intruder_.join();
  if (stream_ != nullptr) cudaStreamDestroy(stream_);
  if (call_is_next_ != nullptr) cudaEventDestroy(call_is_next_);
}

void Disturber::stir(std::uint64_t bits) {
  if (stream_ == nullptr) return;
  // A NaN, and then values that win a maximum, a minimum of floats, and a minimum of integers.
  constexpr std::array<unsigned char, 4> fills{poison, 0x7f, 0xfe, 0x80};
  constexpr std::size_t period = calls_in_a_round / fills.size();
  const std::size_t turn = calls_++ % calls_in_a_round;
  if (turn % period == 0) return enqueue_filling_shared_memory(fills.at(turn / period), gpu().properties, gpu().stream);

  // The noise is brief, so it waits for the call's turn, however much work is queued. It then gets a head start.
  constexpr std::uint64_t longest_head_start_ns = 10'000;
  check_cuda(cudaEventRecord(call_is_next_, gpu().stream));
  check_cuda(cudaStreamWaitEvent(stream_, call_is_next_));
  enqueue_noise(traffic_.data(), traffic_.size(), gpu().properties.multiProcessorCount, bits, stream_);
  enqueue_delay(static_cast<double>(scramble(bits) % longest_head_start_ns));
}

}  // namespace sumscan::bench
