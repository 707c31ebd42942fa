"""The errors of an accuracy study."""

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..element_types import roundoff
from ..quantities import ERROR
from ..study import MODES, at_usual_settings, input_axes, on_shared_inputs, pareto_front, studied
from .kind import Kind
from .looks import Look
from .pens import Pens
from .scales import powers_of_ten, size_axis

MODERATE_CONDITION = 1e16

_STEP: Look = {"color": "0.78", "linewidth": 0.7, "marker": ".", "zorder": 1}
_MOST_NAMED_STEPS = 4
_BOUND: Look = {"color": "0.4", "linewidth": 0.8, "zorder": 5}


def _others(rows: pd.DataFrame, *without: str) -> list[str]:
    return [axis for axis in input_axes(rows) if axis not in without]


def _over_sizes(rows: pd.DataFrame) -> pd.DataFrame:
    rows = at_usual_settings(studied(rows)).query("n > 1")
    return rows[rows.groupby(["impl", *_others(rows, "n")], dropna=False)["n"].transform("nunique") > 2]


def _against_size(axes: Axes, rows: pd.DataFrame, pens: Pens) -> None:
    n, u = np.geomspace(rows["n"].min(), rows["n"].max()), roundoff(rows["type"].iloc[0])
    _errors(axes, rows[rows["error"] > 0], pens, "n", "error")
    _bounds(axes, pens, n, {"any order, n·u": n * u, "tree, log₂n·u": np.log2(n) * u, "rounded once, u": 0 * n + u})
    size_axis(axes)
    axes.set_ylabel(f"worst {ERROR.heading}")


def _over_conditions(rows: pd.DataFrame) -> pd.DataFrame:
    rows = at_usual_settings(studied(rows)).dropna(subset="condition_number")
    rows = rows[rows["data"].str.startswith("cancelling")].assign(relative=rows["error"] * rows["condition_number"])
    return rows[rows.groupby(_others(rows, "data", "op", "type"), dropna=False)["data"].transform("nunique") > 1]


def _against_condition(axes: Axes, rows: pd.DataFrame, pens: Pens) -> None:
    c, u = np.geomspace(1, rows["condition_number"].max()), roundoff(rows["type"].iloc[0])
    _errors(axes, rows[rows["relative"] > 0], pens, "condition_number", "relative")
    tree = np.log2(max(rows["n"].iloc[0], 2)) * u
    _bounds(axes, pens, c, {"tree": tree * c, "compensated tree": u + tree**2 * c, "rounded once": 0 * c + u})
    axes.set(xscale="log", xlabel="condition number, Σ|x| / |Σx|", ylabel="relative error")
    powers_of_ten(axes.xaxis)


def _speeds_and_worst_errors(rows: pd.DataFrame) -> pd.DataFrame:
    """Each implementation's row on the largest uniform input, with its worst error on the inputs that all share."""
    rows = at_usual_settings(studied(rows).query("timing == 'device' and data != 'overflow'"))
    parts = rows.groupby(_others(rows, "data", "op", "type", "n"), dropna=False)
    return pd.concat([rows.iloc[:0], *(_points(part) for _, part in parts)])


def _points(rows: pd.DataFrame) -> pd.DataFrame:
    largest = rows[(rows["n"] == rows["n"].max()) & (rows["data"] == "uniform")].dropna(subset="gb_per_s")
    fair = on_shared_inputs(rows[rows["impl"].isin(largest["impl"])])
    fair = fair[(fair["condition_number"] <= MODERATE_CONDITION) | fair["decreases"].notna()]
    worst = fair.groupby(["impl", "op", "type"])["ulps"].max().clip(lower=0.5)
    points: pd.DataFrame = largest.drop(columns="ulps").join(worst, on=["impl", "op", "type"]).dropna(subset="ulps")
    return points.head(len(points) if points["impl"].nunique() > 1 else 0)


def _against_bandwidth(axes: Axes, rows: pd.DataFrame, pens: Pens) -> None:
    _errors(axes, rows, pens, "gb_per_s", "ulps", {"markersize": 1.5 * rcParams["lines.markersize"]})
    for _, of_file in rows[rows["impl_failures"] == ""].groupby("file"):
        front = pareto_front(of_file)
        axes.step(front["gb_per_s"], front["ulps"], where="post", linestyle="--", **_BOUND)
        pens.note("Pareto front", Line2D([], [], linestyle="--", **_BOUND))
    axes.set(xlabel="bandwidth on uniform data (GB/s)", xlim=(0, 1.06 * rows["gb_per_s"].max()))
    axes.set(ylabel="worst error (ULPs)", ylim=(0.1, 10 * rows["ulps"].max()))


def _errors(axes: Axes, rows: pd.DataFrame, pens: Pens, x: str, y: str, extra: Look | None = None) -> None:
    """Many steps of the ladders have much the same errors, so they make one grey series."""
    axes.set_yscale("log")
    powers_of_ten(axes.yaxis)
    axes.grid(visible=True)
    is_grey = (rows["standing"] == "step") & (
        pens.rows.query("standing == 'step'")["impl"].nunique() > _MOST_NAMED_STEPS
    )
    for _, _, line in pens.series(rows[is_grey].sort_values(x, kind="stable")):
        axes.plot(line[x].to_numpy(), line[y].to_numpy(), **_STEP | (extra or {}))
        pens.note("the ladders' steps", Line2D([], [], **_STEP))
    pens.lines(axes, rows[~is_grey], x, y, extra)


def _bounds(axes: Axes, pens: Pens, x: np.ndarray, bounds: dict[str, np.ndarray]) -> None:
    for (name, y), dashes in zip(bounds.items(), ("--", "-.", ":"), strict=True):
        look: Look = _BOUND | {"linestyle": dashes}
        axes.plot(x, y, **look)
        pens.note(f"bound: {name}", Line2D([], [], **look))


def _spans(*axes: str) -> list[str]:
    return ["file", "impl", *MODES, *axes]


_PANELS = ["type", "op"]
error_by_size = Kind("a study of three sizes or more", _over_sizes, _against_size, _spans("n"), _PANELS)
error_by_condition = Kind("a study of cancelling data", _over_conditions, _against_condition, _spans("data"), _PANELS)
pareto = Kind(
    "a study of two GPU kernels or more", _speeds_and_worst_errors, _against_bandwidth, _spans("data"), _PANELS
)
