#include "cli/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "cases/registry.hpp"
#include "cli/plain_kernels.hpp"
#include "loading/nvcc.hpp"
#include "platform/commands.hpp"
#include "platform/errors.hpp"
#include "platform/hash.hpp"
#include "platform/interrupts.hpp"
#include "platform/terminal.hpp"
#include "running/worker.hpp"

namespace sumscan::bench {
namespace {

constexpr double usual_seconds_to_load = 300;  // a Python file may compile as it is imported

struct Attempt {
  KernelFile file;
  LoadedFile loaded = {};
  std::optional<CaseStopped> trouble = {};
  std::string compiler_output = {};
  std::exception_ptr fatal = {};  // to the whole command
};

/// A name has to pass through JSON and fit on a line.
std::string printable(const std::string& name) {
  std::string text = Json::parse(as_text(name));
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, '?');
  return text;
}

void try_to_load(Attempt& attempt, const Request& request, const std::vector<Type>& types) {
  KernelFile& file = attempt.file;
  try {
    const Words sources = reader_of(file) == nullptr ? compile_for_gpu(file, types) : Words{};
    attempt.loaded = load_in_a_worker(request.host, file, request.timeout_seconds.value_or(usual_seconds_to_load));
    attempt.loaded.sources = attempt.loaded.sources + sources;
  } catch (const ToolFailed& failure) {
    attempt.trouble.emplace(reasons::not_loaded, "does not compile: " + without_folder(file.folder(), failure.what()));
    attempt.compiler_output = failure.output;
  } catch (const CaseStopped& stop) {
    attempt.trouble.emplace(stop.reason, without_folder(file.folder(), stop.what()));
  } catch (...) {
    attempt.fatal = std::current_exception();
  }
}

std::vector<Attempt> load_side_by_side(const Request& request) {
  std::vector<Attempt> attempts;
  std::multiset<std::string> names;
  for (KernelFile& file : find_kernel_files(request.paths)) {
    file.name = printable(file.name);
    if (const std::size_t earlier = names.count(*names.insert(file.name)) - 1; earlier > 0)
      file.name += fmt::format("#{}", earlier + 1);
    file.call = request.call;
    file.flags = request.compiler_flags;
    attempts.push_back({file});
  }
  const std::vector<Type> types = types_named_in(request);
  if (attempts.size() > 1) notice(fmt::format("Loading {} files.", attempts.size()));
#pragma omp parallel for schedule(dynamic)
  for (Attempt& attempt : attempts) {
    if (!interrupt_requested()) try_to_load(attempt, request, types);
  }
  if (interrupt_requested()) throw Interrupted{};
  for (const Attempt& attempt : attempts) {
    if (attempt.fatal) std::rethrow_exception(attempt.fatal);
    std::fputs(attempt.compiler_output.c_str(), stderr);
  }
  return attempts;
}

/// Where nothing can be done until the user says more, that is bad usage and no verdict.
void require_one_with_enough_said(const std::vector<Applicant>& applicants) {
  const auto needs_more = [](const Applicant& one) {
    return one.trouble && one.trouble->reason.code == reasons::refused.code;
  };
  const Applicant& first = applicants.front();
  if (first.trouble && std::ranges::all_of(applicants, needs_more))
    throw UsageError(fmt::format("{}: {}", first.file, first.trouble->what()));
}

}  // namespace

std::vector<Applicant> admit_files(Request& request, const Contract& contract) {
  if (request.paths.empty()) {
    if (!request.call.empty() || !request.compiler_flags.empty())
      throw UsageError("--call and a compiler's flags need a file");
    return {};
  }
  catch_interrupts();
  std::vector<Applicant> applicants;
  for (const Attempt& attempt : load_side_by_side(request)) {
    const KernelFile& file = attempt.file;
    if (attempt.trouble) applicants.push_back({file.name, file.name, attempt.trouble});
    for (const FileKernel& kernel : attempt.loaded.kernels) {
      admit(kernel);
      applicants.push_back({file.name, kernel.name(), {}});
    }
    const std::string recipe = hash_of_files(attempt.loaded.sources) + as_shell_line(Words{file.call} + file.flags);
    request.kernel_files.push_back({{"name", file.name}, {"hash", hash_of(recipe)}});
  }
  settle_plain_kernels(applicants, request, contract);
  require_one_with_enough_said(applicants);
  return applicants;
}

Values chosen_names(const Request& request, const std::vector<Applicant>& applicants) {
  Values names = request.flags.contains("impl") ? spell_out("impl", request.flags.at("impl")) : Values();
  const auto is_from_a_file = [](const std::string& name) { return file_kernels().contains(name); };
  if (std::ranges::any_of(names, is_from_a_file)) return names;
  Values own;
  for (const Applicant& applicant : applicants) own.push_back(applicant.impl);
  return own + names;
}

bool report_trouble(const std::vector<Applicant>& applicants) {
  for (const Applicant& applicant : applicants) {
    if (applicant.trouble) notice(fmt::format("sumscan: {}: {}", applicant.file, applicant.trouble->what()));
  }
  return std::ranges::none_of(applicants, [](const Applicant& one) { return one.trouble.has_value(); });
}

Values arguments_choosing(const Implementation& implementation) {
  const FileKernel* const kernel = file_kernel_of(implementation);
  if (kernel == nullptr) return {"--impl", implementation.name};
  const KernelFile& file = kernel->file;
  Values words{file.path.starts_with('-') ? "./" + file.path : file.path};
  if (!kernel->is_plain()) words = words + Values{"--impl", "*:" + kernel->own_name};
  if (!file.call.empty()) words = words + Values{"--call", file.call};
  for (const std::string& flag : file.flags) {
    const bool is_one_word = flag.find_first_of(" \t\n\"") == std::string::npos;
    words.push_back("--flags=" + (is_one_word ? flag : (std::ostringstream() << std::quoted(flag)).str()));
  }
  return words;
}

}  // namespace sumscan::bench
