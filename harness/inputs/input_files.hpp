// The user's --input, --offsets and --indices files, known by their contents.
//
// Offsets may cover a window of a larger array. The problem is then that window: the inputs are cut down to it, and
// the offsets count from its start.
#pragma once

#include <optional>

#include "inputs/grouping.hpp"
#include "inputs/npy.hpp"

namespace sumscan::bench {

struct InputFile {
  std::string path;
  Type type{};
  std::size_t n = 0;
  std::string hash;  // of the flattened elements
};

/// A file of offsets or of indices.
struct PartsFile {
  std::string path;
  bool has_indices = false;
  std::size_t parts = 0;  // With indices, there is one more than the largest.
  std::size_t first = 0;  // the first offset, as the file has it
  std::size_t rows = 0;   // from there to the last offset, or one for each index
  std::string hash = {};  // of its numbers in 64 bits

  /// The word for its contents, which is also its flag and its field in a result file.
  [[nodiscard]] const char* word() const { return has_indices ? "indices" : "offsets"; }
  /// The layout that it gives, unless --layout asks for a wide one.
  [[nodiscard]] Layout layout() const {
    return {has_indices ? LayoutKind::indices : LayoutKind::segments, Spread::file, parts};
  }
};

struct UserFiles {
  std::vector<InputFile> inputs;
  std::optional<PartsFile> parts;
};

struct UserArrays {
  std::vector<Array> inputs;
  Grouping grouping;
};

/// Of `parts`, it needs only the path and the kind. Throws UsageError for a bad file, and for files that do not fit.
UserFiles inspect_files(const std::vector<std::string>& inputs, const std::optional<PartsFile>& parts);

/// Throws UsageError if a file is no longer the one that was inspected.
UserArrays load(const UserFiles& files);

}  // namespace sumscan::bench
