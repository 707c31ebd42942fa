#include "platform/hash.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sumscan/reference/bits.hpp>

namespace sumscan::bench {

std::string hash_of(std::string_view bytes) {
  std::uint64_t hash = bytes.size();
  for (std::size_t i = 0; i * sizeof hash < bytes.size(); ++i) {
    std::uint64_t word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), sizeof word, i * sizeof word);
    hash += scramble(scramble(i) ^ word);
  }
  return fmt::format("{:016x}", hash);
}

std::string hash_of_files(const std::vector<std::string>& paths) {
  std::string hashes;
  std::string piece(1U << 16U, '\0');
  for (const std::string& path : paths) {
    for (std::ifstream file(path, std::ios::binary); file.read(piece.data(), std::ssize(piece)).gcount() > 0;)
      hashes += hash_of(std::string_view(piece).substr(0, file.gcount()));
  }
  return hash_of(hashes);
}

}  // namespace sumscan::bench
