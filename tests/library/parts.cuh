// What the layouts' tests share: shapes that reach every way of cutting up the input, and results from plain host
// loops.
#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <string>

#include "support.cuh"

namespace sumscan::test {

/// The same layout, but the direct kernels do not know it. So a small input reaches the kernels for large ones.
template <class Layout>
struct Staged : Layout {};

}  // namespace sumscan::test

template <class Layout>
constexpr bool sumscan::detail::has_parts<sumscan::test::Staged<Layout>> = true;

namespace sumscan::test {

struct Part {
  std::size_t input;   // the index of its first element
  std::size_t output;  // and of that element's place in a scan
  std::size_t length;
  std::size_t step = 1;
};

/// A layout, and the same spelled out.
template <class Layout>
struct Shape {
  std::string name;
  Layout layout;
  std::size_t inputs;
  std::size_t elements;
  std::vector<Part> parts = {};
  std::shared_ptr<void> memory = nullptr;  // of the offsets or keys
};

template <class Layout>
Shape<Staged<Layout>> staged(const Shape<Layout>& shape) {
  return {shape.name + ", staged", {shape.layout}, shape.inputs, shape.elements, shape.parts, shape.memory};
}

/// Returns a function that visits a shape as it is, and if a direct kernel may have taken it, again as Staged.
template <class Visit>
auto in_both_kernels(const Visit& visit) {
  return [&visit](const auto& shape) {
    visit(shape);
    if (shape.elements <= tuning::direct_column_reduction) visit(staged(shape));
  };
}

inline Shape<Rows> shape_of(const Rows& rows) {
  Shape<Rows> shape{
      std::to_string(rows.count) + " rows of " + std::to_string(rows.width) + ", stride " + std::to_string(rows.stride),
      rows, rows.count == 0 ? 0 : (rows.count - 1) * rows.stride + rows.width, rows.count * rows.width};
  for (std::size_t row = 0; row < rows.count; ++row)
    shape.parts.push_back({row * rows.stride, row * rows.width, rows.width});
  return shape;
}

inline Shape<Columns> shape_of(const Columns& columns) {
  const auto [length, width, count] = columns;
  Shape<Columns> shape{std::to_string(count) + " of " + std::to_string(length) + " by " + std::to_string(width),
                       columns, count * length * width, count * length * width};
  for (std::size_t part = 0; part < count * width; ++part) {
    const std::size_t top = part / width * length * width + part % width;
    shape.parts.push_back({top, top, length, width});
  }
  return shape;
}

struct Lengths {
  std::string name;
  std::vector<std::size_t> of;
};

/// The array has so many more elements before the first segment, and after the last.
template <class Offset>
Shape<Segments<Offset>> segments_of(const Lengths& lengths, std::size_t before = 0, std::size_t after = 0) {
  std::vector<Offset> offsets{static_cast<Offset>(before)};
  std::vector<Part> parts;
  std::size_t n = before;
  for (const std::size_t length : lengths.of) {
    parts.push_back({n, n, length});
    offsets.push_back(static_cast<Offset>(n += length));
  }
  n += after;
  const auto memory = std::make_shared<DeviceArray<Offset>>(offsets, 1);
  return {lengths.name, {memory->data(), parts.size(), n}, n, n, parts, memory};
}

/// Keys come round again, so that only neighbours can be told apart.
constexpr int key_of_run(std::size_t run) { return static_cast<int>(run % 3) - 1; }

inline Shape<Keys<const int*>> keys_of(const Lengths& lengths) {
  std::vector<int> keys;
  std::vector<Part> parts;
  for (const std::size_t length : lengths.of) {
    if (length == 0) continue;
    const int key = key_of_run(parts.size());
    parts.push_back({keys.size(), keys.size(), length});
    keys.insert(keys.end(), length, key);
  }
  const auto memory = std::make_shared<DeviceArray<int>>(keys, 1);
  return {lengths.name, {memory->data(), keys.size()}, keys.size(), keys.size(), parts, memory};
}

/// Small shapes suit the sanitizers. The large ones have parts of more than 1024 tiles, or 256 for columns.
enum class Scale : std::uint8_t { small, large };

/// Each distribution, until its elements and parts together number `size`.
inline std::vector<Lengths> distributions(std::size_t size, std::uint64_t seed, Scale scale = Scale::small) {
  std::mt19937_64 random(seed);
  const auto uniform = [&] { return static_cast<double>((random() >> 11U) + 1) * 0x1p-53; };
  std::vector<Lengths> all;
  const auto add = [&](const char* name, const auto& length_of) {
    all.push_back({name + (", size " + std::to_string(size)), {}});
    for (std::size_t used = 0; used < size; used += all.back().of.back() + 1)
      all.back().of.push_back(std::min(static_cast<std::size_t>(length_of(all.back().of.size())), size));
  };
  add("one", [&](std::size_t /*part*/) { return size; });
  add("giant", [&](std::size_t part) { return part == 100 ? size * 9 / 10 : 8; });
  add("power law", [&](std::size_t /*part*/) { return std::min(std::pow(uniform(), -1.3), 1e9); });
  if (scale == Scale::large) return all;
  add("ones", [](std::size_t /*part*/) { return 1; });
  add("geometric", [&](std::size_t /*part*/) { return -3 * std::log(uniform()); });
  add("long", [&](std::size_t /*part*/) { return -3000 * std::log(uniform()); });
  add("mostly empty", [&](std::size_t /*part*/) { return random() % 10 == 0 ? 100 : 0; });
  add("a long gap", [&](std::size_t part) { return part > 50 && part < size / 2 ? 0 : 37; });
  add("crowds and gaps", [&](std::size_t part) { return part % 400 == 0 ? random() % 2500 : 1 + random() % 2; });
  // Parts that end just before, at and just after the ends of slices.
  const unsigned runs[] = {tuning::scan_run(4), tuning::scan_run(8), tuning::key_run(4)};
  const std::size_t slice = std::size_t{32} * runs[seed % 3];
  add("slices", [&](std::size_t /*part*/) { return random() % 4 == 0 ? 0 : slice - 2 + random() % 4; });
  return all;
}

inline std::vector<Lengths> lengths_at(Scale scale) {
  if (scale == Scale::large) return distributions(6'500'000, 0, scale);
  std::vector<Lengths> all{{"none", {}}, {"all empty", std::vector<std::size_t>(3000)}, {"tiny", {0, 0, 1, 0, 2, 0}}};
  for (const std::size_t size : {1500, 30'001}) {
    for (Lengths& lengths : distributions(size, size)) all.push_back(std::move(lengths));
  }
  all.push_back({"several groups", {5, 400'000, 0, 7}});
  return all;
}

template <class Visit>
void for_rows(Scale scale, const Visit& visit) {
  if (scale == Scale::large) {
    for (const Rows rows : {Rows{2, 5'900'001}, Rows{19, 151'936}, Rows{1'000'003, 3}}) visit(shape_of(rows));
    return;
  }
  for (const std::size_t width :
       {0,  1,   2,   3,   8,    11,   12,   23,   24,   32,   34,   43,   44,   48,   63,   64,    65,
        87, 256, 353, 512, 1057, 1376, 1377, 2752, 2753, 4224, 5504, 5505, 8192, 8320, 8321, 20'001}) {
    visit(shape_of(Rows{3 + 7000 / (width + 1), width}));
    visit(shape_of(Rows{2 + 1500 / (width + 1), width, width + 1 + width % 5}));
  }
  for (const Rows rows :
       {Rows{0, 5}, Rows{1, 1}, Rows{300'001, 2}, Rows{70, 30, 0}, Rows{50, 100, 7}, Rows{2, 190'001}})
    visit(shape_of(rows));
}

template <class Visit>
void for_columns(Scale scale, const Visit& visit) {
  const std::vector<Columns> large{{1'200'001, 2}, {140'000, 31},  {33'000, 145},
                                   {5000, 1001},   {3, 1'000'003}, {40, 7, 15'000}};
  const std::vector<Columns> small{{0, 5},       {5, 0},     {5, 5, 0},    {1, 1},      {1, 700},     {2, 1025},
                                   {16, 3, 99},  {17, 1},    {17, 3, 800}, {20'000, 1}, {32'768, 3},  {9001, 2},
                                   {3000, 3, 3}, {264, 32},  {265, 33},    {700, 64},   {600, 65, 2}, {300, 129},
                                   {250, 145},   {140, 300}, {2100, 201},  {9000, 17},  {5000, 40},   {33, 1000, 2},
                                   {18, 4101},   {20, 8300}, {17'500, 26}};
  for (const Columns& columns : scale == Scale::large ? large : small) visit(shape_of(columns));
}

/// Offsets have 32 and 64 bits in turn.
template <class Visit>
void for_segments(Scale scale, const Visit& visit) {
  bool wide = false;
  for (const Lengths& lengths : lengths_at(scale)) {
    wide = !wide;
    wide ? visit(segments_of<std::int64_t>(lengths)) : visit(segments_of<std::int32_t>(lengths));
  }
}

template <class Visit>
void for_keys(Scale scale, const Visit& visit) {
  for (const Lengths& lengths : lengths_at(scale)) visit(keys_of(lengths));
}

/// The layouts that reductions take.
template <class Visit>
void for_counted_layouts(Scale scale, const Visit& visit) {
  for_rows(scale, visit);
  for_columns(scale, in_both_kernels(visit));
  for_segments(scale, in_both_kernels(visit));
}

template <class Visit>
void for_all_layouts(Scale scale, const Visit& visit) {
  for_counted_layouts(scale, visit);
  for_keys(scale, visit);
}

template <class Layout, class T, class Out, class Op = Plus>
std::vector<Out> totals_of(const Shape<Layout>& shape, const std::vector<T>& values, std::optional<Out> initial,
                           Op op = {}) {
  std::vector<Out> totals;
  for (const Part& part : shape.parts) {
    std::optional<Out> total = initial;
    for (std::size_t i = 0; i < part.length; ++i) {
      const auto value = static_cast<Out>(values[part.input + i * part.step]);
      total = total ? op(*total, value) : value;
    }
    totals.push_back(total.value_or(Out{}));
  }
  return totals;
}

struct Manner {
  bool exclusive = false;
  bool reverse = false;
};

template <class Layout, class T, class Out, class Op = Plus>
std::vector<Out> scans_of(const Shape<Layout>& shape, const std::vector<T>& values, Manner manner,
                          std::optional<Out> initial, Op op = {}) {
  std::vector<Out> scans(shape.elements);
  for (const Part& part : shape.parts) {
    std::optional<Out> total = initial;
    for (std::size_t i = 0; i < part.length; ++i) {
      const std::size_t place = (manner.reverse ? part.length - 1 - i : i) * part.step;
      const auto value = static_cast<Out>(values[part.input + place]);
      const Out next = total ? op(*total, value) : value;
      scans[part.output + place] = manner.exclusive ? total.value_or(Out{}) : next;
      total = next;
    }
  }
  return scans;
}

/// What call(out) writes to so many outputs. It must leave their neighbours alone.
template <class Out, class Call>
std::vector<Out> written_by(std::size_t count, const Call& call) {
  const DeviceArray<Out> out(count + 1, 1 + count % 5);
  check(call(out.data()));
  std::vector<Out> results = out.read();
  const auto* const last = reinterpret_cast<const unsigned char*>(&results.back());
  EXPECT_EQ(std::count(last, last + sizeof(Out), 0xff), sizeof(Out)) << "written past the end";
  results.pop_back();
  return results;
}

template <class Out, class Call>
testing::AssertionResult writes(const std::vector<Out>& expected, const Call& call) {
  return same_bits(written_by<Out>(expected.size(), call), expected.data());
}

/// One test at each scale.
class Scaled : public GpuTest, public testing::WithParamInterface<Scale> {};

#define AT_BOTH_SCALES(Suite)                                            \
  INSTANTIATE_TEST_SUITE_P(Small, Suite, testing::Values(Scale::small)); \
  INSTANTIATE_TEST_SUITE_P(Large, Suite, testing::Values(Scale::large))

}  // namespace sumscan::test
