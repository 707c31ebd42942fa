import pandas as pd
import pytest
from command import drawn
from manual_tables.summaries import agreement
from sumscan_report.results import load
from sumscan_report.study import pareto_front
from synthetic import published


def test_the_pareto_front_leaves_out_what_is_beaten_in_both():
    points = pd.DataFrame(
        [("fast", 10, 100), ("beaten", 9, 200), ("tied", 10, 150), ("exact", 8, 0.5), ("slow", 1, 0.5)],
        columns=["impl", "gb_per_s", "ulps"],
    )
    assert pareto_front(points)["impl"].tolist() == ["fast", "exact"]


@pytest.mark.parametrize(
    ("arguments", "figures"),
    [
        ("--size 100,1000,10000", {"error_by_size", "determinism", "verdicts"}),
        ("--size 3000 --data cancelling:1e0,cancelling:1e9", {"error_by_condition_3000", "determinism", "verdicts"}),
        ("--size 0,1 --data nan,ones,overflow", {"determinism", "verdicts"}),
        ("--size 100 --type i32", {"verdicts"}),
    ],
)
def test_a_study_gets_the_figures_that_it_has_rows_for(sumscan, arguments, figures):
    run = sumscan("run --impl cpu/sequential,cpu/std --op sum,inclusive_scan --runs 3", arguments)
    assert set(drawn(run.path)) == figures


def test_the_published_gpus_agree_wherever_that_is_claimed():
    table = agreement([load(path) for path in published("*/accuracy.json")], "").set_index("claim")
    for claim in ("gpu_to_gpu", "any_order"):
        assert table["with the same bits"][claim] == table["cases"][claim] > 0
