"""Figures with the size along the bottom, and a line for each implementation."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ..axes import of_table
from ..noise import ON_THE_DEVICE
from ..quantities import BANDWIDTH, ERROR, RATIO, SHARE, TIME, Quantity
from ..study import MODES
from .kind import VIEW, Kind
from .looks import Look
from .pens import Pens
from .scales import logarithmic_y, size_axis
from .style import plain

_HOST_TIMINGS = {"call": "without transfers", "transfer": "with transfers"}
_NOT_OF_AN_ERROR = [*MODES, "offset"]


def timed(rows: pd.DataFrame, quantity: Quantity = TIME) -> pd.DataFrame:
    return rows[rows["quoted"] & rows[quantity.column].notna() & (rows["n"] > 0)]


def _curves(axes: Axes, rows: pd.DataFrame, pens: Pens, quantity: Quantity, logarithmic: bool = False) -> None:
    pens.lines(axes, rows, "n", quantity.column)
    size_axis(axes)
    axes.grid(visible=True)
    axes.set_ylabel(plain(quantity.heading.format(peer=pens.naming.peer(rows))))
    if logarithmic:
        logarithmic_y(axes)
    else:
        axes.set_ylim(0, 1.08 * axes.dataLim.ymax or 1)


def _bandwidths(axes: Axes, rows: pd.DataFrame, pens: Pens) -> None:
    _curves(axes, rows, pens, BANDWIDTH)
    if rows["l2_bytes"].nunique() == 1:
        _mark_l2(axes, rows)


def _mark_l2(axes: Axes, rows: pd.DataFrame) -> None:
    """At the size whose input and output together fill the L2 cache."""
    largest = rows.loc[rows["n"] == rows["n"].max()].iloc[0]
    bytes_per_element = largest["gb_per_s"] * largest["time_us"] * 1e3 / largest["n"]
    n = largest["l2_bytes"] / bytes_per_element if bytes_per_element else 0
    if rows["n"].min() < n < largest["n"]:
        axes.axvline(n, color="0.55", linestyle=":", linewidth=0.8)
        place: Look = {"xycoords": axes.get_xaxis_transform(), "xytext": (-2, 0), "textcoords": "offset points"}
        axes.annotate("L2", (n, 1), ha="right", va="top", color="0.4", fontsize="small", in_layout=False, **place)


def _ratios(axes: Axes, rows: pd.DataFrame, pens: Pens) -> None:
    # By the host's clock, a CPU is far ahead at small sizes and far behind at large ones.
    _curves(axes, rows, pens, RATIO, logarithmic=rows["timing"].iloc[0] not in ON_THE_DEVICE)
    axes.axhline(1, color="0.55", linewidth=0.6, zorder=1)
    axes.set_ylim(top=max(axes.get_ylim()[1], 1.08))


def _shares(axes: Axes, rows: pd.DataFrame, pens: Pens) -> None:
    _curves(axes, rows, pens, SHARE)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _worst_errors(rows: pd.DataFrame) -> pd.DataFrame:
    """Over all settings, modes and offsets. Exact results have no place on a logarithmic axis."""
    rows = rows[(rows["status"] == "ok") & (rows["error"] > 0) & (rows["n"] > 0)]
    inputs = ["file", "impl", *(axis for axis in of_table(rows) if axis not in _NOT_OF_AN_ERROR)]
    return rows.sort_values("error", kind="stable").drop_duplicates(inputs, keep="last").sort_index()


def _beside_the_cpu(rows: pd.DataFrame) -> pd.DataFrame:
    """A view for each timing by the host's clock: the GPU's rows, and the CPU's, which transfer nothing."""
    rows = timed(rows)
    problem = ["file", *(axis for axis in of_table(rows) if axis not in ("timing", "n", "op"))]
    on_cpu = rows["processor"] == "cpu"
    largest = rows["n"].where(on_cpu).groupby([rows[axis] for axis in problem], dropna=False).transform("max")
    cpu = rows[on_cpu].drop_duplicates(["impl", "op", "n", *problem])
    views = []
    for timing, name in _HOST_TIMINGS.items():
        gpu = rows[(rows["processor"] == "gpu") & (rows["timing"] == timing) & (rows["n"] <= largest)]
        views.append(pd.concat([cpu.merge(gpu[problem].drop_duplicates()), gpu]).assign(**{VIEW: name}))
    return pd.concat(views, ignore_index=True)


_TIMES = "rows with times"
_times = partial(_curves, quantity=TIME, logarithmic=True)

bandwidth = Kind(_TIMES, timed, _bandwidths)
latency = Kind(_TIMES, timed, _times)
ratio = Kind("rows timed beside the peer", partial(timed, quantity=RATIO), _ratios, uses_ratios=True)
ceiling = Kind("rows timed beside a ceiling", partial(timed, quantity=SHARE), _shares, uses_ratios=True)
error = Kind(
    "inexact float results",
    _worst_errors,
    partial(_curves, quantity=ERROR, logarithmic=True),
    spans=["file", "impl", "n", *_NOT_OF_AN_ERROR],
)
cpu_against_gpu = Kind(
    "CPU rows beside GPU rows in call or transfer timing",
    _beside_the_cpu,
    _times,
    spans=["file", "impl", "n", "timing"],
    panels=[VIEW, "op"],
)
