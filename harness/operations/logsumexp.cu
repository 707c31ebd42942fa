// log(exp(x[0]) + ... + exp(x[n - 1]))
#include "operations/log_sum.cuh"

namespace sumscan::bench {
namespace {

struct LogSumExp : LogSumOperation {
  static constexpr Op op = Op::logsumexp;
  static constexpr const char* name = "logsumexp";
};
SUMSCAN_REGISTER_OPERATION(LogSumExp);

}  // namespace
}  // namespace sumscan::bench
