"""Figures and tables of layouts, and tables that set one operation against another."""

import gzip

import pytest
import sumscan_report
from command import drawn, new_axes, planned, report
from manual_tables.documents import refreshed
from sumscan_report import figures
from synthetic import AXES, row, write

N = 2**26
# GB/s of ours/fast and of the library. The ceiling has 4000 throughout.
SPEEDS = {
    "flat": (3600, 3000),
    "rows:256": (3600, 4000),
    "rows:3": (1800, 450),
    "segments:geometric:4096": (3000, 1000),
    "segments:giant:8": (2700, 100),
    "segments:geometric:8": (3600, 400),
}


def at(impl, speed, n=N, size=4, **others):
    """A row that moves `size` bytes an element, at `speed` GB/s."""
    return row(impl, n, size * n / speed, **others) | {"bytes_per_second": speed * 1e9}


@pytest.fixture
def result(tmp_path):
    """A solver moves more bytes than the ceiling, as it does when it reads offsets."""
    rows = [at("ceiling/read", 4000, layout=layout) for layout in SPEEDS]
    for layout, speeds in SPEEDS.items():
        rows += [at(i, s, size=5, layout=layout) for i, s in zip(("ours/fast", "other/library"), speeds, strict=True)]
    return write(tmp_path / "layouts.json", rows, axes=[*AXES, "layout"])


def table(folder, marker):
    (folder / "page.md").write_text(f"<!-- table: {marker} -->\n<!-- end -->\n")
    return [line.strip("| ").split(" | ") for line in refreshed(folder / "page.md").splitlines() if line[0] == "|"][2:]


def points(axes):
    return [line.get_xydata().tolist() for line in axes.lines]


def test_a_share_of_the_ceiling_is_one_of_bandwidths(result):
    rows = sumscan_report.load(result).query("impl == 'ours/fast'")
    assert rows["of_ceiling"].tolist() == pytest.approx([ours / 4000 for ours, _ in SPEEDS.values()])


def test_widths_are_in_order_and_a_loss_has_a_ring(result):
    axes = figures.width(sumscan_report.load(result), new_axes())
    ours, library, _, rings = points(axes)
    assert (ours, library, rings) == ([[3, 1800], [256, 3600]], [[3, 450], [256, 4000]], [[256, 3600]])
    assert axes.get_legend().texts[-1].get_text() == "ours/fast loses"


def test_distributions_are_named_and_ordered_by_their_mean(result):
    axes = figures.lengths(sumscan_report.load(result), new_axes())
    assert [text.get_text() for text in axes.get_xticklabels()] == ["geometric 8", "geometric 2¹²", "giant 8"]
    ours, _, _ = points(axes)
    assert ours == [[0, 3600], [1, 3000], [2, 2700]]


def test_plot_draws_layouts_along_the_bottom_and_not_a_figure_for_each(result):
    assert set(drawn(result)) == {f"width_device_cold_f32_{N}", f"lengths_device_cold_f32_{N}", "verdicts"}


def test_one_layout_at_many_sizes_is_drawn_against_size(tmp_path):
    rows = [at("ours/fast", 1000, n, layout="rows:8") for n in (8, 64, 512)]
    assert "bandwidth_device_cold_layout_rows:8_f32" in planned(
        write(tmp_path / "a.json", rows, axes=[*AXES, "layout"])
    )


def test_the_figure_of_shapes_has_a_panel_for_each_kind_of_layout(result, tmp_path):
    done = report("figure", result, "--kind", "shape", "--width", "7in", "--out", tmp_path / "a.svg")
    assert (done.returncode, done.stderr) == (0, "")
    assert all(title in (tmp_path / "a.svg").read_text() for title in ("sum, rows", "sum, segments", "giant 8"))


def test_worst_prints_the_worst_case_of_each_kind_of_layout(result):
    done = report("worst", result, "--impl", "ours/fast")
    assert (done.returncode, done.stderr) == (0, "")
    rows, segments = done.stdout.splitlines()[2:]
    assert rows == "| rows | 2²⁶ | Synthetic | 2 | 45.0% (rows:3) | 0.90× (rows:256, other/library) |"
    assert "| 3 | 67.5% (segments:giant:8) | 3.00× (segments:geometric:4096, other/library) |" in segments


