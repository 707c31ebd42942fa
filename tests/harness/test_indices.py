"""Layouts by index and of wide rows: against NumPy, with the user's files, and on the emulator."""

import subprocess
from functools import partial

import numpy as np
import pytest
from conftest import flags_for_saved, hashes, output_hash
from scipy import sparse

SEQUENTIAL = "verify --impl cpu/sequential"
SUMS = f"{SEQUENTIAL} --op sum"
INDICES = ["even", "skewed", "sorted", "equal"]
WIDE = ["wide_indices:3:skewed:50", "prepared_indices:8:even:700", "wide_segments:5:mostly_empty:9"]


@pytest.fixture
def files(tmp_path):
    return partial(flags_for_saved, tmp_path, "indices")


def scattered(ufunc, initial, indices, values):
    out = np.full((indices.max() + 1, *values.shape[1:]), initial)
    ufunc.at(out, indices, values)
    return out


@pytest.mark.parametrize("dtype", ["i4", "i8", ">i4", "u1", "u8"])
def test_the_users_indices_give_numpys_answers(sumscan, files, dtype):
    random = np.random.default_rng(1)
    indices, values = 2 * random.integers(0, 100, 3000), random.integers(-99, 99, 3000)
    run = sumscan(f"{SUMS},max", *files(indices.astype(dtype), values))
    assert hashes(run) == [
        output_hash(scattered(np.add, 0, indices, values)),
        output_hash(scattered(np.maximum, -(2**63), indices, values)),
    ]
    assert {row["layout"] for row in run.rows} == {"indices:file:199"}


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("kind", ["wide_indices", "prepared_indices"])
def test_the_users_rows_give_numpys_answers(sumscan, files, kind, order):
    random = np.random.default_rng(2)
    indices, values = random.integers(0, 40, 500), random.integers(-99, 99, (500, 7))
    run = sumscan(SUMS, f"--layout {kind}:7:file", *files(indices, np.asarray(values, order=order)))
    assert hashes(run) == [output_hash(scattered(np.add, 0, indices, values))]


def test_a_file_decides_the_size_for_each_width(sumscan, files, tmp_path):
    run = sumscan(SUMS, "--type i64 --data ones --layout indices:file,wide_indices:2..4:file", *files([3, 0, 3]))
    assert {(row["layout"], row["n"]) for row in run.rows} == {
        ("indices:file:4", 3),
        ("wide_indices:2:file:4", 6),
        ("wide_indices:4:file:4", 12),
    }
    np.save(offsets := tmp_path / "offsets.npy", [0, 2, 2, 5])
    run = sumscan(SUMS, "--type i64 --data ones --layout wide_segments:2:file --offsets", offsets)
    assert hashes(run) == [output_hash([2, 2, 0, 0, 3, 3])]


@pytest.mark.parametrize("shape", [(3, 1), (1, 3)])
def test_a_column_of_indices_is_a_vector(sumscan, files, shape):
    assert hashes(sumscan(SUMS, *files(np.reshape([1, 0, 1], shape), [1, 2, 4]))) == [output_hash([2, 5])]


def test_an_archive_gives_the_indices_and_the_values(sumscan, tmp_path):
    matrix = np.array([[1, 0, 2], [0, 0, 0], [4, 8, 16]])
    np.savez(own := tmp_path / "own.npz", index=[2, 0, 2], values=[1, 2, 4])
    sparse.save_npz(coo := tmp_path / "coo.npz", sparse.coo_matrix(matrix))
    sparse.save_npz(csr := tmp_path / "csr.npz", sparse.csr_matrix(matrix))
    for path, sums in ((own, [2, 0, 5]), (coo, matrix.sum(1)), (csr, matrix.sum(0))):
        assert hashes(sumscan(SUMS, "--indices", path, "--input", path)) == [output_hash(sums)], path.name


@pytest.mark.parametrize(
    ("indices", "n", "flags", "cause"),
    [
        ([0, -1], None, "", "index 1 is -1"),
        ([0, 10**12], None, "", "numpy.unique"),
        ([0.0, 1.0], None, "", "int32 or int64"),
        (np.array([], int), None, "", "empty"),
        ([[0, 1], [1, 2]], None, "", "several axes"),
        ([0, 1], 6, "", "wide_indices:WIDTH:file"),
        ([0, 1], None, "--size 3", "make 2 elements"),
        ([0, 1], None, "--layout rows:2", "indices:file"),
        ([0, 1], None, "--layout segments:file", "--offsets"),
    ],
)
def test_bad_indices_are_refused_with_their_cause(sumscan, files, indices, n, flags, cause):
    run = sumscan(SUMS, flags, *files(indices, n and np.ones(n)))
    assert (run.status, cause in run.stderr) == (2, True), run.stderr


