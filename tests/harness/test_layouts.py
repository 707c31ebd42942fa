"""Rows, columns, segments and keys on the CPU: against NumPy, and against planted faults."""

import json
import subprocess

import numpy as np
import pytest
from conftest import FAULTS_IN_PARTS, output_hash

SEQUENTIAL = "verify --impl cpu/sequential"
SPREADS = ["fixed", "geometric", "power_law", "giant"]
LAYOUTS = ["rows:1", "rows:37", "columns:1", "columns:37", "segments:mostly_empty:3"] + [
    f"{kind}:{spread}:{mean}" for kind in ("segments", "keys") for spread in SPREADS for mean in (1, 300)
]


def saved(folder, **arrays):
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    return [folder / f"{name}.npy" for name in arrays]


def hashes(run):
    assert run.status == 0, run.stdout + run.stderr
    return {row["op"]: row["output_hash"] for row in run.rows}


@pytest.mark.parametrize(("kind", "axis"), [("rows", 1), ("columns", 0)])
def test_a_matrix_gives_numpys_answers(sumscan, tmp_path, kind, axis):
    for seed in range(4):
        random = np.random.default_rng(seed)
        matrix = random.integers(-99, 99, random.integers(1, 90, 2))
        sums = matrix.cumsum(axis)
        (path,) = saved(tmp_path, matrix=matrix)
        expected = {
            "sum": output_hash(matrix.sum(axis)),
            "min": output_hash(matrix.min(axis)),
            "argmax": output_hash(matrix.max(axis), matrix.argmax(axis)),
            "inclusive_scan": output_hash(sums),
            "exclusive_scan": output_hash(sums - matrix),
            "reverse_scan": output_hash(np.flip(np.flip(matrix, axis).cumsum(axis), axis)),
            "xor_scan": output_hash(np.bitwise_xor.accumulate(matrix, axis)),
        }
        flags = f"--layout {kind}:{matrix.shape[1]} --op {','.join(expected)} --input"
        assert hashes(sumscan(SEQUENTIAL, flags, path)) == expected, seed


@pytest.mark.parametrize("dtype", ["<i4", "<i8", ">i4"])
def test_the_users_offsets_give_numpys_answers(sumscan, tmp_path, dtype):
    random = np.random.default_rng(1)
    lengths = random.integers(0, 40, 500) * random.integers(0, 2, 500)
    offsets = np.concatenate([[0], lengths.cumsum()])
    values = random.integers(-99, 99, offsets[-1])
    parts = np.split(values, offsets[1:-1])
    paths = saved(tmp_path, values=values, offsets=offsets.astype(dtype))
    assert hashes(sumscan(SEQUENTIAL, "--op sum,argmin,inclusive_scan --input", paths[0], "--offsets", paths[1])) == {
        "sum": output_hash([part.sum() for part in parts]),
        "inclusive_scan": output_hash(*[part.cumsum() for part in parts]),
        "argmin": output_hash(
            [part.min(initial=2**63 - 1) for part in parts], [part.argmin() if part.size else -1 for part in parts]
        ),
    }


def test_the_operations_of_two_inputs_give_pythons_answers(sumscan, tmp_path):
    a, b = np.random.default_rng(2).uniform(-1, 1, (2, 3000))
    recurrence = 0.0
    for factor, term in zip(a, b, strict=True):
        recurrence = factor * recurrence + term
    paths = saved(tmp_path, a=a, b=b)
    run = sumscan(
        SEQUENTIAL, "--op linear_recurrence,complex_sum,sum_of_magnitudes --input", paths[0], "--input", paths[1]
    )
    assert {row["op"]: row.get("values", [row["value"]]) for row in run.rows} == {
        "linear_recurrence": pytest.approx([recurrence]),
        "complex_sum": pytest.approx([a.sum(), b.sum()]),
        "sum_of_magnitudes": pytest.approx([abs(a).sum()]),
    }


def test_the_plain_loop_agrees_with_the_reference_in_every_operation_and_layout(sumscan):
    ops = sumscan(SEQUENTIAL, "--op sum --size 1").document["context"]["operations"]
    flags = (
        f"--op {','.join(ops)} --type i64,f32 --size 0,37,4999 --offset 1 --calls 2 --layout flat,{','.join(LAYOUTS)}"
    )
    run = sumscan(SEQUENTIAL, flags)
    assert {row["status"] for row in run.rows} == {"ok"}, run.stdout
    assert {row["op"] for row in run.rows} == set(ops)


@pytest.mark.slow
def test_every_planted_fault_fails_for_its_own_reason_and_its_command_shows_it(broken):
    verdicts = json.loads(broken("judge --impl parts_cpu/* --json --max-size 2^18").stdout)
    assert {entry["impl"].split("/")[1]: entry.get("reason_code") for entry in verdicts} == FAULTS_IN_PARTS
    for entry in verdicts:
        assert subprocess.run(entry["repeat"], shell=True, capture_output=True, check=False).returncode == 1, entry


