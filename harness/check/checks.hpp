// The checks that stand between a case and its time.
#pragma once

#include <stdexcept>

#include "rig.hpp"

namespace sumscan::bench {

/// Says what was wrong, and where.
struct WrongResult : std::runtime_error {
  WrongResult(const std::string& what, double worst_error) : std::runtime_error(what), error(worst_error) {}
  double error;
};

/// A wrong result that the implementation's arithmetic explains. It gets no time, but is no failure.
struct OutOfRange : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The error that the job's depth can explain, relative to the sum of |x|.
double error_bound(const Job& job);

/// On exact data, then on the problem's own, whose judgement it returns. Throws WrongResult or OutOfRange.
Judgement check_before_timing(const Rig& rig, const Job& job);

/// Again on the problem's own data, then on new data with no `prepare` in between. Throws WrongResult.
void check_after_timing(const Rig& rig, const Job& job, const Judgement& before);

}  // namespace sumscan::bench
