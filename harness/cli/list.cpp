#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "registry.hpp"

namespace sumscan::bench {
namespace {

template <class Enum, class Test>
Values names_where(const Test& test) {
  Values names;
  for (std::size_t i = 0; i < names_of(Enum{}).size(); ++i) {
    if (test(static_cast<Enum>(i))) names.emplace_back(name_of(static_cast<Enum>(i)));
  }
  return names;
}

Values types_of(const Implementation& implementation) {
  return names_where<Type>(
      [&](Type type) { return !names_where<Op>([&](Op op) { return implementation.supports(op, type); }).empty(); });
}

Values ops_of(const Implementation& implementation) {
  return names_where<Op>(
      [&](Op op) { return !names_where<Type>([&](Type type) { return implementation.supports(op, type); }).empty(); });
}

Values synchronising_ops(const Implementation& implementation) {
  return names_where<Op>([&](Op op) { return implementation.synchronises.contains(op); });
}

Json as_json(const Setting& setting) {
  if (!setting.exists()) return nullptr;
  return {{"usual", setting.usual},
          {"least", setting.least},
          {"most", setting.most},
          {"powers_of_two", setting.powers_of_two}};
}

void print(const Implementation& implementation) {
  fmt::print("{}\n  {}\n", implementation.name, implementation.idea);
  fmt::print("  {}; {}\n", fmt::join(ops_of(implementation), ", "), fmt::join(types_of(implementation), " "));
  for (const auto& [what, setting] :
       {std::pair{"block", implementation.block}, std::pair{"items", implementation.items},
        std::pair{"blocks per SM", implementation.blocks_per_sm}}) {
    if (setting.exists()) fmt::print("  {}: {}, usually {}\n", what, in_words(setting), setting.usual);
  }
  fmt::print("  determinism claimed: {}", name_of(implementation.determinism));
  if (implementation.destroys_input) fmt::print("; destroys its input");
  if (const Values ops = synchronising_ops(implementation); !ops.empty())
    fmt::print("; synchronises in {}", fmt::join(ops, ", "));
  fmt::print("\n");
}

}  // namespace

Json declarations(const Implementation& implementation) {
  const std::string name = implementation.name;
  return {{"name", name},
          {"family", name.substr(0, name.find('/'))},
          {"idea", implementation.idea},
          {"processor", name_of(implementation.processor)},
          {"role", name_of(implementation.role)},
          {"ops", ops_of(implementation)},
          {"types", types_of(implementation)},
          {"block", as_json(implementation.block)},
          {"items", as_json(implementation.items)},
          {"blocks_per_sm", as_json(implementation.blocks_per_sm)},
          {"determinism", name_of(implementation.determinism)},
          {"arithmetic", name_of(implementation.arithmetic)},
          {"destroys_input", implementation.destroys_input},
          {"synchronises", synchronising_ops(implementation)},
          {"ladder_step", implementation.ladder_step != 0 ? Json(implementation.ladder_step) : Json()}};
}

ExitStatus list(bool as_json) {
  Json all = Json::array();
  for (const Implementation* implementation : implementations()) {
    if (implementation->role == Role::candidate) continue;
    if (as_json) {
      all.push_back(declarations(*implementation));
    } else {
      print(*implementation);
    }
  }
  if (as_json) fmt::print("{}\n", all.dump(1));
  return fine;
}

}  // namespace sumscan::bench