def test_worst_needs_no_library_but_does_need_the_implementation(tmp_path):
    rows = [at("ceiling/read", 4000, layout="rows:8"), at("handwritten/tuned", 1000, layout="rows:8")]
    alone = write(tmp_path / "alone.json", rows, axes=[*AXES, "layout"])
    assert report("worst", alone).stdout.endswith("| 25.0% (rows:8) | – |\n")
    flat = write(tmp_path / "flat.json", [at("handwritten/tuned", 1000)])
    for done in (report("worst", alone, "--impl", "ours/absent"), report("worst", flat)):
        assert done.returncode == 2
        assert "no file has a cold device time of" in done.stderr


def test_the_docs_tables_give_the_worst_case_even_of_a_gzipped_file(result, tmp_path):
    (tmp_path / "layouts.json.gz").write_bytes(gzip.compress(result.read_bytes()))
    result.unlink()
    small = [at("ceiling/read", 4000, n, layout="rows:3") for n in (300, 3000, N)]
    small += [at("ours/fast", speed, n, layout="rows:3") for n, speed in ((300, 400), (3000, 1600), (N, 3000))]
    write(tmp_path / "small.json", small, axes=[*AXES, "layout"])
    assert table(tmp_path, "layout_shares ours/fast layouts.json small.json") == [
        ["rows, 300 to 3,000", "20%; at worst 10% (rows:3, n = 300)"],
        ["rows, 2²⁶", "64%; at worst 45% (rows:3)"],
        ["segments, 2²⁶", "77%; at worst 68% (segments:giant:8)"],
    ]
    assert table(tmp_path, "layout_headline ours/fast *.json")[0] == ["rows", "36%; at worst 10% (rows:3, n = 300)"]
    assert table(tmp_path, "layout_ratios ours/fast layouts.json") == [
        ["rows, sum", "1.90×; at worst 0.90× (rows:256, other/library); loses 1 of 2"],
        ["segments, sum", "9.00×; at worst 3.00× (segments:geometric:4096, other/library); loses 0 of 3"],
    ]
    assert table(tmp_path, "by_layout sum layouts.json layout=rows:*") == [
        ["ours/fast", "3,600", "1,800"],
        ["other/library", "4,000", "450"],
        ["ceiling/read", "4,000", "4,000"],
    ]


def test_relative_speeds_match_problems_by_their_bytes_and_take_the_lower_of_two_versions(tmp_path):
    for version, library in (("old", 500), ("new", 800)):
        rows = [at("ours/fast", speed, n) for n, speed in ((100, 1000), (200, 2000), (400, 4000))]
        rows += [at("ours/fast", speed, n, size=8, op="pairs") for n, speed in ((100, 1000), (200, 3200))]
        rows += [at("ceiling/read", 4000, 200, size=8, op="pairs"), at("ours/fast", 1, 100, cache="warm")]
        rows += [at("ours/fast", 1000, 100, timing="graph"), at("other/library", library, 100, timing="graph")]
        write(tmp_path / f"{version}.json", rows)
    lines = "a | op=pairs | op=sum\nb | op=pairs size=200 | ceiling\nc | timing=graph | library"
    assert table(tmp_path, f"relative ours/fast *.json\n{lines}") == [
        ["a", "0.63× (0.50 to 0.80)"],
        ["b", "80.0%"],
        ["c", "1.25×"],
    ]
    with pytest.raises(sumscan_report.InputError, match=r"'d' has nothing to compare.*matches none of pairs, sum"):
        table(tmp_path, "relative ours/fast *.json\nd | op=absent | ceiling")


def test_a_claim_of_determinism_may_leave_out_a_kind_of_layout(tmp_path):
    claims = {"a/b": {"determinism": "run_to_run", "determinism_except_in": ["keys"]}}
    rows = [at("a/b", 1000, layout=layout) for layout in ("rows:8", "keys:fixed:8")]
    path = write(tmp_path / "a.json", rows, axes=[*AXES, "layout"], implementations=claims)
    assert sumscan_report.load(path)["determinism"].tolist() == ["run_to_run", "none"]


def test_a_table_without_rows_is_refused(result, tmp_path):
    with pytest.raises(sumscan_report.InputError, match="'layout_shares ours/absent' has no rows"):
        table(tmp_path, f"layout_shares ours/absent {result.name}")
