#include "cases/case.hpp"

#include <fmt/format.h>

namespace sumscan::bench {

std::string Problem::data_name() const {
  return data == Data::cancelling ? fmt::format("{}:1e{}", name_of(data), condition_exponent) : name_of(data);
}

std::string Case::name() const {
  std::string text =
      fmt::format("{}/{}/{}/n:{}", implementation->name, name_of(problem.op), name_of(problem.type), problem.n);
  if (best) {
    text += "/best";
  } else {
    if (settings.block != 0) text += fmt::format("/block:{}", settings.block);
    if (settings.items != 0) text += fmt::format("/items:{}", settings.items);
    if (settings.blocks_per_sm != 0) text += fmt::format("/blocks_per_sm:{}", settings.blocks_per_sm);
  }
  if (problem.offset != 0) text += fmt::format("/offset:{}", problem.offset);
  return fmt::format("{}/{}/{}/{}", text, problem.data_name(), name_of(problem.cache), name_of(problem.timing));
}

std::string Case::objection() const {
  if (problem.data >= Data::wide && problem.data <= Data::overflow &&
      (is_integer(problem.type) || is_narrow(problem.type)))
    return fmt::format("{} data is for f32 and f64 only", name_of(problem.data));
  if (problem.timing == Timing::device) {
    if (implementation->processor == Processor::cpu) return "runs on the CPU, so it has no device time";
    if (implementation->synchronises.contains(problem.op)) return "synchronises, so it has no device time";
  }
  for (const auto& [what, setting, value] :
       {std::tuple{"block size", implementation->block, settings.block},
        std::tuple{"items per thread", implementation->items, settings.items},
        std::tuple{"blocks per SM", implementation->blocks_per_sm, settings.blocks_per_sm}}) {
    if (!setting.allows(value)) return fmt::format("{} {} is not allowed: takes {}", what, value, in_words(setting));
  }
  return {};
}

std::string in_words(const Setting& setting) {
  return fmt::format("{} from {} to {}", setting.powers_of_two ? "powers of two" : "any", setting.least, setting.most);
}

}  // namespace sumscan::bench
