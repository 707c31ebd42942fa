// out[i] = log(exp(x[0]) + ... + exp(x[i]))
#include "operations/log_sum.cuh"

namespace sumscan::bench {
namespace {

struct LogCumSumExp : LogSumOperation {
  static constexpr Op op = Op::logcumsumexp;
  static constexpr const char* name = "logcumsumexp";
  static constexpr Extent extent = Extent::inclusive_prefixes;
};
SUMSCAN_REGISTER_OPERATION(LogCumSumExp);

}  // namespace
}  // namespace sumscan::bench
