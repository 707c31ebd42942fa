// One implementation in one operation, type and kind of layout, and what its rows so far show.
#pragma once

#include <random>

#include "judge/contract.hpp"
#include "judge/pace.hpp"

namespace sumscan::bench {

/// The sizes of a processor's cases, as powers of two.
struct Scale {
  int middle;  // of those that only need several blocks
  int most;    // of the many cases
  int large;   // of the largest on ordinary data, and of the one that is timed
  std::array<int, 3> hunts;
  std::size_t most_parts = 1U << 23U;  // of the shapes that sizes pick; a number, and no exponent
};

struct Entrant {
  const Implementation* implementation;
  Op op;
  Type type;
  LayoutKind layout;
  std::vector<Layout> named_layouts;  // of that kind, which the user wants among the trials
  std::optional<double> max_error;
  std::vector<Record> rows;
  std::optional<Pace> pace = {};  // if it is emulated
  Contract contract = {};
  std::size_t max_size = SIZE_MAX;
  bool is_beyond_emulator = false;

  [[nodiscard]] Scale scale() const;
  /// That mode, or its twin on the emulator.
  [[nodiscard]] const TimingMode* timing_like(const TimingMode* mode) const;

  /// With its usual settings, on uniform data, and held to the judge's tolerance. Its size is the contract's nearest
  /// to n, and picks the layout.
  [[nodiscard]] Case case_at(std::size_t n) const;
  /// The same, in so many parts of that length.
  [[nodiscard]] Case case_in_parts(std::size_t parts, std::size_t length) const;
  /// As `case_at`, unless it has refused some size: then a case near that size that it takes.
  [[nodiscard]] Case case_near(std::size_t n) const;
  /// The row on uniform data that is nearest in size among those that passed. Null if there is none.
  [[nodiscard]] const Record* passed_near(std::size_t n) const;

  /// The problems that it has passed or refused with its usual settings.
  [[nodiscard]] std::vector<Problem> passed() const;
  [[nodiscard]] std::vector<Problem> refused() const;
  /// Whether it has refused a case that has elements.
  [[nodiscard]] bool is_choosy() const;
};

/// The most roundings that the judge allows for, whatever is declared. A tree has far fewer. The error of a long chain
/// grows as the square root of its length, on random data, so chains pass up to about a million links.
std::size_t depth_allowed(std::size_t n);

constexpr std::size_t power(int exponent) { return std::size_t{1} << exponent; }

/// From 2^least to 2^most, with every order of magnitude as likely.
std::size_t random_size(int least, int most, std::mt19937_64& random);

}  // namespace sumscan::bench
