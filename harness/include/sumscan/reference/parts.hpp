// Where each element lies in a layout. A reference walks through the parts in order, and through each part from its
// start. A *position* counts the steps of that walk; an *index* counts elements in memory.
//
// To the reference, each column of a wide layout's part is a part of its own. It walks one column after another.
#pragma once

#include <sumscan/vocabulary.hpp>

namespace sumscan::bench {

/// The positions of one part, and the row and column of the first.
struct PartSpan {
  std::size_t part, start, length, row, column;
};

// Functions that are inlined into every pass of every operation slow the build, so the longer ones are kept apart.
struct Parts {
  LayoutKind layout = LayoutKind::flat;
  std::size_t count = 1;
  std::size_t length = 0;  // of every part, or with offsets, of a whole column
  std::size_t width = 1;

  const std::int64_t* offsets = nullptr;  // of the first column's parts
  const std::int32_t* order = nullptr;    // the row at each position of a column; null if they are in order
  /// The part that holds each multiple of `stride`, so that a search has only a few parts to choose from.
  const std::size_t* milestones = nullptr;
  static constexpr std::size_t stride = 64;

  [[nodiscard]] __host__ __device__ bool is_flat() const { return layout == LayoutKind::flat; }
  [[nodiscard]] __host__ __device__ std::size_t in_a_column() const { return count / width; }

  /// The walk goes down so many columns, whose elements take turns in memory.
  [[nodiscard]] __host__ __device__ std::size_t columns() const {
    return layout == LayoutKind::columns ? count : width;
  }

  [[nodiscard]] __host__ __device__ std::size_t start_of(std::size_t part) const {
    if (width > 1) return start_in_any_column(part);
    return offsets != nullptr ? static_cast<std::size_t>(offsets[part]) : part * length;
  }

  [[nodiscard]] __host__ __device__ std::size_t index_in(std::size_t row, std::size_t column) const {
    return (order != nullptr ? order[row] : row) * columns() + column;
  }
  [[nodiscard]] std::size_t index_of(std::size_t position) const {
    return columns() > 1 ? index_in(position % length, position / length) : index_in(position, 0);
  }

  /// The index of a part's total in the outputs.
  [[nodiscard]] __host__ __device__ std::size_t output_of(std::size_t part) const {
    return width > 1 ? output_in_any_column(part) : part;
  }

  [[nodiscard]] __attribute__((noinline)) __host__ __device__ PartSpan span_at(std::size_t position) const {
    const std::size_t near = position / stride;
    const std::size_t part =
        offsets != nullptr ? search(position, milestones[near], milestones[near + 1]) : position / length;
    const std::size_t start = start_of(part);
    const std::size_t column = columns() > 1 ? position / length : 0;
    return {part, start, start_of(part + 1) - start, start - column * length, column};
  }

  /// The last part, from `first` to `last`, that starts no later than the position.
  [[nodiscard]] __host__ __device__ std::size_t search(std::size_t position, std::size_t first,
                                                       std::size_t last) const {
    while (first < last) {
      const std::size_t middle = last - (last - first) / 2;
      if (start_of(middle) <= position) {
        first = middle;
      } else {
        last = middle - 1;
      }
    }
    return first;
  }

 private:
  [[nodiscard]] __attribute__((noinline)) __host__ __device__ std::size_t start_in_any_column(std::size_t part) const {
    return count == 0 ? 0 : part / in_a_column() * length + offsets[part % in_a_column()];
  }

  [[nodiscard]] __attribute__((noinline)) __host__ __device__ std::size_t output_in_any_column(std::size_t part) const {
    return part % in_a_column() * width + part / in_a_column();
  }
};

/// A stretch is some consecutive steps of a walk that all lie in one part.
struct Stretch {
  std::size_t part;
  std::size_t rank;  // The walk has already taken so many steps in this part.
  std::size_t row, column;
  unsigned length;
  bool ends_part;
};

/// Cuts one thread's steps into stretches. It keeps the last part that it met, since the next step mostly lies there
/// too. A step is a position, counted from the end if the walk goes Backwards.
template <bool Backwards>
class PartFinder {
 public:
  __host__ __device__ PartFinder(const Parts& parts, std::size_t n) : parts_(parts), n_(n) {}

  /// Returns the longest stretch that starts at that step and has at most `most` steps.
  __host__ __device__ Stretch stretch_at(std::size_t step, unsigned most) {
    const std::size_t position = Backwards ? n_ - 1 - step : step;
    if (position - span_.start >= span_.length) span_ = parts_.span_at(position);
    const std::size_t inside = position - span_.start;
    const std::size_t rank = Backwards ? span_.length - 1 - inside : inside;
    const std::size_t left = span_.length - rank;
    return {span_.part,  rank, span_.row + inside, span_.column, left < most ? static_cast<unsigned>(left) : most,
            left <= most};
  }

  /// Returns the index of the element that lies so many steps after the stretch's first.
  [[nodiscard]] __host__ __device__ std::size_t index_at(const Stretch& stretch, std::ptrdiff_t steps) const {
    return parts_.index_in(stretch.row + (Backwards ? -steps : steps), stretch.column);
  }

 private:
  const Parts& parts_;
  std::size_t n_;
  PartSpan span_{};
};

}  // namespace sumscan::bench
