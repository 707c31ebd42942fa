#include "inputs/grouping.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sumscan/reference/bits.hpp>
#include <utility>

#include "platform/memory.hpp"
#include "platform/queue.hpp"

namespace sumscan::bench {
namespace {

constexpr std::size_t one_filled_in = 16;  // of mostly empty segments
constexpr double pareto_exponent = 1.1;
constexpr std::size_t most_chunks = 64;

/// From 0 up to 1.
double fraction_of(std::uint64_t bits) { return std::ldexp(static_cast<double>(bits >> 11U), -53); }

/// One of `count` parts that share n elements.
struct PartDraw {
  std::size_t part, count, n;
  double mean;
  std::uint64_t bits;

  [[nodiscard]] double uniform() const { return fraction_of(bits) + 0x1p-53; }
  [[nodiscard]] double exponential() const { return -mean * std::log(uniform()); }
};

struct SpreadRule {
  std::size_t (*count)(std::size_t n, std::size_t mean);
  /// Lengths are scaled afterwards, so that they add up to n.
  double (*length)(const PartDraw& draw);
};

constexpr std::array<SpreadRule, static_cast<std::size_t>(Spread::file)> spread_rules{{
    // fixed: the last may be shorter
    {divide_up,
     [](const PartDraw& draw) {
       return std::fmin(draw.mean, static_cast<double>(draw.n) - static_cast<double>(draw.part) * draw.mean);
     }},
    // geometric
    {divide_up, [](const PartDraw& draw) { return draw.exponential(); }},
    // power_law: Pareto's distribution
    {divide_up,
     [](const PartDraw& draw) {
       return draw.mean * (1 - 1 / pareto_exponent) * std::pow(draw.uniform(), -1 / pareto_exponent);
     }},
    // giant: one part has half of the elements
    {[](std::size_t n, std::size_t mean) { return std::min(n, n / 2 / mean + 1); },
     [](const PartDraw& draw) {
       return draw.part == draw.count / 3 ? static_cast<double>(draw.n) / 2 : draw.exponential();
     }},
    // mostly_empty: half of the parts are one unbroken run of empty ones
    {[](std::size_t n, std::size_t mean) { return one_filled_in * divide_up(n, mean); },
     [](const PartDraw& draw) {
       const bool in_the_run = draw.part >= draw.count / 8 && draw.part < draw.count / 8 + draw.count / 2;
       return in_the_run || draw.bits % (one_filled_in / 2) != 0 ? 0 : draw.exponential();
     }},
}};

const SpreadRule& rule_of(Spread spread) { return spread_rules.at(static_cast<std::size_t>(spread)); }

Offsets draw_offsets(const Layout& layout, std::size_t n, std::size_t count, std::uint64_t seed) {
  require_room(Space::host, 2 * count * sizeof(double));
  const std::size_t shortest = layout.kind == LayoutKind::keys ? 1 : 0;
  const auto length = rule_of(layout.spread).length;

  std::vector<double> beyond_shortest(count + 1);
#pragma omp parallel for if (count >= worth_threads_if_costly)
  for (std::size_t part = 0; part < count; ++part) {
    const PartDraw draw{part, count, n, static_cast<double>(layout.size), scramble(scramble(~seed) + part)};
    beyond_shortest[part + 1] = std::fmax(0, length(draw) - static_cast<double>(shortest));
  }
  std::partial_sum(beyond_shortest.begin(), beyond_shortest.end(), beyond_shortest.begin());

  const auto to_share = static_cast<double>(n - count * shortest);
  const double scale = beyond_shortest.back() > 0 ? to_share / beyond_shortest.back() : 0;
  Offsets offsets(count + 1, static_cast<std::int64_t>(n));
  for (std::size_t part = 0; part < count; ++part)
    offsets[part] = static_cast<std::int64_t>(part * shortest) + std::llround(beyond_shortest[part] * scale);
  return offsets;
}

/// Each gives a row's index, as a fraction of the parts. It gets a random fraction, and how far along the row lies.
constexpr std::array<double (*)(double, double), 4> index_rules{
    [](double random, double /*along*/) { return random; },                             // even
    [](double random, double /*along*/) { return random * random * random * random; },  // skewed
    [](double /*random*/, double along) { return along; },                              // sorted
    [](double /*random*/, double /*along*/) { return 1.0 / 3; },                        // equal
};

std::vector<std::int32_t> draw_indices(const Layout& layout, std::size_t rows, std::uint64_t seed) {
  require_room(Space::host, rows * sizeof(std::int32_t));
  const auto rule = index_rules.at(static_cast<std::size_t>(layout.spread) - static_cast<std::size_t>(Spread::even));
  std::vector<std::int32_t> indices(rows);
#pragma omp parallel for if (rows >= worth_threads_if_costly)
  for (std::size_t row = 0; row < rows; ++row) {
    const double random = fraction_of(scramble(scramble(~seed) + row));
    const double fraction = rule(random, (static_cast<double>(row) + random) / static_cast<double>(rows));
    indices[row] = static_cast<std::int32_t>(
        std::min(static_cast<std::size_t>(fraction * static_cast<double>(layout.size)), layout.size - 1));
  }
  return indices;
}

}  // namespace

Parts Grouping::parts_of(const Layout& layout, std::size_t n) const {
  return {layout.kind,
          layout.totals(n),
          layout.longest_part(n),
          layout.width,
          offsets.empty() ? nullptr : offsets.data(),
          order.empty() ? nullptr : order.data()};
}

std::size_t parts_to_draw(Spread spread, std::size_t rows, std::size_t mean) {
  return rule_of(spread).count(rows, mean);
}

Grouping draw_grouping(const Layout& layout, std::size_t n, std::uint64_t seed) {
  if (layout.is_indexed()) return grouped_by(draw_indices(layout, layout.rows(n), seed), layout.size);
  return {layout.is_ragged() ? draw_offsets(layout, layout.rows(n), layout.parts(n), seed) : Offsets()};
}

Grouping grouped_by(std::vector<std::int32_t> indices, std::size_t parts) {
  require_room(Space::host, 2 * indices.size() * sizeof(std::int32_t) + 2 * parts * sizeof(std::int64_t));
  Grouping grouping{Offsets(parts + 1), std::vector<std::int32_t>(indices.size())};

  // Each chunk of the rows counts its own. They are so few that the counts take no more memory than the indices.
  const std::size_t chunks =
      std::clamp<std::size_t>(indices.size() / std::max(parts, worth_threads_if_costly), 1, most_chunks);
  std::vector<std::int32_t> next(chunks * parts);
  const auto for_each_index = [&](const auto& visit) {
#pragma omp parallel for if (chunks > 1)
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      const std::size_t end = indices.size() * (chunk + 1) / chunks;
      for (std::size_t row = indices.size() * chunk / chunks; row < end; ++row)
        visit(indices[row], next[chunk * parts + indices[row]]);
    }
  };
  for_each_index([](std::int32_t /*index*/, std::int32_t& count) { ++count; });
  std::int32_t position = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      const std::int32_t count = std::exchange(next[chunk * parts + part], position);
      position += count;
    }
    grouping.offsets[part + 1] = position;
  }
  // Each index gives way to its row's position.
  for_each_index([](std::int32_t& index, std::int32_t& place) { index = place++; });
  grouping.positions = std::move(indices);
#pragma omp parallel for if (grouping.order.size() >= worth_threads_if_costly)
  for (std::size_t row = 0; row < grouping.order.size(); ++row)
    grouping.order[grouping.positions[row]] = static_cast<std::int32_t>(row);
  return grouping;
}

}  // namespace sumscan::bench
