#include <fmt/format.h>

#include <climits>
#include <cmath>

#include "cases/sweep.hpp"
#include "errors.hpp"
#include "registry.hpp"
#include "results/row_json.hpp"

namespace sumscan::bench {
namespace {

UsageError bad_field(const Json& row, const char* key) {
  return UsageError{row.contains(key) ? fmt::format("'{}' cannot be {:.60}", key, as_text(row.at(key)))
                                      : fmt::format("'{}' is missing", key)};
}

std::string text(const Json& row, const char* key) {
  const Json value = field_of(row, key);
  if (!value.is_string()) throw bad_field(row, key);
  return value;
}

template <class Integer>
Integer whole(const Json& row, const char* key, Integer most) {
  const Json value = field_of(row, key);
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > static_cast<double>(most) || number != std::floor(number)) throw bad_field(row, key);
  return static_cast<Integer>(number);
}

int whole_or_zero(const Json& row, const char* key, int most) {
  return field_of(row, key).is_null() ? 0 : whole(row, key, most);
}

template <class Enum>
Enum choice(const Json& row, const char* key, Enum last) {
  const auto names = names_of(last);
  const auto place = std::ranges::find(names, text(row, key)) - names.begin();
  if (place > static_cast<int>(last)) throw bad_field(row, key);
  return static_cast<Enum>(place);
}

void read_data(const Json& row, Problem& problem) {
  const std::string name = text(row, "data");
  for (int exponent = 0; name.starts_with(name_of(Data::cancelling)) && exponent <= max_condition_exponent;
       ++exponent) {
    problem.data = Data::cancelling;
    problem.condition_exponent = exponent;
    if (problem.data_name() == name) return;
  }
  problem.data = choice(row, "data", Data::file);
}

void read_measurements(const Json& row, Record& record) {
  const Json samples = field_of(row, "samples_ns");
  const auto is_time = [](const Json& value) { return value.is_number() && value >= 1 && value < 1e18; };
  if (!samples.is_array() || samples.empty() || !std::all_of(samples.begin(), samples.end(), is_time))
    throw bad_field(row, "samples_ns");
  if (!is_time(field_of(row, "real_time"))) throw bad_field(row, "real_time");
  if (text(row, "time_unit") != "ns") throw bad_field(row, "time_unit");

  record.nanoseconds = row.at("real_time");
  record.samples = std::ssize(samples);
  record.standard_error = record.samples > 1 ? relative_standard_error(samples) : HUGE_VAL;
  record.fits_in_l2 = field_of(row, "fits_in_l2") == true;
  for (const Json& name : field_of(row, "disturbances"))
    record.disturbances |= {name == Disturbances::throttled_name, name == Disturbances::shared_name};
}

}  // namespace

Case case_from(const Json& row) {
  Case subject;
  subject.implementation = &implementation_named(text(row, "impl"));
  Problem& problem = subject.problem;
  problem.op = choice(row, "op", Op::max);
  problem.type = choice(row, "type", Type::bf16);
  problem.cache = choice(row, "cache", Cache::warm);
  problem.timing = choice(row, "timing", Timing::transfer);
  problem.offset = whole(row, "offset", max_offset);
  problem.n = whole(row, "n", max_size);
  read_data(row, problem);
  subject.settings = {whole_or_zero(row, "block", max_setting), whole_or_zero(row, "items", max_setting),
                      whole_or_zero(row, "blocks_per_sm", max_setting)};
  subject.best = text(row, "settings") == "best";
  subject.runs = whole_or_zero(row, "runs", max_runs);
  return subject;
}

Record record_from(const Json& row) {
  Record record;
  record.subject = case_from(row);
  if (text(row, "name") != record.subject.name())
    throw UsageError(fmt::format("its fields describe '{:.200}', but its name differs", record.subject.name()));
  record.repetition = whole(row, "repetition_index", INT_MAX);
  record.status = choice(row, "status", Status::error);
  if (record.status == Status::ok) {
    read_measurements(row, record);
  } else {
    record.reason = text(row, "reason");
  }
  record.text = as_text(row);
  return record;
}

std::vector<Record> records_from(const Json& rows) {
  std::vector<Record> records;
  for (const Json& row : rows) records.push_back(record_from(row));
  return records;
}

}  // namespace sumscan::bench
