#include "inputs/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <span>
#include <sstream>
#include <utility>

#include "inputs/zip.hpp"
#include "platform/errors.hpp"
#include "platform/memory.hpp"

namespace sumscan::bench {
namespace {

constexpr std::uint32_t max_header_bytes = 4096;

/// An array of any plain dtype, flattened and in this machine's byte order.
struct Stored {
  std::string dtype;  // such as "i4", without the byte order
  std::size_t item_bytes = 0;
  std::vector<std::size_t> shape;
  std::vector<char> bytes;
};

/// What a file is read for.
struct Purpose {
  std::vector<std::string> dtypes;
  const char* dtypes_in_words;
  std::vector<std::string> members;  // the names that its array may have in an archive of several
  bool needs_compressed_lines;       // of a SciPy matrix, as CSR and CSC have
};

void require_memory_for(std::uint64_t bytes) {
  if (bytes > available_bytes(Space::host) / 2) throw UsageError("too large for this machine's memory");
}

std::string read_header(std::istream& file) {
  const auto take = [&](std::size_t count) {
    std::string bytes(count, '\0');
    if (!file.read(bytes.data(), static_cast<std::streamsize>(count)))
      throw UsageError("truncated: it ends inside the header");
    return bytes;
  };
  const std::string start = take(8);
  if (start.starts_with("\x1f\x8b")) throw UsageError("it is compressed with gzip; unpack it with gunzip");
  if (!start.starts_with("\x93NUMPY")) throw UsageError("not a .npy file or a .npz archive; write one with numpy.save");
  if (start[6] < 1 || start[6] > 3) throw UsageError(fmt::format("unknown .npy version {}", int{start[6]}));

  const std::string length_bytes = take(start[6] == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  if (length > max_header_bytes) throw UsageError("the header is too long for a plain array");
  return take(length);
}

std::string field(const std::string& header, const std::string& key, const std::string& form) {
  std::smatch match;
  if (!std::regex_search(header, match, std::regex("'" + key + "': *" + form))) {
    throw UsageError(fmt::format("the header has no valid '{}'", key));
  }
  return match[1];
}

void require_dtype(const std::string& descr, const Purpose& purpose) {
  if (descr.ends_with("V2") || descr == "bfloat16") {
    throw UsageError(fmt::format(
        "dtype '{}' is probably bfloat16, which .npy cannot tell from other 2-byte data; convert it to float32",
        descr));
  }
  if (std::ranges::count(purpose.dtypes, descr.substr(1)) == 0) {
    throw UsageError(fmt::format("unsupported dtype '{}'; convert it with astype to {}",
                                 descr == "[" ? "structured" : descr, purpose.dtypes_in_words));
  }
}

/// Fortran order has the first index running fastest.
std::vector<char> to_c_order(const Stored& array) {
  const std::size_t size = array.item_bytes;
  std::vector<char> reordered(array.bytes.size());
  for (std::size_t from = 0; from < array.bytes.size() / size; ++from) {
    std::size_t to = 0;
    std::size_t rest = from;
    for (const std::size_t extent : array.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&reordered[to * size], &array.bytes[from * size], size);
  }
  return reordered;
}

Stored read_npy(std::istream& file, std::size_t file_size, const Purpose& purpose) {
  const std::string header = read_header(file);
  const std::string descr = field(header, "descr", R"('?(\[|[^']+))");
  require_dtype(descr, purpose);
  Stored array{descr.substr(1), std::stoul(descr.substr(2)), {}, {}};

  auto needed = static_cast<double>(array.item_bytes);
  const std::string extents = field(header, "shape", R"(\(((?:\d{1,18}L?(?:, *|(?=\))))*)\))");
  const std::regex number(R"(\d+)");
  for (std::sregex_iterator it(extents.begin(), extents.end(), number); it != std::sregex_iterator(); ++it) {
    array.shape.push_back(std::stoull(it->str()));
    needed *= static_cast<double>(array.shape.back());
  }
  const std::size_t present = file_size - file.tellg();
  if (static_cast<double>(present) != needed) {
    throw UsageError(fmt::format("{}: shape ({}) needs {:.0f} bytes of data, and it has {}",
                                 static_cast<double>(present) < needed ? "truncated" : "more than one array", extents,
                                 needed, present));
  }
  require_memory_for(present);

  array.bytes.resize(present);
  if (!file.read(array.bytes.data(), static_cast<std::streamsize>(present))) throw UsageError("reading it failed");
  if (descr[0] == '>') {
    const auto size = static_cast<std::ptrdiff_t>(array.item_bytes);
    for (auto item = array.bytes.begin(); item != array.bytes.end(); item += size) std::reverse(item, item + size);
  }
  if (field(header, "fortran_order", "(True|False)") == "True") array.bytes = to_c_order(array);
  return array;
}

Stored read_member(const ZipArchive& archive, const std::string& name, const Purpose& purpose) {
  const ZipArchive::Member& member = archive.members().at(name);
  require_memory_for(std::max(member.size, member.packed_size));
  std::string content = archive.unpack(member);
  const std::size_t size = content.size();
  std::istringstream file(std::move(content));
  return read_npy(file, size, purpose);
}

/// The other formats have no `indptr`, or one that counts blocks; and the `offsets` of DIA name diagonals.
void require_compressed_lines(const ZipArchive& matrix) {
  const Stored stored = read_member(matrix, "format.npy", {{"S3"}, "the name of a format", {}, false});
  if (const std::string format(stored.bytes.begin(), stored.bytes.end()); format != "csr" && format != "csc")
    throw UsageError(fmt::format("the matrix is in SciPy's format {:.3}; convert it with tocsr()", format));
}

Stored read_npz(const ZipArchive& archive, const Purpose& purpose) {
  const auto& members = archive.members();
  if (members.size() == 1) return read_member(archive, members.begin()->first, purpose);
  if (purpose.needs_compressed_lines && members.contains("format.npy")) require_compressed_lines(archive);
  for (const std::string& name : purpose.members) {
    if (members.contains(name + ".npy")) return read_member(archive, name + ".npy", purpose);
  }
  throw UsageError(fmt::format("the .npz archive has {} arrays, and none is called {}; save the one with numpy.save",
                               members.size(), fmt::join(purpose.members, " or ")));
}

Stored read_stored(const std::string& path, const Purpose& purpose) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(path, failure))
    throw UsageError(failure ? failure.message() : "not a regular file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw UsageError(std::strerror(errno));
  const std::size_t size = std::filesystem::file_size(path);
  const bool is_archive = file.get() == 'P' && file.get() == 'K';
  file.seekg(0);
  return is_archive ? read_npz(ZipArchive(file, size), purpose) : read_npy(file, size, purpose);
}

template <class T>
std::vector<std::int64_t> widened(const std::vector<char>& bytes) {
  const std::span values(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
  const auto large = std::ranges::find_if(values, [](T value) { return std::cmp_greater(value, INT64_MAX); });
  if (large != values.end())
    throw UsageError(fmt::format("index {} is {}, which no array reaches", large - values.begin(), *large));
  return {values.begin(), values.end()};
}

template <class Value>
std::vector<std::string> dtypes_in(const std::map<std::string, Value>& table) {
  std::vector<std::string> dtypes;
  dtypes.reserve(table.size());
  for (const auto& [dtype, value] : table) dtypes.push_back(dtype);
  return dtypes;
}

std::vector<std::int64_t> read_integers(const std::string& path, Purpose purpose, const char* example) {
  static const std::map<std::string, decltype(&widened<int>)> wideners{
      {"i1", widened<std::int8_t>},   {"i2", widened<std::int16_t>}, {"i4", widened<std::int32_t>},
      {"i8", widened<std::int64_t>},  {"u1", widened<std::uint8_t>}, {"u2", widened<std::uint16_t>},
      {"u4", widened<std::uint32_t>}, {"u8", widened<std::uint64_t>}};
  purpose.dtypes = dtypes_in(wideners);
  const Stored array = read_stored(path, purpose);
  if (std::ranges::count(array.shape, 1) + 1 < std::ssize(array.shape))
    throw UsageError(fmt::format("the array has several axes; it needs one, as {} has", example));
  return wideners.at(array.dtype)(array.bytes);
}

}  // namespace

Array read_elements(const std::string& path) {
  static const std::map<std::string, Type> types{{"i4", Type::i32}, {"i8", Type::i64}, {"f4", Type::f32},
                                                 {"f8", Type::f64}, {"u1", Type::u8},  {"f2", Type::f16}};
  Stored array = read_stored(
      path, {dtypes_in(types), "int32, int64, float32, float64, uint8 or float16", {"data", "values"}, false});
  return {types.at(array.dtype), array.bytes.size() / array.item_bytes, std::move(array.bytes)};
}

std::vector<std::int64_t> read_offsets(const std::string& path) {
  return read_integers(path, {{}, "int32 or int64", {"indptr", "offsets"}, true}, "a CSR matrix's indptr");
}

std::vector<std::int64_t> read_indices(const std::string& path) {
  return read_integers(path, {{}, "int32 or int64", {"indices", "index", "row"}, false},
                       "one row of a graph's edge_index");
}

}  // namespace sumscan::bench
