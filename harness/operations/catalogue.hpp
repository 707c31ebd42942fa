// Every operation that was linked in.
#pragma once

#include <string>
#include <sumscan/reference/evaluator.hpp>
#include <vector>

namespace sumscan::bench {

/// In the order of their numbers.
std::vector<const Operation*> operations();

/// Throws UsageError if two share a number or a name, or if a name is unfit.
void require_fit_operations();

const Operation& operation(Op op);

/// Null if there is none.
const Operation* find_operation(const std::string& name);

/// Null if the operation declares no such kind of data for that type.
const HardData* find_hard_data(const Evaluator& evaluator, const std::string& name);

/// The names of the kinds of data that any operation declares.
std::vector<const char*> hard_data_names();

/// Whether the operation is known only from a result file.
bool is_stand_in(Op op);

/// A result file may name one that this program lacks. It gets a stand-in, which takes no type.
void admit_operation(const std::string& name);

}  // namespace sumscan::bench
