"""The table of all rows, and tables as Markdown or CSV."""

import re
from functools import lru_cache

import pandas as pd

from . import words
from .results import SETTINGS, Results
from .statistics import quoted, with_ratios

CASE = ["machine", "op", "type", "n", "data", "offset", "cache", "timing", "impl", *SETTINGS, "settings"]
_RATIOS = {"of_ceiling": "{:.1%}", "vs_peer": "{:.3f}"}
_MEASURES = {
    "time_us": "{:.2f}",
    "gb_per_s": "{:.1f}",
    **{name + end: form for name, form in _RATIOS.items() for end in ("", "_low", "_high")},
    "error": "{:.1e}",
}


def all_rows(files: list[Results], only_quoted: bool = False) -> pd.DataFrame:
    def table_of(results: Results) -> pd.DataFrame:
        rows = quoted(results).sort_index() if only_quoted else with_ratios(results, results.rows)
        rows = rows.assign(machine=results.machine, peer=results.peer)
        return rows[[*CASE, *_MEASURES, "peer", "fits_in_l2", "disturbances", "status", "reason"]]

    return pd.concat(map(table_of, files), ignore_index=True).astype(dict.fromkeys(SETTINGS, "Int64"))


def formatted(values: pd.Series, form: str = "{}") -> list[str]:
    return ["" if missing else form.format(value) for value, missing in zip(values, values.isna(), strict=True)]


def with_interval(table: pd.DataFrame, name: str, form: str, interval: str = " ({} to {})") -> list[str]:
    columns = (formatted(table[name + end], form) for end in ("", "_low", "_high"))
    return [value + (interval.format(low, high) if low else "") for value, low, high in zip(*columns, strict=True)]


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """`all_rows` as text, with each ratio's interval in the ratio's own cell."""
    return pd.DataFrame(
        {
            name: with_interval(table, name, _RATIOS[name])
            if name in _RATIOS
            else formatted(table[name], _MEASURES.get(name, "{}"))
            for name in table.columns
            if not name.endswith(("_low", "_high"))
        }
    )


@lru_cache(maxsize=4096)
def _markdown(text: str) -> str:
    # An underscore within a word is already plain text.
    return re.sub(r"[\\`*\[\]<>|&$~]|\b_|_\b", r"\\\g<0>", " ".join(words.printable(text).split()))


def as_markdown(table: pd.DataFrame) -> str:
    lines = [list(table.columns), ["---"] * len(table.columns)]
    lines += map(list, zip(*(formatted(table[column]) for column in table.columns), strict=True))
    return "".join(f"| {' | '.join(map(_markdown, line))} |\n" for line in lines)


def as_csv(table: pd.DataFrame) -> str:
    def as_text(value: object) -> object:
        is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        return f"'{value}" if is_formula else value

    texts = {str(column): table[column].map(as_text) for column in table.select_dtypes(exclude="number")}
    return table.assign(**texts).to_csv(index=False, float_format="%.7g", lineterminator="\n")
