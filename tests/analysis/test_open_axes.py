"""Operations, types, timings and axes that the reports have never heard of."""

import csv
import json

import pytest
import sumscan_report
from command import drawn, planned, report
from manual_tables.documents import refreshed
from sumscan_report.citation import citation
from sumscan_report.comparison import judged, paired
from sumscan_report.figures import gallery
from sumscan_report.latex_table import as_latex
from sumscan_report.merging import merged
from sumscan_report.results import load
from sumscan_report.schema import InputError
from sumscan_report.tables import all_rows
from synthetic import AXES, HOSTILE, as_rows, row, synthetic_rows, write

SIZES = (10, 20)
AXIS_VALUES = {
    "text": ("flavour", "sweet", HOSTILE),
    "numbers": ("stride", 0, 2),
    "fractions": ("density", 0.5, 1),
    "flags": ("sorted", False, True),
    "absent_from_some_rows": ("stride", None, 2),
    "layout": ("layout", None, "rows:256"),
}
each_axis = pytest.mark.parametrize(("axis", "first", "second"), AXIS_VALUES.values(), ids=AXIS_VALUES)


def two_valued(path, axis, first, second, slowdown=1):
    """ours/fast is twice as fast as the peer at the first value, and half as fast at the second. Names repeat."""
    rows = [
        row(impl, n, time, **({} if value is None else {axis: value}))
        for value, times in ((first, (2e5, 1e5)), (second, (3e5, 6e5 * slowdown)))
        for impl, time in zip(("peer/default", "ours/fast"), times, strict=True)
        for n in SIZES
    ]
    return write(path, rows, axes=[*AXES, axis])


@each_axis
def test_rows_are_kept_apart_in_tables(tmp_path, axis, first, second):
    table = all_rows([load(two_valued(tmp_path / "a.json", axis, first, second))], only_quoted=True)
    assert table[table["impl"] == "ours/fast"]["vs_peer"].tolist() == [2, 2, 0.5, 0.5]
    assert table[axis].nunique() == 2
    assert f"{axis}: " in as_latex(table)


@each_axis
def test_rows_are_kept_apart_by_compare(tmp_path, axis, first, second):
    old, new = (load(two_valued(tmp_path / f"{k}.json", axis, first, second, slowdown=k)) for k in (1, 2))
    assert judged(*paired(old, new))["verdict"].tolist() == ["same"] * 6 + ["slower"] * 2


@pytest.mark.parametrize(
    ("kind", "tags"), [("numbers", ["stride_0_", "stride_2_"]), ("layout", ["", "layout_rows:256_"])]
)
def test_each_value_has_its_own_figures(tmp_path, kind, tags):
    found = drawn(two_valued(tmp_path / "a.json", *AXIS_VALUES[kind]), "ratio")
    for tag, ratio in zip(tags, (2, 0.5), strict=True):
        assert list(found[f"ratio_device_cold_{tag}f32"].axes[0].lines[0].get_ydata()) == [ratio, ratio]
    assert found[f"ratio_device_cold_{tags[1]}f32"].get_suptitle().endswith(tags[1].replace("_", " ").strip())


def test_every_kind_of_figure_of_speed_keeps_an_axis_apart(tmp_path):
    rows = [entry | {"stride": stride} for entry in synthetic_rows() for stride in (1, 2)]
    names = set(planned(write(tmp_path / "a.json", rows, axes=[*AXES, "stride"]))) - {"verdicts"}
    assert {name.replace("stride_1", "stride_2") for name in names} == {name for name in names if "stride_2" in name}
    assert {name.split("_")[0] for name in names} >= {"blocks", "cpu", "error", "ladder", "sensitivity"}


def test_the_figures_of_a_study_keep_an_axis_apart(tmp_path):
    study = {"runs": 2, "ulps": 1, "distinct_outputs": 1, "condition_number": 10}
    rows = [
        row(impl, n, 1000, data=data, stride=stride, **study)
        for impl in ("peer/default", "ours/fast")
        for data, sizes in (("uniform", (10, 20, 40)), ("cancelling:1e1", [10]), ("cancelling:1e2", [10]))
        for n in sizes
        for stride in (1, 2)
    ]
    kinds = ["error_by_size", "error_by_condition_10", "pareto"]
    wanted = {f"{kind}_stride_{stride}" for kind in kinds for stride in (1, 2)}
    assert set(planned(write(tmp_path / "a.json", rows, axes=[*AXES, "stride"]))) == wanted | {
        "determinism",
        "verdicts",
    }


