// Result files; docs/format.md describes them.
#pragma once

#include <filesystem>

#include "results/json.hpp"
#include "results/record.hpp"

namespace sumscan::bench {

// NOLINTNEXTLINE(bugprone-exception-escape): Json's destructor allocates
struct Results {
  Json context;
  std::vector<Record> rows;
};

/// Throws UsageError, with the cause, for a file that is damaged, foreign or of a newer format.
Results read_results(const std::filesystem::path& path);

/// Throws UsageError unless the file could be written. Leaves an existing one as it is.
void require_writable(const std::filesystem::path& path);

/// All or nothing. Throws UsageError.
void write_results(const std::filesystem::path& path, const Results& results);

}  // namespace sumscan::bench
