"""Draws a figure's series, each in its look and under its name, and remembers them for the legend."""

from collections.abc import Mapping

import pandas as pd
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..naming import Naming
from ..schema import InputError
from .looks import Look, looks
from .style import plain

_LONE_POINT: Look = {"marker": "_", "markersize": 7, "markeredgewidth": 1}  # for a look without a marker
_FILLS = ["full", "none", "left", "bottom", "right", "top"]  # of the markers, for each file of an overlay


class Pens:
    def __init__(self, rows: pd.DataFrame, naming: Naming, colours: Mapping[str, str], overlays: bool = True) -> None:
        self.naming = naming
        self.rows = rows  # of the whole figure
        self.impls: list[str] = naming.values(rows, "impl")
        self._files = naming.values(rows, "file") if overlays and rows["file"].nunique() > 1 else []
        if len(self._files) > len(_FILLS):
            raise InputError(f"at most {len(_FILLS)} files can share a panel; give each its own, with --panels file")
        self._looks = {
            impl: look | ({"color": colours[impl]} if impl in colours else {}) for impl, look in looks(rows).items()
        }
        failed = rows[rows["impl_failures"] != ""].drop_duplicates(["impl", "impl_failures"])
        self._failures = failed.groupby("impl")["impl_failures"].agg("; ".join).to_dict()
        self._series: dict[tuple[int, int], tuple[Artist, str]] = {}
        self._notes: dict[str, Artist] = {}

    def name(self, impl: str) -> str:
        """No label hides a failure."""
        failures = f" ({self._failures[impl]})" if impl in self._failures else ""
        return plain(self.naming.text("impl", impl) + failures)

    def look(self, impl: str, file: str = "") -> Look:
        look = self._looks[impl]
        if file not in self._files[1:]:
            return look
        fill = {"fillstyle": _FILLS[self._files.index(file)], "markerfacecoloralt": rcParams["axes.facecolor"]}
        size = {"linewidth": 0.6 * rcParams["lines.linewidth"], "markersize": 1.3 * rcParams["lines.markersize"]}
        return look | fill | size | {"marker": look["marker"] or ".", "markeredgewidth": 0.6}

    def series(self, rows: pd.DataFrame) -> list[tuple[str, str, pd.DataFrame]]:
        """Each implementation and file, with its rows."""
        parts = [(str(impl), str(file), part) for (impl, file), part in rows.groupby(["impl", "file"])]
        return sorted(parts, key=lambda entry: self._place(*entry[:2]))

    def enter(self, impl: str, file: str) -> Look:
        """Puts a series into the legend, and gives the arguments that draw it."""
        label = self.name(impl) + (f", {plain(self.naming.text('file', file))}" if self._files else "")
        if (place := self._place(impl, file)) not in self._series:
            self._series[place] = Line2D([], [], **self.look(impl, file)), label
        return self.look(impl, file) | {"label": label}

    def lines(self, axes: Axes, rows: pd.DataFrame, x: str, y: str, extra: Look | None = None) -> None:
        """With the 95% interval as a band, if the rows have one."""
        for impl, file, line in self.series(rows.sort_values(x, kind="stable")):
            look, xs = self.enter(impl, file), line[x].to_numpy(float)
            lone_point: Look = _LONE_POINT if len(line) == 1 and not look["marker"] else {}
            axes.plot(xs, line[y].to_numpy(float), **look | lone_point | (extra or {}))
            if f"{y}_low" in line:
                low, high = (line[f"{y}_{end}"].to_numpy(float) for end in ("low", "high"))
                axes.fill_between(xs, low, high, color=look["color"], alpha=0.25, linewidth=0)

    def note(self, text: str, handle: Artist) -> None:
        """An entry of the legend that is no series."""
        self._notes.setdefault(text, handle)

    def legend(self) -> list[tuple[Artist, str]]:
        return [self._series[place] for place in sorted(self._series)] + [(h, text) for text, h in self._notes.items()]

    def _place(self, impl: str, file: str) -> tuple[int, int]:
        return self.impls.index(impl), self._files.index(file) if self._files else 0
