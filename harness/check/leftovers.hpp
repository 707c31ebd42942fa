// What a call's outputs hold before it. A kernel must neither read that nor count on it.
#pragma once

#include <array>
#include <optional>

#include "check/changes.hpp"

namespace sumscan::bench {

enum class Leftover : std::uint8_t { poison, garbage, zeros, last_answer };
constexpr auto names_of(Leftover /*tag*/) { return std::array{"NaN", "garbage", "zeros", "the last answer"}; }

/// For the call with that number among a case's untimed calls on changed data. Even a short series meets every kind.
/// Poison is the most frequent, since it shows best that an output was not written.
constexpr Leftover leftover_before_changed(std::size_t call) {
  using enum Leftover;
  constexpr std::array turns{poison, poison, zeros, last_answer, garbage, poison, poison};
  return turns.at(call % turns.size());
}

/// Likewise on unchanged data, where the last answer would be right.
constexpr Leftover leftover_before_unchanged(std::size_t call) {
  using enum Leftover;
  constexpr std::array turns{garbage, zeros, poison};
  return turns.at(call % turns.size());
}

/// Repeated, it makes a large number of either sign in every type. A small one would vanish in a sum that starts from
/// it.
inline unsigned char garbage_byte(Random& random) {
  constexpr unsigned least = 0x58;
  constexpr unsigned sign = 0x80;
  const std::uint64_t bits = random();
  return (bits & sign) | (least + (bits >> 8U) % (poison - sign - least));
}

/// The byte that fills the outputs; none if they are left as they are.
inline std::optional<unsigned char> byte_of(Leftover leftover, Random& random) {
  if (leftover == Leftover::last_answer) return std::nullopt;
  if (leftover == Leftover::garbage) return garbage_byte(random);
  return leftover == Leftover::zeros ? 0 : poison;
}

}  // namespace sumscan::bench
