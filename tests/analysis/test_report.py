"""sumscan-report, on a small synthetic result file whose right answers are known."""

import csv
import io
import re
import subprocess
import sys

import pytest
from command import drawn, report
from manual_tables import summaries
from manual_tables.__main__ import main as fill_tables
from sumscan_report import statistics
from sumscan_report.figures import gallery
from sumscan_report.results import load
from synthetic import IMPLEMENTATIONS, row, synthetic_rows, write


@pytest.fixture
def result(tmp_path):
    return write(tmp_path / "synthetic.json", synthetic_rows())


def test_the_quoted_time_is_the_winner_measured_again_and_not_the_lucky_one(result):
    rows = statistics.quoted(load(result))
    assert set(rows[rows["impl"] == "ours/2"]["time_us"]) == {6}


def test_ratios_are_against_the_fastest_library_and_show_losses(result):
    assert summaries.ratios([load(result)], "ours/fast")["Synthetic"].tolist() == ["1.00× (0.50 to 2.00)"]
    worst = summaries.losses([load(result)], "ours/fast").iloc[0]
    assert (worst["against"], worst["ratio"]) == ("other/library", "0.500")


def test_tables_compare_only_within_a_timing_mode(result):
    rows = list(csv.DictReader(io.StringIO(report("table", result, "--format", "csv").stdout)))
    assert len(rows) == len(list(synthetic_rows()))
    fast = {row["timing"]: (row["vs_peer"], row["of_ceiling"]) for row in rows if row["impl"] == "ours/fast"}
    assert fast == {"device": ("2", "0.25"), "call": ("", ""), "transfer": ("", "")}


def test_plot_has_every_kind_of_figure_of_speed(result):
    kinds = {"bandwidth", "latency", "ratio", "block", "blocks", "cpu", "error", "ladder", "sensitivity", "verdicts"}
    assert {name.split("_")[0] for name in drawn(result)} == kinds


def test_plot_writes_three_formats_and_another_process_gives_the_same_bytes(tmp_path):
    path = write(tmp_path / "a.json", [row("ours/fast", 10, 1000, error=0)], mode="verify")
    assert report("plot", path, "--out", tmp_path / "first").returncode == 0
    subprocess.run([sys.executable, "-m", "sumscan_report", "plot", path, "--out", tmp_path / "again"], check=True)
    first, again = ({f.name: f.read_bytes() for f in (tmp_path / name).iterdir()} for name in ("first", "again"))
    assert first == again
    assert {name for name in first if "verdicts" in name} == {f"a_verdicts.{end}" for end in ("png", "svg", "pdf")}
    assert not any(b"/Type3" in content for content in first.values())


def test_names_stay_text_and_failures_are_shown(broken, tmp_path):
    path = broken("run --impl =valid/*,broken/drops_last --op sum --size 10,20 --block 32,64 --samples 4").path
    assert "'=valid/$back|wards^$" in report("table", path, "--format", "csv").stdout
    lines = report("table", path).stdout.splitlines()
    assert len({len(re.findall(r"(?<!\\)\|", line)) for line in lines}) == 1
    assert sum("| wrong |" in line for line in lines) == 2
    assert report("plot", path, "--format", "svg", "--out", tmp_path).returncode == 0
    assert "=valid/$back|wards^$" in (tmp_path / "out_verdicts.svg").read_text()


@pytest.mark.parametrize("arguments", ["run --size 1000", "run --size 0", "verify --size 5,6", "run --timing device"])
def test_sparse_files_can_be_drawn(sumscan, tmp_path, arguments):
    path = sumscan(arguments, "--op sum --samples 4", CUDA_VISIBLE_DEVICES="").path
    for command in (["plot", path, "--format", "png", "--out", tmp_path], ["table", path]):
        done = report(*command)
        assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "out_bandwidth_call_cold_f32.png").exists() == (arguments == "run --size 1000")


