"""The names and the order that a figure or table gives to implementations, files and the values of axes."""

import argparse
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from . import axes, words
from .results import STANDINGS, Results
from .schema import InputError
from .selection import Filters, matches

# What can tell files apart, from the most telling.
_FILE_NAMES: list[Callable[[Results], str]] = [
    lambda results: results.short_machine,
    lambda results: f"CUB {results.context.get('cub')}",
    lambda results: results.stem,
    lambda results: str(results.path),
]


@dataclass(frozen=True)
class Naming:
    labels: Mapping[str, str] = field(default_factory=dict)
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)  # for a column, the globs that come first

    def values(self, rows: pd.DataFrame, column: str) -> list[Any]:
        """The distinct ones, in order."""
        if column == "impl":
            ranked = rows.drop_duplicates("impl").assign(rank=lambda once: once["standing"].map(STANDINGS.index))
            rows = ranked.sort_values(["rank", "ladder_step", "impl"])
        elif pd.api.types.is_numeric_dtype(rows[column]):
            rows = rows.sort_values(column, kind="stable")
        return self.ordered(column, rows[column].unique().tolist())

    def ordered(self, column: str, values: Iterable[Any]) -> list[Any]:
        globs = self.orders.get(column, [])
        return sorted(values, key=lambda v: next((i for i, glob in enumerate(globs) if matches(v, glob)), len(globs)))

    def text(self, column: str, value: object) -> str:
        return self.labels.get(str(value), axes.value_in_words(column, value))

    def peer(self, rows: pd.DataFrame) -> str:
        return " or ".join(self.text("impl", peer) for peer in rows["peer"].unique())


def assignment(text: str) -> tuple[str, str]:
    """NAME=TEXT. A name may start with "=", and the text may hold more."""
    name, sign, value = text[1:].partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form NAME=TEXT")
    return text[0] + name, value


def file_names(files: list[Results]) -> dict[str, str]:
    """By path: the machine, or else the first thing in which all the files differ."""
    distinct = next(name for name in _FILE_NAMES if len(set(map(name, files))) == len(files))
    return {str(results.path): distinct(results) for results in files}


def _aliases(results: Results) -> set[str]:
    return {results.machine, *(name(results) for name in _FILE_NAMES)}


def naming_of(files: list[Results], filters: Filters | None = None, labels: Iterable[tuple[str, str]] = ()) -> Naming:
    """In the order of the filters' lists, and then in the files' own."""
    given, names = dict(labels), file_names(files)
    for name, text in given.items():
        names |= {str(results.path): text for results in files if _aliases(results) & {name, str(Path(name))}}
    orders = {
        "op": [op for results in files for op in results.operations],
        "type": [kind for results in files for kind in results.types],
    }
    for column, globs in (filters or {}).items():
        orders[column] = [*globs, *orders.get(column, [])]
    return Naming(given | names, orders)


def check_names(names: Iterable[str], files: list[Results], others: Iterable[str] = ()) -> None:
    """Each must name something that the files hold, shown or not, so that one list of labels serves every figure."""
    impls = {impl for results in files for impl in results.rows["impl"].unique()}
    values = {str(value) for results in files for axis in results.axes for value in results.rows[axis].unique()}
    declared = {name for results in files for name in [*_aliases(results), *results.implementations]}
    for name in names:
        if not {name, str(Path(name))} & {*impls, *values, *declared, *others}:
            raise InputError(
                f"nothing is called '{name}': name a file, a value of an axis, or one of {words.listed(sorted(impls))}"
            )
