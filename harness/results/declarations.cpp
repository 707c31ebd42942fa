#include "results/declarations.hpp"

#include "cases/sweep.hpp"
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

Json declared_by(const Implementation& implementation) {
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

}  // namespace

Json declarations() {
  Json all = Json::object();
  for (const Implementation* implementation : listed_implementations())
    all[implementation->name] = declared_by(*implementation);
  return all;
}

}  // namespace sumscan::bench
