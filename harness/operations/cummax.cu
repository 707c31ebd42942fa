// The greatest element so far, or NaN from the first one on.
#include "operations/extreme.cuh"

namespace sumscan::bench {
namespace {

struct RunningMaximum : Selection<Seeks::greatest> {
  static constexpr Op op = Op::cummax;
  static constexpr const char* name = "cummax";
  static constexpr Extent extent = Extent::inclusive_prefixes;
  using Types = AllTypes;

  template <class T>
  __host__ __device__ static auto term(std::size_t i, T x) {
    return Selection::term<Result<T>>(i, x);
  }

  /// On random data the maximum soon stops changing, and then most elements and carries do not matter.
  template <class T>
  static std::vector<HardData> hard_data() {
    std::vector<HardData> kinds = Selection::hard_data<Result<T>>();
    kinds.push_back(
        {"rising", [](const Draw& draw) { return Value::of(static_cast<double>(draw.rank) + 9 * draw.fraction()); }});
    return kinds;
  }
};
SUMSCAN_REGISTER_OPERATION(RunningMaximum);

}  // namespace
}  // namespace sumscan::bench
