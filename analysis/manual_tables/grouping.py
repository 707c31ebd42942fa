"""How the docs' tables group their rows."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import pandas as pd
from sumscan_report import words
from sumscan_report.results import Results
from sumscan_report.schema import InputError
from sumscan_report.statistics import geometric_mean
from sumscan_report.upgrade import CONDITIONS, USUAL_VALUES


def without_other_axes(results: Results, *kept: str) -> Results:
    """The rows at the usual value of each axis that a table has no place for, such as the layout."""
    rows = results.rows
    for axis in results.conditions(*CONDITIONS, *kept):
        if axis in USUAL_VALUES:
            rows = rows[rows[axis] == USUAL_VALUES[axis]]
        elif rows[axis].nunique() > 1:
            raise InputError(f"{results.path}: a summary would mix the values of {axis}")
    return replace(results, rows=rows)


def column_for_each_machine(
    files: list[Results], heading: str, column: Callable[[list[Results]], dict[str, str]]
) -> pd.DataFrame:
    """`column` gets all of one machine's files, and gives a cell for each line."""
    columns = {machine: column(own) for machine, own in by_machine(files).items()}
    return pd.DataFrame(columns).rename_axis(heading).reset_index()


def side_by_side(files: list[Results], heading: str, column: Callable[[Results], dict[str, str]]) -> pd.DataFrame:
    return column_for_each_machine(files, heading, lambda own: column(own[-1]))


def by_operation_and_type(results: Results, rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    pairs = product(results.operations, results.types)
    parts = [(op, kind, rows[(rows["op"] == op) & (rows["type"] == kind)]) for op, kind in pairs]
    return [(f"{words.operation(op)}, {kind}", part) for op, kind, part in parts if not part.empty]


def by_machine(files: list[Results]) -> dict[str, list[Results]]:
    return {results.machine: [other for other in files if other.machine == results.machine] for results in files}


def by_size_class(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Bound by the launch, in between, and bound by the memory."""
    parts = [part for _, part in rows.groupby((rows["n"] > 2**16).astype(int) + (rows["n"] >= 2**24))]
    return [(" to ".join(map(words.size, sorted({part["n"].min(), part["n"].max()}))), part) for part in parts]


def spread(ratios: "pd.Series[float]") -> str:
    return f"{geometric_mean(ratios):.2f}× ({ratios.min():.2f} to {ratios.max():.2f})"
