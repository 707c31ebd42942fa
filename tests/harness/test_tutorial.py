"""The tutorial's files and commands, as they are written there."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BUILD, ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text()
STEPS = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def follow(tmp_path, emulator):
    """Runs a step in a folder that looks like the reader's checkout."""
    for name, target in {"build": BUILD.resolve(), "examples": ROOT / "examples", ".venv": Path(sys.prefix)}.items():
        (tmp_path / name).symlink_to(target)
    for name, code in re.findall(r"Save this as `(.*?)`:\s+```cpp\n(.*?)```", PAGE, re.DOTALL):
        (tmp_path / name).write_text(code)
    return lambda number: subprocess.run(
        ["sh", "-e", "-c", STEPS[number - 1]], cwd=tmp_path, capture_output=True, text=True, check=False
    )


def test_the_naive_sum_fails_for_the_faults_that_are_named(follow):
    done = follow(1)
    assert done.returncode == 1
    assert re.search(r"a missing barrier at sum\.cu:\d+; a dropped tail", done.stdout), done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("step", [2, 4])
def test_the_mended_sums_pass(follow, step):
    done = follow(step)
    assert (done.returncode, done.stdout.split()[0]) == (0, "pass"), done.stdout


def test_the_last_steps_explain_and_draw(gpu, follow, tmp_path):
    for step in (3, 5):
        done = follow(step)
        assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "sum.pdf").read_bytes().startswith(b"%PDF")
