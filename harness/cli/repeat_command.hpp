#pragma once

#include "cli/request.hpp"
#include "results/record.hpp"

namespace sumscan::bench {

/// The shell command that runs one failed row's case again, by itself. `rows` are all of its run.
std::string repeat_command(const Record& failed, const std::vector<Record>& rows, const Request& request);

}  // namespace sumscan::bench
