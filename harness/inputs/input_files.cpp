#include "inputs/input_files.hpp"

#include <fmt/format.h>

#include "cases/case.hpp"
#include "errors.hpp"
#include "hash.hpp"

namespace sumscan::bench {
namespace {

std::string hash_of_elements(const Array& array) { return hash_of({array.bytes.data(), array.bytes.size()}); }

}  // namespace

std::vector<InputFile> inspect_inputs(const std::vector<std::string>& paths) {
  if (paths.size() > 2) throw UsageError("--input takes one file, or two for dot");
  std::vector<InputFile> files;
  for (const std::string& path : paths) {
    const Array array = read_npy(path);
    files.push_back({path, array.type, array.n, hash_of_elements(array)});
    if (const InputFile& first = files.front(); array.type != first.type || array.n != first.n) {
      throw UsageError(fmt::format("the inputs differ: {} elements of {}, and {} of {}", first.n, name_of(first.type),
                                   array.n, name_of(array.type)));
    }
  }
  return files;
}

Array load(const InputFile& file) {
  Array array = read_npy(file.path);
  if (hash_of_elements(array) != file.hash)
    throw UsageError(fmt::format("input '{}' changed during the run", file.path));
  return array;
}

}  // namespace sumscan::bench
