"""A failure comes with the shell command that repeats it."""

import subprocess

import numpy as np
import pytest
from conftest import BUILD


def failures(stdout):
    """Each failure's line, with its command."""
    lines = stdout.splitlines()
    return [(lines[i - 1], line.removeprefix("  repeat: ")) for i, line in enumerate(lines) if "  repeat: " in line]


def assert_repeats(failure, folder=None):
    again = subprocess.run(failure[1], shell=True, cwd=folder, capture_output=True, text=True, check=False)
    assert (again.returncode, failures(again.stdout)) == (1, [failure])
    assert again.stdout.splitlines()[-1].startswith("0 ok")


@pytest.mark.parametrize(
    "arguments",
    [
        "verify --impl broken/drops_last,cpu/std --op dot,sum --size 999 --offset 3 --seed 77 --runs 3",
        "run --impl broken/low_precision --op sum --type f64 --data cancelling:1e5 --size 500 --budget 0.01",
        "run --impl broken/goes_wrong_later --op sum --size 50 --benchmark_min_time=5x",
        "run --impl fatal/hangs --op sum --size 10 --timeout 0.3",
    ],
)
def test_the_command_repeats_just_that_case(broken, arguments):
    assert_repeats(failures(broken(arguments).stdout)[-1])


def test_awkward_paths_are_quoted_and_stay_out_of_the_file(tmp_path):
    (tmp_path / "Ada's $bench").symlink_to(BUILD / "sumscan_broken")
    data = tmp_path / "it's *my* data.npy"
    np.save(data, np.arange(100.0))
    command = ["./Ada's $bench", "verify", "--impl", "broken/drops_last", "--input", data, "--out", "out.json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert_repeats(failures(done.stdout)[0], tmp_path)
    assert str(tmp_path) not in (tmp_path / "out.json").read_text()


def test_hundreds_of_failures_do_not_flood_the_terminal(broken):
    run = broken("verify --impl broken/drops_last,broken/writes_nothing --type i32,f32 --size 2..2^15")
    assert [line.split("/")[1] for line, _ in sorted(failures(run.stdout))] == 3 * ["drops_last"] + 3 * [
        "writes_nothing"
    ]
    assert (len(run.rows), len(run.stdout.splitlines())) == (240, 15)
    assert "broken/writes_nothing failed in 117 more cases" in run.stdout
