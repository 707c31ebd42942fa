"""The rows of an accuracy study: those measured with `runs`."""

import pandas as pd

from .results import PROBLEM, Results

ROUNDOFF = {"f64": 2.0**-53} | dict.fromkeys(["f32", "f16", "bf16"], 2.0**-24)


def studied(results: Results) -> pd.DataFrame:
    """The float rows of a study that passed, with `teaching` set for the ladders' steps below the top one."""
    rows = results.rows
    rows = rows[rows["runs"].notna() & rows["type"].isin(ROUNDOFF) & (rows["role"] != "ceiling")]
    steps = rows["ladder_step"].astype(float)
    return rows.assign(teaching=(steps > 0) & (steps < steps.max())).query("status == 'ok'")


def at_usual_settings(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each implementation and input; the timing and cache modes do not change a result."""
    rows = rows.sort_values("settings", key=lambda settings: settings != "usual", kind="stable")
    return rows.drop_duplicates(["impl", *(key for key in PROBLEM if key not in ("timing", "cache"))])


def on_shared_inputs(rows: pd.DataFrame) -> pd.DataFrame:
    """Of rows at usual settings, those on inputs that every implementation of that operation and type ran."""
    on_input = rows.groupby(["op", "type", "data", "offset", "n"])["impl"].transform("nunique")
    return rows[on_input == rows.groupby(["op", "type"])["impl"].transform("nunique")]


def pareto_front(points: pd.DataFrame) -> pd.DataFrame:
    """The rows that no other beats in both `gb_per_s` and `ulps`, fastest first."""
    points = points.sort_values(["gb_per_s", "ulps"], ascending=[False, True])
    return points[points["ulps"] < points["ulps"].cummin().shift(fill_value=float("inf"))]
