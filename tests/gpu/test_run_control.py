"""Faults, hangs, neighbours, resuming and reproducing, on a real GPU."""

import re

import pytest
from conftest import journalled_rows, wait_until

pytestmark = pytest.mark.usefixtures("gpu")

FAULTY = "run --impl broken_gpu/illegal_address,cub/default --op sum --size 1000,2000,3000"
STALLING = "run --impl broken_gpu/hangs,cub/default --op sum --size 1000,2000,3000"


def statuses(run):
    return [row["status"] for row in run.rows]


def test_a_device_fault_costs_only_its_own_rows(broken):
    run = broken(FAULTY)
    assert (run.status, statuses(run)) == (1, ["ok", "ok", "error", "ok", "error", "ok"]), run.stderr
    assert "illegal memory access" in run.rows[2]["reason"]
    assert run.document["context"]["complete"]


def test_in_process_a_device_fault_ends_the_run_and_resume_goes_on(broken):
    run = broken(FAULTY, "--in-process")
    finished = run.rows
    assert (run.status, statuses(run), run.document["context"]["complete"]) == (1, ["ok", "ok", "error"], False)
    run = broken(FAULTY, "--resume")
    assert (run.rows[:3], statuses(run)[3:]) == (finished, ["ok", "error", "ok"])


def test_a_kernel_that_hangs_is_killed_and_timed_out_on_resuming(broken, start, tmp_path):
    process = start(STALLING)
    wait_until(lambda: journalled_rows(tmp_path / "out.json"))
    finished = journalled_rows(tmp_path / "out.json")
    process.kill()
    process.wait()
    run = broken(STALLING, "--resume --timeout 3")
    assert (run.rows[:2], statuses(run)[2:]) == (finished, ["error", "ok", "ok", "ok"]), run.stderr
    assert "timed out" in run.rows[2]["reason"]


def test_the_device_is_chosen_or_the_gpus_are_named(sumscan, gpu):
    run = sumscan("verify --impl cub/default --op sum --size 1000 --device 0")
    assert (statuses(run), run.document["context"]["gpu"]) == (["ok"], gpu)
    run = sumscan("verify --device 99")
    assert (run.status, f"0 ({gpu['name']})" in run.stderr) == (2, True)


def test_another_process_on_the_gpu_marks_the_rows(sumscan, start, tmp_path):
    arguments = "run --impl cub/default --op sum --size 2^20 --samples 8"
    alone = sumscan(arguments)
    if not alone.document["context"]["monitored"]:
        pytest.skip("NVML cannot watch this GPU")
    assert "shared" not in alone.rows[0].get("disturbances", [])

    theirs = tmp_path / "neighbour.json"
    start(STALLING, "--out", theirs)
    wait_until(lambda: journalled_rows(theirs))
    run = sumscan(arguments)
    assert "shared" in run.rows[0].get("disturbances", [])
    assert "another process" in run.stdout


def test_a_fresh_file_is_reproduced(sumscan, tmp_path):
    path = tmp_path / "recorded.json"
    sumscan("run --impl handwritten/tuned,cub/default --op sum,inclusive_scan --size 2^24,2^26 --out", path)
    run = sumscan("reproduce", path)
    assert (run.status, "The environment is the same" in run.stdout) == (0, True), run.stdout
    assert re.search(r"Ratios: [34] reproduced", run.stdout), run.stdout