@pytest.mark.parametrize(
    ("layout", "name", "elements", "parts", "moved"),
    [
        ("indices", "indices:even:4096", 1000, 4096, 8000 + 4 * 4096),
        ("wide-indices:3:sorted:10", "wide_indices:3:sorted:10", 999, 10, 4 * (999 + 333 + 30)),
        ("prepared_indices:3:equal:10", "prepared_indices:3:equal:10", 999, 10, 4 * (999 + 333 + 30 + 11)),
        ("wide_segments:4:fixed:100", "wide_segments:4:fixed:100", 1000, 3, 4 * (1000 + 12 + 4)),
    ],
)
def test_a_row_counts_its_parts_and_the_bytes_of_its_indices(sumscan, layout, name, elements, parts, moved):
    (row,) = sumscan(f"run --impl cpu/sequential --op sum --layout {layout} --size 1000 --samples 4").rows
    assert (row["layout"], row["elements"], row["parts"]) == (name, elements, parts)
    assert row["bytes_per_second"] * row["real_time"] / 1e9 == pytest.approx(moved, rel=1e-5)


def test_only_reductions_have_these_layouts(sumscan):
    run = sumscan(SUMS + ",inclusive_scan", "--size 999 --layout", ",".join(["flat", "indices", *WIDE]))
    assert {row["layout"] for row in run.rows if row["op"] == "inclusive_scan" and row["status"] == "ok"} == {"flat"}


def test_a_file_of_indices_is_known_by_its_contents(sumscan, files, tmp_path):
    recorded = tmp_path / "recorded.json"
    assert sumscan(SUMS, "--layout wide_indices:2:file", *files([1, 0, 1]), "--out", recorded).status == 0
    assert sumscan("reproduce", recorded, *files(np.int32([1, 0, 1]))).status == 0
    assert sumscan("reproduce", recorded, *files([1, 1, 0])).status == sumscan("reproduce", recorded).status == 2
    assert sumscan(SUMS, *files([0]), "--out", tmp_path / "indices.npy").status == 2


def test_a_failure_on_the_users_indices_is_repeated_with_them(broken, files):
    run = broken("verify --impl parts_cpu/assumes_sorted", *files([1, 0, 1, 0]))
    command = run.stdout.split("repeat: ")[1].splitlines()[0]
    assert (run.status, subprocess.run(command, shell=True, capture_output=True, check=False).returncode) == (1, 1)


def test_the_judge_passes_the_plain_loop(sumscan):
    kinds = {"indices", "wide_indices", "prepared_indices", "wide_segments"}
    run = sumscan("judge --impl cpu/sequential --op sum --type f32 --max-size 2^10 --layout", ",".join(kinds))
    assert (run.status, {row["layout"].split(":")[0] for row in run.rows}) == (0, kinds), run.stdout


def test_the_ladder_and_the_atomics_are_right_on_the_emulator(sumscan):
    steps = [f"handwritten/{name}" for name in ("global_atomics", "warp_aggregated", "private_bins", "sort_first")]
    layouts = [*(f"indices:{spread}:7" for spread in INDICES), "indices:skewed:20011"]
    run = sumscan(
        f"verify --emulate --impl {','.join(steps)},cuda/atomics --op sum --size 0,5003 --offset 1 --calls 1",
        f"--layout {','.join(layouts)}",
    )
    assert [row["status"] for row in run.rows] == ["ok"] * 50, run.stdout[-2000:]


def test_the_library_is_right_on_the_emulator_in_any_order(sumscan):
    run = sumscan(
        "verify --emulate --impl handwritten/tuned,handwritten/exact --op sum --size 5003 --data wide --runs 2",
        f"--calls 1 --layout indices:skewed:300,{','.join(WIDE)}",
    )
    assert run.status == 0, run.stdout
    assert sorted(row["impl"] for row in run.rows if row["status"] == "ok") == [
        "handwritten/exact",
        *["handwritten/tuned"] * 4,
    ]


def test_reports_take_these_layouts(sumscan, report, tmp_path):
    layouts = ",".join(["indices:even:16..256:16", "indices:skewed:16", "wide_indices:2..4:even:16", *WIDE])
    run = sumscan(f"run --impl cpu/sequential --op sum --size 9000 --samples 4 --layout {layouts}")
    assert "wide_indices:4:even:16" in report("table", run.path).stdout
    done = report("figure", run.path, "--kind", "lengths", "--out", figure := tmp_path / "lengths.svg")
    assert (done.returncode, figure.exists()) == (0, True), done.stderr
