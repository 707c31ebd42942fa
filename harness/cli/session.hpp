// One run, from its cases to its result file.
#pragma once

#include "cli/commands.hpp"
#include "inputs/input_files.hpp"
#include "results/result_file.hpp"

namespace sumscan::bench {

/// `report` is called after the file is written, since standard output may be a closed pipe.
ExitStatus run_session(const Request& request, const std::vector<InputFile>& inputs, std::vector<Group> groups,
                       const std::function<void(const Results&)>& report);

}  // namespace sumscan::bench
