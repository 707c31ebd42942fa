"""Layouts and their claims, on a real GPU."""

import json

import numpy as np
import pytest
from conftest import FAULTS_IN_PARTS, output_hash
from matplotlib.cbook import get_sample_data

pytestmark = pytest.mark.usefixtures("gpu")


def test_the_judge_fails_each_planted_fault_for_its_own_reason(broken):
    verdicts = json.loads(broken("judge --impl parts_gpu/* --json --max-size 2^17 --no-diagnosis").stdout)
    assert {entry["impl"].split("/")[1]: entry.get("reason_code") for entry in verdicts} == FAULTS_IN_PARTS


def test_the_judge_passes_the_librarys_scan_in_every_layout(sumscan):
    run = sumscan("judge --impl handwritten/tuned --op inclusive_scan --type f32 --json")
    assert run.status == 0, run.stdout
    assert len(json.loads(run.stdout)[0]["speeds"]) == 5


def test_the_librarys_scans_are_monotonic_where_cubs_are_not(sumscan):
    run = sumscan("verify --impl handwritten/tuned,cub/default --op inclusive_scan --size 2^22 --data masked --runs 2")
    assert {row["impl"]: row["decreases"] > 0 for row in run.rows} == {"cub/default": True, "handwritten/tuned": False}
    assert run.status == 0


@pytest.mark.parametrize(("kind", "axis"), [("rows", 1), ("columns", 0)])
def test_real_elevations_agree_with_numpy_along_each_axis(sumscan, tmp_path, kind, axis):
    heights = get_sample_data("jacksboro_fault_dem.npz")["elevation"].astype(np.int32)
    np.save(tmp_path / "heights.npy", heights)
    expected = {
        "sum": output_hash(heights.sum(axis, np.int32)),
        "argmax": output_hash(heights.max(axis), heights.argmax(axis)),
        "inclusive_scan": output_hash(heights.cumsum(axis, np.int32)),
    }
    flags = f"--layout {kind}:{heights.shape[1]} --op {','.join(expected)} --input"
    rows = sumscan("verify --impl handwritten/tuned", flags, tmp_path / "heights.npy").rows
    assert {row["op"]: row["output_hash"] for row in rows} == expected