def test_the_judge_passes_the_plain_loop_in_every_layout(sumscan):
    run = sumscan("judge --impl cpu/sequential --op reverse_scan --type f32 --max-size 2^11")
    assert run.status == 0, run.stdout
    assert {row["layout"].split(":")[0] for row in run.rows} == {"flat", "rows", "columns", "segments", "keys"}


def test_the_judge_keeps_to_the_kinds_that_are_named_and_tries_their_sizes(sumscan):
    run = sumscan("judge --impl cpu/sequential --op sum --type i32 --max-size 2^10 --layout rows:321")
    layouts = {row["layout"] for row in run.rows}
    assert (run.status, "rows:321" in layouts, {layout.split(":")[0] for layout in layouts}) == (0, True, {"rows"})


@pytest.mark.parametrize(
    ("op", "layout", "elements", "parts", "moved"),
    [
        ("sum", "rows:300", 900, 3, 3600 + 12),
        ("sum", "columns:300", 900, 300, 3600 + 1200),
        ("sum", "segments:fixed:300", 1000, 4, 4000 + 16 + 20),
        ("sum", "keys:fixed:300", 1000, 4, 8000 + 32),
        ("inclusive_scan", "keys:fixed:300", 1000, 4, 12000),
    ],
)
def test_a_row_counts_its_parts_and_the_bytes_of_their_bounds(sumscan, op, layout, elements, parts, moved):
    (row,) = sumscan(f"run --impl cpu/sequential --op {op} --layout {layout} --size 1000 --samples 4").rows
    assert (row["n"], row["elements"], row["parts"]) == (1000, elements, parts)
    assert row["bytes_per_second"] * row["real_time"] / 1e9 == pytest.approx(moved, rel=1e-5)


def test_names_are_spelled_out_and_flat_rows_keep_theirs(sumscan):
    run = sumscan(SEQUENTIAL, "--op sum --size 100 --layout flat,rows:2..4,segments:power-law,keys,columns:101")
    assert [row["name"].removeprefix("cpu/sequential/sum/f32/n:100/").split("uniform")[0] for row in run.rows] == [
        "",
        "rows:2/",
        "rows:4/",
        "columns:101/",
        "segments:power_law:64/",
        "keys:geometric:64/",
    ]
    assert [row.get("reason_code") for row in run.rows if row["status"] != "ok"] == ["unsupported_layout"]


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("diagonal", "flat, rows, columns"),
        ("rows:0", "width"),
        ("rows:wide", "width"),
        ("segments:64", "geometric"),
        ("keys:mostly_empty", "can be 0"),
        ("flat:3", "no size"),
        ("segments:file", "--offsets"),
        ("indices:geometric", "even, skewed"),
        ("segments:even", "geometric"),
        ("indices:even:0", "number of parts"),
        ("indices:even:2^29", "number of parts"),
        ("wide_indices:even", "width"),
        ("wide_segments:0", "width"),
        ("prepared_indices:4:file", "--indices"),
    ],
)
def test_a_bad_layout_is_refused_with_its_cause(sumscan, layout, cause):
    run = sumscan(SEQUENTIAL, f"--layout {layout}")
    assert (run.status, cause in run.stderr) == (2, True), run.stderr


def test_a_file_of_offsets_is_known_by_its_contents(sumscan, tmp_path):
    own, other, narrow = saved(
        tmp_path, own=np.array([0, 2, 5]), other=np.array([0, 3, 5]), narrow=np.array([0, 2, 5], np.int32)
    )
    recorded = tmp_path / "recorded.json"
    run = sumscan(SEQUENTIAL, "--op sum --layout flat,segments:file --offsets", own, "--out", recorded)
    assert [row["layout"] for row in json.loads(recorded.read_text())["benchmarks"]] == ["flat", "segments:file:2"]
    assert run.status == sumscan("reproduce", recorded, "--offsets", narrow).status == 0
    assert sumscan("reproduce", recorded, "--offsets", other).status == sumscan("reproduce", recorded).status == 2
    assert sumscan(SEQUENTIAL, "--offsets", own, "--out", own).status == 2


def test_a_failure_on_the_users_offsets_is_repeated_with_them(broken, tmp_path):
    run = broken(
        "verify --impl parts_cpu/skips_empty_parts --offsets", *saved(tmp_path, offsets=np.array([0, 2, 2, 5]))
    )
    assert "index 1: expected 0, got" in run.stdout
    again = subprocess.run(
        run.stdout.split("repeat: ")[1].splitlines()[0], shell=True, capture_output=True, check=False
    )
    assert (run.status, again.returncode) == (1, 1)


@pytest.mark.parametrize("max_size", ["2^9", "2^11", "2^13"])
def test_a_claim_of_batch_invariance_is_tried_below_any_max_size(broken, max_size):
    for seed in range(5):
        run = broken(
            f"judge --impl parts_cpu/splits_few_rows --max-size {max_size} --seed {seed} --no-diagnosis --json"
        )
        assert json.loads(run.stdout)[0].get("reason_code") == "depends_on_batch", seed


def test_a_max_size_keeps_the_longest_rows_that_fit(broken):
    run = broken("judge --impl parts_cpu/short_lengths --max-size 2^17 --no-diagnosis --json")
    assert json.loads(run.stdout)[0].get("reason_code") == "wrong_output"
