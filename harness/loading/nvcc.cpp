// A module's name in the cache is a hash of its command and of every file that the compiler read. A list of those files
// is kept from the last time, so an unchanged module is found without running the compiler at all.
#include "loading/nvcc.hpp"

#include <fmt/format.h>

#include <CLI/StringTools.hpp>
#include <algorithm>
#include <regex>
#include <set>
#include <sstream>

#include "loading/cache.hpp"
#include "loading/kit.hpp"
#include "loading/wrapper.hpp"
#include "platform/commands.hpp"
#include "platform/hash.hpp"
#include "toolchain.hpp"

namespace sumscan::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* variables_that_steer_nvcc[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH",
                                                     "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"};

std::string value_of(const char* variable) { return std::getenv(variable) != nullptr ? std::getenv(variable) : ""; }

bool chooses_architecture(const std::string& flag) {
  static const std::regex form("-arch|-gencode|--gpu-architecture|--generate-code");
  return std::regex_search(flag, form, std::regex_constants::match_continuous);
}

Words nvcc_command(const KernelFile& file, const fs::path& kit) {
  Words words{first_installed(toolchain::cuda_compilers),
              "-std=c++17",
              "-O3",
              "-lineinfo",
              "--extended-lambda",
              "--expt-relaxed-constexpr",
              "-Xcompiler=-fPIC,-fvisibility=hidden,-ffunction-sections",
              "-I" + (kit / "handwritten/include").string(),
              file.wrapper};
  if (std::ranges::none_of(file.flags, chooses_architecture))
    words.insert(words.end(), std::begin(toolchain::architecture_flags), std::end(toolchain::architecture_flags));
  if (!file.call.empty()) words.emplace_back("-Xlinker=--wrap=__cudaPushCallConfiguration");
  return words + module_flags(kit) + module_linker_flags(kit) + file.flags;
}

std::string hash_of_command(const Words& command) {
  std::error_code on_the_path;
  std::string text = as_shell_line(command) + fmt::to_string(fs::file_size(command.front(), on_the_path));
  for (const char* variable : variables_that_steer_nvcc) text.append("\n").append(value_of(variable));
  return hash_of(text);
}

/// nvcc writes a rule for make, with a file on each line. The first is the wrapper.
Words sources_in(const fs::path& rule) {
  Words sources;
  std::istringstream lines(bytes_in(rule));
  std::string line;
  std::getline(lines, line);
  while (std::getline(lines, line)) {
    if (line.ends_with(" \\")) line.resize(line.size() - 2);
    line.erase(0, line.find_first_not_of(' '));
    for (std::size_t place = 0; (place = line.find("\\ ", place)) != std::string::npos;) line.erase(place, 1);
    if (!line.empty()) sources.push_back(line);
  }
  return sources;
}

/// The folders in which the compiler may look for a header. Not every word among them need name a folder.
std::set<fs::path> searched_folders(const Words& sources, const Words& flags) {
  static const std::regex option("^(-I|-isystem|--include-path|--system-include)=?");
  std::set<fs::path> folders;
  for (const std::string& source : sources) folders.insert(fs::path(source).parent_path());
  const Words implied = CLI::detail::split_up(value_of("NVCC_PREPEND_FLAGS") + ' ' + value_of("NVCC_APPEND_FLAGS"));
  for (const std::string& flag : flags + implied) folders.insert(std::regex_replace(flag, option, ""));
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    for (const std::string& folder : CLI::detail::split(value_of(variable), ':')) folders.insert(folder);
  }
  return folders;
}

/// A new header can hide one of the sources. This covers the paths of all files that have the name and place for that.
std::string hash_of_namesakes(const Words& sources, const Words& flags) {
  std::set<fs::path> names;
  for (const fs::path source : sources) names.insert(source.begin(), source.end());
  std::set<std::string> namesakes;
  for (const fs::path& folder : searched_folders(sources, flags)) {
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, unreadable);
         entry != end(entry); entry.increment(unreadable)) {
      if (names.contains(entry->path().filename())) {
        namesakes.insert(entry->path());
      } else {
        entry.disable_recursion_pending();
      }
    }
  }
  return hash_of(as_shell_line({namesakes.begin(), namesakes.end()}));
}

/// A file that cannot be found might hold anything.
bool may_have_changed(const std::string& source, fs::file_time_type since) {
  std::error_code missing;
  const fs::file_time_type changed = fs::last_write_time(source, missing);
  return missing || (changed >= since && changed <= fs::file_time_type::clock::now());
}

}  // namespace

Words compile_for_gpu(KernelFile& file, const std::vector<Type>& types) {
  const std::string text = wrapper_text(file, types);
  file.wrapper =
      cached(hash_of(text + as_shell_line(file.flags)) + ".cu", [&](const fs::path& path) { write_to(path, text); });
  const Words command = nvcc_command(file, unpacked_kit());
  const std::string key = hash_of_command(command);
  const fs::path rule = in_cache(key + ".d");
  const auto module_of = [&](const Words& sources) {
    return in_cache(hash_of(key + hash_of_files(sources) + hash_of_namesakes(sources, file.flags)) + ".so");
  };

  Words sources = sources_in(rule);
  file.module = module_of(sources);
  if (fs::exists(file.module)) return sources;

  const Draft module(".so");
  const Draft new_rule(".d");
  const fs::file_time_type start = fs::file_time_type::clock::now();
  run_tool(command + Words{"-MD", "-MF", new_rule.path(), "-o", module.path()});
  sources = sources_in(new_rule.path());
  file.module = module_of(sources);
  // Such a module gets a name that no later command looks for.
  if (sources.empty() || std::ranges::any_of(sources, [&](auto& source) { return may_have_changed(source, start); }))
    file.module = in_cache(hash_of(module.path().string()) + ".so");
  fs::rename(module.path(), file.module);
  fs::rename(new_rule.path(), rule);
  return sources;
}

}  // namespace sumscan::bench
