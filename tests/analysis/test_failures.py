"""What the judge found is shown wherever an implementation is."""

import pandas as pd
import pytest
import sumscan_report
from command import new_axes, report
from manual_tables.documents import refreshed
from sumscan_report.figures import determinism
from sumscan_report.results import load
from synthetic import IMPLEMENTATIONS, as_rows, failed, row, write

MARK = "wrong in 1 case"


@pytest.fixture
def flawed(tmp_path):
    """ours/fast is the fastest at sums, and wrong in one dot."""
    rows = [row("peer/default", n, 4000, error=2.5e-7, error_bound=0.99) for n in (10, 20)]
    rows += [row("ours/fast", n, 1000, error_bound=1) for n in (10, 20)]
    return write(tmp_path / "a.json", [*rows, failed("ours/fast", 30, "wrong", "too_fast", op="dot")])


def test_a_table_shows_errors_loose_bounds_and_failures_that_were_filtered_out(flawed):
    rows = as_rows(report("table", flawed, "--op", "sum", "--size", "10", "--format", "csv"))
    assert [(entry["error"], entry["impl_failures"], entry["caveats"]) for entry in rows] == [
        ("2.5e-07", "", ""),
        ("1e-08", MARK, "its error bound allows anything"),
    ]
    for form in ("markdown", "latex"):
        text = report("table", flawed, "--quoted", "--format", form).stdout
        assert all(part in text for part in ("2.5e-07", MARK, "error bound allows anything"))


def test_legends_comparisons_citations_and_the_docs_mark_a_failure(flawed, tmp_path):
    report("plot", flawed, "--op", "sum", "--format", "svg", "--out", tmp_path)
    marked = [f"ours/fast ({MARK})" in path.read_text() for path in tmp_path.glob("*.svg")]
    assert marked == [True] * 5
    assert report("compare", flawed, flawed).stdout.count(f"[{MARK}]") == 2
    assert f"ours/fast failed its checks ({MARK}). In 2 cases the error bound" in report("cite", flawed).stdout
    (tmp_path / "page.md").write_text("<!-- table: ratios ours/fast a.json -->\n<!-- end -->\n")
    assert f"ours/fast failed its checks in a.json on Synthetic: {MARK}." in refreshed(tmp_path / "page.md")


def test_crashes_and_unknown_codes_count_but_cases_that_were_not_run_do_not(tmp_path):
    rows = [failed("a/crashes", n, "error", "crashed") for n in (1, 2, 2)]
    rows += [failed("a/crashes", 3, "wrong", "novel"), failed("a/waited", 1, "error", "not_tried")]
    results = load(write(tmp_path / "a.json", [*rows, failed("a/skips", 1, "skipped", "refused")]))
    assert results.failures == {"a/crashes": "wrong in 1 case, error in 2 cases"}
    assert results.timed.empty


def test_the_judge_s_verdict_marks_an_implementation_without_a_wrong_row(tmp_path):
    verdicts = [{"impl": "a/races", "verdict": "fail"}, {"impl": "a/sound", "verdict": "pass"}]
    path = write(tmp_path / "a.json", [row(entry["impl"], 1, 9) for entry in verdicts], verdicts=verdicts)
    assert load(path).failures == {"a/races": "failed by the judge"}


@pytest.mark.parametrize(
    "cause",
    [{"reason_code": "not_repeatable", "reason": "in other words"}, {"reason": "claims determinism, but 9 runs gave"}],
    ids=["by_code", "released"],
)
def test_the_determinism_figure_shows_the_claim_for_each_operation(tmp_path, cause):
    claims = {"a/b": {"determinism": "run_to_run", "determinism_except": ["inclusive_scan"]}}
    study = {"runs": 9, "distinct_outputs": 3}
    rows = [row("a/b", 10, 1000, op="inclusive_scan", **study), row("a/b", 10, 1, status="wrong", **study, **cause)]
    axes = determinism(sumscan_report.load(write(tmp_path / "a.json", rows, implementations=claims)), new_axes())
    assert [label.get_text() for label in axes.child_axes[0].get_yticklabels()] == ["claims none", "claims run_to_run"]
    allowed, broken = 1, 2
    assert axes.collections[0].get_array().tolist() == [[allowed, None], [None, broken]]


def test_compare_expects_the_same_bits_only_where_they_are_claimed_and_names_the_projects(tmp_path):
    claims = IMPLEMENTATIONS | {"a/b": {"determinism": "gpu_to_gpu", "determinism_except": ["dot"]}}
    files = [
        write(
            tmp_path / f"{bits}.json",
            [row("a/b", 10, 1000, op=op, output_hash=bits) for op in ("sum", "dot")],
            implementations=claims,
            project={"name": "mine", "commit": bits, "dirty": False, "flags": "-O3"},
        )
        for bits in ("aa", "bb")
    ]
    before, _, after = report("compare", *files).stdout.partition("These claim the same bits")
    assert ("a/b/sum" in after, "a/b/dot" in after) == (True, False)
    assert "project's commit: aa against bb" in before


def test_the_table_of_faults_counts_by_trial_and_names_what_got_away(tmp_path):
    fields = ["impl", "idea", "processor", "runs", "caught", "caught_by"]
    faults = [
        ("fault/racy", "Races", "gpu", 20, 17, "the race hunt, beside other work"),
        ("fault/stale", "Keeps its last answer", "gpu", 20, 20, "edges, in a timed call"),
        ("fault/short", "Drops one", "gpu", 20, 20, "edges, on exact data"),
        ("cpu_fault/short", "Drops one", "cpu", 20, 20, "edges, on exact data"),
    ]
    pd.DataFrame(faults, columns=fields).assign(gpu="G").to_csv(tmp_path / "faults.csv", index=False)
    (tmp_path / "page.md").write_text("<!-- table: faults_by_trial faults.csv -->\n<!-- end -->\n")
    assert refreshed(tmp_path / "page.md").splitlines()[3:-1] == [
        "| edges | 2 | Keeps its last answer | 40 of 40 | – |",
        "| the race hunt | 1 | Races | 17 of 20 | racy |",
    ]
