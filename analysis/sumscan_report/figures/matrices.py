"""Figures made of cells: size against block size, distinct outputs, and the verdicts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from .. import words
from ..results import CONDITIONS, Results
from ..schema import OPS, SEVERITY, STATUSES, TYPES
from ..study import ROUNDOFF
from .cells import label_cells, name_rows, paint_cells, share_cells
from .style import NamedFigures, file_tag, in_teaching_order, largest_first, panels, plain

_MOST_CELLS = 600  # in one figure of heat maps
_MOST_SIZES = 32
_VERDICTS = {"ok": ("#A6D8F5", "✓"), "skipped": ("#E5E5E5", "–"), "wrong": ("#D55E00", "✗"), "error": ("#E69F00", "!")}


def heat_maps(results: Results) -> NamedFigures:
    """Each cell gives the bandwidth, and is coloured by its share of the best block size's at that size."""
    swept = results.timed[results.timed["settings"] != "best"].dropna(subset="block")
    panel_key = [*CONDITIONS, "op", "type", "impl"]
    swept = swept[(swept.groupby([*panel_key, "n"])["block"].transform("nunique") > 1) & (swept["n"] > 0)]
    for key, every_size in largest_first(swept, [*CONDITIONS, "op", "type"]):
        rows = _with_few_sizes(every_size)
        first = rows.iloc[0]
        impls = in_teaching_order(rows)
        columns = min(3, len(impls))
        title = (
            f"{results.machine}: {words.operation(first['op'])}, {first['type']}, in GB/s\n{words.conditions(first)}"
        )
        size = (0.8 + 0.36 * max(5, rows["block"].nunique()), 0.9 + 0.17 * rows["n"].nunique())
        figure, grid = panels(title, -(-len(impls) // columns), columns, size)
        every = [axes for line in grid for axes in line]
        for axes, impl in zip(every, impls, strict=False):
            mine = rows[rows["impl"] == impl]
            _heat_map(axes, mine.pivot_table(index="n", columns="block", values="gb_per_s", aggfunc="max"))
            axes.set_title(plain(impl))
        for axes in every[len(impls) :]:
            axes.set_axis_off()
        figure.colorbar(every[0].collections[0], ax=every, label="share of the row's best", aspect=40, shrink=0.8)
        yield "blocks_" + file_tag(key), figure


def _with_few_sizes(rows: pd.DataFrame) -> pd.DataFrame:
    """Evenly chosen sizes, the smallest and the largest among them, if all would be too many to read."""
    sizes = np.sort(rows["n"].unique())
    room = np.clip(_MOST_CELLS // len(rows.drop_duplicates(["impl", "block"])), 2, _MOST_SIZES)
    return rows[rows["n"].isin(sizes[np.linspace(0, len(sizes) - 1, room).round().astype(int)])]


def _heat_map(axes: Axes, bandwidths: pd.DataFrame) -> None:
    shares = bandwidths.div(bandwidths.max(axis=1), axis=0)
    share_cells(axes, shares, bandwidths, lambda value: f"{value:.0f}" if value >= 10 else f"{value:.1f}", 6)
    name_rows(axes, list(map(words.size, bandwidths.index)))
    axes.set(xlabel="threads per block")


def determinism(results: Results) -> NamedFigures:
    """The most distinct outputs that any of an implementation's cases gave."""
    rows = results.rows[results.rows["runs"].notna() & results.rows["type"].isin(ROUNDOFF)]
    rows = rows.assign(determinism=rows["determinism"].fillna("none"))
    if rows.empty:
        return
    counts = {"distinct_outputs": "over runs", "distinct_over_settings": "over settings"}
    most = rows.pivot_table(index=["determinism", "impl"], columns="op", values=list(counts), aggfunc="max")
    columns = [(count, op) for count in counts for op in OPS if (count, op) in most.columns]
    most = most[columns]
    wrong = most.index.get_level_values("impl").isin(rows[rows["reason"].str.startswith("claims")]["impl"])
    key = {"one output": "#A6D8F5", "several, as its claim allows": "#F5D9A6", "claim broken": "#D55E00"}

    title = f"{results.machine}: distinct outputs, in up to {rows['runs'].max():.0f} runs"
    figure, [[axes]] = panels(title, 1, 1, (3.5 + 0.75 * most.shape[1], 0.9 + 0.16 * len(most)))
    codes = (most > 1).mul(1 + wrong, axis=0).where(most.notna())
    paint_cells(axes, codes, cmap=ListedColormap(list(key.values())), vmin=0, vmax=2, edgecolors="white")
    label_cells(axes, most, lambda count: f"{count:.0f}", codes > 1, 7)
    axes.set_xticks(range(len(columns)), [f"{words.operation(op)}\n{counts[count]}" for count, op in columns])
    name_rows(axes, [plain(impl) for _, impl in most.index])
    claims = axes.secondary_yaxis("right")
    claims.set_yticks(range(len(most)), [f"claims {plain(claim)}" for claim, _ in most.index])
    claims.tick_params(length=0)
    claims.spines[:].set_visible(False)
    patches = [Patch(color=colour, label=label) for label, colour in key.items()]
    figure.legend(handles=patches, loc="outside lower center", ncols=len(key))
    yield "determinism", figure


def verdicts(results: Results) -> NamedFigures:
    """A failure of any row decides its cell; a cell is skipped only if all its rows were."""
    rows = results.rows.assign(severity=results.rows["status"].map(SEVERITY))
    deciding = rows.sort_values("severity").drop_duplicates(["impl", "op", "type"], keep="last")
    codes = deciding.assign(code=deciding["status"].map(STATUSES.index))
    matrix = codes.pivot_table(index="impl", columns=["op", "type"], values="code")
    columns = [(op, kind) for op in OPS for kind in TYPES if (op, kind) in matrix.columns]

    size = (2.2 + 0.2 * len(columns), 1.6 + 0.17 * len(matrix))
    figure, [[axes]] = panels(f"{results.machine}: verdicts of {len(rows):,} cases", 1, 1, size)
    matrix = matrix[columns]
    colours = ListedColormap([_VERDICTS[status][0] for status in STATUSES])
    paint_cells(axes, matrix, cmap=colours, vmin=0, vmax=len(STATUSES) - 1, edgecolors="white")
    label_cells(axes, matrix, lambda code: _VERDICTS[STATUSES[int(code)]][1], matrix < 0, 8)
    axes.set_xticks(range(len(columns)), [f"{words.operation(op)}, {kind}" for op, kind in columns], rotation=90)
    name_rows(axes, list(map(plain, matrix.index)))
    key = [Patch(color=colour, label=f"{sign} {status}") for status, (colour, sign) in _VERDICTS.items()]
    figure.legend(handles=key, loc="outside lower center", ncols=len(key))
    yield "verdicts", figure
