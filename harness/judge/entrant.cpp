#include "judge/entrant.hpp"

#include <algorithm>
#include <bit>

namespace sumscan::bench {
namespace {

constexpr std::size_t calls_in_each_case = 3;

/// A third of them make whole vectors, and a third are powers of two.
std::size_t random_width(std::size_t n, std::mt19937_64& random) {
  const std::size_t width = random_size(0, static_cast<int>(std::bit_width(n) / 2), random);
  return std::max<std::size_t>(1, std::array{width, width - width % 8, std::bit_floor(width)}[random() % 3]);
}

/// Every trial meets all manner of shapes, and entrants with the same size get the same one. Large sizes get mild ones,
/// since a kernel that is right may still be very slow on a few long parts, or on many empty ones.
Layout layout_at(LayoutKind kind, std::size_t n, Scale scale) {
  Layout layout = usual_layout(kind);
  if (kind == LayoutKind::flat) return layout;
  std::mt19937_64 random(n);
  if (n >= power(scale.most + 1)) {
    layout.size = layout.is_matrix() ? random_size(scale.middle, scale.middle + 2, random) : 1000;
  } else {
    const std::vector<Spread> spreads = spreads_of(kind);
    layout.spread = spreads[random() % spreads.size()];
    if (layout.is_wide()) layout.width = random_width(n, random);
    // Indices may have more parts than rows.
    const std::size_t most = layout.is_indexed() ? layout.rows(n) : layout.rows(n) / 2;
    layout.size = random_size(0, static_cast<int>(std::bit_width(most)), random);
  }
  while (layout.parts(n) > scale.most_parts && (layout.size_counts_parts() || layout.size <= n))
    layout.size = layout.size_counts_parts() ? layout.size / 2 : layout.size * 2;
  return layout;
}

bool has_usual_settings(const Record& row) {
  return row.subject.settings == usual_settings(*row.subject.implementation);
}

template <class Wanted>
std::vector<Problem> problems_of(const std::vector<Record>& rows, const Wanted& is_wanted) {
  std::vector<Problem> problems;
  for (const Record& row : rows) {
    if (is_wanted(row) && has_usual_settings(row)) problems.push_back(row.subject.problem);
  }
  return problems;
}

}  // namespace

std::size_t depth_allowed(std::size_t n) {
  return 64 + std::min<std::size_t>(4096, static_cast<std::size_t>(4 * std::sqrt(static_cast<double>(n))));
}

std::size_t random_size(int least, int most, std::mt19937_64& random) {
  return static_cast<std::size_t>(std::exp2(std::uniform_real_distribution<double>(least, most)(random)));
}

Scale Entrant::scale() const {
  constexpr Scale scales[] = {{14, 22, 26, {12, 17, 21}}, {14, 18, 18, {8, 12, 15}}};
  if (!pace) return scales[static_cast<int>(implementation->processor)];
  const int most = pace->most();
  return {most - 4, most, most + 3, {most - 8, most - 4, most - 1}, pace->most_parts()};
}

const TimingMode* Entrant::timing_like(const TimingMode* mode) const { return pace ? emulated_twin_of(*mode) : mode; }

Case Entrant::case_at(std::size_t n) const {
  n = contract.size_nearest(n);
  return {implementation,
          {.op = op,
           .type = type,
           .data = Data::uniform,
           .cache = Cache::warm,
           .timing = timing_like(natural_timing(*implementation, op)),
           .layout = layout_at(layout, n, scale()),
           .n = n},
          usual_settings(*implementation),
          false,
          {.runs = {},
           .calls = pace && n > power(scale().middle - 1) ? 0 : calls_in_each_case,
           .max_error = max_error,
           .max_depth = depth_allowed(n),
           .max_steps = pace ? std::optional(Pace::steps_for_a_case(contract.smallest())) : std::nullopt,
           .zeroed = contract.zeroed}};
}

Case Entrant::case_in_parts(std::size_t parts, std::size_t length) const {
  Case subject = case_at(parts * length);
  subject.problem.layout = {layout, spreads_of(layout).front(), Layout{layout}.size_counts_parts() ? parts : length};
  return subject;
}

Case Entrant::case_near(std::size_t n) const {
  const Record* known = is_choosy() ? passed_near(n) : nullptr;
  return known != nullptr ? known->subject : case_at(n);
}

const Record* Entrant::passed_near(std::size_t n) const {
  const auto distance = [&](const Problem& problem) {
    const bool is_ragged = problem.n % 32 > 1 && problem.n % 32 < 31;
    const double apart = std::abs(std::log2(static_cast<double>(problem.n) / static_cast<double>(n)));
    // An extreme shape may be very slow, so it is the last resort.
    return std::pair(problem.layout != layout_at(layout, problem.n, scale()), apart + (is_ragged ? 0 : 1));
  };
  const Record* nearest = nullptr;
  for (const Record& row : rows) {
    const Problem& problem = row.subject.problem;
    Problem plain = case_at(problem.n).problem;
    plain.layout = problem.layout;
    if (row.status != Status::ok || problem != plain || problem.n == 0 || !has_usual_settings(row)) continue;
    if (nearest == nullptr || distance(problem) < distance(nearest->subject.problem)) nearest = &row;
  }
  return nearest;
}

std::vector<Problem> Entrant::passed() const {
  return problems_of(rows, [](const Record& row) { return row.status == Status::ok; });
}

std::vector<Problem> Entrant::refused() const {
  return problems_of(rows, [](const Record& row) { return row.stopped_for(reasons::refused); });
}

bool Entrant::is_choosy() const {
  return std::ranges::any_of(refused(), [](const Problem& problem) { return problem.n > 0; });
}

}  // namespace sumscan::bench
