#include "loading/modules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "emulator/translator/translate.hpp"
#include "loading/cache.hpp"
#include "loading/file_kernels.hpp"
#include "loading/kit.hpp"
#include "loading/origins.hpp"
#include "platform/commands.hpp"
#include "platform/errors.hpp"
#include "platform/hash.hpp"
#include "platform/interrupts.hpp"
#include "platform/terminal.hpp"
#include "toolchain.hpp"

namespace sumscan::bench {
namespace {

namespace fs = std::filesystem;

/// A bit for each operation and type that a file's cases need.
struct Wanted {
  std::uint64_t ops = 0;
  unsigned types = 0;

  auto operator<=>(const Wanted&) const = default;
};

/// The flags of a user's file, if it is one.
std::optional<Words> users_flags_for(const std::string& source) {
  if (const auto found = project_sources().find(source); found != project_sources().end()) return found->second;
  for (const auto& [name, kernel] : file_kernels()) {
    if (kernel.file.wrapper == source) return preprocessor_flags_among(kernel.file.flags);
  }
  return std::nullopt;
}

class Compiler {
 public:
  Compiler(fs::path kit, const std::string& own_sources)
      : kit_(std::move(kit)), handwritten_(own_sources.empty() ? kit_ / "handwritten" : fs::absolute(own_sources)) {}

  /// Throws ToolFailed or Untranslatable.
  [[nodiscard]] fs::path module_of(const std::string& source, Wanted wanted) const {
    const fs::path object = object_of(source, wanted);
    try {
      return link(object, {});
    } catch (const ToolFailed&) {
      if (!project_sources().contains(source)) throw;
    }
    // A project's file may call the others.
    return link(object, others_objects(source, wanted));
  }

 private:
  [[nodiscard]] fs::path path_to(const fs::path& source) const {
    const fs::path root = toolchain::source_folder;
    for (const auto& [folder, copy] : {std::pair("handwritten", handwritten_), {"baselines", kit_ / "baselines"}}) {
      const fs::path within = source.lexically_relative(root / folder);
      if (!within.empty() && *within.begin() != "..") return copy / within;
    }
    return source;
  }

  [[nodiscard]] Words preprocessor_flags_for(const std::string& source, Wanted wanted) const {
    // The twin of ptx.cuh and the emulator's cooperative groups come before any folder with the real ones.
    Words flags{"-DSUMSCAN_EMULATED_ARCH=900", fmt::format("-DSUMSCAN_WANTED_OPS={}ULL", wanted.ops),
                fmt::format("-DSUMSCAN_WANTED_TYPES={}U", wanted.types), "-DSUMSCAN_WANTED_LAYOUTS=~0U"};
    for (const fs::path& folder : {handwritten_ / "emulated", handwritten_ / "include"})
      flags.push_back("-I" + folder.string());
    flags.push_back("-isystem" + (kit_ / "harness/emulator/include").string());
    flags = flags + Words{"-include", "emulator/prelude.hpp"} + module_flags(kit_) +
            users_flags_for(source).value_or(Words{"-I" + handwritten_.string()});
    for (const char* folder : toolchain::cuda_headers) flags.push_back(std::string("-isystem") + folder);
    return flags;
  }

  [[nodiscard]] fs::path object_of(const std::string& source, Wanted wanted) const {
    const Draft file(".ii");
    run_tool(compiler_ + preprocessor_flags_for(source, wanted) +
             Words{"-E", "-x", "c++", path_to(source), "-o", file.path()});
    const std::string preprocessed =
        bytes_in(file.path());  // its line markers name the kit, and so the translator's version
    // sumscan's own kernels are spared the time of this check, since they also run on a GPU.
    const Words command = compiler_ + (users_flags_for(source) ? Words{"-fsanitize=alignment"} : Words{});
    return cached(hash_of(as_shell_line(command) + preprocessed) + ".o", [&](const fs::path& object) {
      write_to(file.path(), emulator::translate(preprocessed));
      run_tool(command + Words{"-c", file.path(), "-o", object});
    });
  }

