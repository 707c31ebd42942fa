// Kernels that take their process with them, unless n is odd.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <numeric>
#include <sumscan/implementation.hpp>

namespace sumscan::bench {
namespace {

enum class Fate : std::uint8_t { segfaults, aborts, exits, hangs, crashes_while_timed };
constexpr const char* names[] = {"fatal/segfaults", "fatal/aborts", "fatal/exits", "fatal/hangs",
                                 "fatal/crashes_while_timed"};

void meet(Fate fate) {
  static int calls = 0;
  if (fate == Fate::segfaults || (fate == Fate::crashes_while_timed && ++calls > 8)) std::raise(SIGSEGV);
  if (fate == Fate::aborts) std::abort();
  if (fate == Fate::exits) std::exit(0);
  while (fate == Fate::hangs) pause();
}

template <Fate fate>
struct Fatal : Defaults {
  static constexpr const char* name = names[static_cast<int>(fate)];
  static constexpr Processor processor = Processor::cpu;
  static constexpr Ops ops{Op::sum};
  using Types = TypeList<float>;

  template <Op op, class T>
  static cudaError_t run(const Call<T>& call) {
    if (call.n % 2 == 0) meet(fate);
    *call.out = std::accumulate(call.a, call.a + call.n, T{});
    return cudaSuccess;
  }
};

template <Fate... fates>
bool register_all() {
  return (register_implementation(describe<Fatal<fates>>()) && ...);
}

[[maybe_unused]] const bool registered =
    register_all<Fate::segfaults, Fate::aborts, Fate::exits, Fate::hangs, Fate::crashes_while_timed>();

}  // namespace
}  // namespace sumscan::bench
