// Right, and slow by the clock, so that their times and their ratio hold on a busy machine.
#include <chrono>
#include <numeric>
#include <sumscan/implementation.hpp>
#include <thread>

namespace sumscan::bench {
namespace {

template <int milliseconds>
struct Sleeper : Defaults {
  static constexpr Processor processor = Processor::cpu;
  static constexpr Ops ops{Op::sum};
  using Types = TypeList<float>;

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    *call.out = std::accumulate(call.a, call.a + call.n, T{});
    return cudaSuccess;
  }
};

struct Slow : Sleeper<10> {
  static constexpr const char* name = "slow/10ms";
};
SUMSCAN_REGISTER(Slow);

struct Slower : Sleeper<20> {
  static constexpr const char* name = "slow/20ms";
};
SUMSCAN_REGISTER(Slower);

}  // namespace
}  // namespace sumscan::bench
