#include <fmt/format.h>

#include <cmath>

#include "results/row_json.hpp"

namespace sumscan::bench {
namespace {

Json setting(int value) { return value != 0 ? Json(value) : Json(nullptr); }

/// Digits beyond these are noise, and would only make the file larger.
double rounded(double value, int digits) { return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr); }

Json as_json(const Number& number) {
  if (const auto* integer = std::get_if<std::int64_t>(&number)) return *integer;
  if (const auto* real = std::get_if<double>(&number))
    return std::isfinite(*real) ? Json(*real) : Json(fmt::to_string(*real));
  return nullptr;
}

void add_measurements(Json& json, const Row& row) {
  json.update({{"error_bound", rounded(row.error_bound, 4)},
               {"value", as_json(row.judgement.last_output)},
               {"output_hash", fmt::format("{:016x}", row.judgement.output_hash)},
               {"fits_in_l2", row.fits_in_l2}});
  if (row.resources) {
    json.update({{"launches", row.resources->launches},
                 {"registers", row.resources->registers},
                 {"shared_bytes", row.resources->shared_bytes},
                 {"occupancy", rounded(row.resources->occupancy, 3)}});
  }
  if (row.disturbances.any()) json["disturbances"] = row.disturbances.names();
  const double time = rounded(row.nanoseconds(), 7);
  json.update({{"iterations", row.samples_ns.size()},
               {"real_time", time},
               {"cpu_time", time},
               {"time_unit", "ns"},
               {"bytes_per_second", rounded(row.bytes_per_second(), 7)},
               {"samples_ns", row.samples_ns}});
}

void add_study(Json& json, const Row& row, const Repeats& repeats) {
  const Judgement& judgement = row.judgement;
  json.update(
      {{"ulps", rounded(judgement.ulps, 4)}, {"runs", row.subject.runs}, {"distinct_outputs", repeats.over_runs}});
  if (repeats.over_settings > 0) json["distinct_over_settings"] = repeats.over_settings;
  if (judgement.condition_number) json["condition_number"] = rounded(*judgement.condition_number, 4);
  if (judgement.decreases) json["decreases"] = *judgement.decreases;
}

}  // namespace

Json as_json(const Case& subject) {
  const auto& [implementation, problem, settings, best, runs] = subject;
  return {{"impl", implementation->name},
          {"op", name_of(problem.op)},
          {"type", name_of(problem.type)},
          {"n", problem.n},
          {"block", setting(settings.block)},
          {"items", setting(settings.items)},
          {"blocks_per_sm", setting(settings.blocks_per_sm)},
          {"settings", best                                          ? "best"
                       : settings == usual_settings(*implementation) ? "usual"
                                                                     : "swept"},
          {"offset", problem.offset},
          {"data", problem.data_name()},
          {"cache", name_of(problem.cache)},
          {"timing", name_of(problem.timing)}};
}

Json as_json(const Row& row) {
  Json json{{"name", row.subject.name()}, {"run_type", "iteration"}, {"repetition_index", row.repetition}};
  json.update(as_json(row.subject));
  json["status"] = name_of(row.status);
  if (row.status != Status::ok) json["reason"] = row.reason;
  // An infinite error becomes null: JSON has no infinity.
  if (row.status == Status::ok || row.status == Status::wrong) json["error"] = rounded(row.judgement.error, 4);
  if (row.repeats) add_study(json, row, *row.repeats);
  if (row.status == Status::ok) add_measurements(json, row);
  return json;
}

}  // namespace sumscan::bench
