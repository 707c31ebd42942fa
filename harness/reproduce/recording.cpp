#include "reproduce/recording.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <CLI/StringTools.hpp>

#include "cases/codecs.hpp"
#include "platform/errors.hpp"
#include "platform/terminal.hpp"
#include "results/sampling_json.hpp"

namespace sumscan::bench {

Recording read_recording(const std::string& path) {
  Recording recording{read_results(path), 0, {}, {}, {}};
  const Json& context = recording.results.context;
  try {
    if (!field_of(context, "seed").is_number_unsigned()) throw UsageError("its context has no valid 'seed'");
    if (!field_of(context, "peer").is_string()) throw UsageError("its context has no valid 'peer'");
    if (context.contains("sampling")) recording.sampling = sampling_from(context.at("sampling"));
    if (context.contains("schedule")) recording.schedule = schedule_from(context.at("schedule"));
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot read '{}': damaged: {}", path, error.what()));
  }
  recording.seed = context.at("seed");
  recording.peer = context.at("peer");
  recording.sampling.verify_only = field_of(context, "mode") == "verify";
  return recording;
}

void narrow(std::vector<Record>& rows, const Sweep& flags) {
  for (const auto& [key, texts] : flags) {
    const Axis& axis = axis_named(key);
    if (axis.scope == Scope::implementation) continue;
    const Values values = spell_out(key, texts);
    const auto wants = [&](const std::string& value) { return std::ranges::count(values, value) > 0; };
    if (wants(automatic_timing)) continue;
    std::erase_if(rows, [&](const Record& row) {
      const std::string own =
          axis.scope == Scope::winner ? notable_value(axis, row.subject) : axis.codec.get(row.subject);
      return !own.empty() && !wants(own);
    });
  }
}

bool is_selected(const Implementation& implementation, const Sweep& flags) {
  if (!flags.contains("impl")) return true;
  for (const std::string& text : flags.at("impl")) {
    for (std::string& glob : CLI::detail::split(text, ',')) {
      if (CLI::detail::trim(glob) == implementation.name || fnmatch(glob.c_str(), implementation.name, 0) == 0)
        return true;
    }
  }
  return false;
}

void require_same_parts(const Results& recorded, const std::optional<PartsFile>& file) {
  bool uses_file = false;
  for (const Record& row : recorded.rows) {
    const Problem& problem = row.subject.problem;
    const Layout& layout = problem.layout;
    if (layout.spread != Spread::file) continue;
    uses_file = true;
    const PartsFile wanted{"", layout.is_indexed()};
    if (!file || file->has_indices != wanted.has_indices || file->parts != layout.size ||
        file->rows != layout.rows(problem.n) ||
        field_of(field_of(recorded.context, wanted.word()), "hash") != file->hash) {
      throw UsageError(fmt::format("it was measured on a file's {} {} of {} elements; pass the same with --{}",
                                   layout.size, wanted.has_indices ? "parts" : "segments", problem.n, wanted.word()));
    }
  }
  if (!uses_file && file)
    throw UsageError(fmt::format("--{} has no use here: these rows had no such file", file->word()));
}

void require_same_inputs(const Results& recorded, const std::vector<InputFile>& inputs) {
  bool uses_files = false;
  for (const Record& row : recorded.rows) {
    const Problem& problem = row.subject.problem;
    if (problem.data != Data::file) continue;
    uses_files = true;
    const auto needed = static_cast<std::size_t>(std::max(1, problem.evaluator().input_count));
    if (inputs.size() < needed ||
        (problem.evaluator().input_count > 0 && inputs.front().type != problem.evaluator().input_types[0]) ||
        inputs.front().n != problem.n) {
      throw UsageError(fmt::format("it was measured on {} of {} elements of {}; pass the same again with --input",
                                   needed > 1 ? fmt::format("{} files", needed) : "a file", problem.n,
                                   name_of(problem.type)));
    }
  }
  if (!uses_files && !inputs.empty()) throw UsageError("--input has no use here: these rows had generated data");

  const Json known = field_of(recorded.context, "inputs");
  if (uses_files && !known.is_array())
    return notice("The file has no hashes of its inputs, so only their type and size were checked.");
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Json hash = i < known.size() ? field_of(known[i], "hash") : Json();
    if (hash != inputs[i].hash) {
      throw UsageError(fmt::format("'{}' is not the recorded input {}: its contents have the hash \"{}\", not {:.60}",
                                   inputs[i].path, i + 1, inputs[i].hash, as_text(hash)));
    }
  }
}

}  // namespace sumscan::bench
