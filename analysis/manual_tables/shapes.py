"""Tables of layouts."""

from collections.abc import Callable

import pandas as pd
from sumscan_report import words
from sumscan_report.layouts import with_shapes
from sumscan_report.results import Results
from sumscan_report.statistics import geometric_mean, quoted, standard
from sumscan_report.worst import with_rivals, worst_of

from .grouping import column_for_each_machine

_SIZE_CLASSES = [0, 2**22, 2**25, float("inf")]  # bound by latency, in between, and bound by the memory

Grouping = Callable[[pd.DataFrame], "pd.Series[str]"]


def _kind(rows: pd.DataFrame) -> "pd.Series[str]":
    return rows["layout_kind"].astype(str)


def _kind_and_sizes(rows: pd.DataFrame) -> "pd.Series[str]":
    sizes = rows.groupby(["layout_kind", pd.cut(rows["n"], _SIZE_CLASSES, labels=False)])["n"]
    least, most = (sizes.transform(end).map(words.size).astype(str) for end in ("min", "max"))
    return _kind(rows) + ", " + least.where(least == most, least + " to " + most)


def _kind_and_operation(rows: pd.DataFrame) -> "pd.Series[str]":
    return _kind(rows) + ", " + rows["op"].astype(str).map(words.operation)


def _by_shape(files: list[Results], impl: str, grouping: Grouping, measure: str) -> dict[str, pd.DataFrame]:
    """For each group, one machine's rows that have `measure`. A problem in several files counts at its worst."""
    rows = with_shapes(standard(pd.concat((with_rivals(results, impl) for results in files), ignore_index=True)))
    rows = rows.dropna(subset=measure).sort_values(measure, kind="stable").drop_duplicates(files[0].axes)
    rows = rows.sort_values(["layout_kind", "n", "op"], kind="stable")
    return dict(iter(rows.groupby(grouping(rows), sort=False)))


def by_layout(files: list[Results], op: str) -> pd.DataFrame:
    """Each implementation's bandwidth in GB/s on each layout, for one file's rows of one type and size."""
    (results,) = files
    rows = standard(quoted(results)).sort_index()
    rows = rows[rows["op"] == op]
    speeds = rows.pivot(index="impl", columns="layout", values="gb_per_s")  # which refuses two rows for one cell
    impls = rows.sort_values(["ladder_step", "role"], ascending=[True, False])["impl"].unique()
    cells = speeds.reindex(index=impls, columns=rows["layout"].unique()).map(
        lambda speed: "–" if pd.isna(speed) else f"{speed:,.0f}"
    )
    return cells.rename_axis(index="GB/s").reset_index()


def _shares(files: list[Results], impl: str, grouping: Grouping) -> pd.DataFrame:
    def column(own: list[Results]) -> dict[str, str]:
        return {
            name: f"{geometric_mean(rows['of_ceiling']):.0%}; at worst {worst_of(rows, 'of_ceiling', '{:.0%}')}"
            for name, rows in _by_shape(own, impl, grouping, "of_ceiling").items()
        }

    return column_for_each_machine(files, "share of the ceiling", column)


def layout_headline(files: list[Results], impl: str) -> pd.DataFrame:
    return _shares(files, impl, _kind)


def layout_shares(files: list[Results], impl: str) -> pd.DataFrame:
    return _shares(files, impl, _kind_and_sizes)


def layout_ratios(files: list[Results], impl: str) -> pd.DataFrame:
    def cell(rows: pd.DataFrame) -> str:
        worst = worst_of(rows, "ratio", "{:.2f}×", "rival")
        losses = (rows["ratio"] < 1).sum()
        return f"{geometric_mean(rows['ratio']):.2f}×; at worst {worst}; loses {losses} of {len(rows)}"

    def column(own: list[Results]) -> dict[str, str]:
        return {name: cell(rows) for name, rows in _by_shape(own, impl, _kind_and_operation, "ratio").items()}

    return column_for_each_machine(files, "speed against the fastest library", column)
