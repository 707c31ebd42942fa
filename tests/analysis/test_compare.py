"""`compare`."""

import pytest
from command import report
from manual_tables.summaries import error_rates
from sumscan_report.comparison import cases, judged
from sumscan_report.results import load
from synthetic import IMPLEMENTATIONS, published, row, write

LARGE = 2**28


def large(time, **others):
    return row("ours/fast", LARGE, time, **others)


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ([large(250_000)], [large(257_500)], "slower"),
        ([large(250_000)], [large(240_000)], "faster"),
        ([large(250_000)], [large(251_000)], "same"),
        ([large(250_000)], [large(260_000, samples=[200_000] * 16 + [320_000] * 16)], "too noisy"),
        ([large(250_000)], [large(900_000, samples=[800_000, 900_000, 900_000, 1_000_000])], "slower"),
        ([large(250_000)], [large(900_000, samples=[900_000])], "too noisy"),
        ([large(250_000)], [large(500_000, disturbances=["throttled"]), large(500_000)], "too noisy"),
        ([large(500_000, disturbances=["shared"])], [large(250_000)], "too noisy"),
        ([large(250_000)], [large(250_000), large(1, status="wrong")], "broken"),
        ([large(250_000, disturbances=["shared"])], [large(1, status="error")], "broken"),
        ([large(1, status="wrong")], [large(250_000)], "mended"),
        ([large(1, status="wrong")], [large(1, status="wrong")], "untimed"),
        ([large(250_000)], [large(1, status="skipped")], "untimed"),
        ([row("ours/fast", 10, 4000, fits_in_l2=True)], [row("ours/fast", 10, 4600, fits_in_l2=True)], "same"),
        ([row("ours/fast", 10, 4000, fits_in_l2=True)], [row("ours/fast", 10, 6000, fits_in_l2=True)], "slower"),
    ],
)
def test_verdicts(tmp_path, old, new, verdict):
    both = (cases(load(write(tmp_path / "rows.json", rows))) for rows in (old, new))
    assert judged(*both)["verdict"].tolist() == [verdict]


@pytest.mark.parametrize(("new", "status"), [(large(200_000), 0), (large(300_000), 1), (large(1, status="wrong"), 1)])
def test_only_a_regression_exits_with_1(tmp_path, new, status):
    done = report("compare", write(tmp_path / "old.json", [large(250_000)]), write(tmp_path / "new.json", [new]))
    assert (done.returncode, done.stderr if new["status"] == "ok" else "") == (status, "")


def test_a_uniform_slowdown_of_a_real_file_is_caught():
    old = cases(load(*published("h200/timer.json")))
    assert not judged(old, old)["verdict"].isin(["slower", "faster"]).any()
    rows = judged(old, old.assign(time_us=old["time_us"] * 1.03))
    assert (rows[rows["n"] >= 2**26]["verdict"] == "slower").mean() > 0.95


def test_unmatched_rows_and_other_hardware_are_named(tmp_path):
    old = write(tmp_path / "old.json", [row("ours/1", 10, 1000)], cub="3.0.1")
    new = write(tmp_path / "new.json", [row("ours/2", 10, 9000)], cub="3.2.0", gpu={"name": "Other"})
    done = report("compare", old, new)
    assert done.returncode == 0
    for text in (f"Only in OLD, {old}:\n  ours/1/", f"Only in NEW, {new}:\n  ours/2/", "CUB: 3.0.1 against 3.2.0"):
        assert text in done.stdout
    for text in ("hardware differs", "GPU: Synthetic against Other", "no times were compared"):
        assert text in done.stderr


@pytest.mark.parametrize(("seed", "listed"), [(1, True), (2, False)])
def test_changed_outputs_are_information(tmp_path, seed, listed):
    claims = IMPLEMENTATIONS | {"ours/1": {"determinism": "gpu_to_gpu"}, "ours/2": {"determinism": "run_to_run"}}
    files = [
        write(
            tmp_path / f"{bits}.json",
            [row(f"ours/{i}", 10, 1000, output_hash=bits if i < 3 else "cc") for i in (1, 2, 3)],
            implementations=claims,
            seed=file_seed,
        )
        for bits, file_seed in (("aa", 1), ("bb", seed))
    ]
    done = report("compare", *files)
    after = done.stdout.partition("The output hash differs in 2 of 3 cases.")[2]
    assert (done.returncode, bool(after), "ours/1" in after, "ours/2" in after) == (0, True, listed, False)


def test_error_rates_count_every_ordered_pair(tmp_path):
    files = [load(write(tmp_path / f"{i}.json", [large(time)])) for i, time in enumerate([250_000, 250_000, 262_500])]
    assert error_rates(files, "-")["Synthetic"].tolist() == [
        "3, 1",
        "66.67% (4 of 6)",
        "33.33% (2 of 6)",
        "66.67% (4 of 6)",
        "",  # no case has exactly 2^24 elements
    ]
