"""Judges each case of one run against the same case of another process's run."""

import numpy as np
import pandas as pd

from .bootstrap import Floats, margin
from .results import SETTINGS, Results
from .schema import SEVERITY
from .statistics import averaged

REGRESSIONS = ["broken", "slower"]
VERDICTS = [*REGRESSIONS, "faster", "too noisy", "same", "mended", "untimed"]

_FAILED = ["wrong", "error"]
_CAUTION = 1.4  # widens a 95% interval to about 99%, since a file has many cases and one decides the exit status
_MOST_NOISE = 0.03

# What differs between processes without showing in the samples: see docs/reports.md.
_SHARE = 0.01
_MICROSECONDS_A_LAUNCH = 0.1
_USUAL_LAUNCHES = 2
_MICROSECONDS_BY_ADDRESS = 0.7
_MICROSECONDS_ON_THE_HOST = 2.0
_SHARE_ON_THE_HOST = 0.15


def cases(results: Results) -> pd.DataFrame:
    """A row for each case, by name. The worst status among its repetitions is its own."""
    rows = results.rows
    worst = rows.loc[rows["status"].map(SEVERITY).groupby(rows["name"], sort=False).idxmax()].set_index("name")
    times = averaged(results.timed, ["name"]).set_index("name")[["time_us", "spread", "freedom", "disturbances"]]
    return worst.drop(columns=times.columns).join(times[times.index.isin(worst.index[worst["status"] == "ok"])])


def _allowance(old: pd.DataFrame, new: pd.DataFrame) -> Floats:
    """How far two processes may differ on the same code, as a share of the time."""
    launches = np.nan_to_num(np.fmax(old["launches"], new["launches"]), nan=_USUAL_LAUNCHES)
    microseconds = (
        _MICROSECONDS_A_LAUNCH * launches
        + _MICROSECONDS_BY_ADDRESS * new["fits_in_l2"]
        + _MICROSECONDS_ON_THE_HOST * (new["timing"] != "device")
    )
    uses_host_memory = (new["processor"] == "cpu") | (new["timing"] == "transfer")
    share = np.where(uses_host_memory, _SHARE_ON_THE_HOST, _SHARE)
    return np.asarray(np.hypot(np.log1p(microseconds / np.fmin(old["time_us"], new["time_us"])), share))


def judged(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """For the `cases` in both: the new time over the old as `ratio`, from `low` to `high`, and a `verdict`."""
    new = new[new.index.isin(old.index)]
    old = old.loc[new.index]
    noise = margin((old["spread"], old["freedom"]), (new["spread"], new["freedom"]))
    factor = np.exp(np.minimum(np.hypot(_CAUTION * noise, _allowance(old, new)), 100))
    ratio = new["time_us"] / old["time_us"]
    marks = (old["disturbances"].fillna("") + " " + new["disturbances"].fillna("")).str.strip()
    rules = [  # the first that holds decides
        ((old["status"] == "ok") & new["status"].isin(_FAILED), "broken"),
        (old["status"].isin(_FAILED) & (new["status"] == "ok"), "mended"),
        (ratio.isna(), "untimed"),
        (marks != "", "too noisy"),
        (ratio / factor > 1, "slower"),
        (ratio * factor < 1, "faster"),
        (noise <= _MOST_NOISE, "same"),
    ]
    return new.assign(
        verdict=np.select(
            [np.asarray(holds) for holds, _ in rules], [np.array(name) for _, name in rules], "too noisy"
        ),
        ratio=ratio,
        low=ratio / factor,
        high=ratio * factor,
        disturbances=marks,
        old_time_us=old["time_us"],
        old_status=old["status"],
        old_output_hash=old["output_hash"],
        same_settings=(old[SETTINGS].fillna(0) == new[SETTINGS].fillna(0)).all(axis=1),
    )
