"""Means, variances, sums of exponentials, and running products and maxima: against NumPy, and on their hard data."""

import numpy as np
import pytest
from scipy.special import logsumexp

LAST_OUTPUTS = {
    "mean": np.mean,
    "var": np.var,
    "logsumexp": logsumexp,
    "cumprod": np.prod,
    "cummax": np.max,
    "logcumsumexp": logsumexp,
}
HARD_DATA = {
    "mean": "positive",
    "var": "far_from_zero,first_outlier",
    "logsumexp,logcumsumexp": "huge_logits,low_logits,masked_logits,late_logits,lowest",
    "cumprod": "near_one,zero_gates,swelling_gates",
    "cummax": "rising,negative,nans",
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("layout", "last_part"), [("flat", np.s_[:]), ("rows:50", -1), ("columns:50", np.s_[:, -1])])
def test_the_reference_gives_numpys_answers(sumscan, tmp_path, dtype, layout, last_part):
    matrix = (1 + np.random.default_rng(3).normal(size=(30, 50)) / 50).astype(dtype)
    np.save(path := tmp_path / "matrix.npy", matrix)
    run = sumscan(f"verify --impl cpu/sequential --op {','.join(LAST_OUTPUTS)} --layout {layout} --input", path)
    part = matrix[last_part].astype(np.float64)
    assert {row["op"]: row.get("value") for row in run.rows} == {
        op: pytest.approx(function(part), rel=500 * float(np.finfo(dtype).eps)) for op, function in LAST_OUTPUTS.items()
    }


def test_no_elements_give_what_the_mathematics_does(sumscan):
    rows = sumscan("verify --impl cpu/sequential --op mean,var,logsumexp --size 0").rows
    assert [row["value"].removeprefix("-") for row in rows[:2]] + [rows[2]["value"]] == ["nan", "nan", "-inf"]


@pytest.mark.parametrize(("ops", "data"), HARD_DATA.items())
def test_the_plain_loop_passes_on_each_operations_own_data(sumscan, ops, data):
    run = sumscan(
        f"verify --impl cpu/sequential --op {ops} --type f32,f64,bf16 --data {data} --size 2501 --calls 1",
        "--layout flat,rows:700,columns:3,segments:mostly_empty",
    )
    assert {(row["data"], row["status"]) for row in run.rows} == {(kind, "ok") for kind in data.split(",")}, run.stdout


def test_the_library_passes_on_the_emulator(sumscan):
    run = sumscan(
        f"verify --emulate --impl handwritten/tuned --op {','.join(LAST_OUTPUTS)} --size 5003 --calls 1",
        "--layout flat,rows:37 --data uniform,wide",
    )
    assert (run.status, {row["op"] for row in run.rows if row["status"] == "ok"}) == (0, set(LAST_OUTPUTS)), run.stdout
