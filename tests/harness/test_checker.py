"""The checker must catch every planted defect, and pass every valid order."""

import pytest

DEFECTS = {
    "drops_last": "expected",
    "writes_nothing": "index 0",
    "writes_nan": "got nan",
    "writes_past_end": "wrote outside the output",
    "writes_before_start": "wrote outside the output",
    "overruns_workspace": "wrote outside the workspace",
    "changes_input": "changed the input at index 500",
    "narrow_accumulator": "expected",
    "low_precision": "on data whose sums are exact",
    "caches_answer": "on data whose sums are exact",
    "goes_wrong_later": "expected",
    "needs_prepare_every_call": "index 0",
    "false_determinism": "claims determinism",
    "drops_tail": "expected",
    "reads_past_end": "expected",
    "half_unwritten": "index 500",
    "adds_raw_terms": "expected",
    "folds_odd_lengths_badly": "expected",
}


@pytest.mark.parametrize(("defect", "reason"), DEFECTS.items())
def test_defect_is_wrong_and_gets_no_time(broken, defect, reason):
    run = broken(f"run --impl broken/{defect} --type i32,i64,f32,f64 --size 1000 --samples 4")
    assert run.status == 1
    assert run.rows
    for row in run.rows:
        assert row["status"] == "wrong", row["name"]
        assert reason in row["reason"]
        assert "real_time" not in row
        assert row["reason"] in run.stdout


def test_every_planted_defect_is_tested(broken):
    listed = {line.removeprefix("broken/") for line in broken("list --impl broken/*").stdout.splitlines()}
    assert listed == {*DEFECTS, "throws"}


@pytest.mark.slow
def test_one_dropped_element_shows_among_fifty_million_and_valid_orders_pass(broken):
    run = broken("verify --impl broken/drops_last,cpu/*,=valid/* --op sum --data normal --size 5e7 --calls 0")
    statuses = {row["impl"]: row["status"] for row in run.rows}
    assert statuses.pop("broken/drops_last") == "wrong"
    assert list(statuses.values()) == ["ok"] * 4


def test_a_failure_costs_only_its_own_rows(broken):
    run = broken("verify --impl broken/throws,broken/writes_past_end,broken/changes_input,cpu/std --op sum --size 9")
    assert run.status == 1
    assert [row["status"] for row in run.rows] == ["wrong", "error", "wrong", "ok"]
    assert run.rows[1]["reason"] == "gave up"


def test_an_infinite_error_is_still_strict_json(broken):
    (row,) = broken("verify --impl broken/writes_nan --op sum --size 10").rows
    assert row["error"] is None


@pytest.mark.slow
def test_cpu_implementations_pass_at_the_edges(sumscan):
    run = sumscan("verify --suite edges --impl cpu/*")
    assert run.status == 0
    assert {row["status"] for row in run.rows} == {"ok"}
    assert {row["op"] for row in run.rows} == run.document["context"]["operations"].keys()
    assert len({row["type"] for row in run.rows}) == 7


def test_classic_workloads_have_their_known_answers(sumscan):
    rows = sumscan("verify --suite classic --impl cpu/sequential").rows
    value = {row["data"]: row["value"] for row in rows}
    assert value["harmonic"] == pytest.approx(3.289867, abs=1e-3)  # a plain f32 loop loses the smallest terms
    assert value["ones"] == 300000
    assert value["ramp"] == 120
