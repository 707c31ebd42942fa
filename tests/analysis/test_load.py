"""`sumscan_report.load`, gzipped files, and the files of version 0.1.0."""

import gzip
import json
import re

import pytest
import sumscan_report
from command import report
from conftest import ROOT
from sumscan_report.schema import read_document
from synthetic import as_rows, failed, row, write

RELEASED = ROOT / "tests/released/cpu-run.json"


def test_a_case_is_one_row_with_its_repetitions_averaged(tmp_path):
    rows = [row("peer/default", 10, 4000), row("ours/fast", 10, 1000), row("ours/fast", 10, 3000)]
    rows += [row("ours/fast", 10, 500, block=32, settings="swept"), failed("ours/fast", 20, "skipped", "sunspots")]
    first, second = write(tmp_path / "a.json", rows), write(tmp_path / "b.json", rows[:1])
    table = sumscan_report.load(str(first), second)
    assert table[["impl", "n", "time_us", "vs_peer", "quoted", "reason_code"]].fillna(-1).to_numpy().tolist() == [
        ["peer/default", 10, 4, 1, True, ""],
        ["ours/fast", 10, 2, 2, True, ""],
        ["ours/fast", 10, 0.5, 8, False, ""],
        ["ours/fast", 20, -1, -1, False, "sunspots"],
        ["peer/default", 10, 4, 1, True, ""],
    ]
    assert table["file"].tolist() == [str(first)] * 4 + [str(second)]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(sumscan_report.InputError, match=r"absent\.json: No such file"):
        sumscan_report.load(tmp_path / "absent.json")


def test_the_docs_describe_every_column_and_their_recipe_runs(monkeypatch):
    section = (ROOT / "docs/reports.md").read_text()
    assert set(sumscan_report.load(RELEASED).columns) <= set(re.findall(r"`(\w+)`", section))
    monkeypatch.chdir(ROOT)
    names = {}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], names)
    assert names["right"].get_title() == "Against CUB"
    assert names["speeds"].loc[2**28, "handwritten/tuned"] > 1000


@pytest.mark.parametrize("name", ["cpu-run.json", "gpu-run.json.gz", "gpu-segments.json.gz"])
def test_a_released_file_opens_whole(name):
    path = RELEASED.with_name(name)
    rows = read_document(path)[0]["benchmarks"]
    table = sumscan_report.load(path)
    for field in ("name", "status", "impl", "op", "type", "n", "offset", "data", "cache", "timing"):
        assert table[field].tolist() == [entry[field] for entry in rows]
    assert table["time_us"].fillna(0).tolist() == pytest.approx([entry.get("real_time", 0) / 1e3 for entry in rows])
    assert table["layout"].tolist() == [entry.get("layout", "flat") for entry in rows]


def test_every_command_reads_a_released_file_even_gzipped(tmp_path):
    packed = tmp_path / "run.json.gz"
    packed.write_bytes(gzip.compress(RELEASED.read_bytes()))
    rows = as_rows(report("table", packed, "--format", "csv"))
    assert len(rows) == len(json.loads(RELEASED.read_text())["benchmarks"])
    assert f"{len(rows)} cases matched" in report("compare", RELEASED, packed).stdout
    assert "of sum, inclusive scan and min on" in report("cite", packed).stdout
    assert report("plot", packed, "--format", "svg", "--type", "f32", "--op", "sum", "--out", tmp_path).returncode == 0
    assert (tmp_path / "run_bandwidth_call_cold_f32.svg").exists()


@pytest.mark.parametrize(
    "spoil",
    [lambda data: data[:-40], lambda data: data[:40] + bytes(40) + data[80:], lambda data: data[:2] + bytes(40)],
)
def test_a_damaged_gzip_file_is_called_that(tmp_path, spoil):
    (tmp_path / "run.json").write_bytes(spoil(gzip.compress(RELEASED.read_bytes())))
    with pytest.raises(sumscan_report.InputError, match="damaged gzip file"):
        sumscan_report.load(tmp_path / "run.json")
