#pragma once

namespace sumscan::bench {

constexpr int max_samples = 1'000'000;

/// A case is sampled until its time is precise, or it has used up its samples or its budget.
struct Sampling {
  double precision = 0.003;  // the standard error wanted, relative to the time
  int samples = 600;
  double budget_seconds = 0.1;  // even a slow case gets four samples
  bool verify_only = false;     // one sample, with no gate
  double warm_up_seconds = 0;
  bool only_plans = false;       // no call at all; a case that is not refused stops as `only_planned`
  bool in_step = false;          // the emulator runs a block's threads in step, to see whether that mends a fault
  bool profiles = false;         // a profiler that waits for its cue sees one call of each case
  bool recycles_memory = false;  // Recycling is quicker, but hides from a sanitizer where each buffer ends.
};

/// The cases of a problem take turns, in rounds. A turn is a burst of samples. Result files record it.
struct Schedule {
  int first_rounds = 8;  // which every case takes part in
  int first_burst = 4;
  int later_burst = 16;

  [[nodiscard]] int burst_in(int round) const { return round < first_rounds ? first_burst : later_burst; }
};

}  // namespace sumscan::bench
