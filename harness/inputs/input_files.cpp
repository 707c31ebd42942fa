#include "inputs/input_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "inputs/types.hpp"
#include "platform/errors.hpp"
#include "platform/hash.hpp"
#include "platform/terminal.hpp"

namespace sumscan::bench {
namespace {

constexpr const char* from_lengths = "numpy.concatenate([[0], numpy.cumsum(lengths)]) turns lengths into offsets";

std::string hash_of_elements(const Array& array) { return hash_of({array.bytes.data(), array.bytes.size()}); }

std::string hash_of_elements(const Offsets& offsets) {
  return hash_of({reinterpret_cast<const char*>(offsets.data()), offsets.size() * sizeof offsets[0]});
}

template <class Read>
auto naming_the_file(const char* role, const std::string& path, const Read& read) {
  try {
    return read(path);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{} '{}': {}", role, path, error.what()));
  }
}

/// As the file has them.
Offsets read_valid_offsets(const std::string& path) {
  Offsets offsets = read_offsets(path);
  if (offsets.empty()) throw UsageError("the array is empty; it needs one more offset than there are segments");
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    if (offsets[i] < 0 || std::cmp_greater(offsets[i], max_elements))
      throw UsageError(fmt::format("index {} is {}; an offset is from 0 to {}", i, offsets[i], max_elements));
    if (i > 0 && offsets[i] < offsets[i - 1]) {
      throw UsageError(
          fmt::format("index {} is {}, below the {} before it, and offsets never decrease. Are these lengths? {}", i,
                      offsets[i], offsets[i - 1], from_lengths));
    }
  }
  if (offsets.front() > 0 && offsets.front() == offsets.back())
    throw UsageError(fmt::format("all are {}, so they cover nothing. Are these lengths? {}", offsets[0], from_lengths));
  return offsets;
}

/// Lengths that happen never to decrease would pass for a window, but they add up to the whole array.
void require_within(const Offsets& offsets, std::size_t n) {
  if (offsets.front() == 0 && std::cmp_equal(offsets.back(), n)) return;
  if (std::accumulate(offsets.begin(), offsets.end(), 0.0) == static_cast<double>(n)) {
    throw UsageError(
        fmt::format("they add up to the {} elements of --input. Are these lengths? {}. If they are offsets, save "
                    "values[{}:{}] and offsets - {}",
                    n, from_lengths, offsets.front(), offsets.back(), offsets.front()));
  }
  if (std::cmp_greater(offsets.back(), n)) {
    throw UsageError(
        fmt::format("index {}, the last, is {}, but --input has {} elements", offsets.size() - 1, offsets.back(), n));
  }
}

void cut_to_window(Array& array, std::int64_t first, std::int64_t last) {
  const auto size = static_cast<std::int64_t>(facts_of(array.type).size);
  array.bytes.resize(last * size);
  array.bytes.erase(array.bytes.begin(), array.bytes.begin() + first * size);
  array.n = last - first;
}

struct Reading {
  UserFiles files;
  UserArrays arrays;
  bool is_window = false;
};

void take_offsets(Reading& reading, PartsFile& file) {
  std::vector<Array>& inputs = reading.arrays.inputs;
  Offsets offsets = read_valid_offsets(file.path);
  if (!inputs.empty()) require_within(offsets, inputs.front().n);
  const std::int64_t first = offsets.front();
  reading.is_window = first > 0 || (!inputs.empty() && std::cmp_less(offsets.back(), inputs.front().n));
  for (Array& array : inputs) cut_to_window(array, first, offsets.back());
  for (std::int64_t& offset : offsets) offset -= first;
  file = {file.path,
          false,
          offsets.size() - 1,
          static_cast<std::size_t>(first),
          static_cast<std::size_t>(offsets.back()),
          hash_of_elements(offsets)};
  reading.arrays.grouping = {std::move(offsets)};
}

void take_indices(Reading& reading, PartsFile& file) {
  const std::vector<std::int64_t> indices = read_indices(file.path);
  if (indices.empty()) throw UsageError("the array is empty");
  if (indices.size() > max_indices) throw UsageError(fmt::format("there are more than {}", max_indices));
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] >= 0 && std::cmp_less(indices[i], max_indices)) continue;
    throw UsageError(
        fmt::format("index {} is {}, but parts are numbered from 0 to {}. If these are labels, "
                    "numpy.unique(labels, return_inverse=True)[1] numbers them",
                    i, indices[i], max_indices - 1));
  }
  file = {file.path, true,           static_cast<std::size_t>(std::ranges::max(indices)) + 1,
          0,         indices.size(), hash_of_elements(indices)};
  reading.arrays.grouping = grouped_by({indices.begin(), indices.end()}, file.parts);
}

Reading read_files(const std::vector<std::string>& input_paths, const std::optional<PartsFile>& parts) {
  Reading reading;
  std::vector<Array>& inputs = reading.arrays.inputs;
  for (const std::string& path : input_paths) {
    const Array& array = inputs.emplace_back(naming_the_file("input", path, read_elements));
    if (array.n != inputs.front().n)
      throw UsageError(fmt::format("the inputs differ: {} elements, and {}", inputs.front().n, array.n));
  }
  if (parts) {
    PartsFile& file = reading.files.parts.emplace(*parts);
    naming_the_file(parts->word(), parts->path, [&](const std::string& /*path*/) {
      (file.has_indices ? take_indices : take_offsets)(reading, file);
    });
  }
  for (std::size_t i = 0; i < inputs.size(); ++i)
    reading.files.inputs.push_back({input_paths[i], inputs[i].type, inputs[i].n, hash_of_elements(inputs[i])});
  return reading;
}

}  // namespace

UserFiles inspect_files(const std::vector<std::string>& inputs, const std::optional<PartsFile>& parts) {
  const Reading reading = read_files(inputs, parts);
  if (const auto& window = reading.files.parts; window && reading.is_window) {
    notice(fmt::format("Note: the offsets cover the window [{}:{}] of an array. If they are lengths instead, {}.",
                       window->first, window->first + window->rows, from_lengths));
  }
  return reading.files;
}

UserArrays load(const UserFiles& files) {
  std::vector<std::string> inputs(files.inputs.size());
  std::ranges::transform(files.inputs, inputs.begin(), &InputFile::path);
  Reading now = read_files(inputs, files.parts);
  if (files.parts && now.files.parts && now.files.parts->hash != files.parts->hash)
    throw UsageError(fmt::format("{} '{}' changed during the run", files.parts->word(), files.parts->path));
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (now.files.inputs[i].hash != files.inputs[i].hash)
      throw UsageError(fmt::format("input '{}' changed during the run", inputs[i]));
  }
  return std::move(now.arrays);
}

}  // namespace sumscan::bench
