#include "loading/cache.hpp"

#include <fmt/format.h>

#include <fstream>
#include <random>
#include <sstream>

#include "platform/files.hpp"

namespace sumscan::bench {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() {
  const char* const chosen = std::getenv("XDG_CACHE_HOME");
  const char* const home = std::getenv("HOME");
  if (chosen != nullptr && *chosen != '\0') return fs::absolute(chosen) / "sumscan";
  if (home == nullptr) throw std::runtime_error("it needs a folder for its cache; set XDG_CACHE_HOME");
  return fs::absolute(home) / ".cache/sumscan";
}

}  // namespace

Draft::Draft(const std::string& ending) {
  std::random_device random;
  fs::create_directories(cache_folder());
  path_ = cache_folder() / fmt::format("draft-{:08x}{:08x}{}", random(), random(), ending);
}

Draft::~Draft() {
  std::error_code left_behind;
  fs::remove_all(path_, left_behind);
}

fs::path cached(const std::string& name, const std::function<void(const fs::path&)>& make) {
  fs::path kept = in_cache(name);
  if (fs::exists(kept)) return kept;
  const Draft draft(kept.extension());
  make(draft.path());
  std::error_code another_was_first;
  fs::rename(draft.path(), kept, another_was_first);
  return kept;
}

fs::path in_cache(const std::string& name) { return cache_folder() / name; }

std::string bytes_in(const fs::path& file) { return (std::ostringstream() << std::ifstream(file).rdbuf()).str(); }

void write_to(const fs::path& file, std::string_view bytes) {
  if (!(std::ofstream(file) << bytes).flush()) fail_to_write(file);
}

}  // namespace sumscan::bench
