// Lets a test point the monitor at a mock NVML where there is no GPU.
#include <cstdlib>

#include "timing/monitor.hpp"

namespace sumscan::bench {
namespace {

[[maybe_unused]] const char* const uuid = Monitor::pretended_uuid = std::getenv("SUMSCAN_PRETENDED_GPU");

}  // namespace
}  // namespace sumscan::bench
