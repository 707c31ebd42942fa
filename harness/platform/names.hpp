// Enumerations by name. Each one's `names_of` lists its names in its own order.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <sumscan/vocabulary.hpp>

namespace sumscan::bench {

constexpr auto names_of(Type /*tag*/) { return std::array{"i32", "i64", "f32", "f64", "u8", "f16", "bf16"}; }
constexpr auto names_of(LayoutKind /*tag*/) {
  return std::array{"flat",    "rows",          "columns",      "segments",        "keys",
                    "indices", "wide_segments", "wide_indices", "prepared_indices"};
}
constexpr auto names_of(Processor /*tag*/) { return std::array{"gpu", "cpu"}; }
constexpr auto names_of(Role /*tag*/) { return std::array{"solver", "ceiling", "ceiling", "candidate"}; }
constexpr auto names_of(Determinism /*tag*/) { return std::array{"none", "run_to_run", "gpu_to_gpu", "any_order"}; }
constexpr auto names_of(Arithmetic /*tag*/) { return std::array{"ieee", "flushes_subnormals", "exact"}; }

template <class Enum>
constexpr const char* name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <class Enum>
constexpr std::optional<Enum> named(std::string_view name) {
  const auto names = names_of(Enum{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace sumscan::bench
