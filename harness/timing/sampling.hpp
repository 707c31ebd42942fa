#pragma once

namespace sumscan::bench {

constexpr int max_samples = 1'000'000;

/// A case is sampled until its time is precise, or it has used up its samples or its budget.
struct Sampling {
  double precision = 0.003;  // the standard error wanted, relative to the time
  int samples = 600;
  double budget_seconds = 0.1;  // even a slow case gets four samples
  bool verify_only = false;     // one sample, with no gate
};

}  // namespace sumscan::bench
