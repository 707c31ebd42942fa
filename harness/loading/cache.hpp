// Files that are made at run time and kept, each under a hash of what it was made from. Processes may share them.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace sumscan::bench {

/// A free name in the cache. Whatever has that name is removed with it.
class Draft {
 public:
  explicit Draft(const std::string& ending);
  Draft(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// The file or folder of that name. If there is none, `make` makes it at another path, from which it is moved whole.
std::filesystem::path cached(const std::string& name, const std::function<void(const std::filesystem::path&)>& make);

/// Where that name is, or would be.
std::filesystem::path in_cache(const std::string& name);

/// Empty if it cannot be read.
std::string bytes_in(const std::filesystem::path& file);
void write_to(const std::filesystem::path& file, std::string_view bytes);

}  // namespace sumscan::bench
