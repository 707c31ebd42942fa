#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "registry.hpp"
#include "results/declarations.hpp"

namespace sumscan::bench {
namespace {

void print(const Implementation& implementation, const Json& declared) {
  const auto names = [&](const char* key) { return declared.at(key).get<Values>(); };
  fmt::print("{}\n  {}\n", implementation.name, implementation.idea);
  fmt::print("  {}; {}\n", fmt::join(names("ops"), ", "), fmt::join(names("types"), " "));
  for (const auto& [what, setting] :
       {std::pair{"block", implementation.block}, std::pair{"items", implementation.items},
        std::pair{"blocks per SM", implementation.blocks_per_sm}}) {
    if (setting.exists()) fmt::print("  {}: {}, usually {}\n", what, in_words(setting), setting.usual);
  }
  fmt::print("  determinism claimed: {}", name_of(implementation.determinism));
  if (implementation.destroys_input) fmt::print("; destroys its input");
  if (const Values ops = names("synchronises"); !ops.empty()) fmt::print("; synchronises in {}", fmt::join(ops, ", "));
  fmt::print("\n");
}

}  // namespace

ExitStatus list(bool as_json) {
  const Json declared = declarations();
  if (as_json) {
    fmt::print("{}\n", as_text(Json::array_t(declared.begin(), declared.end()), 1));
  } else {
    for (const Implementation* implementation : listed_implementations())
      print(*implementation, declared.at(implementation->name));
  }
  return fine;
}

}  // namespace sumscan::bench
