"""`python -m sumscan`: the program's command line, with Python kernels beside those in C++."""

import argparse
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .. import _harness, baselines
from .entrant import Entrant
from .files import read, run_as_module
from .kernels import declared
from .sources import sources_of
from .tracebacks import users_traceback

BAD_USAGE = 2
KERNELS_HELP = "A PATH may be a .py file. --kernels FILE.py adds its @sumscan.kernel functions to any command."


class UsageError(Exception):
    pass


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser("python -m sumscan", add_help=False, allow_abbrev=False)
    parser.add_argument("--kernels", action="append", default=[], type=Path, metavar="FILE.py")
    known, arguments = parser.parse_known_args(words)
    files = [path.absolute() for path in known.kernels]
    if {"-h", "--help"} & set(arguments):
        with suppress(OSError):  # the rest of the help will meet the same fault, and report it
            os.write(1, f"{KERNELS_HELP}\n".encode())
    sys.stdout = sys.stderr  # what a kernel prints must not spoil the JSON there
    already_loaded = set(sys.modules)
    try:
        own = [name for path in files for name in load(path)]
    except UsageError as error:
        print(f"sumscan: {error}", file=sys.stderr)
        return BAD_USAGE
    frameworks = {name for needs in baselines.BASELINES.values() for name in needs}
    sources = sources_of(files, sys.modules.keys() - already_loaded | frameworks)
    baselines.declare_installed()
    for kernel in declared:
        _harness.register(Entrant(kernel))
    _harness.register_reader(read)

    if arguments[:1] == ["judge"] and own and not any(word.partition("=")[0] == "--impl" for word in arguments):
        arguments += ["--impl", ",".join(own)]
    as_typed = [sys.executable, "-m", "sumscan", *(f"--kernels={path}" for path in known.kernels)]
    worker = [sys.executable, "-m", "sumscan", *(f"--kernels={path}" for path in files)]
    code: list[str | Path] = [_harness.__file__, *sorted(Path(__file__).parents[1].rglob("*.py")), *sources]
    return _harness.run_program(_encoded(as_typed), _encoded(worker), _encoded(code), _encoded(arguments))


def _encoded(words: Iterable[str | Path]) -> list[bytes]:
    return [os.fsencode(word) for word in words]


def load(path: Path) -> list[str]:
    """Runs a file of kernels as a module, and returns the names that it declares."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    before = len(declared)
    try:
        run_as_module(path, source)
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot import {path}\n{users_traceback(error)}") from None
    if len(declared) == before:
        raise UsageError(f"{path} has no function marked with @sumscan.kernel")
    return [kernel.name for kernel in declared[before:]]