def test_docs_are_checked_against_results_and_refreshed(result):
    page = result.with_name("page.md")
    page.write_text("Before\n<!-- table: ratios ours/fast synthetic.json -->\n| 9.99× |\n<!-- end -->\nAfter\n")
    assert fill_tables(["--check", str(page)]) == 1
    assert fill_tables([str(page)]) == 0
    assert re.fullmatch(r"Before\n.*1\.00× \(0\.50 to 2\.00\) \|\n<!-- end -->\nAfter\n", page.read_text(), re.DOTALL)
    assert fill_tables(["--check", str(page)]) == 0


def test_too_many_figures_are_cut_down_to_the_fullest_of_each_kind(tmp_path, monkeypatch):
    rows = [row("ours/fast", n, 2000, data=f"cancelling:1e{k}") for k in range(30) for n in range(1, 3 + (k == 17))]
    monkeypatch.setattr(gallery, "_ALLOWANCE", 1)
    names = []
    assert not gallery.draw(load(write(tmp_path / "many.json", rows)), lambda name, _: names.append(name), False)
    assert sorted(name.split("_")[0] for name in names) == ["bandwidth", "error", "latency", "verdicts"]
    assert all("cancelling:1e17" in name for name in names if name != "verdicts")


def test_ratio_figures_have_bands_and_a_logarithmic_axis_for_the_host_clock(tmp_path):
    times = {"peer/default": 2000, "ours/fast": 1000}
    rows = [
        row(impl, n, time, samples=[time - 50] * 16 + [time + 50] * 16, timing=timing)
        for impl, time in times.items()
        for n in (10, 20)
        for timing in ("device", "call")
    ]
    panels = {name: figure.axes[0] for name, figure in drawn(write(tmp_path / "bands.json", rows), "ratio").items()}
    assert {name: axes.get_yscale() for name, axes in panels.items()} == {
        "ratio_device_cold_f32": "linear",
        "ratio_call_cold_f32": "log",
    }
    heights = panels["ratio_device_cold_f32"].collections[0].get_paths()[0].vertices[:, 1]
    assert 1.8 < heights.min() < 1.97 < 2.03 < heights.max() < 2.2


def test_plot_filters_keep_the_peer_and_the_ceiling(result, tmp_path):
    done = report("plot", result, "--impl", "other/*", "--format", "svg", "--out", tmp_path / "few")
    assert {path.suffix for path in (tmp_path / "few").iterdir()} == {".svg"}, done.stderr
    drawing = (tmp_path / "few/synthetic_ratio_device_cold_f32.svg").read_text()
    assert [name for name in IMPLEMENTATIONS if name in drawing] == ["peer/default", "other/library", "ceiling/read"]


def test_two_cccl_versions_are_judged_within_each_file_and_the_smaller_ratio_counts(tmp_path, capsys):
    newer = IMPLEMENTATIONS | {"peer/new": IMPLEMENTATIONS["peer/default"]}
    times = {  # at 2^10 and at 2^26
        "3.0.1": {"ours/fast": (2000, 100_000), "peer/default": (4000, 110_000)},
        "3.2.0": {"ours/fast": (4000, 100_000), "peer/default": (9000, 130_000), "peer/new": (6000, 120_000)},
    }
    for version, of in times.items():
        rows = [row(impl, n, time) for impl in of for n, time in zip((2**10, 2**26), of[impl], strict=True)]
        write(tmp_path / f"cccl-{version}.json", rows, cub=version, implementations=newer)
    page = tmp_path / "page.md"
    page.write_text("<!-- table: cccl ours/fast cccl-*.json -->\n<!-- end -->\n")
    assert fill_tables([str(page)]) == 0
    heading, _, small, large = (line.strip("| ").split(" | ")[2:] for line in page.read_text().splitlines()[1:-1])
    assert heading[1:4] == ["peer/default in 3.0.1, µs", "peer/default in 3.2.0, µs", "peer/new in 3.2.0, µs"]
    assert small == ["2¹⁰", "4.0", "9.0", "6.0", "1.50× (1.50 to 1.50)"]
    assert large == ["2²⁶", "110.0", "130.0", "120.0", "1.10× (1.10 to 1.10)"]

    page.write_text("<!-- table: cccl ours/fast absent-*.json -->\n<!-- end -->\n")
    assert (fill_tables([str(page)]), "no file matches absent-*.json" in capsys.readouterr().err) == (2, True)
