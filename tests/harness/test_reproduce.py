"""`sumscan reproduce`. Verdicts are tested on a kernel that sleeps, whose ratio a busy machine cannot explain away."""

import gzip
import json
import re

import numpy as np
import pytest
from conftest import ROOT

PAIR = "run --impl cpu/s* --op sum --size 100,200 --samples 8"


@pytest.fixture
def record(broken, tmp_path):
    """Writes a result file, after `edit` has had its way with it."""

    def run(*arguments, edit=lambda document: None):
        path = tmp_path / "their results.json"
        broken(*arguments, "--out", path)
        document = json.loads(path.read_text())
        edit(document)
        path.write_text(json.dumps(document))
        return path

    return run


def tally(run):
    return {verdict: int(count) for count, verdict in re.findall(r"(\d+) ([a-z ]+)", run.stdout.splitlines()[-1])}


def cases(rows):
    return [(row["name"], row["repetition_index"], row.get("runs"), row.get("output_hash")) for row in rows]


def test_it_runs_the_same_cases_on_the_same_data(broken, record, tmp_path):
    path = record(
        "run --impl =valid/*,cpu/std --op dot --size 99 --block 32,64 --best true --offset 1 --seed 7 --runs 3",
        "--data normal,cancelling:1e10 --samples 5 --benchmark_repetitions=2",
    )
    run, recorded = broken("reproduce", path), json.loads(path.read_text())
    assert cases(run.rows) == cases(recorded["benchmarks"])
    assert run.document["context"]["sweep"] == recorded["context"]["sweep"]
    assert "The environment is the same" in run.stdout
    assert str(tmp_path) not in run.path.read_text()


@pytest.mark.parametrize(
    ("samples", "marks", "verdict", "status"),
    [
        ([1] * 8, {}, "reproduced", 0),
        ([3] * 8, {}, "higher", 1),
        ([0.3] * 8, {}, "lower", 1),
        ([0.1, 1.9] * 4, {}, "too noisy", 0),
        ([3] * 8, {"disturbances": ["shared"]}, "too noisy", 0),
    ],
)
def test_verdicts(broken, record, samples, marks, verdict, status):
    def edit(document):
        for row, factors in zip(document["benchmarks"], ([1] * 8, samples), strict=True):
            row["samples_ns"] = [round(row["real_time"] * factor) for factor in factors]
            row["real_time"] = np.mean(row["samples_ns"])
        document["benchmarks"][1].update(marks)

    path = record("run --impl slow/* --op sum --size 9 --benchmark_min_time=12x", edit=edit)
    for _ in range(20):  # a busy machine can make the new samples truly noisy
        run = broken("reproduce", path)
        if verdict == "too noisy" or not tally(run)["too noisy"]:
            break
    assert (run.status, tally(run)[verdict]) == (status, 1), run.stdout


@pytest.mark.parametrize("factor", [0.5, 1.15, 2])
def test_it_contradicts_a_file_only_where_compare_does(broken, record, report, factor):
    def edit(document):
        row = document["benchmarks"][1]
        row["samples_ns"] = [round(sample * factor) for sample in row["samples_ns"]]
        row["real_time"] *= factor

    path = record("run --impl slow/* --op sum --size 9 --benchmark_min_time=12x", edit=edit)
    run = broken("reproduce", path)
    compared = [report("compare", *pair).returncode for pair in ((path, run.path), (run.path, path))]
    assert run.status <= max(compared)
    assert run.status == (factor in {0.5, 2})


def test_a_quick_run_on_the_cpu_is_not_contradicted(broken, record):
    assert broken("reproduce", record("run --impl cpu/s* --size 100,1000")).status == 0


def test_it_says_how_the_environment_differs(broken, record):
    run = broken("reproduce", record(PAIR, edit=lambda file: file["context"].update(cub="0.9.0", cuda_flags="-G")))
    assert re.findall(r"^  (.*): recorded (.*);", run.stdout, re.MULTILINE) == [("CUB", "0.9.0"), ("CUDA flags", "-G")]


