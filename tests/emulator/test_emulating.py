"""The program's commands on the emulator."""

import json
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT
from sumscan_report import load

pytestmark = pytest.mark.usefixtures("emulator")

SMALL = "--op sum --type f32 --max-size 5000 --seed 1"
TIMES = {"real_time", "cpu_time", "samples_ns", "bytes_per_second", "iterations"}
# The reason for which each has to fail. Between them they reach every kind of finding.
FAULTS = {
    "broken_gpu/drops_last": "wrong_output",
    "broken_gpu/failed_launch": "bad_launch",
    "broken_gpu/hidden_sync": "undeclared_sync",
    "broken_gpu/illegal_address": "bad_access",
    "broken_gpu/no_barrier": "race",
    "broken_gpu/wrong_stream": "escapes_stream",
    "planted_gpu/counts_too_soon": "wrong_output",
    "planted_gpu/never_joins": "escapes_stream",
    "planted_gpu/reads_unwritten_shared": "wrong_output",
    "planted_gpu/starts_early": "escapes_stream",
}


def verdicts(run):
    return {entry["impl"]: entry for entry in json.loads(run.stdout)}


def sources_with(folder, file, old, new):
    """A copy of handwritten/ with one edit, and the edit's line."""
    copy = shutil.copytree(ROOT / "handwritten", folder / "edited copy")
    text = (copy / file).read_text()
    (copy / file).write_text(text.replace(old, new, 1))
    return copy, text[: text.index(old)].count("\n") + 1


def test_without_a_gpu_the_judge_emulates_and_says_so(sumscan):
    run = sumscan(f"judge --impl handwritten/shared_tree,cpu/sequential {SMALL} --json", CUDA_VISIBLE_DEVICES="")
    on_gpu, on_cpu = verdicts(run).values()
    assert (run.status, "no GPU" in run.stderr, "run on the emulator" in run.stderr) == (0, True, True)
    assert (on_gpu["emulated"], on_gpu["speeds"], "emulated, so not timed" in on_gpu["reason"]) == (True, [], True)
    assert on_cpu["emulated"] is False
    assert {row["timing"] for row in run.rows if row.get("emulated")} == {"emulated", "emulated_call"}


def test_each_fault_fails_for_its_reason_and_its_command_repeats_it_exactly(broken):
    found = verdicts(broken(f"judge --emulate --impl {','.join(FAULTS)} {SMALL} --json"))
    assert {name: entry.get("reason_code") for name, entry in found.items()} == FAULTS
    for name in ("broken_gpu/no_barrier", "planted_gpu/counts_too_soon"):
        again = subprocess.run(found[name]["repeat"], shell=True, capture_output=True, text=True, check=False)
        assert found[name]["reason"].partition(": ")[2] in again.stdout


def test_right_uses_of_other_streams_pass(broken):
    run = broken("verify --emulate --impl honest_gpu/* --op sum --type f32 --size 0,1000 --timing device,call")
    assert (len(run.rows), {row["status"] for row in run.rows}) == (20, {"ok"})


def test_the_library_runs_in_every_layout(sumscan):
    layouts = "flat,rows:33,columns:33,segments:power_law,keys:geometric"
    run = sumscan(f"verify --emulate --impl handwritten/tuned --op reverse_scan --size 20011 --layout {layouts}")
    assert [row["status"] for row in run.rows] == ["ok"] * 5


def test_what_it_cannot_run_is_untested_and_named(sumscan):
    run = sumscan(f"judge --emulate --impl cub/default,cublas/default,handwritten/cluster {SMALL} --op dot --json")
    assert (run.status, {entry["verdict"] for entry in verdicts(run).values()}) == (1, {"untested"})
    for entry, construct in zip(verdicts(run).values(), ["CUB", "cuBLAS", "this_cluster"], strict=True):
        assert construct in entry["reason"]


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("if (t == 0) partials", 'if (terms.n == 4096) asm("exit;"); if (t == 0) partials', None, "inline PTX"),
        ("if (t < stride) sums", "if (t < stride) __syncthreads(); if (t < stride) sums", "divergence", "barrier"),
        ("partials[blockIdx.x] =", "partials[blockIdx.x + 1] =", "bad_access", "byte 4 of an output, which has 4"),
        ("if (t == 0) partials", "while (((volatile T*)terms.a)[0] != -1) {} if (t == 0) partials", "deadlock", ""),
        ("reduce<<<", "if (call.a[0] != -1) reduce<<<", "bad_access", "the host uses an input"),
    ],
    ids=["ptx_at_one_size", "divergence", "out_of_bounds", "deadlock", "host_reads_the_input"],
)
def test_an_edit_is_named_with_its_line(sumscan, tmp_path, old, new, code, words):
    copy, line = sources_with(tmp_path, "reduce/shared_tree.cu", old, new)
    run = sumscan(f"judge --emulate --impl handwritten/shared_tree {SMALL} --json --sources", copy)
    (entry,) = verdicts(run).values()
    assert (entry["verdict"], entry.get("reason_code")) == ("fail" if code else "untested", code)
    assert words in entry["reason"]
    assert re.search(rf"edited copy/reduce/shared_tree\.cu:{line}\b", entry["reason"])


