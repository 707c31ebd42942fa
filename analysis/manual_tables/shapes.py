"""Tables of layouts."""

from collections.abc import Callable

import pandas as pd
from sumscan_report import words
from sumscan_report.layouts import FLAT, with_shapes
from sumscan_report.results import Results
from sumscan_report.statistics import against_fastest_library, geometric_mean, quoted, standard
from sumscan_report.worst import worst_of


def _lines(
    files: list[Results], rows_of: Callable[[Results], pd.DataFrame], cells: Callable[[pd.DataFrame], dict[str, str]]
) -> pd.DataFrame:
    """One for each kind of layout, operation and GPU."""
    rows = pd.concat(with_shapes(standard(rows_of(results))).assign(GPU=results.short_machine) for results in files)
    rows = rows.sort_index(kind="stable")
    kinds, ops = list(rows["layout_kind"].unique()), [op for results in files for op in results.operations]
    gpus = [results.short_machine for results in files]
    parts = dict(iter(rows.groupby(["layout_kind", "op", "GPU"])))
    return pd.DataFrame(
        {"layout": kind, "operation": words.operation(op), "GPU": gpu, "cases": len(part)} | cells(part)
        for kind in kinds
        for op in dict.fromkeys(ops)
        for gpu in dict.fromkeys(gpus)
        if (part := parts.get((kind, op, gpu))) is not None
    )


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


def layout_shares(files: list[Results], impl: str) -> pd.DataFrame:
    """The worst bandwidth of `impl`, as a share of the ceiling's, and of its own on flat data of the same size."""

    def rows_of(results: Results) -> pd.DataFrame:
        rows = quoted(results)
        rows = rows[rows["impl"] == impl]
        others = [axis for axis in results.axes if axis != "layout"]
        flat = rows[rows["layout"] == FLAT].set_index(others)["gb_per_s"].rename("flat")
        return rows.assign(of_flat=rows["gb_per_s"] / rows[others].join(flat, on=others)["flat"])

    def cells(rows: pd.DataFrame) -> dict[str, str]:
        return {
            "worst share of the ceiling": worst_of(rows, "of_ceiling", "{:.1%}"),
            "worst share of the flat form": worst_of(rows, "of_flat", "{:.1%}"),
        }

    return _lines(files, rows_of, cells)


def layout_ratios(files: list[Results], impl: str) -> pd.DataFrame:
    """The speed of `impl` against the fastest library on each problem."""

    def cells(rows: pd.DataFrame) -> dict[str, str]:
        return {
            "geometric mean": f"{geometric_mean(rows['ratio']):.2f}×",
            "worst": worst_of(rows, "ratio", "{:.2f}×", "rival"),
            "cases lost": str((rows["ratio"] < 1).sum()),
        }

    return _lines(files, lambda results: against_fastest_library(results, impl), cells)
