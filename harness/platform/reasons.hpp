// Why a case gets no time. Code tells reasons apart by these, and never by the words that go with them.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "platform/names.hpp"

namespace sumscan::bench {

enum class Status : std::uint8_t { ok, wrong, skipped, error };
constexpr auto names_of(Status /*tag*/) { return std::array{"ok", "wrong", "skipped", "error"}; }

struct Reason {
  std::string_view code;
  Status status;
};

namespace reasons {
constexpr Reason no_gpu{"no_gpu", Status::skipped};
constexpr Reason not_emulated{"not_emulated", Status::skipped};
constexpr Reason too_much_work{"too_much_work", Status::skipped};
constexpr Reason unsupported_timing{"unsupported_timing", Status::skipped};
constexpr Reason unsupported_setting{"unsupported_setting", Status::skipped};
constexpr Reason unsupported_data{"unsupported_data", Status::skipped};
constexpr Reason unsupported_layout{"unsupported_layout", Status::skipped};
constexpr Reason refused{"refused", Status::skipped};
constexpr Reason only_planned{"only_planned", Status::skipped};  // never in a result file
constexpr Reason out_of_memory{"out_of_memory", Status::skipped};
constexpr Reason not_capturable{"not_capturable", Status::skipped};
constexpr Reason overflow{"overflow", Status::skipped};
constexpr Reason flushes_subnormals{"flushes_subnormals", Status::skipped};
constexpr Reason ignores_nan{"ignores_nan", Status::skipped};

constexpr Reason wrong_output{"wrong_output", Status::wrong};
constexpr Reason wrote_outside{"wrote_outside", Status::wrong};
constexpr Reason changed_input{"changed_input", Status::wrong};
constexpr Reason not_repeatable{"not_repeatable", Status::wrong};
constexpr Reason depends_on_settings{"depends_on_settings", Status::wrong};
constexpr Reason depends_on_batch{"depends_on_batch", Status::wrong};
constexpr Reason depends_on_order{"depends_on_order", Status::wrong};
constexpr Reason not_monotonic{"not_monotonic", Status::wrong};
constexpr Reason escapes_stream{"escapes_stream", Status::wrong};
constexpr Reason too_fast{"too_fast", Status::wrong};
constexpr Reason bad_access{"bad_access", Status::wrong};
constexpr Reason race{"race", Status::wrong};
constexpr Reason divergence{"divergence", Status::wrong};
constexpr Reason deadlock{"deadlock", Status::wrong};

constexpr Reason failed{"failed", Status::error};
constexpr Reason bad_launch{"bad_launch", Status::error};
constexpr Reason not_loaded{"not_loaded", Status::error};  // only of a file, and never of a row
constexpr Reason undeclared_sync{"undeclared_sync", Status::error};
constexpr Reason crashed{"crashed", Status::error};
constexpr Reason hung{"hung", Status::error};
constexpr Reason not_tried{"not_tried", Status::error};
}  // namespace reasons

/// The first wrong output of a call on a case's own data.
struct Mismatch {
  std::size_t index;
  double expected, actual;
};

/// Ends one case. The run goes on.
struct CaseStopped : std::runtime_error {
  CaseStopped(Reason why, const std::string& words, const char* check = "", double worst_error = 0)
      : std::runtime_error(words), reason(why), caught_by(check), error(worst_error) {}

  Reason reason;
  const char* caught_by;
  double error;
  std::optional<Mismatch> mismatch;
};

}  // namespace sumscan::bench
