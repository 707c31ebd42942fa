// A finished row: its text, which passes from worker to journal to result file untouched, and what reports need of it.
#pragma once

#include "results/row.hpp"

namespace sumscan::bench {

struct Record {
  std::string text;
  Case subject;
  int repetition = 0;
  Status status = Status::ok;
  std::string reason;
  // Of an ok row:
  double nanoseconds = 0;
  double standard_error = 0;  // relative to the time; infinite for a single sample
  std::int64_t samples = 0;
  bool fits_in_l2 = false;
  Disturbances disturbances;

  [[nodiscard]] bool failed() const { return status == Status::wrong || status == Status::error; }
};

}  // namespace sumscan::bench
