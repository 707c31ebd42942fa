// One run, from its cases to its result file.
#pragma once

#include "cli/commands.hpp"
#include "inputs/input_files.hpp"
#include "results/output.hpp"
#include "running/runner.hpp"

namespace sumscan::bench {

/// It can run the emulated ones among `cases`, and any others of the same kernels, operations and types. Throws
/// UsageError.
std::unique_ptr<Runner> make_runner(const Request& request, const UserFiles& files, const std::vector<Case>& cases);

/// A runner for the emulator, in a command that also uses a GPU.
std::unique_ptr<Runner> make_emulator(Request request, const Case& subject);

/// Says which GPU there is, or else what runs in its place.
void announce(const Machine& machine, bool emulates);

/// Throws UsageError if writing to that path would destroy something that the run reads.
void require_not_read(const char* flag, const std::string& path, const Request& request);

/// Claims the --out file; null if there is none. Throws UsageError.
std::unique_ptr<Output> open_output(const Request& request);

/// Writes the rows where --out says. If it cannot, it says why and returns false: that is no longer bad usage.
bool save(Results& results, Output* output, const Request& request);

/// `report` is called after the file is written, since standard output may be a closed pipe.
ExitStatus run_session(const Request& request, const UserFiles& files, std::vector<Group> groups,
                       const std::function<void(const Results&)>& report);

}  // namespace sumscan::bench
