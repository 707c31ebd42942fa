"""A table in which each line sets some rows against others: a ceiling, the libraries, or another operation.

The word is an implementation, and then lines of the form `TITLE | FILTERS | REFERENCE`. The reference is `ceiling`,
`library`, or what differs in the rows to compare with, such as `op=sum`.
"""

from collections.abc import Callable

import pandas as pd
from sumscan_report.results import Results
from sumscan_report.schema import InputError
from sumscan_report.selection import Filters, column_of, selected, written_filters
from sumscan_report.statistics import against_fastest_library, geometric_mean, quoted
from sumscan_report.tables import axes_of
from sumscan_report.upgrade import USUAL_VALUES

from .grouping import by_machine, spread

_UNLESS_SAID = {axis: [str(value)] for axis, value in (USUAL_VALUES | {"timing": "device", "cache": "cold"}).items()}
_SAME_BYTES = 0.02  # how far two problems' bytes may differ


def relative(files: list[Results], word: str) -> pd.DataFrame:
    impl, *lines = word.strip().splitlines()
    table = []
    for line in lines:
        title, subject, reference = (part.strip() for part in line.split("|"))
        filters = {"impl": [impl]} | _UNLESS_SAID | dict(written_filters(subject.split()))
        cells = {machine: _cell(versions, filters, reference, title) for machine, versions in by_machine(files).items()}
        table.append({"geometric mean, and range": title} | cells)
    return pd.DataFrame(table)


def _cell(files: list[Results], filters: Filters, reference: str, title: str) -> str:
    """A ratio is taken within one file. Where several files have a problem, the lowest counts."""
    found, causes = [], []
    for results in files:
        try:
            rows = selected(quoted(results), filters, axes_of([results], with_usual=True))
            found.append(_REFERENCES.get(reference, _against_others)(results, rows, reference).dropna(subset="ratio"))
        except InputError as error:
            causes.append(f"{results.path.name}: {error}")
    if not any(map(len, found)):
        raise InputError(f"'{title}' has nothing to compare on {files[0].machine}. {' '.join(causes)}")
    ratios = pd.concat(found).groupby(["impl", *axes_of(files)])["ratio"].min()
    if reference == "ceiling":
        extent = f" ({ratios.min():.1%} to {ratios.max():.1%})" if len(ratios) > 1 else ""
        return f"{geometric_mean(ratios):.1%}{extent}"
    return spread(ratios) if len(ratios) > 1 else f"{ratios.iloc[0]:.2f}×"


def _against_the_ceiling(_: Results, rows: pd.DataFrame, __: str) -> pd.DataFrame:
    return rows.assign(ratio=rows["of_ceiling"])


def _against_libraries(results: Results, rows: pd.DataFrame, _: str) -> pd.DataFrame:
    timings = list(rows["timing"].unique())
    paired = pd.concat(against_fastest_library(results, impl, timings) for impl in rows["impl"].unique())
    return paired[paired["case"].isin(rows["case"])]


def _against_others(results: Results, rows: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Bandwidth over bandwidth, on problems of as many bytes, since elements may differ in size."""
    changes, columns = written_filters(reference.split()), ["impl", *axes_of([results], with_usual=True)]
    others = selected(quoted(results), changes, columns[1:])
    alike = [name for name in columns if name not in ["n", *(column_of(flag, columns) for flag in changes)]]
    pairs = rows.merge(others[[*alike, "gb_per_s", "time_us"]], on=alike, suffixes=("", "_other"))
    ratio = pairs["gb_per_s"] / pairs["gb_per_s_other"]
    bytes_ratio = ratio * pairs["time_us"] / pairs["time_us_other"]
    return pairs.assign(ratio=ratio).loc[(bytes_ratio - 1).abs() < _SAME_BYTES, :]


_REFERENCES: dict[str, Callable[[Results, pd.DataFrame, str], pd.DataFrame]] = {
    "ceiling": _against_the_ceiling,
    "library": _against_libraries,
}
