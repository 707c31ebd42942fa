"""The user's offsets, as NumPy and SciPy save them."""

import subprocess
import zipfile
from functools import partial

import numpy as np
import pytest
from conftest import flags_for_saved, hashes, output_hash
from scipy import sparse

SUMS = "verify --impl cpu/sequential --op sum"
VALUES = np.array([1, 2, 4, 8, 16])
MATRIX = np.array([[1, 0, 2, 0], [0, 0, 0, 0], [4, 8, 0, 16], [0, 0, 32, 0]])


@pytest.fixture
def files(tmp_path):
    return partial(flags_for_saved, tmp_path, "offsets")


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", ">u2", "u4", ">u4", "u8"])
def test_any_integer_dtype(sumscan, files, dtype):
    last = min(np.iinfo(dtype).max, 70_000)
    run = sumscan(SUMS, *files(np.array([0, 3, last], dtype), np.ones(last, int)))
    assert (hashes(run), "window" in run.stderr) == ([output_hash([3, last - 3])], False)


@pytest.mark.parametrize(
    ("offsets", "sums", "scan"),
    [([1, 3, 5], [6, 24], [2, 6, 8, 24]), ([0, 2, 4], [3, 12], [1, 3, 4, 12]), ([2, 2, 4], [0, 12], [4, 12])],
)
def test_a_window_of_a_larger_array(sumscan, files, tmp_path, offsets, sums, scan):
    flags, recorded = files(offsets, VALUES), tmp_path / "recorded.json"
    run = sumscan(f"{SUMS},inclusive_scan", *flags)
    assert hashes(run) == [output_hash(sums), output_hash(scan)]
    assert f"window [{offsets[0]}:{offsets[-1]}]" in run.stderr
    assert sumscan(SUMS, *flags, "--out", recorded).status == sumscan("reproduce", recorded, *flags).status == 0


def test_a_window_without_values_has_generated_ones(sumscan, files):
    assert hashes(sumscan(SUMS, "--type i64 --data ones", *files([10**9, 10**9 + 2, 10**9 + 7]))) == [
        output_hash([2, 5])
    ]


def test_a_flat_failure_in_a_window_is_repeated_in_it(broken, files):
    run = broken("verify --impl broken/drops_last --op sum --layout flat,segments:file", *files([1, 3, 5], VALUES))
    command = run.stdout.split("repeat: ")[1].splitlines()[0]
    assert (run.status, subprocess.run(command, shell=True, capture_output=True, check=False).returncode) == (1, 1)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize(("form", "axis"), [(sparse.csr_matrix, 1), (sparse.csr_array, 1), (sparse.csc_array, 0)])
def test_a_scipy_matrix_gives_the_offsets_and_the_values(sumscan, tmp_path, form, axis, compressed):
    sparse.save_npz(path := tmp_path / "matrix.npz", form(MATRIX), compressed)
    assert hashes(sumscan(SUMS, "--offsets", path, "--input", path)) == [output_hash(MATRIX.sum(axis))]


@pytest.mark.parametrize("form", ["coo", "dia", "bsr"])
def test_scipy_s_other_formats_are_named(sumscan, tmp_path, form):
    sparse.save_npz(path := tmp_path / "matrix.npz", sparse.csr_matrix(MATRIX).asformat(form))
    run = sumscan(SUMS, "--offsets", path)
    assert (run.status, f"format {form}; convert it with tocsr()" in run.stderr) == (2, True)


@pytest.mark.parametrize("zip64_from", [2**31 - 1, 0])
def test_numpy_s_archives(sumscan, tmp_path, monkeypatch, zip64_from):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", zip64_from)  # as in an archive of several gigabytes
    np.savez(both := tmp_path / "both.npz", values=VALUES, offsets=[0, 2, 5])
    np.savez_compressed(lone := tmp_path / "lone.npz", [0, 2, 5])
    for offsets in (both, lone):
        assert hashes(sumscan(SUMS, "--offsets", offsets, "--input", both)) == [output_hash([3, 28])]


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_archive_is_refused_or_gives_the_same(sumscan, tmp_path, save):
    save(path := tmp_path / "a.npz", [0, 2, 5])
    whole = path.read_bytes()
    for place in range(3, len(whole), 9):
        path.write_bytes(whole[:place])
        assert "truncated" in sumscan(SUMS, "--offsets", path).stderr
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x81]) + whole[place + 1 :])
        run = sumscan(SUMS, "--type i64 --data ones --offsets", path)
        assert run.status == 2 or hashes(run) == [output_hash([2, 3])]


@pytest.mark.parametrize(
    ("offsets", "n", "flags", "cause"),
    [
        ([4, 2, 3], None, "", "index 1 is 2, below the 4 before it, and offsets never decrease. Are these lengths?"),
        ([4, 4, 4], None, "", "Are these lengths?"),
        ([2, 3, 4], 9, "", "Are these lengths?"),
        ([0, 1, 2], 3, "", "Are these lengths?"),
        ([0, 5, 9, 8, 12], None, "", "index 3 is 8"),
        ([-1, 0], None, "", "index 0 is -1"),
        ([0, 2**50], None, "", "index 1"),
        (np.uint64([0, 2**64 - 1]), None, "", f"index 1 is {2**64 - 1}"),
        ([0, 2, 5], 4, "", "index 2, the last, is 5"),
        ([0.0, 1.0], None, "", "int32 or int64"),
        (np.array([], int), None, "", "empty"),
        ([[0, 1], [1, 2]], None, "", "several axes"),
        ([0, 5], None, "--size 6", "last offset is 5"),
        ([0, 5], None, "--layout rows:2", "segments:file"),
    ],
)
def test_bad_offsets_are_refused_with_their_cause(sumscan, files, offsets, n, flags, cause):
    run = sumscan(SUMS, flags, *files(offsets, n and np.ones(n)))
    assert (run.status, cause in run.stderr) == (2, True), run.stderr
