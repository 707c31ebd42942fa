"""The table of rows as LaTeX that needs no package."""

import re

import pandas as pd

from . import words
from .tables import CASE, formatted, with_interval

# Brackets and stars would be read as arguments of the `\\` before them, and quotes would be curled or joined.
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_"}
    | {sign: "{" + sign + "}" for sign in "[]*"}
    | {sign: rf"\texttt{{\char{ord(sign)}}}" for sign in '"{}'}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", "'": r"\textquotesingle{}"}
)
_HEADINGS = {"op": "operation", "n": "$n$", "impl": "implementation", "blocks_per_sm": "blocks/SM"}
_RIGHT_ALIGNED = {"$n$", "offset", "block", "items", "blocks/SM"}
_INTERVAL = " [{}, {}]"


def escaped(text: str) -> str:
    return re.sub("-(?=-)", "-{}", words.printable(text).translate(_ESCAPES))


def _size(n: int) -> str:
    return f"$2^{{{n.bit_length() - 1}}}$" if words.is_large_power(n) else f"{n:,}"


def as_latex(table: pd.DataFrame) -> str:
    """What all rows share goes into the caption, and empty columns are left out."""
    table = table.assign(op=table["op"].map(words.operation))
    texts = {name: list(map(escaped, formatted(table[name]))) for name in [*CASE, "peer", "disturbances", "status"]}
    texts["n"] = list(map(_size, table["n"]))
    for name, usual in (("offset", "0"), ("settings", "usual"), ("status", "ok")):
        if set(texts[name]) == {usual}:
            texts[name] = []
    cases = {_HEADINGS.get(name, name): texts[name] for name in [*CASE, "peer"] if any(texts[name])}
    shared = {name: cells[0] for name, cells in cases.items() if len(set(cells)) == 1 and name != "implementation"}

    measures = {
        r"time ($\mu$s)": formatted(table["time_us"], "{:.2f}"),
        "GB/s": formatted(table["gb_per_s"], "{:.1f}"),
        "speed / peer": with_interval(table, "vs_peer", "{:.3f}", _INTERVAL),
    }
    columns = {name: cells for name, cells in cases.items() if name not in shared} | measures
    columns |= {"marks": texts["disturbances"], "status": texts["status"]}
    columns = {name: cells for name, cells in columns.items() if any(cells)}

    note = r"Brackets hold 95\% bootstrap intervals." if table["vs_peer_low"].notna().any() else ""
    caption = "".join(
        f"{name[0].upper() + name[1:] if name != '$n$' else name}: {cell}. " for name, cell in shared.items()
    )
    alignment = "".join("r" if name in _RIGHT_ALIGNED or name in measures else "l" for name in columns)
    heading, *body = (" & ".join(line) + r" \\" for line in [list(columns), *zip(*columns.values(), strict=True)])
    lines = [r"\begin{table}", r"\centering\small", rf"\caption{{{caption}{note}}}"]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", heading, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table}", ""])