def test_flags_narrow_it_and_the_peer_stays(broken, record):
    path = record(PAIR)
    run = broken("reproduce", path, "--impl cpu/std --size 200")
    assert [(row["impl"], row["n"]) for row in run.rows] == [("cpu/sequential", 200), ("cpu/std", 200)]
    assert "against cpu/sequential" in run.stdout
    assert "against cpu/std" in broken("reproduce", path, "--peer cpu/std").stdout
    for flags, cause in [("--size 5", "no row"), ("--impl nonsense", "no row"), ("--peer cub/default", "no ratio")]:
        run = broken("reproduce", path, flags)
        assert (run.status, cause in run.stderr) == (2, True)


def test_what_this_program_lacks_is_not_run_and_is_no_success(sumscan, record):
    path = record("run --impl cpu/sequential,=valid/* --op sum --size 9 --samples 4")
    run = sumscan("reproduce", path)
    assert (run.status, tally(run)["not run"], "not in this program" in run.stdout) == (2, 1, True)
    run = sumscan("reproduce", record("run --impl slow/* --op sum --size 9"))
    assert (run.status, "lacks slow/" in run.stderr) == (2, True)


def test_a_wrong_result_fails_it(broken, record):
    run = broken("reproduce", record("verify --impl broken/drops_last --op sum --size 9"))
    assert (run.status, "repeat: " in run.stdout) == (1, True)


def test_inputs_are_asked_for_and_checked(broken, record, tmp_path):
    same, other = tmp_path / "a.npy", tmp_path / "b.npy"
    np.save(same, np.arange(9.0))
    np.save(other, np.arange(9.0)[::-1])
    path = record("verify --impl cpu/std --input", same)
    renamed = same.rename(tmp_path / "renamed.npy")
    assert broken("reproduce", path, "--input", renamed).status == 0
    for arguments, cause in [([], "again with --input"), (["--input", other], "not the recorded input")]:
        run = broken("reproduce", path, *arguments)
        assert (run.status, cause in run.stderr) == (2, True)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda file: file["context"].update(sumscan_format=2) or file["benchmarks"][0].clear(), "newer"),
        (lambda file: file["context"].pop("sumscan_format"), "not a sumscan result file"),
        (lambda file: file["context"]["axes"].append("colour"), 'the axis "colour"'),
        (lambda file: file["context"].update(seed="one"), "'seed'"),
        (lambda file: file["context"].update(sampling=[]), "sampling"),
        (lambda file: file.pop("benchmarks"), "no list of benchmarks"),
        (lambda file: file["benchmarks"].clear(), "no rows"),
        (lambda file: file["benchmarks"].append(7), "row 5"),
        (lambda file: file["benchmarks"][1].pop("samples_ns"), "row 2: 'samples_ns' is missing"),
        (lambda file: file["benchmarks"][0].update(real_time=0), "'real_time' cannot be 0"),
        (lambda file: file["benchmarks"][0].update(op="product"), "'op' cannot be"),
        (lambda file: file["benchmarks"][0].update(n=-1), "'n' cannot be -1"),
        (lambda file: file["benchmarks"][0].update(n=5), "its name differs"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(broken, record, edit, cause):
    run = broken("reproduce", record(PAIR, edit=edit))
    assert (run.status, cause in run.stderr) == (2, True), run.stderr


def test_other_mistakes_are_named(broken, record, tmp_path):
    path = record(PAIR)
    (tmp_path / "cut.json").write_text(path.read_text()[:-99])
    (tmp_path / "packed.json.gz").write_bytes(gzip.compress(path.read_bytes())[:-4])
    for arguments, cause in [
        ([tmp_path / "cut.json"], "damaged"),
        ([tmp_path / "packed.json.gz"], "damaged gzip"),
        ([tmp_path / "absent.json"], "No such file"),
        ([tmp_path], "folder"),
        ([path, "--out", path], "would overwrite"),
    ]:
        run = broken("reproduce", *arguments)
        assert (run.status, cause in run.stderr) == (2, True), run.stderr


@pytest.mark.parametrize("gpu_name", ["h100", "h200"])
def test_a_published_file_without_a_gpu_is_no_success(sumscan, gpu_name):
    path = ROOT / "results" / gpu_name / "full.json.gz"
    run = sumscan("reproduce", path, "--op sum --size 2^20 --timing device", CUDA_VISIBLE_DEVICES="")
    assert (run.status, "GPU: recorded NVIDIA" in run.stdout, "not run (no GPU)" in run.stdout) == (2, True, True)
