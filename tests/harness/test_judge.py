"""`sumscan judge` on the CPU: it must fail every planted fault, and pass everything honest."""

import csv
import json
import os
import re
import subprocess

import pytest
from conftest import BUILD, ROOT

SMALL = "--max-size 2^18"
GIANT = {"planted_cpu/int_count": 2**31, "planted_cpu/unsigned_count": 2**32}
LARGE = {"planted_cpu/few_totals", "planted_cpu/one_tile_too_many"}
# Data that shows each of these faults.
HARD_DATA = {
    "max_from_zero": "negative",
    "min_pads_with_zero": "positive",
    "max_from_lowest_finite": "lowest",
    "max_from_minus_int_max": "lowest",
    "no_index_of_infinity": "lowest",
    "no_index_of_highest": "highest",
    "compares_as_doubles": "near_highest",
    "last_nan": "nans",
    "divides_by_gates": "small_gates",
    "divides_by_gates_f64": "tiny_gates",
    "clamps_products": "growing_gates",
}


def verdicts(run):
    return {entry["impl"]: entry for entry in json.loads(run.stdout)}


@pytest.mark.slow
def test_every_planted_fault_fails_and_its_command_shows_it(broken):
    found = verdicts(broken(f"judge --impl planted_cpu/*,broken/* --json {SMALL}"))
    assert len(found) >= 64
    assert {name for name, entry in found.items() if entry["verdict"] != "fail"} == GIANT.keys() | LARGE
    for entry in found.values():
        if entry["verdict"] == "fail":
            again = subprocess.run(entry["repeat"], shell=True, capture_output=True, check=False)
            assert again.returncode == 1, entry


def test_a_write_to_a_small_input_shows_though_later_changes_cover_it(broken):
    for seed in range(10):
        (row,) = broken(f"verify --impl planted_cpu/writes_to_input --size 3 --calls 20000 --change-seed {seed}").rows
        assert row.get("reason_code") == "changed_input", seed


@pytest.mark.slow
def test_a_count_in_32_bits_fails(broken):
    found = verdicts(broken(f"judge --impl {','.join(GIANT)} --json"))
    if any("out_of_memory" in entry["reason"] for entry in found.values()):
        pytest.skip("needs 5 GB of memory")
    for name, limit in GIANT.items():
        assert (found[name]["verdict"], limit <= found[name]["n"] < 1.01 * limit) == ("fail", True)
        assert found[name]["faults"][0]["kind"] == "32_bit_index"


@pytest.mark.slow
def test_every_power_of_two_and_the_largest_size_are_tried(broken):
    found = verdicts(broken(f"judge --impl {','.join(LARGE)},planted_cpu/one_too_many --json"))
    few_totals = found.pop("planted_cpu/few_totals")
    assert (few_totals["trial"], 1024 * 97_656 < few_totals["n"] < 2**28) == ("every power of two", True)
    assert {name: (entry["trial"], entry["n"]) for name, entry in found.items()} == {
        "planted_cpu/one_too_many": ("the largest size", 77_777),
        "planted_cpu/one_tile_too_many": ("the largest size", 12_345_000),
    }


def test_a_verdict_says_which_sizes_it_covers(broken):
    run = broken("judge --impl choosy_cpu/* --json")
    only_one, whole_tiles = json.loads(run.stdout)
    assert (run.status, "; only size 1;" in only_one["reason"]) == (0, True)
    assert "; sizes 64 to 1234560 with gaps, such as 65;" in whole_tiles["reason"]
    (sizes,) = whole_tiles["sizes"]
    assert (sizes["op"], sizes["smallest"], sizes["largest"]) == ("sum", 64, 1_234_560)
    passed = {row["n"].bit_length() for row in run.rows if row["status"] == "ok" and "whole_tiles" in row["impl"]}
    assert passed == set(range(7, 22))


@pytest.mark.parametrize(("fault", "data"), HARD_DATA.items())
def test_an_operations_own_data_shows_a_fault_with_every_seed(broken, fault, data):
    op = "linear_recurrence" if data.endswith("gates") else "min,max,argmin,argmax"
    for seed in range(3):
        flags = f"--op {op} --type i32,i64,f32,f64 --size 4097 --max-depth 320 --calls 0 --seed {seed} --data {data}"
        (row,) = broken(f"verify --impl planted_cpu/{fault} {flags}").rows
        assert row["reason_code"] == "wrong_output", seed


def test_a_scan_of_pairs_passes_and_its_verdict_names_the_gates_that_overflow_it(broken):
    (entry,) = verdicts(broken("judge --impl honest_recurrence_cpu/* --type f32 --json --max-size 2^12")).values()
    assert entry["verdict"] == "pass", entry
    assert {words for words in entry["left_out"] if "gates" in words} == {
        "runaway_gates data (overflow)",
        "swelling_gates data (overflow)",
    }


def test_a_kernel_that_only_a_capture_ends_is_not_blamed(broken):
    run = broken("run --impl pretended/exits_when_captured,cpu/std --op sum --type i32 --size 9,99 --samples 4")
    assert [row["status"] for row in run.rows] == ["ok"] * 4
    assert run.stderr.count("cannot be captured") == 1


