#include "cli/context.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "loading/tools.hpp"
#include "platform/hash.hpp"
#include "results/declarations.hpp"
#include "results/peer.hpp"
#include "results/provenance.hpp"
#include "results/sampling_json.hpp"

namespace sumscan::bench {

namespace fs = std::filesystem;

Json describe_sweep(const Request& request, const UserFiles& files, const std::vector<Group>& groups, int repetitions) {
  Json sweep{{"mode", request.sampling.verify_only ? "verify" : "run"},
             {"seed", request.seed},
             {"sampling", as_json(request.sampling)},
             {"inputs", Json::array()}};
  sweep["sampling"]["repetitions"] = repetitions;
  for (const InputFile& file : files.inputs)
    sweep["inputs"].push_back({{"type", name_of(file.type)}, {"n", file.n}, {"hash", file.hash}});
  if (const auto& file = files.parts)
    sweep[file->word()] = {
        {file->has_indices ? "parts" : "segments", file->parts}, {"n", file->rows}, {"hash", file->hash}};

  if (!request.kernel_files.empty()) sweep["kernel_files"] = request.kernel_files;

  std::string everything = as_text(sweep);
  for (const Group& group : groups) {
    for (const Case& subject : group) {
      everything.append("\n").append(name_of(subject));
      for (const Axis& axis : axes()) {
        if (axis.scope == Scope::checking) everything.append(" ").append(notable_value(axis, subject));
      }
    }
  }
  const std::string hash = hash_of(everything);
  sweep["sweep"] = hash;
  sweep["shard"] = nullptr;
  if (const auto& shard = request.shard)
    sweep["shard"] = {{"index", shard->index}, {"count", shard->count}, {"sweep", hash}};
  return sweep;
}

Json context_of(const Request& request, const Json& sweep, const Machine& machine) {
  Values arguments = request.arguments;
  for (const std::string& path : Values{request.recorded} + request.paths)
    std::ranges::replace(arguments, path, (fs::path(path) / "").parent_path().filename().string());
  Json context = provenance(request.host, arguments, machine.gpu);
  context["suite"] = request.suite.empty() ? Json() : Json(fs::path(request.suite).stem().string());
  context.update(sweep);
  context.update({{"complete", false},
                  {"monitored", machine.monitored},
                  {"peer", request.peer.value_or(usual_peer)},
                  {"change_seed", request.change_seed},
                  {"schedule", as_json(Schedule{})}});
  context.update(declarations());
  return context;
}

}  // namespace sumscan::bench