  [[nodiscard]] Words others_objects(const std::string& source, Wanted wanted) const {
    Words objects;
    for (const auto& [other, flags] : project_sources()) {
      try {
        if (other != source) objects.push_back(object_of(other, wanted));
      } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): if it is needed, the linker says so
      }
    }
    return objects;
  }

  /// Of `others`, it takes only what `object` needs.
  [[nodiscard]] fs::path link(const fs::path& object, const Words& others) const {
    return cached(hash_of(as_shell_line(Words{object} + others)) + ".so", [&](const fs::path& module) {
      const Draft archive(".a");
      run_tool(Words{"ar", "rcs", archive.path()} + others);
      run_tool(Words{compiler_.front(), "-o", module, object, archive.path(), kit_ / engine_in_kit} +
               module_linker_flags(kit_));
    });
  }

  fs::path kit_;
  fs::path handwritten_;
  Words compiler_ = Words{first_installed(toolchain::host_compilers)} +
                    Words(std::begin(toolchain::emulator_flags), std::end(toolchain::emulator_flags)) +
                    Words{"-fPIC", "-fno-plt", "-fvisibility=hidden", "-ffunction-sections", "-pipe"};
};

fs::path kit_with_emulator() {
  fs::path kit = unpacked_kit();
  if (!fs::exists(kit / engine_in_kit))
    throw std::runtime_error("this program was built without it, for want of g++ or Boost.Context");
  return kit;
}

Module try_to_compile(const Compiler& compiler, const std::string& source, Wanted wanted) {
  try {
    return {compiler.module_of(source, wanted), ""};
  } catch (const emulator::Untranslatable& construct) {
    return {"", fmt::format("the emulator cannot run {}", construct.what())};
  } catch (const std::exception& error) {
    return {"", fmt::format("the emulator cannot compile it: {}", error.what())};
  }
}

}  // namespace

std::string source_for_emulator(const Case& subject) {
  if (const FileKernel* const kernel = file_kernel_of(*subject.implementation)) return kernel->file.wrapper;
  const Origin* const origin = origin_of(subject);
  return origin != nullptr ? origin->file : "";
}

Emulation compile_for_emulator(const std::vector<Case>& cases, const std::string& own_sources) {
  std::map<std::string, Wanted> by_source;
  for (const Case& subject : cases) {
    const std::string source = subject.is_emulated() && !subject.objection() ? source_for_emulator(subject) : "";
    if (source.empty()) continue;
    Wanted& wanted = by_source[source];
    // Plain code is the same for every operation, so one module serves them all.
    const FileKernel* const kernel = file_kernel_of(*subject.implementation);
    if (kernel != nullptr && kernel->is_plain()) continue;
    wanted.ops |= std::uint64_t{1} << static_cast<unsigned>(subject.problem.op);
    wanted.types |= 1U << static_cast<unsigned>(subject.problem.type);
  }
  Emulation emulation;
  if (by_source.empty()) return emulation;
  try {
    emulation.kit = kit_with_emulator();
  } catch (const std::exception& error) {
    for (const auto& [source, wanted] : by_source)
      emulation.modules[source].obstacle = fmt::format("the emulator cannot start: {}", error.what());
    return emulation;
  }

  static std::map<std::pair<std::string, Wanted>, Module> compiled;  // a command may ask twice
  std::vector<std::pair<std::string, Wanted>> files(by_source.begin(), by_source.end());
  std::erase_if(files, [](const auto& file) { return compiled.contains(file); });
  if (!files.empty())
    notice(fmt::format("Compiling {} file{} for the emulator.", files.size(), files.size() > 1 ? "s" : ""));
  const Compiler compiler(emulation.kit, own_sources);
#pragma omp parallel for schedule(dynamic)
  for (const auto& file : files) {
    const Module module = try_to_compile(compiler, file.first, file.second);
#pragma omp critical
    compiled[file] = module;
  }
  if (interrupt_requested()) throw Interrupted{};
  for (const auto& file : by_source) emulation.modules[file.first] = compiled.at(file);
  return emulation;
}

}  // namespace sumscan::bench
