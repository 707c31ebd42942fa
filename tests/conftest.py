import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parent.parent
BUILD = Path(os.environ.get("SUMSCAN_BUILD", ROOT / "build"))
os.environ["XDG_CACHE_HOME"] = str(BUILD.resolve() / "cache")  # so that the tests leave nothing in the user's
# The kinds of data that the extremes and the recurrence declare.
EXTREME_DATA = "negative,positive,lowest,highest,near_lowest,near_highest,ties,signed_zeros,nans,negative_nans"
GATES = "zero_gates,small_gates,tiny_gates,growing_gates,runaway_gates,swelling_gates"
# The reason for which each fault of the families parts_cpu and parts_gpu has to fail.
FAULTS_IN_PARTS = {
    "skips_empty_parts": "wrong_output",
    "keeps_offsets": "wrong_output",
    "writes_offsets": "changed_input",
    "masks_by_zero": "wrong_output",
    "short_lengths": "wrong_output",
    "splits_few_rows": "depends_on_batch",
    "splits_at_alignment": "depends_on_batch",
    "index_in_the_whole": "wrong_output",
    "max_of_part_from_zero": "wrong_output",
    "last_nan_of_row": "wrong_output",
    "one_too_wide": "wrong_output",
    "miscounts_its_runs": "wrong_output",
    "numbers_its_runs": "wrong_output",
    "regroups_in_pairs": "not_monotonic",
    "short_memory": "wrong_output",
    "commutes": "wrong_output",
    "assumes_sorted": "wrong_output",
    "keeps_indices": "wrong_output",
    "adds_in_turn": "depends_on_order",
    "drops_last_columns": "wrong_output",
    **dict.fromkeys(
        ["subtracts_squares", "never_shifts", "shifts_once", "adds_logarithms", "loses_nan"], "wrong_output"
    ),
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a worker for the sake of their fixtures, and the packaging tests share a build folder."""
    for item in items:
        is_packaging = item.path.parent.name == "packaging"
        item.add_marker(pytest.mark.xdist_group("packaging" if is_packaging else item.path.stem))
        if is_packaging and "gpu" not in item.fixturenames:  # CI has no GPU, so it cannot take the others over.
            item.add_marker(pytest.mark.slow)


def reject_constant(name):
    raise AssertionError(f"{name} is not JSON")


def read_strictly(path):
    return json.loads(path.read_text(), parse_constant=reject_constant)


def output_hash(*outputs):
    """As docs/format.md defines it."""

    def scramble(x):
        x = x + np.uint64(0x9E3779B97F4A7C15)
        x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        return x ^ x >> np.uint64(31)

    arrays = [np.ravel(output) for output in outputs]
    bits = np.concatenate([array.view(f"u{array.itemsize}").astype(np.uint64) for array in arrays])
    return f"{scramble(scramble(np.arange(bits.size, dtype=np.uint64)) ^ bits).sum():016x}"


def hashes(run):
    assert run.status == 0, run.stdout + run.stderr
    return [row["output_hash"] for row in run.rows]


def flags_for_saved(folder, kind, integers, values=None):
    """Saves the offsets or indices, and any values, and gives the flags that name them."""
    np.save(folder / f"{kind}.npy", integers)
    np.save(folder / "values.npy", values if values is not None else [])
    return [f"--{kind}", folder / f"{kind}.npy", *["--input", folder / "values.npy"] * (values is not None)]


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def journalled_rows(out):
    """Those on whole lines of the journal beside `out`."""
    journal = Path(f"{out}.journal")
    lines = journal.read_text().splitlines()[1:] if journal.exists() else []
    return [row for line in lines if line.endswith("}]") for row in json.loads(line)]


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    path: Path

    @property
    def document(self):
        return read_strictly(self.path)

    @property
    def rows(self):
        return self.document["benchmarks"]


def command_line(program, arguments, out):
    words = [
        str(word) for argument in arguments for word in (argument.split() if type(argument) is str else [argument])
    ]
    destination = [] if "--out" in words or words[:1] == ["list"] else ["--out", out]
    seed = ["--seed", "1"] if words[:1] == ["judge"] and "--seed" not in words else []
    return [BUILD / program, *words, *destination, *seed]


def run_program(program, arguments, out, **environment):
    done = subprocess.run(
        command_line(program, arguments, out),
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | environment,
        timeout=300,
        check=False,
    )
    return Run(done.returncode, done.stdout, done.stderr, out)


@pytest.fixture
def sumscan(tmp_path):
    """Runs the program. Strings are split into words, and paths are not."""
    return lambda *arguments, **environment: run_program("sumscan", arguments, tmp_path / "out.json", **environment)


@pytest.fixture
def broken(tmp_path):
    """As `sumscan`, with the deliberately broken implementations linked in."""
    return lambda *arguments, **environment: run_program(
        "sumscan_broken", arguments, tmp_path / "out.json", **environment
    )


@pytest.fixture
def start(tmp_path):
    """As `broken`, but in the background and in a process group of its own. It ends with the test."""
    processes = []

    def run(*arguments):
        command = command_line("sumscan_broken", arguments, tmp_path / "out.json")
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        processes.append(subprocess.Popen(command, start_new_session=True, **quiet))
        return processes[-1]

    yield run
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def report():
    def run(*arguments):
        command = [Path(sys.executable).with_name("sumscan-report"), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return run


@pytest.fixture(scope="session")
def gpu(tmp_path_factory):
    out = tmp_path_factory.mktemp("probe") / "out.json"
    found = run_program("sumscan", ["verify --impl cpu/sequential --op sum --size 1"], out).document["context"]["gpu"]
    return found or pytest.skip("needs a GPU")


@pytest.fixture(scope="session")
def emulator(tmp_path_factory):
    out = tmp_path_factory.mktemp("probe") / "out.json"
    (row,) = run_program("sumscan", ["verify --emulate --impl handwritten/shared_tree --op sum --size 1"], out).rows
    if "built without it" in row.get("reason", ""):
        pytest.skip("needs the emulator, and so Boost.Context and g++")


@pytest.fixture(params=["torch", "cupy", "emulated"])
def framework(request, monkeypatch):
    """For the tests in python/, which alone need the package."""
    return import_module("array_frameworks").framework_named(request.param, monkeypatch)
