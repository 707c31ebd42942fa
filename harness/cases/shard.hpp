// Splits a sweep between processes that never talk to each other.
#pragma once

#include "cases/case.hpp"

namespace sumscan::bench {

struct Shard {
  int index = 1;  // from 1 to count
  int count = 1;
};

/// Reads `I/N`. Throws UsageError.
Shard parse_shard(const std::string& text);

/// Whole problems, so that whatever is compared comes from one process. Nothing about the machine enters into it.
std::vector<Group> take_shard(std::vector<Group> groups, Shard shard);

/// Roughly in proportion to the time that a case takes.
std::uint64_t effort_of(const Case& subject);

}  // namespace sumscan::bench
