// What implementations declare, as `list --json` and result files give it.
#pragma once

#include "results/json.hpp"

namespace sumscan::bench {

/// Of every listed implementation, by name.
Json declarations();

}  // namespace sumscan::bench
