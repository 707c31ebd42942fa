// What a file of rows holds, and whether a run may replace it. `sumscan-report merge` has the same rule, and
// tests/rules/replacing.json binds the two. docs/running.md states it.
#pragma once

#include <map>
#include <set>

#include "cases/case.hpp"
#include "results/json.hpp"

namespace sumscan::bench {

// NOLINTNEXTLINE(bugprone-exception-escape): Json's destructor allocates
struct Inventory {
  Json context;
  std::map<std::pair<std::string, int>, Status> outcomes;  // by name and repetition
  std::set<std::pair<std::string, int>> emulated = {};     // of those that are ok

  void add(const Case& subject, int repetition, Status status);
  void add_row(const Json& row);
  /// The judge draws new cases every time, so its verdicts stand for its rows.
  void set_context(Json whole);
};

enum class Fate : std::uint8_t { replaced, set_aside, stays };
constexpr auto names_of(Fate /*tag*/) { return std::array{"replaced", "set aside", "stays"}; }

struct Decision {
  Fate fate{};
  std::string cause;  // why it stays
};

/// What becomes of the `earlier` file.
Decision decide_between(const Inventory& earlier, const Inventory& now);

}  // namespace sumscan::bench
