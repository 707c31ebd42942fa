#include "results/inventory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "cases/axes.hpp"
#include "results/environment.hpp"

namespace sumscan::bench {
namespace {

std::ptrdiff_t count_of(const Inventory& inventory, Status status) {
  return std::ranges::count(inventory.outcomes | std::views::values, status);
}

bool nothing_ran(const Inventory& inventory) {
  return count_of(inventory, Status::skipped) == std::ssize(inventory.outcomes);
}

std::ptrdiff_t timed_rows(const Inventory& inventory) {
  return field_of(inventory.context, "mode") == "verify"
             ? 0
             : count_of(inventory, Status::ok) - std::ssize(inventory.emulated);
}

bool is_complete(const Inventory& inventory) { return field_of(inventory.context, "complete") != false; }

bool agree_on(const Inventory& one, const Inventory& other, std::initializer_list<const char*> pointers) {
  return std::ranges::all_of(
      pointers, [&](const char* pointer) { return fact_at(one.context, pointer) == fact_at(other.context, pointer); });
}

/// The words of the command, but for those that say where its rows go.
Json request_in(const Inventory& inventory) {
  Json words;
  Json before;
  for (const Json& word : field_of(inventory.context, "command")) {
    if (word != "--resume" && word != "--out" && before != "--out" && !as_text(word).starts_with("\"--out="))
      words.push_back(word);
    before = word;
  }
  return words;
}

bool is_rerun(const Inventory& earlier, const Inventory& now) {
  const Json request = request_in(now);
  return !request.is_null() && request == request_in(earlier);
}

/// Empty unless the new rows are less.
std::string shortfall(const Inventory& earlier, const Inventory& now) {
  if (!field_of(earlier.context, "gpu").is_null() && field_of(now.context, "gpu").is_null())
    return "it was measured on a GPU, and this run has none";
  // The same command selects fewer cases once a kernel is deleted or a suite is edited, which is meant.
  if (timed_rows(now) < timed_rows(earlier) && !is_rerun(earlier, now))
    return fmt::format("it has {} timed rows, and this run only {}", timed_rows(earlier), timed_rows(now));
  for (const auto& [key, status] : now.outcomes) {
    const auto before = earlier.outcomes.find(key);
    if (status != Status::ok && before != earlier.outcomes.end() && before->second == Status::ok)
      return fmt::format("it has a result for {}, and this run has none", key.first);
  }
  return nothing_ran(now) ? "it has results, and this run has none" : "";
}

bool measures_all_again(const Inventory& earlier, const Inventory& now) {
  const bool same_method = !earlier.context.contains("verdicts") && agree_on(earlier, now, {"/seed", "/sampling"});
  const auto is_covered = [&](const auto& outcome) {
    const auto again = now.outcomes.find(outcome.first);
    return outcome.second == Status::skipped || (again != now.outcomes.end() && again->second != Status::skipped);
  };
  return agree_on(earlier, now, {"/gpu/name", "/cpu", "/openmp_threads", "/inputs", "/offsets", "/indices"}) &&
         (same_method || is_rerun(earlier, now)) && std::ranges::all_of(earlier.outcomes, is_covered);
}

}  // namespace

void Inventory::add(const Case& subject, int repetition, Status status) {
  outcomes[{name_of(subject), repetition}] = status;
  if (status == Status::ok && subject.is_emulated()) emulated.emplace(name_of(subject), repetition);
}

void Inventory::add_row(const Json& row) {
  const std::pair<std::string, int> key{row.at("name"), row.value("repetition_index", 0)};
  outcomes[key] = named<Status>(row.at("status").get<std::string>()).value_or(Status::error);
  if (outcomes[key] == Status::ok && field_of(row, "emulated") == true) emulated.insert(key);
}

void Inventory::set_context(Json whole) {
  context = std::move(whole);
  const Json verdicts = field_of(context, "verdicts");
  if (verdicts.is_null()) return;
  outcomes.clear();
  emulated.clear();
  for (const Json& entry : verdicts)
    outcomes[{entry.at("impl"), 0}] = entry.at("verdict") == "untested" ? Status::skipped : Status::ok;
}

Decision decide_between(const Inventory& earlier, const Inventory& now) {
  if (nothing_ran(earlier)) return {Fate::replaced, {}};
  if (std::string cause = shortfall(earlier, now); !cause.empty()) return {Fate::stays, std::move(cause)};
  const bool covers = measures_all_again(earlier, now);
  if (is_complete(now) && count_of(now, Status::wrong) + count_of(now, Status::error) == 0)
    return {covers ? Fate::replaced : Fate::set_aside, {}};
  // A run that fails may still get as far as an earlier attempt at the same sweep.
  if (covers && agree_on(earlier, now, {"/sweep", "/shard"}) && (is_complete(now) || !is_complete(earlier)))
    return {Fate::replaced, {}};
  return {Fate::stays, is_complete(now) ? "this run has failures" : "this run is unfinished"};
}

}  // namespace sumscan::bench
