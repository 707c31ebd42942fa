"""Chooses the rows to quote, and relates them to each other."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from .bootstrap import margin
from .results import SETTINGS, Results
from .schema import SEVERITY

_ESTIMATE = ["time_us", "spread", "freedom"]


def averaged(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row for each value of `keys`, with the mean time. Repetitions that disagree widen its spread."""
    groups = rows.assign(spread=rows["spread"] ** 2).groupby(keys)
    count, time = groups["time_us"].transform("size"), groups["time_us"].transform("mean")
    within, between = groups["spread"].transform("mean"), groups["time_us"].transform("var") / time**2
    means = rows.assign(
        time_us=time,
        gb_per_s=groups["gb_per_s"].transform("mean"),
        spread=np.sqrt(np.fmax(within, between) / count),
        freedom=groups["freedom"].transform("sum").mask(between > within, count - 1),
    )
    # The row that stands for the others must be a marked one, if any is.
    return means.sort_values("disturbances", kind="stable").drop_duplicates(keys, keep="last").sort_index()


def cases(results: Results) -> pd.DataFrame:
    """A row for each case, indexed by it. The worst status among its repetitions is its own."""
    rows = results.rows
    worst = rows.loc[rows["status"].map(SEVERITY).groupby(rows["case"], sort=False).idxmax()]
    worst.index = pd.Index(worst["case"].to_numpy())
    times = averaged(results.timed, ["case"]).set_index("case")[[*_ESTIMATE, "gb_per_s", "disturbances"]]
    joined = worst.drop(columns=times.columns).join(times[times.index.isin(worst.index[worst["status"] == "ok"])])
    return joined.fillna({"disturbances": ""})


def ratio(name: str, over: pd.DataFrame, under: pd.DataFrame) -> dict[str, "pd.Series[float]"]:
    """The columns NAME, NAME_low and NAME_high: the ratios of two tables' times, and their 95% intervals."""
    value = over["time_us"] / under["time_us"]
    factor = np.exp(margin((over["spread"], over["freedom"]), (under["spread"], under["freedom"])))
    return {name: value, f"{name}_low": value / factor, f"{name}_high": value * factor}


def _fastest_on_same_problem(
    rows: pd.DataFrame, candidates: pd.DataFrame, axes: list[str], by: str = "time_us"
) -> pd.DataFrame:
    fastest = candidates.sort_values(by, ascending=by == "time_us", kind="stable").drop_duplicates(axes).set_index(axes)
    return rows[axes].join(fastest[["impl", "case", "gb_per_s", *_ESTIMATE]], on=axes)


def with_ratios(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    """Adds `vs_peer`, the peer's time over the row's, and `of_ceiling`, the row's bandwidth over the ceiling's."""
    usual = representatives(results)
    peer = _fastest_on_same_problem(rows, usual[usual["impl"] == results.peer], results.axes)
    ceiling = _fastest_on_same_problem(rows, usual[usual["role"] == "ceiling"], results.axes, by="gb_per_s")
    # A ceiling ignores offsets and keys, so it stands for the time that the row's own bytes take at its bandwidth.
    ceiling["time_us"] = rows["time_us"] * rows["gb_per_s"] / ceiling["gb_per_s"].replace(0, np.nan)
    for name, reference in (("vs_peer", peer), ("of_ceiling", ceiling)):
        rows = rows.assign(**ratio(name, reference, rows))
        rows.loc[reference["case"] == rows["case"], [f"{name}_low", f"{name}_high"]] = np.nan  # against itself
    return rows


@lru_cache(maxsize=8)
def representatives(results: Results) -> pd.DataFrame:
    """The rows of `quoted`, without ratios."""
    rows = averaged(results.timed, ["case"]).sort_values(SETTINGS)
    alike = rows.groupby(["impl", *results.axes])
    rows["off_centre"] = (alike.cumcount() - alike["name"].transform("size") // 2).abs()
    rows["preference"] = rows["settings"].map({"best": 0, "usual": 1, "swept": 2})
    return rows.sort_values(["preference", "off_centre"]).drop_duplicates(["impl", *results.axes])


@lru_cache(maxsize=8)
def quoted(results: Results) -> pd.DataFrame:
    """One row for each implementation and problem, with repetitions averaged.

    That is the winner of a sweep where it was measured again, else the usual settings, else the middle ones of those
    swept. It is never the fastest row of a sweep, whose time is biased low.
    """
    return with_ratios(results, representatives(results).sort_values(["impl", "n"]))


def libraries(rows: pd.DataFrame, impl: str) -> pd.DataFrame:
    """The solvers outside the family of `impl`."""
    return rows[(rows["role"] == "solver") & ~rows["family"].isin(rows[rows["impl"] == impl]["family"])]


def against_fastest_library(results: Results, impl: str, timings: Sequence[str] = ("device",)) -> pd.DataFrame:
    """The rows of `impl`, each with its fastest `rival` of another family, and `ratio`, the rival's time over ours."""
    rows = quoted(results)
    rows = rows[rows["timing"].isin(timings)]
    ours = rows[rows["impl"] == impl]
    rivals = _fastest_on_same_problem(ours, libraries(rows, impl), results.axes)
    return ours.assign(rival=rivals["impl"], **ratio("ratio", rivals, ours)).dropna(subset="ratio")


def geometric_mean(values: "pd.Series[float]") -> float:
    return float(np.exp(np.log(values.to_numpy()).mean()))


def over_sizes(rows: pd.DataFrame, name: str, keys: list[str]) -> pd.DataFrame:
    """For each value of `keys`: the ratio NAME's geometric `mean`, its 95% interval, its range, and the `sizes`."""
    rows = rows.assign(marked=rows["disturbances"] != "").dropna(subset=name)
    logs = rows.assign(log=np.log(rows[name]), square=np.log(rows[f"{name}_high"] / rows[name]) ** 2).groupby(keys)
    sizes, centre = logs.size(), logs["log"].mean()
    half = np.sqrt(logs["square"].mean() / sizes)  # each size is measured on its own, so the margins add as squares
    means = {"mean": np.exp(centre), "low": np.exp(centre - half), "high": np.exp(centre + half)}
    extent = {"least": logs[name].min(), "most": logs[name].max(), "sizes": sizes}
    return pd.DataFrame(means | extent | {"disturbed": logs["marked"].any()}).reset_index()


def standard(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[(rows["cache"] == "cold") & (rows["offset"] == 0) & (rows["timing"] == "device")]
