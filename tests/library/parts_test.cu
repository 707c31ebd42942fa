// Every layout against host loops, in integers, where any order of additions must give the same answer.
#include "parts.cuh"

namespace sumscan::test {
namespace {

using Word = std::uint32_t;
using Parts = Scaled;
AT_BOTH_SCALES(Parts);

template <class Layout, class In>
void expect_sums(Workspace& workspace, const Shape<Layout>& shape, const std::vector<Word>& values, const In* in) {
  EXPECT_TRUE(writes(totals_of(shape, values, std::optional<Word>(0)), [&](Word* out) {
    return sum(workspace, in, out, shape.layout);
  })) << shape.name;
}

void expect_sums(Workspace& workspace, const Shape<Keys<const int*>>& shape, const std::vector<Word>& values,
                 const Word* in) {
  std::vector<int> first_keys(shape.parts.size());
  for (std::size_t run = 0; run < first_keys.size(); ++run) first_keys[run] = key_of_run(run);
  const DeviceArray<std::size_t> count(1);
  EXPECT_TRUE(writes(first_keys, [&](int* keys_out) {
    EXPECT_TRUE(writes(totals_of(shape, values, std::optional<Word>()), [&](Word* out) {
      return sum_by_key(workspace, shape.layout.keys, in, keys_out, out, count.data(), shape.elements);
    })) << shape.name;
    return cudaSuccess;
  })) << shape.name;
  EXPECT_EQ(count.read()[0], shape.parts.size()) << shape.name;
}

template <class Layout>
void expect_sums_and_scans(const Shape<Layout>& shape) {
  Workspace workspace(shape.elements);
  const auto values = exact_values<Word>(shape.inputs, shape.inputs);
  const DeviceArray<Word> in(values, shape.elements % 4);
  const auto expected = [&](Manner manner) { return scans_of(shape, values, manner, std::optional<Word>(0)); };
  expect_sums(workspace, shape, values, in.data());
  EXPECT_TRUE(writes(expected({false, false}), [&](Word* out) {
    return inclusive_scan(workspace, in.data(), out, shape.layout);
  })) << shape.name;
  EXPECT_TRUE(writes(expected({true, true}), [&](Word* out) {
    return exclusive_scan(workspace, in.data(), out, reversed(shape.layout));
  })) << shape.name;
  if (shape.inputs == shape.elements) {
    check(exclusive_scan(workspace, in.data(), in.data(), shape.layout));
    EXPECT_TRUE(same_bits(in.read(), expected({true, false}).data())) << "in place, " << shape.name;
  }
}

const auto sums_and_scans = [](const auto& shape) { expect_sums_and_scans(shape); };

TEST_P(Parts, RowsMatchTheCpu) { for_rows(GetParam(), sums_and_scans); }
TEST_P(Parts, ColumnsMatchTheCpu) { for_columns(GetParam(), in_both_kernels(sums_and_scans)); }
TEST_P(Parts, SegmentsMatchTheCpu) { for_segments(GetParam(), in_both_kernels(sums_and_scans)); }
TEST_P(Parts, KeysMatchTheCpu) { for_keys(GetParam(), sums_and_scans); }

using Layouts = GpuTest;

TEST_F(Layouts, MatchTheCpuAtRandomShapes) {
  std::mt19937_64 random(1);
  const auto up_to = [&](unsigned bits) { return 1 + random() % (std::size_t{2} << random() % bits); };
  for (int trial = 0; trial < 150; ++trial) {
    const std::size_t width = up_to(17);
    const std::size_t others = 1 + up_to(19) / width;
    expect_sums_and_scans(shape_of(Rows{others, width, width + (trial % 3 == 0 ? random() % 40 : 0)}));
    in_both_kernels(sums_and_scans)(shape_of(Columns{width, others, 1 + random() % 2}));
    const auto all = distributions(up_to(18), random());
    in_both_kernels(sums_and_scans)(segments_of<std::int32_t>(all[trial % all.size()]));
    expect_sums_and_scans(keys_of(all[trial % all.size()]));
  }
}

// Such a call has far more tiles than its workspace has slots.
TEST_F(Layouts, TakeMillionsOfEmptySegmentsWithASmallWorkspace) {
  Lengths lengths{"two gaps", std::vector<std::size_t>(30'000'000)};
  lengths.of[1] = lengths.of[17'000'000] = lengths.of.back() = 6000;
  expect_sums_and_scans(segments_of<std::int32_t>(lengths));
}

// The first count gives each warp several rounds. The second adds short spans, and the third another wave of long ones.
TEST_F(Layouts, SumMillionsOfMixedSegments) {
  std::mt19937_64 random(7);
  for (const std::size_t count : {1'500'000, 2'700'000, 5'000'000}) {
    Lengths lengths{std::to_string(count) + " mixed", std::vector<std::size_t>(count)};
    for (std::size_t& length : lengths.of) length = random() % 200 == 0 ? random() % 12'000 : random() % 4;
    const auto shape = segments_of<std::int64_t>(lengths);
    Workspace workspace(shape.elements);
    const auto values = exact_values<Word>(shape.inputs, 8);
    expect_sums(workspace, shape, values, DeviceArray<Word>(values).data());
    // The totals of bytes do not fit in their cells.
    const auto bytes = exact_values<std::uint8_t>(shape.inputs, 8);
    expect_sums(workspace, shape, {bytes.begin(), bytes.end()}, DeviceArray<std::uint8_t>(bytes).data());
  }
}

TEST_F(Layouts, ReplayInAGraphWithNewOffsetsAndKeys) {
  constexpr std::size_t n = 300'000;
  constexpr std::size_t count = 1000;
  const auto values = exact_values<Word>(n, 2);
  const DeviceArray<Word> in(values);
  const DeviceArray<int> offsets(count + 1);
  const DeviceArray<int> keys(n);
  const DeviceArray<Word> sums(count);
  const DeviceArray<Word> by_offsets(n);
  const DeviceArray<Word> by_keys(n);
  Workspace workspace(n);
  const Stream stream;
  const Graph graph(stream, [&] {
    check(sum(workspace, in.data(), sums.data(), Segments{offsets.data(), count, n}, stream));
    check(inclusive_scan(workspace, in.data(), by_offsets.data(), Segments{offsets.data(), count, n}, stream));
    check(inclusive_scan(workspace, in.data(), by_keys.data(), Keys<const int*>{keys.data(), n}, stream));
  });
  EXPECT_EQ(graph.launches(), 3);

  std::mt19937_64 random(3);
  for (int replay = 0; replay < 10; ++replay) {
    std::vector<int> cuts(count + 1, n);
    for (std::size_t i = 0; i < count; ++i) cuts[i] = static_cast<int>(i == 0 ? 0 : random() % n >> replay);
    std::sort(cuts.begin(), cuts.end());
    Lengths lengths;
    std::vector<int> numbers;
    for (std::size_t i = 0; i < count; ++i) {
      lengths.of.push_back(cuts[i + 1] - cuts[i]);
      numbers.insert(numbers.end(), lengths.of.back(), static_cast<int>(i));
    }
    offsets.write(cuts);
    keys.write(numbers);
    graph.replay(stream);
    const auto shape = segments_of<int>(lengths);
    const auto scans = scans_of(shape, values, {}, std::optional<Word>());
    ASSERT_TRUE(same_bits(sums.read(), totals_of(shape, values, std::optional<Word>(0)).data()));
    ASSERT_TRUE(same_bits(by_offsets.read(), scans.data()));
    ASSERT_TRUE(same_bits(by_keys.read(), scans.data()));
  }
}

TEST_F(Layouts, SumAWindowOfAMatrix) {
  Workspace workspace(5);
  const DeviceArray<Word> in({1, 2, 4, 8, 16}, 0);
  const DeviceArray<int> offsets({1, 3, 5}, 0);
  EXPECT_TRUE(writes(std::vector<Word>{6, 24},
                     [&](Word* out) { return sum(workspace, in.data(), out, Segments{offsets.data(), 2, 5}); }));
}

/// The segments have so many elements before them and after them, which a scan must leave as it finds them.
template <class Layout>
void expect_window(const Shape<Layout>& shape, std::size_t before, std::size_t after) {
  Workspace workspace(shape.elements);
  const auto values = exact_values<Word>(shape.inputs, before);
  const DeviceArray<Word> in(values);
  expect_sums(workspace, shape, values, in.data());
  const auto scans = [&](Manner manner, std::optional<Word> initial) {
    auto outputs = scans_of(shape, values, manner, initial);
    std::fill_n(outputs.begin(), before, ~Word{0});
    std::fill_n(outputs.rbegin(), after, ~Word{0});
    return outputs;
  };
  EXPECT_TRUE(writes(scans({}, {}), [&](Word* out) { return inclusive_scan(workspace, in.data(), out, shape.layout); }))
      << shape.name;
  EXPECT_TRUE(writes(scans({true, true}, 0), [&](Word* out) {
    return exclusive_scan(workspace, in.data(), out, reversed(shape.layout));
  })) << shape.name;
}

template <class Offset>
void expect_window(const Lengths& lengths, std::size_t before, std::size_t after) {
  const auto shape = segments_of<Offset>(lengths, before, after);
  expect_window(shape, before, after);
  expect_window(staged(shape), before, after);
}

TEST_F(Layouts, TakeOffsetsThatCoverAWindow) {
  for (const Lengths& lengths : lengths_at(Scale::small)) {
    expect_window<std::int32_t>(lengths, 1, 0);
    expect_window<std::int64_t>(lengths, 0, 1);
    expect_window<std::int32_t>(lengths, 7001, 20'000);
  }
}

template <class Offset>
void try_bad_offsets(std::size_t n, std::size_t count) {
  Workspace workspace(n);
  const DeviceArray<Word> in(exact_values<Word>(n, 4));
  std::mt19937_64 random(5);
  for (int kind = 0; kind < 8; ++kind) {
    std::vector<Offset> bad(count + 1);
    for (std::size_t i = 0; i <= count; ++i) {
      const std::size_t fair = i * n / count;
      const std::size_t kinds[] = {random(), random() % n, n - fair, 2 * fair,
                                   fair / 2, fair - 5000,  0,        random() % 50 == 0 ? random() : fair};
      bad[i] = static_cast<Offset>(kinds[kind]);
    }
    const DeviceArray<Offset> offsets(bad);
    const auto call_with = [&](const auto& segments) {
      written_by<Word>(count, [&](Word* out) { return sum(workspace, in.data(), out, segments); });
      written_by<Word>(n, [&](Word* out) { return inclusive_scan(workspace, in.data(), out, segments); });
      written_by<Word>(n, [&](Word* out) { return inclusive_scan(workspace, in.data(), out, reversed(segments)); });
    };
    call_with(Segments{offsets.data(), count, n});
    call_with(Staged<Segments<Offset>>{{offsets.data(), count, n}});
  }
  const auto shape = shape_of(Rows{1, n});
  expect_sums(workspace, shape, in.read(), in.data());  // the workspace is still sound
}

TEST_F(Layouts, StayInsideTheirArraysWithBadOffsets) {
  try_bad_offsets<std::int32_t>(40'000, 9000);
  try_bad_offsets<std::int64_t>(40'000, 9000);
}

TEST_F(Layouts, SurviveMillionsOfBadOffsets) {
  try_bad_offsets<std::int32_t>(2'000'000, (1U << 20U) + 7);
  try_bad_offsets<std::int32_t>(2'000'000, 20'000'000);  // This count makes both long and short spans.
}

// The search takes one more step from each of these counts on.
TEST_F(Layouts, FindSegmentsWithEveryNumberOfSteps) {
  for (const std::size_t count : {31, 32, 1023, 1024, 32'767, 32'768}) {
    Lengths lengths{"uneven", std::vector<std::size_t>(count)};
    for (std::size_t i = 0; i < count; ++i) lengths.of[i] = i % 2 + (i > count / 4 && i < count / 4 * 3 ? 1 : 0);
    expect_sums_and_scans(staged(segments_of<std::int32_t>(lengths)));
    expect_window<std::int32_t>(lengths, 5001, 3000);
  }
}

// So many segments make more bunches than a block has threads, and a helper then takes two steps to find its own.
TEST_F(Layouts, FindCrowdedBunchesAmongMany) {
  Lengths lengths{"a few long ones", std::vector<std::size_t>(270'000)};
  for (const std::size_t segment : {0, 1023, 1024, 32'767, 32'768, 150'000, 269'999}) lengths.of[segment] = 9001;
  expect_sums_and_scans(segments_of<std::int64_t>(lengths));
}

TEST_F(Layouts, RefuseMissingArraysAndSmallWorkspaces) {
  Workspace workspace(100);
  const DeviceArray<Word> data(std::vector<Word>(101, 7));
  const DeviceArray<int> keys(101);
  Word* const some = data.data();
  Word* const none = nullptr;
  const int* const no_ints = nullptr;
  std::size_t* const no_count = nullptr;
  for (const cudaError_t error :
       {sum(workspace, some, some, Rows{101, 1}), sum(workspace, some, some, Rows{1ULL << 32U, 1ULL << 32U}),
        sum(workspace, none, some, Rows{2, 2}), sum(workspace, some, none, Rows{2, 0}),
        inclusive_scan(workspace, some, some, Columns{5, 5, 5}), inclusive_scan(workspace, some, none, Columns{5, 5}),
        sum(workspace, some, some, Segments{no_ints, 2, 10}), inclusive_scan(workspace, some, some, Keys{no_ints, 10}),
        sum_by_key(workspace, no_ints, some, keys.data(), some, no_count, 0)}) {
    EXPECT_EQ(error, cudaErrorInvalidValue);
  }
  EXPECT_EQ(data.read(), std::vector<Word>(101, 7));
  EXPECT_EQ(sum(workspace, none, none, Rows{0, 9}), cudaSuccess);
  EXPECT_EQ(inclusive_scan(workspace, some, some, Segments{keys.data(), 0, 10}), cudaSuccess);
  EXPECT_EQ(inclusive_scan(workspace, none, none, Columns{0, 9}), cudaSuccess);
}

template <class Layout>
void expect_old_words_emptied(const Shape<Layout>& shape) {
  Workspace workspace(shape.elements);
  const detail::Scratch scratch = workspace.scratch();
  const std::uint64_t stamp = detail::last_stamp - scratch.words - 5;
  const std::uint64_t old = 0x7234'5678'0000'0001;
  std::vector<std::uint64_t> words(scratch.words, old);
  check(cudaMemcpy(&scratch.header->stamp, &stamp, sizeof stamp, cudaMemcpyHostToDevice));
  check(cudaMemcpy(scratch.header + 1, words.data(), words.size() * sizeof old, cudaMemcpyHostToDevice));
  const DeviceArray<Word> data(shape.elements);
  for (unsigned call = 0; call < scratch.words; ++call)
    check(inclusive_scan(workspace, data.data(), data.data(), shape.layout));
  check(cudaMemcpy(words.data(), scratch.header + 1, words.size() * sizeof old, cudaMemcpyDeviceToHost));
  EXPECT_EQ(std::count(words.begin(), words.end(), old), 0);
  for (int seed = 0; seed < 10; ++seed) {
    const auto values = exact_values<Word>(shape.elements, seed);
    data.write(values);
    expect_sums(workspace, shape, values, data.data());
  }
}

TEST_F(Layouts, EmptyOldWordsAndSurviveTheStampWrappingRound) {
  expect_old_words_emptied(shape_of(Rows{2, 30'000}));
  expect_old_words_emptied(shape_of(Columns{30'000, 2}));
  expect_old_words_emptied(staged(shape_of(Columns{30'000, 2})));
  expect_old_words_emptied(segments_of<int>({"short and long", {7, 20'000, 0, 900}}));
}

// Whether strips overlap, and whether they move by vectors, depends on both arrays' places in a sector.
template <class In, class Out>
void scan_strips_at_every_alignment(const Columns& columns, std::size_t step = 1) {
  const auto shape = staged(shape_of(columns));
  Workspace workspace(shape.elements);
  const auto values = exact_values<In>(shape.inputs, columns.width);
  auto expected =
      scans_of(shape, values, {}, std::optional<Out>(), [](Out a, Out b) { return static_cast<Out>(a + b); });
  expected.push_back(static_cast<Out>(~0U));
  for (std::size_t offsets = 0; offsets < 16 / sizeof(In) * 8; offsets += step) {
    const DeviceArray<In> in(values, offsets / 8);
    const DeviceArray<Out> out(shape.elements + 1, offsets % 8);
    check(inclusive_scan(workspace, in.data(), out.data(), shape.layout));
    ASSERT_TRUE(same_bits(out.read(), expected.data())) << shape.name << ", " << offsets;
  }
}

TEST_F(Layouts, ScanStripsOfColumnsAtEveryAlignment) {
  for (const std::size_t width : {66, 131, 145, 177, 183, 256})
    scan_strips_at_every_alignment<Word, Word>({350, width});
}

TEST_F(Layouts, ScanStripsOfHalves) {
  for (const std::size_t width : {131, 180, 256}) {
    scan_strips_at_every_alignment<std::uint16_t, Word>({350, width}, 9);
    scan_strips_at_every_alignment<std::uint16_t, std::uint16_t>({350, width}, 9);
  }
  // Only a large matrix has the widest strips.
  scan_strips_at_every_alignment<std::uint16_t, Word>({2300, 923}, 61);
}

/// A workspace of which the kernels get only the first few words, so that a small input outgrows it.
class FewSlots : public GpuTest {
 protected:
  using Problem = detail::PartProblem<detail::Elements<Word>, detail::Adder<Word>, detail::Outputs<Word>>;

  [[nodiscard]] detail::Scratch first_words(unsigned words) const { return {workspace.scratch().header, words}; }

  /// Calls scan(in, out) several times over, with other data each time, while the stamp wraps round. Its
  /// parameters are `auto`, since nvcc warns about shared memory if a Problem is built outside a template.
  template <class Layout, class Scan>
  void expect_scans(const Shape<Layout>& shape, const Scan& scan) {
    const std::uint64_t stamp = detail::last_stamp - 2;
    check(cudaMemset(workspace.scratch().header, 0, Workspace::bytes_for(workspace.max_n())));
    check(cudaMemcpy(&workspace.scratch().header->stamp, &stamp, sizeof stamp, cudaMemcpyHostToDevice));
    for (int seed = 0; seed < 5; ++seed) {
      const auto values = exact_values<Word>(shape.inputs, seed);
      const DeviceArray<Word> in(values);
      ASSERT_TRUE(writes(scans_of(shape, values, {}, std::optional<Word>()), [&](Word* out) {
        return scan(in.data(), out);
      })) << shape.name;
    }
  }

  Workspace workspace{100'000};
};

TEST_F(FewSlots, ColumnsGoRoundThemInLaps) {
  const std::pair<Columns, unsigned> cases[] = {
      {{140'000, 17}, 1400}, {{40'000, 100}, 4200}, {{20'000, 201}, 14'000}, {{18'000, 301}, 16'000}};
  for (const auto& [columns, words] : cases) {
    const auto shape = shape_of(columns);
    const detail::Scratch scratch = first_words(words);
    detail::Chains<Word, true> chains{{scratch}, detail::tiles_to_scan<Problem>(columns, true).chains()};
    ASSERT_GT(chains.share_out_slots(), 0);
    ASSERT_GT(chains.laps, 4);
    expect_scans(shape, [&](const auto* in, auto* out) {
      return detail::scan_layout(shape.layout, Problem{{in}, {out}, {}, {}}, scratch, nullptr);
    });
  }
}

TEST_F(FewSlots, SegmentsGoRoundThemInLaps) {
  for (const Lengths& lengths : distributions(1'500'000, 1, Scale::large)) {
    const auto shape = segments_of<int>(lengths);
    expect_scans(shape, [&](const auto* in, auto* out) {
      const Problem problem{{in}, {out}, {}, {}};
      return detail::scan_layout(shape.layout, problem, first_words(680), nullptr);
    });
  }
}

// The first has room for six rows in a launch, and the second for a third of a row.
TEST_F(FewSlots, LongRowsTakeSeveralLaunches) {
  for (const Rows& rows : {Rows{20, 30'000, 30'001}, Rows{2, 600'000}}) {
    expect_scans(shape_of(rows), [&](const auto* in, auto* out) {
      using M = detail::Adder<Word>;
      const detail::LongRowsProblem<true, false, detail::Elements<Word>, M, detail::Outputs<Word>> problem{
          {{in}, {out}, rows.width, {}}, rows.stride};
      return detail::scan_long_rows(problem, rows.count, detail::Initial<M>{}, first_words(100), nullptr);
    });
  }
}

template <class Value>
void expect_room_for(const detail::ColumnTiles& tiles) {
  const auto [length, width, count] = tiles.layout;
  const std::size_t bytes = Workspace::bytes_for(count * length * width);
  const detail::Scratch scratch{nullptr, static_cast<unsigned>((bytes - sizeof(detail::ScratchHeader)) / 8)};
  detail::Chains<Value, true> chains{{scratch}, tiles.chains()};
  ASSERT_GE(chains.share_out_slots(), std::min<std::size_t>(chains.shape.tiles, 400))
      << count << " of " << length << " by " << width << ", " << chains.mailbox.stride << " words";
  // A chain's last group posts no total, so a chain of one group has no ring of groups.
  const unsigned groups = chains.shape.links > chains.fan() ? chains.group_ring.value : 0;
  const unsigned slots = chains.tile_ring.value * tiles.strip.value + groups * chains.group_slots;
  ASSERT_LE(slots * chains.mailbox.stride, scratch.words);
}

template <class M, class Source = detail::Elements<typename M::Value>>
void expect_room_for(const Columns& layout) {
  using Problem = detail::PartProblem<Source, M, detail::Outputs<detail::ResultOf<M>>>;
  if constexpr (!detail::resumes<M>) expect_room_for<typename M::Value>(detail::tiles_to_reduce<Problem>(layout));
  for (const bool overlap : {false, true})
    expect_room_for<typename detail::CarryMonoid<M>::Value>(detail::tiles_to_scan<Problem>(layout, overlap));
}

// Columns post a total for each column of a tile, so they need the most. This test needs no GPU.
TEST(WorkspaceSize, HasRoomForAnyColumns) {
  std::mt19937_64 random(6);
  const auto up_to = [&](unsigned bits) { return 1 + random() % (std::size_t{2} << random() % bits); };
  for (int trial = 0; trial < 100'000 && !testing::Test::HasFailure(); ++trial) {
    const Columns layout{16 + up_to(20), up_to(14), up_to(4)};
    expect_room_for<detail::Adder<float>>(layout);
    expect_room_for<detail::Adder<double>>(layout);
    expect_room_for<detail::Adder<double2>>(layout);
    expect_room_for<detail::Adder<ulonglong3>>(layout);
    expect_room_for<detail::ArgExtreme<float, Max>, detail::Elements<float>>(layout);
    expect_room_for<detail::Composition<float>, detail::Steps<float>>(layout);
    expect_room_for<detail::Composition<double>, detail::Steps<double>>(layout);
  }
}

}  // namespace
}  // namespace sumscan::test