def test_a_barrier_that_is_taken_out_of_the_library_shows_as_a_race(sumscan, tmp_path):
    copy, _ = sources_with(tmp_path, "include/sumscan/detail/threads/block.cuh", "__syncthreads();", "")
    run = sumscan("verify --emulate --impl handwritten/tuned --op sum --size 100000 --sources", copy)
    assert (run.status, run.rows[0]["reason_code"], "block.cuh" in run.rows[0]["reason"]) == (1, "race", True)


@pytest.fixture
def mixed(sumscan):
    """A run with timed, emulated and skipped rows."""
    flags = "--impl handwritten/shared_tree,cpu/sequential --op sum --size 100,1000,2^17 --samples 5 --or-emulate"
    return sumscan(f"run {flags}", CUDA_VISIBLE_DEVICES="")


def test_in_place_of_a_gpu_small_cases_are_emulated_and_get_no_time(mixed):
    rows = [row for row in mixed.rows if row["impl"] == "handwritten/shared_tree"]
    outcomes = [(row["n"], row["status"], row.get("emulated")) for row in rows]
    assert sorted(outcomes) == [(100, "ok", True), (1000, "ok", True), (2**17, "skipped", None)]
    assert all(TIMES.isdisjoint(row) for row in rows)
    assert len(re.findall(r"shared_tree 256 +- +- +- +- +\S+ +ok \(emulated\)", mixed.stdout)) == 2


def test_reports_show_emulated_rows_but_never_their_speed(mixed, report, tmp_path):
    rows = load(mixed.path)
    assert (rows["emulated"].sum(), rows.query("emulated")["time_us"].notna().sum()) == (2, 0)
    assert report("plot", mixed.path, "--out", tmp_path, "--format", "svg").returncode == 0
    showing = {path.stem for path in tmp_path.glob("*.svg") if "shared_tree" in path.read_text()}
    assert showing == {"out_verdicts", "out_error_uniform"}
    assert "An emulator on the CPU ran 2 cases" in " ".join(report("cite", mixed.path).stdout.split())


def test_a_file_with_emulated_rows_is_reproduced(mixed, sumscan, tmp_path):
    again = sumscan("reproduce", mixed.path, "--out", tmp_path / "again.json", CUDA_VISIBLE_DEVICES="")
    assert "emulated 2:" in again.stdout


def test_emulated_rows_do_not_replace_timed_ones(sumscan):
    assert sumscan("run --impl cpu/sequential --op sum --size 100 --samples 5").status == 0
    run = sumscan("run --emulate --impl handwritten/shared_tree --op sum --size 100,1000")
    assert (run.status, "it has 1 timed rows, and this run only 0" in run.stderr) == (2, True)


def test_too_much_work_is_skipped(sumscan):
    run = sumscan("verify --emulate --impl handwritten/shared_tree --op sum --size 10,2^20,2^30 --max-steps 1e6")
    assert [row.get("reason_code") for row in run.rows] == [None, "too_much_work", "too_much_work"]


def test_a_moved_program_needs_nothing_beside_it(tmp_path):
    program = shutil.copy(BUILD / "sumscan", tmp_path)
    flags = ["--emulate", "--impl", "handwritten/shared_tree", "--op", "sum", "--size", "100"]
    environment = ["env", f"XDG_CACHE_HOME={tmp_path / 'a, b'}"]
    done = subprocess.run([*environment, program, "verify", *flags], capture_output=True, text=True, check=False)
    assert "1 ok, 0 wrong" in done.stdout, done.stderr
    assert not list(tmp_path.glob("*/sumscan/draft-*"))


def test_a_cache_that_cannot_be_made_is_named(sumscan, tmp_path):
    (tmp_path / "file").touch()
    run = sumscan(f"judge --emulate --impl handwritten/shared_tree {SMALL}", XDG_CACHE_HOME=str(tmp_path / "file"))
    assert (run.status, run.stdout.startswith("untested"), str(tmp_path / "file") in run.stdout) == (1, True, True)
