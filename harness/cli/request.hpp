// What the command line asks for.
#pragma once

#include <optional>
#include <sumscan/program.hpp>

#include "cases/shard.hpp"
#include "cases/sweep.hpp"
#include "inputs/input_files.hpp"
#include "results/result_file.hpp"
#include "timing/sampling.hpp"

namespace sumscan::bench {

/// The --out that stands for it.
constexpr const char* standard_output = "-";

struct Request {
  Host host;
  Values arguments;  // for the record

  Values paths;  // of users' files and folders
  std::string call;
  Values compiler_flags;
  Json kernel_files = Json::array();  // the name and hash of each, once they are admitted

  std::string suite;
  std::string recorded;  // the file to reproduce
  Sweep flags;           // as typed
  Values inputs;
  std::optional<PartsFile> parts;  // only its path and its kind
  std::string out;
  std::optional<std::string> peer;
  std::uint64_t seed = 1;
  std::uint64_t change_seed = 0;
  Sampling sampling;
  std::optional<Shard> shard;
  std::optional<int> device;
  std::optional<double> timeout_seconds;
  bool resume = false;
  bool in_process = false;
  bool needs_gpu = false;
  bool emulates = false;
  bool emulates_without_gpu = false;
  std::string own_sources;
  Values benchmark_flags;

  bool as_json = false;
  bool verbose = false;
  bool sanitize = false;
  bool skips_diagnosis = false;
  std::size_t max_size = SIZE_MAX;
  std::size_t alignment = 1;
  std::string csv;

  [[nodiscard]] bool prints_file() const { return out == standard_output; }
  [[nodiscard]] bool writes_file() const { return !out.empty() && !prints_file(); }
};

}  // namespace sumscan::bench
