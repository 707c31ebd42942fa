"""The `sumscan-report` command."""

import argparse
import atexit
import gc
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from . import words
from .citation import citation
from .comparison import REGRESSIONS, judged, paired
from .comparison_report import comparison_report, warnings
from .manifest import requests
from .merging import merged
from .naming import naming_of
from .omissions import filtered
from .options import FIGURE_FORMATS, parsed
from .output import check_apart, check_destination, exit_status_for, write_whole
from .products import Request, make
from .replacing import write_results
from .results import Results, load
from .schema import InputError
from .selection import filters_of
from .tables import as_markdown
from .tabulation import table
from .worst import worst_cases

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _narrowed(path: Path, arguments: argparse.Namespace) -> Results:
    """The selected rows, with the peer's and the ceilings' on the same problems."""
    results = load(path)
    rows = results.rows
    chosen = filtered(rows.assign(file=str(path)), [results], filters_of(arguments), naming_of([results]))
    is_reference = (rows["impl"] == results.peer) | (rows["role"] == "ceiling")
    is_relevant = rows.set_index(results.axes).index.isin(chosen.set_index(results.axes).index)
    kept = rows[rows.index.isin(chosen.index) | (is_reference & is_relevant)]
    return replace(results, rows=kept, context=results.context | {"peer": results.peer})


def _plot(arguments: argparse.Namespace) -> int:
    from .figures.files import write_figures  # noqa: PLC0415 - matplotlib is slow to load

    files = [_narrowed(path, arguments) for path in arguments.files]
    names = [results.stem for results in files]
    if len(set(names)) < len(names):
        names = [f"{number}_{name}" for number, name in enumerate(names, start=1)]
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, results in zip(names, files, strict=True):
        count, whole = write_figures(results, arguments.out / name, arguments.format or FIGURE_FORMATS, arguments.all)
        print(f"Drew {words.counted(count, 'figure')} of {name} in {arguments.out}")
        if not whole:
            print("Those are the main ones. Choose others with filters such as --op and --type, or pass --all.")
    return 0


def _figure(arguments: argparse.Namespace) -> int:
    make([Request(arguments)])
    return 0


def _table(arguments: argparse.Namespace) -> int:
    if arguments.out:
        make([Request(arguments)])
    else:
        files = [load(path) for path in dict.fromkeys(arguments.files)]
        sys.stdout.write(table(arguments, files, files))
    return 0


def _regenerate(arguments: argparse.Namespace) -> int:
    make(requests(arguments.manifest), [arguments.manifest])
    return 0


def _cite(arguments: argparse.Namespace) -> int:
    sys.stdout.write(citation([load(path) for path in arguments.files]))
    return 0


def _worst(arguments: argparse.Namespace) -> int:
    cases = pd.concat(worst_cases(load(path), arguments.impl) for path in arguments.files)
    if cases.empty:
        raise InputError(f"no file has a cold device time of {arguments.impl} on a layout")
    sys.stdout.write(as_markdown(cases))
    return 0


def _html(arguments: argparse.Namespace) -> int:
    from .page import page  # noqa: PLC0415 - matplotlib is slow to load

    files = [_narrowed(path, arguments) for path in arguments.files]
    destination = arguments.out / "index.html"
    check_destination(destination, arguments.files)
    arguments.out.mkdir(parents=True, exist_ok=True)
    write_whole(destination, page(files, arguments.all))
    print(f"Wrote {destination}")
    return 0


def _compare(arguments: argparse.Namespace) -> int:
    old, new = load(arguments.old), load(arguments.new)
    rows = judged(*paired(old, new))
    print(comparison_report(old, new, rows), end="", flush=True)
    for warning in warnings(old, new, rows):
        print(f"warning: {words.printable(warning)}", file=sys.stderr)
    return int(rows["verdict"].isin(REGRESSIONS).any())


def _merge(arguments: argparse.Namespace) -> int:
    check_apart(arguments.out, arguments.files)
    if aside := write_results(arguments.out, merged(arguments.files)):
        print(f"The earlier file holds other measurements, and is kept as {aside}", file=sys.stderr)
    print(f"Merged {words.counted(len(arguments.files), 'part')} into {arguments.out}")
    return 0


_ACTIONS: dict[str, Callable[[argparse.Namespace], int]] = {
    action.__name__[1:]: action
    for action in (_figure, _table, _regenerate, _plot, _html, _compare, _cite, _worst, _merge)
}


def run(command_line: Sequence[str]) -> int:
    try:
        try:
            arguments = parsed(command_line)
            return _ACTIONS[arguments.command](arguments)
        finally:
            sys.stdout.flush()  # a full disk shows only now
    except (InputError, OSError) as error:
        print(f"sumscan-report: {error}", file=sys.stderr)
        return exit_status_for(error)
    except KeyboardInterrupt:
        return 130


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `table | head` is no error
    # It is buffered even under `python -u`, where a short write, or a failed one of the help, would go unnoticed.
    sys.stdout = open(sys.stdout.fileno(), "w", encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    # The collector would search all that is imported, again and again, and once more at the exit.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    status = run(sys.argv[1:])
    with suppress(OSError):  # it has been reported, and at the exit it would change the status
        sys.stdout.close()
    return status
