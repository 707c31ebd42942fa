#pragma once

#include "results/json.hpp"

namespace sumscan::bench {

/// Prints where two contexts differ in hardware, software and build.
void print_differences(const Json& recorded, const Json& now);

}  // namespace sumscan::bench
