// What the command line asks for.
#pragma once

#include <optional>

#include "cases/shard.hpp"
#include "cases/sweep.hpp"
#include "timing/sampling.hpp"

namespace sumscan::bench {

constexpr const char* usual_peer = "cub/default";

struct Request {
  std::string suite;
  std::string recorded;  // the file to reproduce
  Sweep flags;           // as typed
  Values inputs;
  std::string out;
  std::optional<std::string> peer;
  std::uint64_t seed = 1;
  Sampling sampling;
  std::optional<Shard> shard;
  std::optional<int> device;
  std::optional<double> timeout_seconds;
  bool resume = false;
  bool in_process = false;
  bool needs_gpu = false;
  Values benchmark_flags;
  std::string program;  // as it was invoked
  Values arguments;     // the rest of the command line, for the record
};

}  // namespace sumscan::bench
