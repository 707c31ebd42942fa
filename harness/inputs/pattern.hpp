// An input, described by what it is made from. It can be written out again, or checked, at any time.
#pragma once

#include "cases/case.hpp"

namespace sumscan::bench {

struct Pattern {
  Data data{};
  std::uint64_t seed = 0;
  Op op{};
  std::size_t n = 0;
  const void* file[2] = {};  // for Data::file: each operand, in the memory of the processor that reads it
  int condition_exponent = 0;
};

}  // namespace sumscan::bench
