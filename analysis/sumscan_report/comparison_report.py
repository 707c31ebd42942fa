"""What `compare` prints."""

from collections.abc import Iterable, Iterator

import pandas as pd

from . import words
from .comparison import VERDICTS
from .provenance import BUILD, HARDWARE, INPUTS, SET_UP, differences
from .results import Results
from .statistics import geometric_mean

_PROMISES_SAME_BITS = ["gpu_to_gpu", "any_order"]


def warnings(old: Results, new: Results, rows: pd.DataFrame) -> Iterator[str]:
    if hardware := differences(old.context, new.context, HARDWARE):
        yield f"the hardware differs, so times say little about the code: {'; '.join(hardware)}"
    for results in (old, new):
        if results.context.get("complete") is False:
            yield f"the run that wrote {results.path} did not finish"
    if rows["ratio"].isna().all():
        yield "no case has a time in both files, so no times were compared"


def comparison_report(old: Results, new: Results, rows: pd.DataFrame) -> str:
    """The details first, so that the summary stays on the screen."""
    only_old = old.rows["case"][~old.rows["case"].isin(rows["old_case"])].unique()
    only_new = new.rows["case"][~new.rows["case"].isin(rows["case"])].unique()
    counts = rows["verdict"].value_counts()
    tally = [f"{counts[verdict]:,} {verdict}" for verdict in words.present(VERDICTS, counts.index)]
    summary = f"{words.counted(len(rows), 'case')} matched{': ' * bool(tally)}{', '.join(tally)}."
    summary += f" Unmatched: {len(only_old):,} in OLD, {len(only_new):,} in NEW."
    if rows["ratio"].notna().any():
        summary += f" Geometric mean of new / old time: {geometric_mean(rows['ratio'].dropna()):.3f}."
    sections = [
        _section(f"{'verdict':9} {'old µs':>11} {'new µs':>11}  {'new / old':26} case", _verdict_lines(rows), ""),
        _section(f"Only in OLD, {old.path}:", only_old),
        _section(f"Only in NEW, {new.path}:", only_new),
        _section("OLD against NEW:", differences(old.context, new.context, HARDWARE | BUILD | SET_UP)),
        _outputs(old, new, rows),
        summary,
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _section(heading: str, lines: Iterable[str], indent: str = "  ") -> str:
    body = [indent + words.printable(line) for line in lines]
    return "\n".join([heading, *body]) if body else ""


def _verdict_lines(rows: pd.DataFrame) -> Iterator[str]:
    in_order = rows.sort_values(
        "verdict", key=lambda column: column.map(VERDICTS.index), ascending=False, kind="stable"
    )
    columns = ["case", "verdict", "old_time_us", "time_us", "ratio", "low", "high", "disturbances"]
    for row in in_order[[*columns, "old_status", "status", "reason", "impl_failures"]].to_dict("records"):
        if pd.isna(row["ratio"]):
            middle, note = f"{'':24} {row['old_status']}, now {row['status']}", row["reason"]
        else:
            middle = "{old_time_us:11.2f} {time_us:11.2f}  {ratio:.3f} ({low:.3f} to {high:.3f})".format_map(row)
            note = "; ".join(filter(None, [row["disturbances"], row["impl_failures"]]))
        yield f"{row['verdict']:9} {middle:51} {row['case']}" + (f"  [{note}]" if note else "")


def _outputs(old: Results, new: Results, rows: pd.DataFrame) -> str:
    hashed = rows[(rows["output_hash"] != "") & (rows["old_output_hash"] != "")]
    if hashed.empty:
        return ""
    changed = hashed[hashed["output_hash"] != hashed["old_output_hash"]]
    count = f"The output hash differs in {len(changed):,} of {words.counted(len(hashed), 'case')}."
    if differences(old.context, new.context, INPUTS):
        return f"{count} The seeds or the input files differ, so that is to be expected."
    # A sweep's winner may have other settings in each file, and only `any_order` promises the same bits then.
    promised = changed[changed["determinism"].isin(_PROMISES_SAME_BITS)]
    promised = promised[promised["same_settings"] | (promised["determinism"] == "any_order")]
    lines = (f"{name} ({claim})" for name, claim in zip(promised["case"], promised["determinism"], strict=True))
    return _section(f"{count} These claim the same bits on every GPU:", lines) or count
