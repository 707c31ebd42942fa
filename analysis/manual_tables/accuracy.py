"""The docs' tables of an accuracy study."""

import re

import pandas as pd
from sumscan_report import words
from sumscan_report.frame import cases_of
from sumscan_report.results import Results
from sumscan_report.statistics import against_fastest_library
from sumscan_report.study import at_usual_settings, on_shared_inputs, studied

from .grouping import by_operation_and_type, side_by_side

_ORDINARY = ["uniform", "normal"]


def _studied(results: Results) -> pd.DataFrame:
    return studied(cases_of([results]))


def _costs(results: Results, impls: str) -> pd.DataFrame:
    paired = pd.concat(against_fastest_library(results, impl) for impl in impls.split(","))
    return paired.assign(cost=1 / paired["ratio"])


def _by_case(results: Results, paired: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    by_impl = paired.groupby("impl", sort=False)
    return [
        (f"{impl}: {label}", part) for impl, rows in by_impl for label, part in by_operation_and_type(results, rows)
    ]


def _number(value: float) -> str:
    return f"{value:.2f}" if value < 10 else f"{value:,.0f}" if value < 1e6 else re.sub(r"\+0?", "", f"{value:.0e}")


def costs(files: list[Results], impls: str) -> pd.DataFrame:
    """At the largest size: the time over the fastest library's, at worst on ordinary data and on any."""

    def column(results: Results) -> dict[str, str]:
        cells = {}
        for case, rows in _by_case(results, _costs(results, impls).query("n == n.max()")):
            ordinary = rows[rows["data"].isin(_ORDINARY)]["cost"].max()
            worst = rows.sort_values("cost", kind="stable").iloc[-1]
            note = ", ".join(filter(None, [worst["data"], worst["disturbances"]]))
            cells[case] = f"{ordinary:.3f}; {worst['cost']:.3f} ({note})"
        return cells

    return side_by_side(files, "ordinary data; worst data", column)


def costs_by_size(files: list[Results], impls: str) -> pd.DataFrame:
    """On uniform data at each size: the time over the fastest library's."""
    lines = []
    for results in files:
        for case, rows in _by_case(results, _costs(results, impls).query("data == 'uniform'")):
            by_size = {words.size(n): f"{cost:.2f}" for n, cost in zip(rows["n"], rows["cost"], strict=True)}
            lines.append({"GPU": results.short_machine, "case": case} | by_size)
    return pd.DataFrame(lines)


def ulps(files: list[Results], choice: str) -> pd.DataFrame:
    """The error on each kind of finite data, at the size that has the most. `choice` is OP,TYPE,IMPL,IMPL..."""
    op, kind, *impls = choice.split(",")
    rows = on_shared_inputs(at_usual_settings(_studied(files[0])))
    rows = rows[(rows["op"] == op) & (rows["type"] == kind) & ~rows["data"].isin(["infinite", "nan", "overflow"])]
    rows = rows[rows["n"] == rows.groupby("n")["data"].nunique().idxmax()]
    rows = rows.sort_values("condition_number", kind="stable")  # the default sort breaks ties differently on each CPU
    worst = rows.pivot_table(index="data", columns="impl", values="ulps", aggfunc="max", sort=False)
    return worst[impls].map(_number).rename_axis(f"n = {words.size(rows['n'].iloc[0])}").reset_index()


def scan_quality(files: list[Results], impls: str) -> pd.DataFrame:
    """Inclusive scans of the largest uniform f32 input."""
    return pd.DataFrame(
        {
            "GPU": results.short_machine,
            "scan": row["impl"],
            "time, µs": f"{row['time_us']:.0f}",
            "worst error, ULPs": _number(row["ulps"]),
            "decreases": f"{row['decreases']:,.0f}",
            "distinct outputs": f"{row['distinct_outputs']:.0f} in {row['runs']:.0f} runs",
        }
        for results in files
        for _, row in _studied(results)
        .query("op == 'inclusive_scan' and type == 'f32' and data == 'uniform' and n == n.max()")
        .iterrows()
        if row["impl"] in impls.split(",")
    )


def agreement(files: list[Results], _: str) -> pd.DataFrame:
    """How many outputs two GPUs have in common, by the determinism claimed."""
    first, second = (_studied(results).query("processor == 'gpu'") for results in files)
    both = first.merge(second[["name", "output_hash"]], on="name", suffixes=("", "_other"))
    return pd.DataFrame(
        {
            "claim": claim,
            "implementations": rows["impl"].nunique(),
            "cases": len(rows),
            "with the same bits": (rows["output_hash"] == rows["output_hash_other"]).sum(),
        }
        for claim, rows in both.groupby("determinism")
    )
