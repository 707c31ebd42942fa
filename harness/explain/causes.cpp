#include "explain/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace sumscan::bench {
namespace {

using enum Metric;

constexpr double sector_bytes = 32;
constexpr double lanes = 32;
constexpr double least_share_of_the_time = 0.03;

struct Cost {
  double nanoseconds;
  std::string evidence;
};
using Found = std::optional<Cost>;

template <class Term>
double total(const Profile& profile, const Term& term) {
  double sum = 0;
  for (const Launch& launch : profile) sum += term(launch);
  return sum;
}

double total(const Profile& profile, Metric metric) {
  return total(profile, [&](const Launch& launch) { return launch[metric]; });
}

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

/// The time for which a share holds, over all the launches.
double time_of(const Profile& profile, Metric share) {
  return total(profile, [&](const Launch& launch) { return launch[share] * launch[nanoseconds]; });
}

double mean_of(const Profile& profile, Metric share) {
  return ratio(time_of(profile, share), total(profile, nanoseconds));
}

double bytes_touched(const Profile& profile) {
  return sector_bytes * (total(profile, load_sectors) + total(profile, store_sectors));
}

double bytes_used(const Profile& profile) {
  return sector_bytes * total(profile, [](const Launch& launch) {
           return launch[load_sectors] * launch[load_share_used] + launch[store_sectors] * launch[store_share_used];
         });
}

/// At the peer's pace.
double time_to_move(double bytes, const Profiles& both) {
  return ratio(bytes, both.bytes) * total(both.peer, nanoseconds);
}

Found uncoalesced_traffic(const Profiles& both) {
  const double touched = bytes_touched(both.own);
  const double used = bytes_used(both.own);
  if (used >= 0.75 * touched) return std::nullopt;
  return Cost{time_to_move(touched - used, both),
              fmt::format("its loads and stores use {:.0f}% of the sectors that they touch, and the peer's {:.0f}%",
                          100 * used / touched, 100 * ratio(bytes_used(both.peer), bytes_touched(both.peer)))};
}

Found repeated_traffic(const Profiles& both) {
  const double used = bytes_used(both.own);
  if (used <= 1.25 * both.bytes) return std::nullopt;
  return Cost{time_to_move(used - both.bytes, both),
              fmt::format("it loads and stores {:.1f} times the bytes that the problem has, and the peer {:.1f} times",
                          ratio(used, both.bytes), ratio(bytes_used(both.peer), both.bytes))};
}

/// A multiprocessor serves one wavefront of shared memory in a cycle.
Found conflicts_of_banks(const Profiles& both) {
  const auto share_in = [](const Profile& profile) {
    return ratio(total(profile, bank_conflicts), total(profile, shared_wavefronts));
  };
  if (share_in(both.own) < 0.25) return std::nullopt;
  return Cost{
      total(both.own, [](const Launch& one) { return ratio(one[bank_conflicts], one[cycles]) * one[nanoseconds]; }),
      fmt::format("{:.0f}% of its passes through shared memory are repeats for a conflict, and {:.0f}% of the peer's",
                  100 * share_in(both.own), 100 * share_in(both.peer))};
}

Found divergence(const Profiles& both) {
  const auto busy_lanes = [](const Profile& profile) {
    return ratio(total(profile, lane_instructions), total(profile, instructions));
  };
  const double own = busy_lanes(both.own);
  if (own > 0.85 * lanes) return std::nullopt;
  return Cost{(1 - own / lanes) * time_of(both.own, issue_busy),
              fmt::format("{:.1f} of 32 lanes work in its mean instruction, and {:.1f} in the peer's", own,
                          busy_lanes(both.peer))};
}

Found contended_atomics(const Profiles& both) {
  if (mean_of(both.own, atomics_busy) < 0.25) return std::nullopt;
  return Cost{time_of(both.own, atomics_busy),
              fmt::format("atomics keep one slice of L2 busy for {:.0f}% of its time, and {:.0f}% of the peer's",
                          100 * mean_of(both.own, atomics_busy), 100 * mean_of(both.peer, atomics_busy))};
}

/// Its warps wait for their loads, though the memory could serve more. Waits behind atomics do not count.
Found too_few_bytes_in_flight(const Profiles& both) {
  const double own = mean_of(both.own, dram_busy);
  const double peer = mean_of(both.peer, dram_busy);
  if (own > 0.9 * peer) return std::nullopt;
  const double requests = total(both.own, load_requests);
  return Cost{time_of(both.own, waits_for_memory) * (1 - ratio(own, peer)) * (1 - mean_of(both.own, atomics_busy)),
              fmt::format("its warps wait for memory {:.0f}% of the time, yet DRAM is {:.0f}% busy, against the peer's "
                          "{:.0f}%; a warp makes {:.1f} loads of {:.0f} bytes",
                          100 * mean_of(both.own, waits_for_memory), 100 * own, 100 * peer,
                          ratio(requests, total(both.own, warps)),
                          sector_bytes * ratio(total(both.own, load_sectors), requests))};
}

/// The shortest ones count as the extra ones.
Found extra_launches(const Profiles& both) {
  if (both.own.size() <= both.peer.size()) return std::nullopt;
  Profile shortest = both.own;
  std::ranges::sort(shortest, {}, [](const Launch& launch) { return launch[nanoseconds]; });
  shortest.resize(both.own.size() - both.peer.size());
  return Cost{total(shortest, nanoseconds),
              fmt::format("it makes {} launches, and the peer {}", both.own.size(), both.peer.size())};
}

struct CauseKind {
  const char* code;
  const char* words;
  Found (*find)(const Profiles& both);
  const char* cure_of_a_reduction;
  const char* cure_of_a_scan;
};

constexpr CauseKind cause_kinds[] = {
    {"uncoalesced_traffic", "uncoalesced traffic", uncoalesced_traffic, "handwritten/grid_stride",
     "handwritten/shuffle_scan"},
    {"repeated_traffic", "repeated traffic", repeated_traffic, "handwritten/strided_index", "handwritten/look_back"},
    {"bank_conflicts", "bank conflicts", conflicts_of_banks, "handwritten/shared_tree", "handwritten/blelloch_padded"},
    {"divergence", "divergence", divergence, "handwritten/strided_index", "handwritten/shuffle_scan"},
    {"contended_atomics", "contended atomics", contended_atomics, "handwritten/shuffle_atomic",
     "handwritten/look_back"},
    {"too_few_bytes_in_flight", "too few bytes in flight", too_few_bytes_in_flight, "handwritten/vector_loads",
     "handwritten/scan_then_propagate"},
    {"extra_launches", "extra launches", extra_launches, "handwritten/last_block", "handwritten/look_back"},
};

}  // namespace

std::vector<Cause> causes_in(const Profiles& both) {
  const double time = total(both.own, nanoseconds);
  std::vector<Cause> causes;
  for (const CauseKind& kind : cause_kinds) {
    const Found found = kind.find(both);
    if (!found || found->nanoseconds < least_share_of_the_time * time) continue;
    causes.push_back({kind.code, kind.words, found->nanoseconds, found->evidence,
                      both.is_reduction ? kind.cure_of_a_reduction : kind.cure_of_a_scan});
  }
  std::ranges::stable_sort(causes, std::greater(), &Cause::nanoseconds);
  for (Cause& cause : causes) cause.nanoseconds = std::min(cause.nanoseconds, time);
  return causes;
}

}  // namespace sumscan::bench
