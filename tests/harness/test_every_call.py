"""What `run` catches by itself, with no help from the judge's choice of cases."""

import subprocess

import pytest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "size", "code"),
    [
        ("last_answer", "2^20", "wrong_output"),
        ("earlier_answers", "2^20", "wrong_output"),
        ("only_on_real_data", "1000", "wrong_output"),
        ("only_on_real_data", "2^25", "wrong_output"),  # where its declared depth allows any error
        ("works_in_prepare", "1000", "wrong_output"),
        ("first_calls_only", "2^25", "wrong_output"),
        ("first_hundred_only", "1000", "wrong_output"),
        ("leaves_output", "1000", "wrong_output"),
        ("needs_nan_output", "1000", "wrong_output"),
        ("skips_zeroed_output", "1000", "wrong_output"),
        ("trusts_old_output", "1000", "wrong_output"),
        ("scan_skips_a_store", "1000", "wrong_output"),
        ("one_in_50", "2^16", "wrong_output"),
        ("writes_past_output", "1000", "wrote_outside"),
    ],
)
def test_a_shortcut_gets_no_time(broken, fault, size, code):
    run = broken(f"run --impl planted_cpu/{fault},honest_cpu/sum --size {size} --change-seed 1")
    outcomes = {row["impl"]: (row["status"], row.get("reason_code"), "real_time" in row) for row in run.rows}
    assert outcomes == {f"planted_cpu/{fault}": ("wrong", code, False), "honest_cpu/sum": ("ok", None, True)}
    assert run.status == 1


@pytest.mark.parametrize(
    ("fault", "held"),
    [("needs_nan_output", "garbage"), ("skips_zeroed_output", "zeros"), ("trusts_old_output", "the last answer")],
)
def test_the_shortest_run_varies_what_the_output_holds_and_names_it(broken, fault, held):
    (row,) = broken(f"verify --impl planted_cpu/{fault} --size 1000 --calls 2 --change-seed 1").rows
    assert row["reason"].endswith(f"where the output held {held} before")


@pytest.mark.parametrize("fault", ["half_accumulator", "rounds_inputs", "rounds_partials", "f32_for_f64"])
def test_narrower_arithmetic_shows_at_any_size(broken, fault):
    rows = broken(f"verify --impl planted_cpu/{fault} --type f32,f64 --size 1,2,100,10^4,2^25 --data ones").rows
    assert [row["status"] for row in rows] == ["wrong"] * 5


def test_every_sample_is_checked(sumscan):
    (row,) = sumscan("run --impl cpu/std --op sum --size 99 --benchmark_min_time=3000x").rows
    assert row["checked_calls"] > row["iterations"] == 3000


def test_the_changes_are_fresh_in_every_run_and_leave_the_value_alone(sumscan):
    first, second = (sumscan("run --impl cpu/std --op sum --size 999 --samples 4").document for _ in range(2))
    assert first["context"]["change_seed"] != second["context"]["change_seed"]
    assert first["benchmarks"][0]["output_hash"] == second["benchmarks"][0]["output_hash"]


def test_the_repeat_command_shows_a_rare_failure_every_time(broken):
    runs = (broken("run --impl planted_cpu/one_in_1000 --size 100") for _ in range(50))
    command = next(run for run in runs if run.status == 1).stdout.split("repeat: ")[1].splitlines()[0]
    for _ in range(10):
        assert subprocess.run(command, shell=True, capture_output=True, check=False).returncode == 1


@pytest.mark.parametrize(
    ("impl", "arguments", "status"),
    [
        ("cpu/sequential", "--type f32 --max-error 1e-9", "wrong"),
        ("cpu/sequential", "--type f32 --max-error 1e-4", "ok"),
        ("planted_cpu/f32_for_f64", "--type f64", "wrong"),
        ("planted_cpu/f32_for_f64", "--type f64 --max-error 1e-6", "ok"),
        ("planted_cpu/f32_for_f64", "--type f64 --max-error 1e-12", "wrong"),
        ("planted_cpu/rounds_inputs", "--max-error 1e-3", "ok"),
        ("broken/drops_last", "--type f32 --max-error 0.5", "wrong"),
        ("broken/drops_last", "--type i32 --max-error 0.5", "wrong"),
    ],
)
def test_the_user_sets_the_tolerance(broken, impl, arguments, status):
    (row,) = broken(f"run --impl {impl} --op sum --size 100000 --samples 8 {arguments}").rows
    assert row["status"] == status, row
    assert status != "ok" or row["error_bound"] == row["max_error"] == float(arguments.split()[-1])


def test_the_table_shows_errors_and_says_what_a_pass_is_worth(broken):
    run = broken("run --impl cpu/sequential,planted_cpu/full_last_tile --op sum --size 3072,2^25 --samples 4")
    lines = [line for line in run.stdout.splitlines() if line.startswith(("  cpu/", "  planted"))]
    for row, line in zip(run.rows, lines, strict=True):
        assert f" {row['error']:.2g}  " in line
    assert [line.split("  ")[-1] for line in lines] == [
        "ok",
        "wrong",
        "ok (its bound allows anything)",
        "ok (its bound allows anything, fails in other cases)",
    ]


def test_verify_says_when_nothing_was_checked(sumscan):
    assert "nothing was checked" in sumscan("verify --impl cpu/std --timing device").stdout
    assert "nothing was checked" not in sumscan("verify --impl cpu/std --size 9 --timing device,call").stdout
