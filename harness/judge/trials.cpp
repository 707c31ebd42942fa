#include "judge/trials.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "check/interference.hpp"

namespace sumscan::bench {
namespace {

using Random = std::mt19937_64;
using Cases = std::vector<Case>;
using Sizes = std::set<std::size_t>;

constexpr std::size_t calls_in_each_hunt = 4000;  // one fault in 1,000 escapes three hunts six times in a million
constexpr double seconds_for_each_hunt = 20;
constexpr std::size_t few_values = 12;

void add_around(Sizes& sizes, std::size_t edge) { sizes.insert({edge - 1, edge, edge + 1}); }

/// What a block takes at a time, as far as the settings tell.
std::size_t tile_of(const Settings& settings) {
  return static_cast<std::size_t>(std::max(settings.block, 1)) * std::max(settings.items, 1);
}

std::size_t small_width_for(const Entrant& entrant) { return wide_layouts.contains(entrant.layout) ? 4 : 1; }

Cases at_sizes(const Entrant& entrant, const Sizes& sizes) {
  Cases cases;
  for (const std::size_t n : sizes) {
    if (n <= power(entrant.scale().most) + 1) cases.push_back(entrant.case_at(n));
  }
  return cases;
}

Cases edges(const Entrant& entrant, Random& /*random*/) {
  Sizes sizes;
  for (int exponent = 0; exponent <= entrant.scale().most; ++exponent) {
    add_around(sizes, power(exponent));
    sizes.insert(3 * power(exponent));
  }
  for (const std::size_t multiples : {1000, 256 * 5 * 7, 256 * 9 * 11, 128 * 3 * 5 * 7 * 13}) sizes.insert(multiples);
  const std::size_t tile = tile_of(usual_settings(*entrant.implementation));
  for (const std::size_t tiles : {std::size_t{1}, std::size_t{2}, std::size_t{3}, tile})
    add_around(sizes, tile * tiles);
  return at_sizes(entrant, sizes);
}

Cases random_sizes(const Entrant& entrant, Random& random) {
  Sizes sizes;
  for (int exponent = 2; exponent < entrant.scale().most; ++exponent)
    sizes.insert({random_size(exponent, exponent + 1, random), random_size(exponent, exponent + 1, random)});
  return at_sizes(entrant, sizes);
}

Cases misaligned(const Entrant& entrant, Random& random) {
  const Scale scale = entrant.scale();
  Cases cases;
  for (const std::size_t offset : Sizes{1, 2, 3, 4, 7, 8, 16 + random() % 240}) {
    for (const std::size_t n : {random_size(0, 4, random), random_size(4, 12, random), power(scale.middle),
                                random_size(scale.middle + 1, scale.most, random)}) {
      Case next = entrant.case_near(n);
      next.problem.offset = offset * entrant.contract.offset_unit(next.problem);
      if (next.problem.offset <= max_offset) cases.push_back(next);
    }
  }
  return cases;
}

/// Lengths of parts at and around the edges of warps and tiles, in every distribution, for one part and for many.
Cases shapes(const Entrant& entrant, Random& random) {
  if (entrant.layout == LayoutKind::flat) return {};
  const int most = entrant.scale().most;
  Sizes lengths{1, 2, 3, 1000};
  for (int exponent = 3; exponent < most - 1; ++exponent) add_around(lengths, power(exponent));

  Cases cases;
  const auto add = [&](const Layout& layout, std::size_t n) {
    cases.emplace_back(entrant.case_at(n)).problem.layout = layout;
  };
  const std::vector<Spread> spreads = spreads_of(entrant.layout);
  for (const std::size_t length : lengths) {
    const std::size_t many = length * (2 + random_size(0, most - 2, random) / length);
    add({entrant.layout, spreads.front(), length}, length);
    add({entrant.layout, spreads[random() % spreads.size()], length}, many);
    if (Layout{entrant.layout}.size_counts_parts()) add({entrant.layout, spreads.front(), many / length}, many);
    if (wide_layouts.contains(entrant.layout) && length <= max_width)
      add({entrant.layout, spreads[random() % spreads.size()], 3, length}, many);
  }
  for (const Spread spread : spreads) add({entrant.layout, spread, 2}, power(most - 1) + 2);
  for (const Layout& layout : entrant.named_layouts) {
    const std::size_t least = layout.size * layout.width;
    for (const std::size_t n : {least, 3 * least, least + random_size(most - 4, most, random)}) add(layout, n);
  }
  return cases;
}

std::vector<int> values_of(const Setting& setting) {
  std::vector<int> values;
  for (int value = setting.least; value <= std::min(setting.most, max_setting); ++value) {
    if (setting.allows(value)) values.push_back(value);
  }
  return values;
}

bool is_at_an_edge(int value) {
  return std::ranges::any_of(std::array{value - 1, value, value + 1}, std::has_single_bit<unsigned>);
}

/// Every value of each setting by itself, and some of their combinations. The emulator gets those at edges, and a few.
Cases settings(const Entrant& entrant, Random& random) {
  const Implementation& implementation = *entrant.implementation;
  const int middle = entrant.scale().middle;
  const Sizes sizes{random_size(8, 11, random), random_size(middle + 1, middle + 2, random)};
  const Settings usual = usual_settings(implementation);
  std::set<Settings> chosen;
  std::vector<Settings> mixed(24);
  for (const SettingKind& kind : setting_kinds) {
    const std::vector<int> values = values_of(implementation.*kind.declared);
    for (const int value : values) {
      Settings one = usual;
      one.*kind.chosen = value;
      if (!entrant.pace || is_at_an_edge(value) || random() % values.size() < few_values) chosen.insert(one);
    }
    for (Settings& one : mixed)
      one.*kind.chosen = std::array{values.front(), values.back(), values[random() % values.size()]}[random() % 3];
  }

  Cases cases;
  const auto add = [&](const Settings& one, const Case& subject) {
    if (one != usual) cases.emplace_back(subject).settings = one;
  };
  chosen.insert(mixed.begin(), mixed.end());
  for (const std::size_t n : sizes) {
    const Case subject = entrant.case_near(n);
    for (const Settings& one : chosen) add(one, subject);
  }
  for (const Settings& one : std::set(mixed.begin(), mixed.end())) {
    for (const std::size_t n : {tile_of(one), 2 * tile_of(one) + 1}) add(one, entrant.case_at(n));
  }
  return cases;
}

/// A size picks its parts by chance, and they may be too short or too few to show anything. These never are.
Case in_ordinary_parts(const Entrant& entrant) {
  Case subject = entrant.case_near(power(12));
  if (entrant.layout != LayoutKind::flat && !entrant.is_choosy())
    subject.problem.layout = {entrant.layout, usual_layout(entrant.layout).spread, 37, small_width_for(entrant)};
  return subject;
}

Cases hard_data(const Entrant& entrant, Random& random) {
  using enum Data;
  Cases cases;
  for (const Data data : {normal, ones, digits, masked, wide, cancelling, subnormal, infinite, nan, overflow}) {
    Cases sizes{entrant.case_near(random_size(2, 8, random)),
                entrant.case_near(random_size(entrant.scale().middle, entrant.scale().most - 2, random))};
    if (entrant.layout != LayoutKind::flat) sizes.push_back(in_ordinary_parts(entrant));
    for (Case& next : sizes) {
      next.problem.data = data;
      next.problem.condition_exponent = data == cancelling ? 10 : 0;
      if (!next.objection()) cases.push_back(next);
    }
  }
  return cases;
}

/// Odd sizes leave a last tile to be padded, and a power of two may take a path for full tiles alone.
Cases declared_data(const Entrant& entrant, Random& random) {
  const Case full_tiles = in_ordinary_parts(entrant);
  Cases cases;
  for (const HardData& kind : operation(entrant.op).on(entrant.type).hard_data) {
    for (Case next : {entrant.case_near(3), entrant.case_near(random_size(5, 12, random) | 1U), full_tiles,
                      entrant.case_near(random_size(entrant.scale().middle, entrant.scale().most - 2, random) | 1U)}) {
      next.problem.data = Data::declared;
      next.problem.declared_data = kind.name;
      next.checking.calls = 0;  // more calls would be on exact data
      cases.push_back(next);
    }
  }
  return cases;
}

/// A kernel may take another path where it is free to wait for the device.
Cases from_the_host(const Entrant& entrant, Random& random) {
  Cases cases = at_sizes(entrant, {0, 1});
  for (const std::size_t n : {random_size(5, 12, random), random_size(12, entrant.scale().most, random)})
    cases.push_back(entrant.case_near(n));
  for (Case& next : cases) next.problem.timing = entrant.timing_like(find_timing_mode("call"));
  return cases;
}

Cases determinism(const Entrant& entrant, Random& /*random*/) {
  const Record* known = entrant.passed_near(power(entrant.scale().most - 1));
  if (known == nullptr) return {};
  Case study = known->subject;
  study.problem.data = Data::normal;
  study.checking.runs = entrant.pace ? 8 : 64;
  return {study};
}

/// With `runs`, a case is held to that claim.
Cases batches(const Entrant& entrant, Random& random) {
  if (entrant.layout == LayoutKind::flat || !entrant.implementation->batch_invariant.contains(entrant.layout))
    return {};
  // All batches are large, so --max-size would otherwise leave the claim untried.
  const int most = std::clamp(std::ilogb(entrant.max_size), 4, entrant.scale().most);
  std::vector<Layout> layouts = entrant.named_layouts;
  for (int exponent = 2; exponent < most - 2; exponent += 2) {
    for (const std::size_t size : {power(exponent), random_size(exponent, exponent + 2, random)})
      layouts.push_back({entrant.layout, usual_layout(entrant.layout).spread, size, small_width_for(entrant)});
  }
  Cases cases;
  for (const Layout& layout : layouts) {
    // A batch has many parts where they fit, since a kernel may take another path for a few of them alone.
    const std::size_t part = layout.size * layout.width;
    const std::size_t n = std::max(2 * part, std::min(24 * part, power(most - 2)));
    Case& study = cases.emplace_back(entrant.case_at(n + random_size(most - 4, most - 2, random)));
    study.problem.layout = layout;
    study.problem.data = Data::normal;
    study.checking.runs = 2;
  }
  return cases;
}

/// Wide data makes every sum round, and even and skewed indices give both short parts and long ones.
Cases other_orders(const Entrant& entrant, Random& random) {
  Cases cases;
  for (const Spread spread : {Spread::even, Spread::skewed}) {
    for (const int exponent : {8, entrant.scale().most - 2}) {
      Case study = entrant.case_at(random_size(exponent, exponent + 1, random));
      if (!study.claims_any_order_of_rows()) return {};
      study.problem.layout = {entrant.layout, spread, divide_up(study.problem.n, 50), small_width_for(entrant)};
      study.problem.data = Data::wide;
      if (study.objection()) study.problem.data = Data::normal;
      study.checking.runs = 2;
      cases.push_back(study);
    }
  }
  return cases;
}

Case disturbed(Case subject, std::size_t calls) {
  subject.problem.data = Data::exact;
  subject.checking.disturb = true;
  subject.checking.calls = calls;
  return subject;
}

Cases races(const Entrant& entrant, Random& /*random*/) {
  Cases cases;
  for (const int exponent : entrant.scale().hunts) {
    const Record* known = entrant.passed_near(power(exponent));
    if (known == nullptr) break;
    const auto affordable =
        static_cast<std::size_t>(entrant.pace ? entrant.pace->steps_for_a_hunt() / steps_in_a_call(*known)
                                              : seconds_for_each_hunt * 1e9 / known->nanoseconds);
    const std::size_t calls = std::min(calls_in_each_hunt, affordable);
    cases.push_back(disturbed(known->subject, calls));
    // A missing barrier shows best among many warps.
    cases.emplace_back(disturbed(known->subject, calls / 4)).settings.block =
        values_of(entrant.implementation->block).back();
  }
  return cases;
}

/// A kernel that reads shared memory before it writes it often does so only where a block has too few elements.
Cases stale_shared_memory(const Entrant& entrant, Random& random) {
  if (entrant.implementation->processor == Processor::cpu) return {};
  Cases cases;
  for (const std::size_t n : {random_size(0, 5, random), random_size(5, 8, random), random_size(8, 11, random)})
    cases.push_back(disturbed(entrant.case_near(n | 1U), Disturber::calls_in_a_round));
  return cases;
}

/// A grid may have only 65,535 blocks in its y and z. On the other processors, the other trials go past that.
Cases many_parts(const Entrant& entrant, Random& random) {
  if (!entrant.pace || entrant.layout == LayoutKind::flat) return {};
  Case subject = entrant.case_in_parts(power(16) + random_size(8, 12, random), 2);
  subject.problem.data = Data::exact;
  subject.settings.block = values_of(entrant.implementation->block).front();
  return {subject};
}

/// A kernel that mistakes the size of its grid for that of its block is often right while the grid is the smaller.
Cases many_blocks(const Entrant& entrant, Random& random) {
  const Implementation& implementation = *entrant.implementation;
  if (!implementation.block.exists()) return {};
  Case subject = entrant.case_near(random_size(14, 15, random));
  subject.problem.data = Data::exact;
  std::vector<Layout> layouts{subject.problem.layout};
  // One has a part of many tiles among two hundred others, and one has many parts in each tile.
  if (subject.problem.layout.is_ragged() && !subject.problem.layout.is_indexed())
    layouts = {{entrant.layout, Spread::giant, divide_up(subject.problem.n + 1, 200)},
               {entrant.layout, Spread::fixed, 2}};
  Cases cases;
  // The kernel may refuse the largest grids.
  for (const int blocks : values_of(implementation.blocks_per_sm)) {
    subject.settings = {values_of(implementation.block).front(), values_of(implementation.items).front(), blocks};
    for (const Layout& layout : layouts) {
      if (std::popcount<unsigned>(blocks) <= 1) cases.emplace_back(subject).problem.layout = layout;
    }
  }
  return cases;
}

/// The other trials come to the ends of the contract's ranges only by chance.
Cases stated_sizes(const Entrant& entrant, Random& /*random*/) {
  Cases cases;
  for (const Progression& stated : entrant.contract.sizes) {
    for (const std::size_t n : {stated.first, stated.last}) {
      if (stated.first == stated.last || n <= power(entrant.scale().large)) cases.push_back(entrant.case_at(n));
    }
  }
  return cases;
}

Cases large(const Entrant& entrant, Random& random) {
  const Scale scale = entrant.scale();
  return {entrant.case_at(scale.large > scale.most ? random_size(scale.large - 1, scale.large, random)
                                                   : power(scale.large))};
}

constexpr Trial all_trials[] = {{"sizes at edges", edges, true},
                                {"random sizes", random_sizes, true},
                                {"stated sizes", stated_sizes},
                                {"shapes at edges", shapes, true},
                                {"misaligned pointers", misaligned, true},
                                {"every setting", settings, true},
                                {"hard data", hard_data},
                                {"the operation's hard data", declared_data},
                                {"calls from the host", from_the_host},
                                {"repeated runs", determinism},
                                {"other batches", batches},
                                {"other orders", other_orders},
                                {"stale shared memory", stale_shared_memory},
                                {"the race hunt", races},
                                {"many parts", many_parts},
                                {"large sizes", large},
                                {"many blocks", many_blocks}};

}  // namespace

std::span<const Trial> trials() { return all_trials; }

Case speed_case(const Entrant& entrant) {
  Case subject = entrant.case_at(power(entrant.scale().large));
  subject.problem.cache = Cache::cold;
  subject.problem.layout = entrant.named_layouts.empty() ? usual_layout(entrant.layout) : entrant.named_layouts.front();
  return subject;
}

}  // namespace sumscan::bench
