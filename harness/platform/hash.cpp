#include "platform/hash.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <sumscan/reference/bits.hpp>

namespace sumscan::bench {

std::string hash_of(std::string_view bytes) {
  std::uint64_t hash = bytes.size();
  const auto add = [&](std::size_t i, std::size_t size) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[i * sizeof word], size);
    hash += scramble(scramble(i) ^ word);
  };
  const std::size_t words = bytes.size() / sizeof hash;
  for (std::size_t i = 0; i < words; ++i) add(i, sizeof hash);
  if (const std::size_t rest = bytes.size() % sizeof hash; rest > 0) add(words, rest);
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
