// From a result file back to the run that made it. The cases come from its rows, since its suite may be gone.
#pragma once

#include "cases/sweep.hpp"
#include "inputs/input_files.hpp"
#include "results/result_file.hpp"
#include "timing/sampling.hpp"

namespace sumscan::bench {

struct Recording {
  Results results;
  std::uint64_t seed = 1;
  Sampling sampling;
  Schedule schedule;
  std::string peer;
};

/// Throws UsageError, with the cause.
Recording read_recording(const std::string& path);

/// Keeps the rows that the flags select. `--impl` is left to `is_selected`, since ratios need their peers.
void narrow(std::vector<Record>& rows, const Sweep& flags);
bool is_selected(const Implementation& implementation, const Sweep& flags);

/// Throws UsageError unless these are the files that the rows were measured on.
void require_same_inputs(const Results& recorded, const std::vector<InputFile>& inputs);
void require_same_parts(const Results& recorded, const std::optional<PartsFile>& file);

}  // namespace sumscan::bench
