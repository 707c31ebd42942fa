// The rule for sampling, as a result file's context holds it.
#pragma once

#include <cmath>

#include "errors.hpp"
#include "results/json.hpp"
#include "timing/sampling.hpp"

namespace sumscan::bench {

inline Json as_json(const Sampling& sampling) {
  return {{"precision", sampling.precision},
          {"samples", sampling.samples},
          {"budget_seconds", std::isinf(sampling.budget_seconds) ? Json() : Json(sampling.budget_seconds)}};
}

/// Throws UsageError.
inline Sampling sampling_from(const Json& json) {
  const auto number = [&](const char* key, double least, double most) {
    const Json value = field_of(json, key);
    if (value.is_number() && value >= least && value <= most) return value.get<double>();
    throw UsageError(std::string("the sampling has no valid '") + key + "'");
  };
  return {number("precision", 0, 1), static_cast<int>(number("samples", 1, max_samples)),
          field_of(json, "budget_seconds").is_null() ? HUGE_VAL : number("budget_seconds", 0, HUGE_VAL)};
}

}  // namespace sumscan::bench