def test_catch_faults_counts_a_subset_and_fails_on_an_escape(tmp_path):
    command = [ROOT / "scripts/catch-faults", tmp_path / "faults.csv", "--runs", "2", "--jobs", "2"]
    names = ["--impl", "planted_cpu/*_output", "--impl", "choosy_cpu/only_one"]
    done = subprocess.run([*command, *names], env=os.environ | {"SUMSCAN_BUILD": str(BUILD)}, check=False)
    with (tmp_path / "faults.csv").open() as file:
        caught = {row["impl"]: row["caught"] for row in csv.DictReader(file)}
    assert (done.returncode, caught.pop("choosy_cpu/only_one"), list(caught.values())) == (1, "0", ["2"] * 5)


def test_one_wrong_call_in_a_thousand_fails_every_time(broken):
    for seed in range(20):
        assert broken(f"judge --impl planted_cpu/one_in_1000 --max-size 2^12 --seed {seed}").status == 1, seed


def test_the_smallest_failing_case_is_given(broken):
    found = verdicts(broken(f"judge --impl planted_cpu/full_last_tile,planted_cpu/estimates --json {SMALL}"))
    assert {name: entry["n"] for name, entry in found.items()} == {
        "planted_cpu/estimates": 100_000,
        "planted_cpu/full_last_tile": 3072,
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        "--impl cpu/[st]*,honest_cpu/*,=valid/*,study/reference --op sum --type f32 --layout flat",
        "--impl cpu/openmp --op sum --type i32 --layout rows",
        "--impl cpu/std --op dot,argmin --type f64,bf16",
        "--impl honest_search_cpu/* --op argmax --type f32",
        "--impl cpu/sequential --op exclusive_scan --type f32 --layout flat",
    ],
)
def test_honest_implementations_pass(broken, arguments):
    run = broken(f"judge --json {SMALL} {arguments}")
    assert run.status == 0, run.stdout + run.stderr
    for entry in verdicts(run).values():
        assert (entry["verdict"], entry["checked_calls"] > 10_000) == ("pass", True)
        assert 0 <= entry["worst_error"] < 1e-4
        assert all(speed["library"].startswith("cpu/") and speed["vs_library"] > 0 for speed in entry["speeds"])


def test_there_is_one_line_for_each_and_the_rows_are_kept(broken):
    run = broken(
        f"judge --impl cpu/std,broken/writes_past_end,cub/default,cublas/default --op sum --type i32 {SMALL}",
        CUDA_VISIBLE_DEVICES="",
    )
    lines = run.stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [
        ["pass", "cpu/std"],
        ["fail", "broken/writes_past_end"],
        ["untested", "cub/default"],
        ["untested", "cublas/default"],
    ]
    assert re.search(r"worst error 0; the same bits on every run; [\d.]+x the speed of cpu/.*--max-size", lines[0])
    assert (run.status, "the emulator cannot" in lines[2]) == (1, True)
    assert [entry["verdict"] for entry in run.document["context"]["verdicts"]] == [line.split()[0] for line in lines]
    assert {row["status"] for row in run.rows} == {"ok", "wrong", "skipped"}


def test_the_seed_is_fresh_printed_and_decides_the_cases():
    def judged(flags):
        words = f"judge --impl planted_cpu/drops_nan {SMALL} --out - {flags}".split()
        run = subprocess.run([BUILD / "sumscan_broken", *words], capture_output=True, text=True, check=False)
        return re.search(r"--seed (\d+)", run.stderr)[1], [row["name"] for row in json.loads(run.stdout)["benchmarks"]]

    first, second = judged(""), judged("")
    assert first[0] != second[0]
    assert first[1] != second[1]
    assert judged(f"--seed {first[0]}") == first


def test_a_declared_depth_cannot_widen_the_tolerance_but_the_user_can(broken):
    assert broken("run --impl planted_cpu/slightly_off --size 2^17 --samples 4 --out -").status == 0
    assert broken(f"judge --impl planted_cpu/slightly_off {SMALL}").status == 1
    assert broken(f"judge --impl planted_cpu/slightly_off --max-error 2e-3 {SMALL}").status == 0


@pytest.mark.parametrize(("impl", "code"), [("fatal/segfaults", "crashed"), ("fatal/hangs", "hung")])
def test_a_crash_or_a_hang_fails(broken, impl, code):
    (entry,) = verdicts(broken(f"judge --impl {impl} --timeout 1 --json")).values()
    assert (entry["verdict"], entry["reason_code"]) == ("fail", code)


@pytest.mark.parametrize(("impl", "cause"), [("study/refuses", "not today"), ("study/poses_as_ceiling", "ceiling")])
def test_a_kernel_that_gives_no_answer_is_untested(broken, impl, cause):
    run = broken(f"judge --impl {impl} --max-size 99 --json")
    (entry,) = verdicts(run).values()
    assert (run.status, entry["verdict"], cause in entry["reason"]) == (1, "untested", True)


@pytest.mark.parametrize(
    "arguments", ["", "--impl nonsense", "--impl cpu/std --op product", "--impl cpu/std --items 5"]
)
def test_bad_usage(sumscan, arguments):
    assert sumscan(f"judge {arguments}").status == 2


def test_a_missing_sanitizer_is_named():
    command = [BUILD / "sumscan", "judge", "--impl", "cpu/std", "--sanitize"]
    done = subprocess.run(command, env=os.environ | {"PATH": "/"}, capture_output=True, text=True, check=False)
    assert (done.returncode, "compute-sanitizer" in done.stderr) == (2, True)
