"""Result files as one pandas table, for figures and for users' own analysis. docs/reports.md describes the columns."""

from functools import lru_cache
from os import PathLike
from pathlib import Path

import pandas as pd

from . import results
from .statistics import cases, representatives, with_ratios
from .tables import MEASURES, axes_of, stacked

_DETAILS = ["samples", "spread", "freedom", "fits_in_l2", "l2_bytes", "disturbances", "output_hash"]
_VERDICT = ["status", "emulated", "reason_code", "reason", "impl_failures", "loose_bound"]


def load(*paths: str | PathLike[str]) -> pd.DataFrame:
    """One row for each case of each file, with repetitions averaged. A bad file raises `InputError`."""
    if not paths:
        raise TypeError("load() needs the path of at least one result file")
    return cases_of([results.load(Path(path)) for path in paths])


def cases_of(files: list[results.Results], ratios: bool = True) -> pd.DataFrame:
    """Without `ratios`, which take time, their columns are NaN."""
    case = ["file", "machine", "name", "impl", *axes_of(files, with_usual=True), *results.SETTINGS, "settings"]
    declared = [*results.DECLARED, "standing"]
    columns = [*case, "quoted", *_VERDICT, "peer", *MEASURES, *_DETAILS, *results.NUMBERS, *declared]
    return stacked(files, [_cases(file, ratios) for file in files], list(dict.fromkeys(columns)))


@lru_cache(maxsize=8)
def _cases(file: results.Results, ratios: bool) -> pd.DataFrame:
    rows = cases(file).reset_index(drop=True)
    rows = with_ratios(file, rows) if ratios else rows.reindex(columns=rows.columns.union(list(MEASURES), sort=False))
    is_quoted = rows["case"].isin(representatives(file)["case"])
    return rows.assign(file=str(file.path), quoted=is_quoted, l2_bytes=file.gpu.get("l2_bytes", 0))
