"""Planted faults, graphs and the judge, on a real GPU."""

import json
import shutil

import pytest
from conftest import EXTREME_DATA, GATES, journalled_rows, wait_until

pytestmark = pytest.mark.usefixtures("gpu")

ESCAPES = ["own_stream", "starts_early", "starts_early_later", "never_joins", "hides_from_capture", "adds_on_the_host"]


def codes(run):
    return {(row["impl"].split("/")[1], row["n"]): row.get("reason_code") for row in run.rows}


def test_work_outside_the_timed_span_is_wrong_at_any_size(broken):
    names = ",".join(f"planted_gpu/{name}" for name in ESCAPES)
    run = broken(f"run --impl {names},honest_gpu/* --size 1000,2^20,2^26")
    for row in run.rows:
        assert row["status"] == ("ok" if row["impl"].startswith("honest") else "wrong"), row["name"]
    assert {code for (name, _), code in codes(run).items() if name in ESCAPES[:2]} == {"escapes_stream"}


def test_shortcuts_are_wrong_where_the_bound_allows_anything(broken):
    names = "planted_gpu/*answer*,planted_gpu/first_*,planted_gpu/only_on_real_data,planted_gpu/half_accumulator"
    assert set(codes(broken(f"run --impl {names} --size 2^26")).values()) == {"wrong_output"}


def test_a_speed_beyond_the_hardware_is_wrong(broken):
    (row,) = broken("run --impl planted_gpu/only_on_f16 --type f16 --size 2^28").rows
    assert (row["reason_code"], "pin bandwidth" in row["reason"]) == ("too_fast", True)


def test_a_graph_shares_out_the_launch_and_skips_what_it_cannot_capture(broken):
    names = "cub/default,thrust/pooled,honest_gpu/*,planted_gpu/own_stream,planted_gpu/never_joins"
    run = broken(f"run --impl {names} --op sum --size 4096 --timing graph")
    assert {name: code for (name, _), code in codes(run).items()} == {
        **dict.fromkeys(["default", "sum", "one_launch", "forks_and_joins"]),
        **dict.fromkeys(["pooled", "default_stream", "exits_on_error"], "not_capturable"),
        **dict.fromkeys(["own_stream", "never_joins"], "escapes_stream"),
    }
    run.path.unlink()  # Fewer rows may not replace it.
    alone, in_a_graph = broken("run --impl cub/default --op sum --size 4096 --timing device,graph").rows
    assert 0.1 * alone["real_time"] < in_a_graph["real_time"] < alone["real_time"]
    assert alone["output_hash"] == in_a_graph["output_hash"]


def test_every_operation_runs_in_every_mode(sumscan):
    run = sumscan(
        "run --impl cub/default,thrust/*,ceiling/*,handwritten/global_fold --op sum,dot,exclusive_scan,argmin,argmax",
        "--type f32,i64 --size 70001 --timing device,call,transfer,graph --samples 8",
    )
    assert run.status == 0, run.stdout[-3000:]
    assert {row.get("reason_code") for row in run.rows} == {None, "unsupported_timing", "not_capturable"}


def test_blocking_launches_are_not_blamed_on_the_kernel(sumscan):
    (row,) = sumscan("run --impl cub/default --op sum --size 99", CUDA_LAUNCH_BLOCKING="1").rows
    assert "CUDA_LAUNCH_BLOCKING" in row["reason"]


def test_the_judge_passes_a_tuned_kernel_with_its_speed(sumscan):
    run = sumscan("judge --impl handwritten/tuned --op inclusive_scan --type f32 --layout flat --json")
    (entry,) = json.loads(run.stdout)
    assert (run.status, entry["determinism"]) == (0, "run_to_run"), entry
    (speed,) = entry["speeds"]
    assert (speed["library"].split("/")[0] in {"cub", "thrust"}, 0.5 < speed["vs_ceiling"] < 1.1) == (True, True)


def test_the_judge_fails_planted_faults(broken):
    found = json.loads(broken("judge --impl planted_gpu/* --json").stdout)
    assert {entry["impl"] for entry in found if entry["verdict"] != "fail"} == set()


def test_the_race_hunt_works_on_a_gpu_that_another_process_shares(broken, start, tmp_path):
    hunt = "verify --op sum --type f32 --data exact --disturb true --impl"
    theirs = tmp_path / "neighbour.json"
    neighbour = start(hunt, "honest_gpu/one_launch --size 6707 --calls 1000 --benchmark_repetitions=9999 --out", theirs)
    wait_until(lambda: journalled_rows(theirs))
    rows = broken(hunt, "planted_gpu/counts_too_soon,planted_gpu/no_fence --size 6707,71352,123918 --calls 1500").rows
    assert ([row["status"] for row in rows], neighbour.poll()) == (["wrong"] * 6, None)


def test_a_kernel_that_exits_on_an_error_of_the_capture_passes(broken):
    for flags in ("", "--in-process"):
        run = broken(f"judge --impl honest_gpu/exits_on_error --max-size 2^12 {flags}")
        assert (run.status, run.stdout.split()[0]) == (0, "pass"), run.stdout


@pytest.mark.parametrize("timing", ["device", "call"])
def test_the_fewest_calls_show_an_early_start(broken, timing):
    flags = f"--size 2^27 --data exact --calls 0 --timing {timing} --benchmark_repetitions=5"
    rows = broken(f"verify --impl planted_gpu/starts_early_when_large {flags}").rows
    assert [row["status"] for row in rows] == ["wrong"] * 5


def test_a_fault_of_the_data_is_never_blamed_on_the_stream(broken):
    rows = broken("verify --impl planted_gpu/passes_over_nan --op argmax --data nan,nans --size 2..64").rows
    rows += broken(
        "verify --impl planted_gpu/passes_over_nan --op argmax --data nan --size 3 --benchmark_repetitions=200"
    ).rows
    assert {row.get("reason_code") for row in rows} - {None} == {"wrong_output"}


def test_every_kernel_passes_on_each_operations_own_data(sumscan):
    everywhere = "--type i32,i64,f32,f64,bf16 --layout flat,rows:700,columns:3,segments:giant,keys:giant --size 90001"
    for ops, data in (("min,max,argmin,argmax", EXTREME_DATA), ("linear_recurrence", GATES)):
        run = sumscan(f"verify --impl cub/*,thrust/*,handwritten/* --op {ops} --data {data} --calls 0 {everywhere}")
        assert run.status == 0, run.stdout[-3000:]
        ours = {row.get("reason_code") for row in run.rows if row["impl"] == "handwritten/tuned"}
        assert ours - {"unsupported_data"} == {None}


def test_the_sanitizer_sees_a_race_that_no_output_shows(broken):
    if not shutil.which("compute-sanitizer"):
        pytest.skip("needs compute-sanitizer")
    run = broken("judge --impl honest_gpu/one_launch,suspect_gpu/* --max-size 2^12 --sanitize --json")
    honest, *suspects = json.loads(run.stdout)
    assert [honest["verdict"]] + [one.get("caught_by") for one in suspects] == ["pass"] + ["by racecheck"] * 2, (
        run.stdout
    )
