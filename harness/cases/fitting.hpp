// What the user's --input, --offsets and --indices files leave of a sweep.
#pragma once

#include "cases/sweep.hpp"
#include "inputs/input_files.hpp"

namespace sumscan::bench {

/// Throws UsageError where the files contradict each other, or the flags.
void fit_to_files(std::vector<Sweep>& sweeps, const Sweep& flags, const UserFiles& files);

}  // namespace sumscan::bench
