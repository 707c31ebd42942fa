// The verdicts as CSV, with a row for each file.
#pragma once

#include <filesystem>
#include <iosfwd>

#include "judge/verdict.hpp"

namespace sumscan::bench {

/// A file with several implementations gets the worst of their verdicts. One that was linked in has a row of its own.
void write_csv(std::ostream& out, const std::vector<Verdict>& verdicts);

/// Whether the file is empty, or has the headings that `write_csv` gives it and no others.
bool may_be_verdicts_csv(const std::filesystem::path& path);

}  // namespace sumscan::bench
