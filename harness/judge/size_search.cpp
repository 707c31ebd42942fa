#include "judge/size_search.hpp"

#include <algorithm>
#include <numeric>

namespace sumscan::bench {

/// Something about a problem that a kernel may have a limit on.
struct SizeSearch::Dimension {
  LayoutKinds layouts;
  std::size_t (*of)(const Problem& problem);
  void (*set)(Problem& problem, std::size_t value);
};

namespace {

constexpr int beyond_any_memory = 36;
constexpr std::size_t most_with_more_calls = power(25);

std::size_t elements_of(const Problem& problem) { return problem.elements(); }
std::size_t width_of(const Problem& problem) { return problem.layout.size; }
std::size_t height_of(const Problem& problem) { return problem.n / problem.layout.size; }
std::size_t parts_of(const Problem& problem) { return problem.layout.parts(problem.n); }
std::size_t row_width_of(const Problem& problem) { return problem.layout.width; }

void set_elements(Problem& problem, std::size_t n) { problem.n = n; }
void set_width(Problem& problem, std::size_t width) {
  problem.n = height_of(problem) * width;
  problem.layout.size = width;
}
void set_height(Problem& problem, std::size_t height) { problem.n = height * problem.layout.size; }
void set_parts(Problem& problem, std::size_t parts) {
  problem.layout = {problem.layout.kind, Spread::fixed, 1, problem.layout.width};
  problem.n = parts * problem.layout.width;
}
void set_indexed_parts(Problem& problem, std::size_t parts) { problem.layout.size = parts; }
void set_row_width(Problem& problem, std::size_t width) {
  problem.n = problem.layout.rows(problem.n) * width;
  problem.layout.width = width;
}

std::vector<Problem> with_elements(std::vector<Problem> problems) {
  std::erase_if(problems, [](const Problem& problem) { return problem.elements() == 0; });
  return problems;
}

/// A kernel that has passed only multiples of some number may take no others.
std::size_t common_divisor(const std::vector<Problem>& passed, std::size_t (*dimension)(const Problem&)) {
  std::size_t divisor = 0;
  for (const Problem& problem : passed) divisor = std::gcd(divisor, dimension(problem));
  return std::max<std::size_t>(divisor, 1);
}

}  // namespace

void SizeSearch::run(std::mt19937_64& random) const {
  using enum LayoutKind;
  constexpr Dimension dimensions[] = {{all_layouts | layouts_for_reductions_only, elements_of, set_elements},
                                      {{rows, columns}, width_of, set_width},
                                      {{rows, columns}, height_of, set_height},
                                      {{segments, keys, wide_segments}, parts_of, set_parts},
                                      {{indices, wide_indices, prepared_indices}, parts_of, set_indexed_parts},
                                      {wide_layouts, row_width_of, set_row_width}};
  if (!climb(random)) return;
  for (const Dimension& dimension : dimensions) {
    if (dimension.layouts.contains(entrant.layout) && !try_the_limit(dimension)) return;
  }
}

bool SizeSearch::climb(std::mt19937_64& random) const {
  for (int exponent = entrant.scale().most + 1; exponent < beyond_any_memory; ++exponent) {
    const std::size_t round = std::min(power(exponent), max_size);
    if (round <= power(exponent - 1)) break;
    if (round <= entrant.contract.smallest() / 2) continue;
    if (exponent == reach + 1 &&
        std::ranges::any_of(cases_from(power(beyond_any_memory), power(beyond_any_memory)), plans))
      break;

    // More than a row beyond, so that the whole rows of a matrix are past it too.
    const std::size_t ragged = round + random_size(entrant.scale().middle + 2, std::min(22, exponent - 2), random);
    const std::vector<Case> cases = cases_from(round, std::min(ragged, max_size));
    Record row;
    for (const Case& subject : cases) {
      if (subject.problem.n > max_size) continue;
      row = check(subject, "every power of two");
      if (!row.stopped_for(reasons::refused)) break;
    }
    if (row.failed()) return false;
    if (row.stopped_for(reasons::too_much_work) || row.stopped_for(reasons::unsupported_layout)) break;
    // A refusal that comes only with the call costs as much as a case, since the input has been written by then.
    if (row.stopped_for(reasons::out_of_memory) || (row.stopped_for(reasons::refused) && plans(row.subject))) break;
  }
  return true;
}

/// In the order in which they are offered: a ragged size before a round one, and a new layout before a proven one.
std::vector<Case> SizeSearch::cases_from(std::size_t round, std::size_t ragged) const {
  const std::vector<Problem> passed = with_elements(entrant.passed());
  const std::size_t unit = common_divisor(passed, elements_of);
  std::vector<Case> cases;
  const auto offer = [&](const Layout& layout, std::size_t n) {
    const Case subject = on_exact_data(layout, n);
    if (std::ranges::count(cases, subject.problem, &Case::problem) == 0) cases.push_back(subject);
  };
  for (const std::size_t n : {divide_up(ragged, unit) * unit, round}) {
    offer(entrant.case_at(n).problem.layout, n);
    if (!passed.empty()) offer(std::ranges::max(passed, {}, elements_of).layout, n);
  }
  return cases;
}

/// Halves the gap between the largest value that has passed and the next that was refused.
bool SizeSearch::try_the_limit(const Dimension& dimension) const {
  const std::vector<Problem> passed = with_elements(entrant.passed());
  if (passed.empty()) return true;
  const Problem largest = std::ranges::max(passed, {}, dimension.of);
  std::size_t next_refused = SIZE_MAX;
  for (const Problem& problem : entrant.refused()) {
    if (dimension.of(problem) > dimension.of(largest)) next_refused = std::min(next_refused, dimension.of(problem));
  }
  if (next_refused == SIZE_MAX) return true;

  const std::size_t unit = common_divisor(passed, dimension.of);
  const auto case_of = [&](std::size_t units) {
    Problem problem = largest;
    dimension.set(problem, units * unit);
    return on_exact_data(problem.layout, problem.n);
  };
  constexpr const char* trial = "the largest size";
  std::size_t taken = dimension.of(largest) / unit;
  std::size_t refused = divide_up(next_refused, unit);
  const bool plan_refuses = !plans(case_of(refused));
  while (taken + 1 < refused) {
    const std::size_t middle = std::midpoint(taken, refused);
    const Case subject = case_of(middle);
    bool takes = subject.problem.n <= max_size && plans(subject);
    if (takes && !plan_refuses) {
      const Record row = check(subject, trial);
      if (row.failed()) return false;
      takes = row.status == Status::ok;
    }
    (takes ? taken : refused) = middle;
  }
  return !plan_refuses || taken * unit == dimension.of(largest) || !check(case_of(taken), trial).failed();
}

/// Exact data lets through no error at any size, and takes the fewest passes.
Case SizeSearch::on_exact_data(const Layout& layout, std::size_t n) const {
  Case subject = entrant.case_at(n);
  subject.problem.layout = layout;
  subject.problem.data = Data::exact;
  if (subject.problem.n >= most_with_more_calls) subject.checking.calls = 0;
  return subject;
}

}  // namespace sumscan::bench
