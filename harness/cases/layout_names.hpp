// A layout as text, such as rows:256 or segments:geometric:64.
#pragma once

#include <string>

#include "inputs/layout.hpp"

namespace sumscan::bench {

std::vector<LayoutKind> layout_kinds();

std::string name_of(const Layout& layout);

/// What the text leaves out is the usual. A range of sizes, as in rows:2..2^10, gives several. Throws UsageError.
std::vector<Layout> parse_layouts(const std::string& text);

}  // namespace sumscan::bench