def test_values_that_a_file_name_cannot_tell_apart_do_not_overwrite_each_other(tmp_path, monkeypatch):
    path = two_valued(tmp_path / "a.json", "flavour", r"$\x$/" * 99, r"$\x$:" * 99)
    monkeypatch.setattr(gallery, "_OF_SPEED", {"ratio": gallery._OF_SPEED["ratio"]})
    done = report("plot", path, "--format", "svg", "--out", tmp_path / "out")
    assert (done.returncode, len(list(tmp_path.glob("out/a_ratio*")))) == (0, 2)


def test_a_new_operation_type_and_timing_are_shown_in_the_file_s_order(tmp_path):
    novel = {"type": r"$\q8$", "timing": "sundial"}
    ops = ("sum", "squares", "unlisted")
    rows = [row(impl, n, 1000, op=op, **novel) for impl in ("peer/default", "a/b") for op in ops for n in SIZES]
    operations = {name: {"result": "total", "types": [novel["type"]]} for name in ("squares", "sum")}
    path = write(tmp_path / "a.json", rows, operations=operations)
    panels = drawn(path, "bandwidth")[f"bandwidth_sundial_cold_{novel['type']}"].axes
    assert [axes.get_title().split(",")[0] for axes in panels] == ["squares", "sum", "unlisted"]
    assert "of squares, sum and unlisted on" in citation([load(path)])
    assert set(sumscan_report.load(path)["vs_peer"]) == {1}


def test_files_with_different_axes_share_a_table_and_any_axis_is_a_filter(tmp_path):
    files = [
        write(tmp_path / "released.json", [row("ours/fast", 10, 1000, stride="not an axis here")]),
        two_valued(tmp_path / "strided.json", *AXIS_VALUES["numbers"]),
        two_valued(tmp_path / "rows.json", *AXIS_VALUES["layout"]),
    ]

    def values(*filters):
        done = report("table", *filters, *files, "--format", "csv", "--impl", "ours/*", "--size", "10")
        assert done.stderr.count("is left out") == (2 if filters else 0)
        return [(entry["stride"], entry["layout"]) for entry in csv.DictReader(done.stdout.splitlines())]

    assert values() == [("", "flat"), ("0", "flat"), ("2", "flat"), ("", "flat"), ("", "rows:256")]
    assert values("--stride", "2") == [("2", "flat")]
    assert values("--layout=rows:*") == [("", "rows:256")]
    assert len(as_rows(report("table", files[0], "--layout", "flat", "--format", "csv"))) == 1
    done = report("plot", files[1], "--strife", "2", "--out", tmp_path)
    assert (done.returncode, "--strife is neither an option nor an axis" in done.stderr) == (2, True)


@pytest.mark.parametrize(("kind", "matched"), [("layout", 4), ("numbers", 0)])
def test_a_released_file_is_compared_only_with_rows_that_are_surely_its_own(tmp_path, kind, matched):
    times = {"peer/default": 2e5, "ours/fast": 1e5}
    old = write(tmp_path / "old.json", [row(impl, n, time) for impl, time in times.items() for n in SIZES])
    done = report("compare", old, two_valued(tmp_path / "new.json", *AXIS_VALUES[kind]))
    assert done.returncode == 0
    assert f"Unmatched: {4 - matched} in OLD, {8 - matched} in NEW." in done.stdout


def test_merge_tells_cases_apart_by_their_axes(tmp_path):
    def part(index, stride, axes=(*AXES, "stride")):
        shard = {"index": index, "count": 2, "sweep": "a"}
        return write(tmp_path / f"{index}.json", [row("ours/fast", 1, 1000, stride=stride)], shard=shard, axes=axes)

    assert [entry["stride"] for entry in json.loads(merged([part(1, 1), part(2, 2)]))["benchmarks"]] == [1, 2]
    with pytest.raises(InputError, match="in more than one part"):
        merged([part(1, 1), part(2, 1)])
    with pytest.raises(InputError, match="different axes"):
        merged([part(1, 1), part(2, 2, AXES)])


def test_cite_and_the_docs_do_not_pass_over_an_axis(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("<!-- table: ratios ours/fast a.json -->\n<!-- end -->\n")
    path = two_valued(tmp_path / "a.json", *AXIS_VALUES["layout"])
    assert "The values of layout were flat and rows:256." in citation([load(path)])
    assert "2.00× (2.00 to 2.00)" in refreshed(page)
    two_valued(path, *AXIS_VALUES["numbers"])
    with pytest.raises(InputError, match="would mix the values of stride"):
        refreshed(page)
