"""The flags that choose some of a file's rows."""

import argparse
import re
from fnmatch import fnmatchcase

import pandas as pd

from .schema import InputError

_BY_NAME = ["impl", "op", "type", "data", "offset", "cache", "timing"]


def _size(text: str) -> int:
    if not (match := re.fullmatch(r"(2\^)?(\d{1,2})|\d+", text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not a size such as 1000 or 2^20")
    return 1 << int(match[2]) if match[1] else int(text)


def _size_ranges(text: str) -> list[tuple[int, int]]:
    bounds = [part.split("..", maxsplit=1) for part in text.split(",")]
    return [(_size(ends[0]), _size(ends[-1])) for ends in bounds]


def add_filters(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("filters", "Each takes a list with commas.")
    for column in _BY_NAME:
        group.add_argument(f"--{column}", type=lambda text: text.split(","), action="extend", metavar="GLOB")
    group.add_argument("--size", type=_size_ranges, action="extend", help="1000, 2^20, or all within 2^20..2^28")


def selected(rows: pd.DataFrame, filters: argparse.Namespace) -> pd.DataFrame:
    for column in _BY_NAME:
        if patterns := getattr(filters, column):
            values = sorted(rows[column].astype(str).unique())
            matches = [{value for value in values if value == glob or fnmatchcase(value, glob)} for glob in patterns]
            if not all(matches):
                raise InputError(f"--{column} {patterns[matches.index(set())]} matches none of {', '.join(values)}")
            rows = rows[rows[column].astype(str).isin(set().union(*matches))]
    if filters.size:
        sizes = rows["n"]
        rows = rows[sizes.isin([n for n in sizes.unique() if any(low <= n <= high for low, high in filters.size)])]
        if rows.empty:
            raise InputError(f"--size matches no row; the sizes run from {sizes.min()} to {sizes.max()}")
    return rows
