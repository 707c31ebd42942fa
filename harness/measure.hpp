// Takes a group from cases to rows: plan, check, time in interleaved rounds, check again.
#pragma once

#include <functional>
#include <random>

#include "results/row.hpp"
#include "timing/monitor.hpp"
#include "timing/sampling.hpp"
#include "timing/stopwatch.hpp"

namespace sumscan::bench {

class Measurer {
 public:
  Measurer(InputSource source, Sampling sampling);

  /// A row for each case, in order. If the device is lost, only the rows that were settled by then.
  /// Throws Interrupted.
  std::vector<Row> measure(const Group& group);

  [[nodiscard]] bool monitored() const { return monitor_.has_value(); }

 private:
  struct Contestant {
    Row* row;
    Job job;
    double precision;
    int most_samples = 0;

    [[nodiscard]] int burst_in(int round) const;
  };
  struct DeviceLost {};

  void measure_together(const std::vector<Row*>& rows, const std::vector<Row*>& winners);
  void take_samples(const Rig& rig, std::vector<Contestant>& contestants);
  double time_once(const Rig& rig, const Job& job);
  /// Runs one step for a row that is still ok, and turns a failure into its status.
  void attempt(Row& row, const std::function<void()>& step) const;

  InputSource source_;
  Sampling sampling_;
  std::optional<Monitor> monitor_;
  const Row* first_row_ = nullptr;  // of the group in hand
  std::mt19937_64 random_;
  std::unique_ptr<Stopwatch> stopwatches_[2];  // by Processor
};

}  // namespace sumscan::bench
