#include "operations/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "inputs/pattern.hpp"
#include "platform/errors.hpp"

namespace sumscan::bench {
namespace {

// A multimap, because registration runs before main, where a clash could not be reported.
std::multimap<Op, Operation>& catalogue() {
  static std::multimap<Op, Operation> by_number;
  return by_number;
}

void require_fit_name(const char* what, const std::string& name) {
  if (name.empty() || name.find_first_of(",/#\"' ") != std::string::npos)
    throw UsageError(fmt::format("the {} '{}' needs a name without spaces, quotes, commas, / or #", what, name));
}

void require_fit_data(const Operation& operation) {
  for (const Evaluator& evaluator : operation.evaluators) {
    for (const HardData& kind : evaluator.hard_data) {
      const std::string name = kind.name;
      require_fit_name("kind of data", name);
      if (named<Data>(name.substr(0, name.find(':'))) || find_hard_data(evaluator, name) != &kind)
        throw UsageError(fmt::format("the operation '{}' has two kinds of data named '{}'", operation.name, name));
    }
  }
}

}  // namespace

bool is_stand_in(Op op) { return static_cast<int>(op) >= op_slots; }

bool register_operation(const Operation& operation) {
  catalogue().emplace(operation.op, operation);
  return true;
}

std::vector<const Operation*> operations() {
  std::vector<const Operation*> all;
  for (const auto& [op, operation] : catalogue()) {
    if (!is_stand_in(op)) all.push_back(&operation);
  }
  return all;
}

void require_fit_operations() {
  const Operation* previous = nullptr;
  for (const Operation* known : operations()) {
    const std::string name = known->name;
    if (previous != nullptr && previous->op == known->op) {
      throw UsageError(fmt::format("the operations '{}' and '{}' have one number; give each its own own_op<N>()",
                                   previous->name, name));
    }
    if (find_operation(name) != known) throw UsageError(fmt::format("two operations are named '{}'", name));
    require_fit_name("operation", name);
    require_fit_data(*known);
    previous = known;
  }
}

const Operation& operation(Op op) { return catalogue().find(op)->second; }

const Operation* find_operation(const std::string& name) {
  for (const auto& [op, operation] : catalogue()) {
    if (operation.name == name) return &operation;
  }
  return nullptr;
}

const HardData* find_hard_data(const Evaluator& evaluator, const std::string& name) {
  const auto found = std::ranges::find(evaluator.hard_data, name, &HardData::name);
  return found != evaluator.hard_data.end() ? &*found : nullptr;
}

std::vector<const char*> hard_data_names() {
  std::vector<const char*> names;
  for (const auto& [op, operation] : catalogue()) {
    for (const Evaluator& evaluator : operation.evaluators) {
      for (const HardData& kind : evaluator.hard_data) {
        if (std::ranges::count(names, std::string_view(kind.name)) == 0) names.push_back(kind.name);
      }
    }
  }
  return names;
}

void admit_operation(const std::string& name) {
  static std::set<std::string> names;
  if (find_operation(name) != nullptr) return;
  const std::size_t number = op_slots + names.size();
  if (number > UINT8_MAX) throw UsageError("it has too many unknown operations");
  Operation stand_in;
  stand_in.op = static_cast<Op>(number);
  stand_in.name = names.insert(name).first->c_str();
  register_operation(stand_in);
}

}  // namespace sumscan::bench
