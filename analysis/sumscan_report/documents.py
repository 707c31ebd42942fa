"""Keeps the tables in Markdown files equal to the result files.

A table stands between `<!-- table: SUMMARY WORD FILE... -->` and `<!-- end -->`; the files, which may be globs, are
relative to the document.
"""

import re
from functools import cache
from glob import glob
from pathlib import Path

from .profiles import profile_table
from .results import load
from .schema import InputError
from .summaries import SUMMARIES
from .tables import as_markdown

_TABLE = re.compile(r"^(<!-- table: (\w+) (\S+) (.+?) -->\n).*?^(<!-- end -->)", re.MULTILINE | re.DOTALL)


def refreshed(document: Path) -> str:
    load_once = cache(load)

    def table(match: re.Match[str]) -> str:
        opening, summary, word, files, closing = match.groups()
        if summary == "profile":
            return f"{opening}{as_markdown(profile_table(document.parent / files))}{closing}"
        if summary not in SUMMARIES:
            raise InputError(f"{document}: unknown table '{summary}'; choose from {', '.join(SUMMARIES)}")
        results = [load_once(path) for pattern in files.split() for path in _matches(document, pattern)]
        return f"{opening}{as_markdown(SUMMARIES[summary](results, word))}{closing}"

    try:
        return _TABLE.sub(table, document.read_text(encoding="utf-8"))
    except (LookupError, ValueError) as error:
        raise InputError(f"{document}: cannot fill its tables from the files that they name: {error!r}") from error


def _matches(document: Path, pattern: str) -> list[Path]:
    if names := sorted(glob(pattern, root_dir=document.parent)):
        return [document.parent / name for name in names]
    raise InputError(f"{document}: no file matches {pattern}")
