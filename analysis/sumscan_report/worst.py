"""The cases in which an implementation is furthest behind."""

import pandas as pd

from . import words
from .layouts import with_shapes
from .results import Results
from .statistics import against_fastest_library, quoted, standard


def worst_of(rows: pd.DataFrame, column: str, form: str, *details: str) -> str:
    """Such as "83% (rows:33, i32)"."""
    if (rows := rows.dropna(subset=column)).empty:
        return "–"
    worst = rows.sort_values(column, kind="stable").iloc[0]
    notes = [worst["layout"], *(worst[axis] for axis in ("op", "type") if rows[axis].nunique() > 1)]
    notes += [f"n = {words.size(worst['n'])}"] if rows["n"].nunique() > 1 else []
    return f"{form.format(worst[column])} ({', '.join(filter(None, [*notes, *worst[[*details, 'disturbances']]]))})"


def with_rivals(results: Results, impl: str) -> pd.DataFrame:
    """The rows of `impl`, with the fastest library's `rival` and `ratio` where there is one."""
    rows = quoted(results)
    return rows[rows["impl"] == impl].join(against_fastest_library(results, impl)[["ratio", "rival"]])


def worst_cases(results: Results, impl: str) -> pd.DataFrame:
    """Where `impl` is furthest behind the ceiling and the fastest library, for each kind of layout and each size."""
    return pd.DataFrame(
        {
            "layout": kind,
            "n": words.size(part["n"].iloc[0]),
            "GPU": results.short_machine,
            "cases": len(part),
            "worst share of the ceiling": worst_of(part, "of_ceiling", "{:.1%}"),
            "worst against the fastest library": worst_of(part, "ratio", "{:.2f}×", "rival"),
        }
        for (kind, _), part in with_shapes(standard(with_rivals(results, impl))).groupby(["layout_kind", "n"])
    )
