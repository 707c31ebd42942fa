// Tells contents apart. It guards against mistakes, not against forgery.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sumscan::bench {

/// Sixteen hexadecimal digits, the same on every little-endian machine.
std::string hash_of(std::string_view bytes);

/// It covers their contents, and not their names. A file that cannot be read counts as empty.
std::string hash_of_files(const std::vector<std::string>& paths);

}  // namespace sumscan::bench
