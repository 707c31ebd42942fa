"""A kernel that crashes or hangs costs its own rows. The `fatal` ones do so at even sizes."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, journalled_rows, read_strictly, wait_until

SUM = "run --op sum --samples 12"


def worker_of(process):
    def children():
        return subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, check=False).stdout

    wait_until(children)
    return int(children())


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.parametrize(
    ("fate", "cause"),
    [
        ("segfaults", "Segmentation fault"),
        ("aborts", "Aborted"),
        ("exits", "exited with status 0"),
        ("crashes_while_timed", "Segmentation fault"),
        ("hangs", "timed out after 1 s"),
    ],
)
def test_only_its_own_row_is_lost(broken, fate, cause):
    run = broken(f"{SUM} --impl cpu/std,fatal/{fate},=valid/* --size 9,10,11 --timeout 1")
    (lost,) = (row for row in run.rows if row["status"] != "ok")
    assert (lost["impl"], lost["n"], lost["status"], cause in lost["reason"]) == (f"fatal/{fate}", 10, "error", True)
    assert (run.status, len(run.rows), run.document["context"]["complete"]) == (1, 9, True)


def test_several_crashes_in_one_problem_without_a_result_file():
    arguments = f"{SUM} --impl fatal/aborts,fatal/segfaults,cpu/std --size 10"
    done = subprocess.run([BUILD / "sumscan_broken", *arguments.split()], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 ok, 0 wrong, 2 errors, 0 skipped")


def test_a_kernel_that_always_hangs_is_given_up(broken):
    run = broken(f"{SUM} --impl fatal/hangs,cpu/std --size 2..2^10 --timeout 0.5")
    reasons = [row["reason"].split()[0] for row in run.rows if row["impl"] == "fatal/hangs"]
    assert reasons == ["hung:"] * 3 + ["not"] * 7
    assert [row["status"] for row in run.rows if row["impl"] == "cpu/std"] == ["ok"] * 10


@pytest.mark.parametrize("calls", ["--benchmark_min_time=4x --runs 50", "--benchmark_min_time=50x"])
def test_the_timeout_is_for_one_call_and_not_for_a_case(broken, calls):
    assert broken(f"run --impl slow/20ms --op sum --size 10 --timeout 0.5 {calls}").status == 0


def test_the_worker_dies_with_its_supervisor(start):
    process = start(f"{SUM} --impl fatal/hangs --size 10")
    worker = worker_of(process)
    process.kill()
    wait_until(lambda: is_gone(worker), seconds=5)


@pytest.mark.parametrize("request_to_stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_every_process_ends_a_hang_and_blames_nobody(start, tmp_path, request_to_stop):
    process = start(f"{SUM} --impl fatal/hangs --size 9,10")
    wait_until(lambda: journalled_rows(tmp_path / "out.json"))
    os.killpg(process.pid, request_to_stop)
    assert process.wait(timeout=10) == 130
    assert [row["status"] for row in read_strictly(tmp_path / "out.json")["benchmarks"]] == ["ok"]


def test_in_process_a_crash_reaches_the_debugger_and_the_journal_keeps_the_rest(broken):
    arguments = f"{SUM} --impl fatal/segfaults --size 9,10"
    assert broken(arguments, "--in-process").status == -signal.SIGSEGV
    run = broken(arguments, "--resume")
    assert ([row["status"] for row in run.rows], "1 rows are finished" in run.stderr) == (["ok", "error"], True)


def test_the_worker_gets_every_core_when_openmp_binds_threads(sumscan):
    run = sumscan(f"{SUM} --impl cpu/std --size 9", OMP_PROC_BIND="true", OMP_DISPLAY_ENV="true")
    supervisors, workers = (line for line in run.stderr.splitlines() if "OMP_PLACES" in line)
    assert workers == supervisors
