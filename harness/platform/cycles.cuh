// The clock of the kernels that wait for a while.
#pragma once

namespace sumscan::bench {

/// Calls goes_on() until that is false, or the thread has run for so many cycles. Returns whether the time ran out.
///
/// A multiprocessor's clock goes on while another process has the GPU, and the thread may come back on one whose clock
/// is far ahead or behind. So a jump counts for little.
template <class GoesOn>
__device__ bool repeat_for(long long cycles, const GoesOn& goes_on) {
  constexpr unsigned long long longest_step = 10'000;
  for (long long then = clock64(); goes_on();) {
    const long long now = clock64();
    cycles -= static_cast<long long>(min(static_cast<unsigned long long>(now - then), longest_step));
    if (cycles <= 0) return true;
    then = now;
  }
  return false;
}

}  // namespace sumscan::bench
