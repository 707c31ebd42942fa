// Indices of every distribution, for the tests of reductions by index.
#pragma once

#include "parts.cuh"

namespace sumscan::test {

struct Assignment {
  std::string name;
  std::vector<std::int64_t> part_of;
  std::size_t parts;

  /// The positions of each part's elements, in order. Strays are left out.
  [[nodiscard]] std::vector<std::vector<std::size_t>> members() const {
    std::vector<std::vector<std::size_t>> positions(parts);
    for (std::size_t i = 0; i < part_of.size(); ++i) {
      if (static_cast<std::size_t>(part_of[i]) < parts) positions[part_of[i]].push_back(i);
    }
    return positions;
  }
};

template <class Index>
struct DeviceIndices {
  DeviceArray<Index> index;
  Indices<Index> layout;

  explicit DeviceIndices(const Assignment& assignment)
      : index(std::vector<Index>(assignment.part_of.begin(), assignment.part_of.end()), 1),
        layout{index.data(), assignment.part_of.size(), assignment.parts} {}
};

enum class Skew : std::uint8_t { even, skewed, sorted, equal, strided };

inline Assignment assignment_of(Skew skew, std::size_t n, std::size_t parts) {
  std::mt19937_64 random(n + parts);
  const std::string names[] = {"even", "skewed", "sorted", "equal", "strided"};
  Assignment assignment{
      names[static_cast<int>(skew)] + ", " + std::to_string(n) + " into " + std::to_string(parts), {}, parts};
  for (std::size_t i = 0; i < n; ++i) {
    const double uniform = static_cast<double>(random() >> 11U) * 0x1p-53;
    const std::size_t choices[] = {random() % parts,
                                   static_cast<std::size_t>(std::pow(uniform, 6) * static_cast<double>(parts)),
                                   i * parts / n, parts - 1, random() % 64 * 1024 % parts};
    assignment.part_of.push_back(static_cast<std::int64_t>(choices[static_cast<int>(skew)]));
  }
  return assignment;
}

/// Their sizes reach one block and many, more bins than a block can hold, and more parts than have accumulators.
inline std::vector<Assignment> assignments_at(Scale scale) {
  using Sizes = std::vector<std::pair<std::size_t, std::size_t>>;
  const Sizes small{{0, 0},      {0, 5},    {1, 1},       {33, 2},      {1000, 512},
                    {4096, 513}, {4097, 3}, {9001, 4096}, {30'001, 17}, {20'000, 70'001}};
  const Sizes large{
      {9'000'001, 16}, {3'000'001, 4096}, {2'000'003, 1'000'003}, {17'000'001, 600'001}, {5000, 3'000'000}};
  std::vector<Assignment> all;
  for (const auto& [n, parts] : scale == Scale::large ? large : small) {
    // The two first ones are tried at every size, and the others in turn.
    const auto third = static_cast<Skew>(2 + all.size() / 3 % 3);
    for (const Skew skew : {Skew::even, Skew::skewed, third}) all.push_back(assignment_of(skew, n, parts));
  }
  return all;
}

/// Indices have 32 and 64 bits in turn.
template <class Visit>
void for_indices(Scale scale, const Visit& visit) {
  bool are_long = false;
  for (const Assignment& assignment : assignments_at(scale)) {
    SCOPED_TRACE(assignment.name);
    are_long = !are_long;
    are_long ? visit(assignment, DeviceIndices<std::int64_t>(assignment).layout)
             : visit(assignment, DeviceIndices<std::int32_t>(assignment).layout);
  }
}

/// Each part's rows of `width`, combined in order after `initial`.
template <class Out, class T, class Op = Plus>
std::vector<Out> totals_by(const std::vector<std::vector<std::size_t>>& members, const std::vector<T>& values,
                           std::size_t width, Out initial, Op op = {}) {
  std::vector<Out> totals(members.size() * width, initial);
  for (std::size_t i = 0; i < totals.size(); ++i) {
    for (const std::size_t row : members[i / width])
      totals[i] = op(totals[i], static_cast<Out>(values[row * width + i % width]));
  }
  return totals;
}

inline std::int64_t first_stray_in(const Workspace& workspace) {
  std::int64_t position = 0;
  check(cudaDeviceSynchronize());
  check(cudaMemcpy(&position, workspace.first_stray(), sizeof position, cudaMemcpyDeviceToHost));
  return position;
}

/// A workspace whose spare memory holds garbage, and ends where its allocation does.
struct TightWorkspace {
  DeviceArray<char> spare;
  Workspace workspace;

  template <class Layout>
  TightWorkspace(const Layout& layout, std::size_t numbers)
      : spare(Workspace::spare_bytes_for(layout)), workspace(numbers) {
    workspace.borrow_spare(spare.data(), Workspace::spare_bytes_for(layout));
  }
};

}  // namespace sumscan::test
