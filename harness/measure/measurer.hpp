// Takes a group from cases to rows: plan, check, time in interleaved rounds, and check again.
#pragma once

#include <deque>
#include <functional>

#include "measure/checked_calls.hpp"
#include "timing/monitor.hpp"
#include "timing/sampling.hpp"

namespace sumscan::bench {

class Measurer {
 public:
  Measurer(InputSource source, std::uint64_t change_seed, bool watches);

  /// A row for each case, in order. If the device is lost, only the rows that were settled by then.
  /// Throws Interrupted.
  std::vector<Row> measure(const Group& group, const Sampling& sampling);

  [[nodiscard]] bool monitored() const { return monitor_.has_value(); }

 private:
  struct Contestant {
    Contestant(Row& its_row, ProblemBuffers& buffers, const Job& job, std::uint64_t change_seed,
               double wanted_precision)
        : row(its_row), checked(buffers, job, change_seed), precision(wanted_precision) {}

    Row& row;
    CheckedCalls checked;
    double precision;
    int most_samples = 0;

    [[nodiscard]] int burst_in(int round) const;
  };
  using Step = void (Measurer::*)(Contestant&);
  struct DeviceLost {};

  void measure_together(const std::vector<Row*>& rows, const std::vector<Row*>& winners);
  void for_each_contestant(Step step);
  /// Runs one step for a row that is still ok, and turns a failure into its status.
  void attempt(Row& row, const std::function<void()>& step);

  // The steps, in order.
  void check_on_exact_data(Contestant& contestant);
  void check_on_own_data(Contestant& contestant);
  void check_rearranged(Contestant& contestant);
  void try_out(Contestant& contestant);
  void take_samples();
  void check_after_timing(Contestant& contestant);
  void check_at_length(Contestant& contestant);

  void timed_series(Contestant& contestant, const std::function<void()>& samples) const;

  InputSource source_;
  std::uint64_t change_seed_;
  std::optional<Monitor> monitor_;
  Random order_;
  double spare_seconds_;  // for long series of checks

  // Of the group in hand:
  Sampling sampling_;
  const Row* first_row_ = nullptr;
  std::unique_ptr<ProblemBuffers> buffers_;
  std::deque<Contestant> contestants_;
};

}  // namespace sumscan::bench
