// NumPy's .npy files, and the .npz archives that NumPy and SciPy make of them.
#pragma once

#include <string>
#include <sumscan/vocabulary.hpp>
#include <vector>

namespace sumscan::bench {

/// Flattened as `ravel()` does, in this machine's byte order.
struct Array {
  Type type{};
  std::size_t n = 0;
  std::vector<char> bytes;
};

/// Of a SciPy matrix, its stored values. Throws UsageError with the cause.
Array read_elements(const std::string& path);

/// A vector of any integer dtype; of a SciPy matrix, its `indptr`. Throws UsageError with the cause.
std::vector<std::int64_t> read_offsets(const std::string& path);

/// The same; of a SciPy matrix, its `indices`, or in the format COO its `row`.
std::vector<std::int64_t> read_indices(const std::string& path);

}  // namespace sumscan::bench
