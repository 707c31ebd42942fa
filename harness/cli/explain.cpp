// Times a kernel beside the fastest library, profiles both, and ranks the causes of the difference.
#include <algorithm>

#include "cases/registry.hpp"
#include "cli/selection.hpp"
#include "cli/session.hpp"
#include "explain/causes.hpp"
#include "judge/speed.hpp"
#include "platform/errors.hpp"
#include "platform/interrupts.hpp"
#include "platform/terminal.hpp"
#include "running/worker.hpp"

namespace sumscan::bench {
namespace {

constexpr const char* usual_size = "2^26";
constexpr std::size_t tiny_size = 1024;  // whose time is all fixed cost
constexpr std::size_t most_explained = 64;
constexpr double as_fast = 0.97;
constexpr const char* top_of_the_ladders = "handwritten/tuned";

struct Explanation {
  Record own;
  Speed speed;
  std::optional<Record> peer = {};
  std::vector<Cause> causes = {};
  std::string no_profile = {};  // why, if there is none
  Values from_timing = {};
};

const Record* row_of(const std::vector<Record>& rows, std::string_view name) {
  const auto found =
      std::ranges::find_if(rows, [&](const Record& row) { return row.subject.implementation->name == name; });
  return found != rows.end() ? &*found : nullptr;
}

/// A crash loses the other rows of its group, so those are asked for again.
std::vector<Record> timed(Runner& runner, Group group) {
  std::vector<Record> rows;
  while (!group.empty()) {
    const std::vector<Record> more = runner.measure(group, {}, 0);
    rows.insert(rows.end(), more.begin(), more.end());
    std::erase_if(group, [&](const Case& subject) { return row_of(rows, subject.implementation->name) != nullptr; });
  }
  return rows;
}

Profile profile_of_case(Case subject, const Request& request) {
  if (subject.implementation->processor == Processor::cpu) throw NoProfile("Nsight Compute sees only a GPU's kernels");
  subject.checking.calls = 0;
  return profile_of(command_under_a_tool(request.host) + Values{"verify"} +
                    arguments_choosing(*subject.implementation) + flags_for({subject}) +
                    Values{"--in-process", "--profile", "--device", std::to_string(request.device.value_or(0))});
}

/// A call on a tiny input shows the fixed cost, and the rest of the time goes on moving the data.
Values read_from_timing(Runner& runner, const Record& own, const Record& peer) {
  Values findings;
  if (own.launches && peer.launches)
    findings.push_back(fmt::format("it makes {} launches, and the peer {}", *own.launches, *peer.launches));
  Group tiny{own.subject, peer.subject};
  for (Case& subject : tiny) subject.problem.n = std::min(subject.problem.n, tiny_size);
  const std::vector<Record> rows = timed(runner, tiny);
  if (std::ranges::count_if(rows, &Record::is_timed) < 2) return findings;
  const double own_cost = row_of(rows, own.subject.implementation->name)->nanoseconds;
  const double peer_cost = row_of(rows, peer.subject.implementation->name)->nanoseconds;
  findings.push_back(fmt::format("a call on {} elements takes it {:.2f} us, and the peer {:.2f} us",
                                 tiny.front().problem.n, own_cost / 1e3, peer_cost / 1e3));
  if (own.nanoseconds > 2 * own_cost && peer.nanoseconds > 2 * peer_cost) {
    const auto bytes = static_cast<double>(own.subject.bytes());
    findings.push_back(fmt::format("beyond that, it moves {:.1f} GB/s, and the peer {:.1f} GB/s",
                                   bytes / (own.nanoseconds - own_cost), bytes / (peer.nanoseconds - peer_cost)));
  }
  return findings;
}

Explanation explanation_of(const Record& own, const std::vector<Record>& rows, Runner& runner, const Request& request) {
  Explanation explanation{own, speed_among(own, rows)};
  const Record* const peer = row_of(rows, explanation.speed.library);
  if (peer == nullptr) return explanation;
  explanation.peer = *peer;
  runner.start_afresh();  // which frees the GPU for the profiler
  try {
    explanation.causes = causes_in({profile_of_case(own.subject, request), profile_of_case(peer->subject, request),
                                    static_cast<double>(own.subject.bytes()), own.subject.problem.reduces()});
    for (Cause& cause : explanation.causes) {
      if (implementation_named(cause.cure).ladder_step <= own.subject.implementation->ladder_step)
        cause.cure = top_of_the_ladders;
    }
  } catch (const NoProfile& reason) {
    explanation.no_profile = reason.what();
    explanation.from_timing = read_from_timing(runner, own, *peer);
  }
  return explanation;
}

void print(const Explanation& explanation) {
  const auto& [own, speed, peer, causes, no_profile, from_timing] = explanation;
  say("{}: {}\n  {:.2f} us", label_of(own.subject), heading_of(own.subject), own.nanoseconds / 1e3);
  if (!std::isnan(speed.against_ceiling)) say(", {:.0f}% of the ceiling", 100 * speed.against_ceiling);
  if (!peer) return say("; no library takes this case, so there is nothing to compare it with\n");
  say(", {:.2f}x the speed of the fastest peer, {}\n", speed.against_library, speed.library);
  if (!no_profile.empty()) say("  There is no profile: {}. Timing alone shows:\n", no_profile);
  for (const std::string& finding : from_timing) say("  - {}\n", finding);
  int rank = 0;
  for (const Cause& cause : causes) {
    say("  {}. {}, roughly {:.3g} us: {}.\n     See {}: {}\n", ++rank, cause.words, cause.nanoseconds / 1e3,
        cause.evidence, cause.cure, implementation_named(cause.cure).idea);
  }
  if (no_profile.empty() && causes.empty())
    say("  The profile shows none of the usual causes{}.\n",
        speed.against_library < as_fast ? " of the difference" : "");
}

Json as_json(const Explanation& explanation) {
  const auto& [own, speed, peer, causes, no_profile, from_timing] = explanation;
  Json json{{"impl", own.subject.implementation->name},
            {"case", name_of(own.subject)},
            {"time_us", own.nanoseconds / 1e3},
            {"library", peer ? Json(speed.library) : Json()},
            {"vs_library", speed.against_library},
            {"vs_ceiling", speed.against_ceiling},
            {"no_profile", no_profile.empty() ? Json() : Json(no_profile)},
            {"from_timing", from_timing},
            {"causes", Json::array()}};
  for (const Cause& cause : causes) {
    json["causes"].push_back({{"cause", cause.code},
                              {"estimate_us", cause.nanoseconds / 1e3},
                              {"evidence", cause.evidence},
                              {"cure", cause.cure}});
  }
  return json;
}

std::vector<Case> cases_to_explain(Request& request, bool& all_files_load) {
  if (request.paths.empty() && !request.flags.contains("impl"))
    throw UsageError("explain needs a file of kernels, or --impl");
  if (request.paths.empty() && !request.flags.contains("op")) throw UsageError("explain needs --op");
  request.flags.emplace("size", Values{usual_size});
  const std::vector<Applicant> applicants = admit_files(request);
  all_files_load = report_trouble(applicants);
  if (!all_files_load) return {};
  Request without_a_peer = request;
  without_a_peer.sampling.verify_only = true;
  std::vector<Case> cases = cases_in(select_cases(without_a_peer, {}, applicants, {}));
  if (cases.size() > most_explained)
    throw UsageError(
        fmt::format("these flags choose {} cases; explain takes at most {}", cases.size(), most_explained));
  return cases;
}

}  // namespace

ExitStatus explain(Request request) {
  if (!request.benchmark_flags.empty()) throw UsageError("explain takes no --benchmark_* flags");
  bool all_are_right = true;
  const std::vector<Case> cases = cases_to_explain(request, all_are_right);
  request.needs_gpu = std::ranges::count(cases, Processor::gpu, &Case::processor) > 0;
  catch_interrupts();
  const std::unique_ptr<Runner> runner = make_runner(request, {}, {});

  Json all = Json::array();
  for (const Case& subject : cases) {
    const std::vector<Record> rows = timed(*runner, with_rivals({subject}));
    const Record& own = *row_of(rows, subject.implementation->name);
    if (!own.is_timed()) {
      notice(fmt::format("sumscan: {} has no time to explain: {}", name_of(subject),
                         own.status == Status::ok ? "it is emulated" : own.reason));
      all_are_right = false;
    } else if (const Explanation explanation = explanation_of(own, rows, *runner, request); request.as_json) {
      all.push_back(as_json(explanation));
    } else {
      print(explanation);
    }
  }
  if (request.as_json) say("{}\n", as_text(all, 1));
  return all_are_right ? fine : wrong_result;
}

}  // namespace sumscan::bench
