"""Keeps the tables in Markdown files equal to the result files.

A table stands between `<!-- table: SUMMARY WORD FILE... AXIS=VALUES... -->` and `<!-- end -->`. The files, which may be
globs, are relative to the document, and each AXIS=VALUES is a filter. Further lines of the comment are part of WORD.
A table of one file that is not a result file needs no WORD.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from sumscan_report.paths import matching
from sumscan_report.results import Results, load
from sumscan_report.schema import InputError
from sumscan_report.selection import Filters, selected, written_filters
from sumscan_report.tables import as_markdown, axes_of, markdown_text

from .faults import faults_by_trial
from .grouping import without_other_axes
from .mutants import mutant_table
from .profiles import profile_table
from .summaries import OF_LAYOUTS, SUMMARIES

TABLE = re.compile(
    r"^(<!-- table: (\w+) (\S+) ?([^\n]*?)((?:\n[^\n]*?)*?)\s-->\n).*?^(<!-- end -->)", re.MULTILINE | re.DOTALL
)
_OF_OTHER_FILES = {
    "profile": profile_table,
    "faults_by_trial": faults_by_trial,
    "mutants": mutant_table,
}


def refreshed(document: Path, read: Callable[[Path], Results] | None = None) -> str:
    """Documents that share `read` can share the files that it has read."""
    read = read or cache(load)

    def table(match: re.Match[str]) -> str:
        opening, summary, word, rest, lines, closing = match.groups()
        if summary in _OF_OTHER_FILES:
            path = document.parent / (rest or word)
            return f"{opening}{as_markdown(_OF_OTHER_FILES[summary](path))}{closing}"
        if summary not in SUMMARIES:
            raise InputError(f"unknown table '{summary}'; choose from {', '.join(SUMMARIES | _OF_OTHER_FILES)}")
        paths = files_named(document, rest)
        filters = written_filters(part for part in rest.split() if "=" in part)
        kept = [*filters, *(["layout"] if SUMMARIES[summary] in OF_LAYOUTS else [])]
        results = [without_other_axes(_filtered(read(path.resolve()), filters), *kept) for path in paths]
        if (found := SUMMARIES[summary](results, word + lines)).empty:
            raise InputError(f"the table '{summary} {word}' has no rows in {rest}")
        text = as_markdown(found)
        return f"{opening}{text}{_failures(results, f'{word} {lines} {text}')}{closing}"

    try:
        return TABLE.sub(table, document.read_text(encoding="utf-8"))
    except InputError as error:
        raise InputError(f"{document}: {error}") from error
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{document}: cannot fill its tables from the files that they name: {error!r}") from error


def files_named(document: Path, files_and_filters: str) -> list[Path]:
    return [path for part in files_and_filters.split() if "=" not in part for path in matching(document.parent, part)]


def _filtered(results: Results, filters: Filters) -> Results:
    return replace(results, rows=selected(results.rows, filters, axes_of([results], with_usual=True)))


def _failures(files: list[Results], subject: str) -> str:
    """A note for each implementation that `subject` names, and that failed anywhere in its file."""
    return "".join(
        "\n" + markdown_text(f"{impl} failed its checks in {results.path.name} on {results.machine}: {mark}.") + "\n"
        for results in files
        for impl, mark in results.failures.items()
        if re.search(rf"(?<![\w/]){re.escape(impl)}(?![\w/])", subject)
    )
