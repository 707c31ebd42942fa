// How a reference cuts its walk into chunks, each of which has its own total.
#pragma once

#include <sumscan/reference/parts.hpp>
#include <sumscan/reference/team.cuh>

namespace sumscan::bench {

/// Long columns are each cut alike, and neighbouring pieces of work take the same rows of neighbouring columns. So they
/// share what they fetch from memory. Any other walk counts as one column.
class Chunks {
 public:
  Chunks() = default;
  Chunks(const Parts& parts, std::size_t n)
      : columns_(parts.columns() > 1 && parts.length >= long_column ? parts.columns() : 1),
        column_length_(n / columns_),
        length_(length_for(n)),
        in_a_column_(n == 0 ? 1 : divide_up(column_length_, length_)) {}

  [[nodiscard]] __host__ __device__ std::size_t count() const { return columns_ * in_a_column_; }
  [[nodiscard]] std::size_t longest() const { return length_; }

  [[nodiscard]] __host__ __device__ std::size_t of_piece(std::size_t piece) const {
    return piece % columns_ * in_a_column_ + piece / columns_;
  }
  [[nodiscard]] std::size_t holding(std::size_t step) const {
    return step / column_length_ * in_a_column_ + step % column_length_ / length_;
  }
  /// A chunk ends where the next starts.
  [[nodiscard]] __host__ __device__ std::size_t start_of(std::size_t chunk) const {
    return chunk / in_a_column_ * column_length_ + chunk % in_a_column_ * length_;
  }

 private:
  static constexpr std::size_t shortest = 512;
  static constexpr std::size_t tile = team::block_size * team::longest_run;
  static constexpr std::size_t enough_for_a_gpu = 256;
  static constexpr std::size_t usual_most = 8192;
  static constexpr std::size_t long_column = 8 * tile;

  /// A short walk is quickest in chunks of less than a tile.
  static std::size_t length_for(std::size_t n) {
    if (n > enough_for_a_gpu * tile) return divide_up(n, usual_most * tile) * tile;
    return n == 0 ? shortest : divide_up(n, enough_for_a_gpu * shortest) * shortest;
  }

  std::size_t columns_ = 1;
  std::size_t column_length_ = 0;
  std::size_t length_ = shortest;
  std::size_t in_a_column_ = 1;
};

}  // namespace sumscan::bench
