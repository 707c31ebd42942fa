"""Draws the figures that a result file has the rows for, or the main ones if those are too many."""

import io
import math
from collections.abc import Callable

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from ..results import Results
from .accuracy import accuracy_against_bandwidth, errors_against_condition, errors_against_size
from .curves import bandwidths, cpu_against_gpu, errors, latencies, ratios
from .ladders import ladders, sensitivities
from .matrices import determinism, heat_maps, verdicts
from .style import STYLE

_SPEED_KINDS = (bandwidths, ratios, latencies, cpu_against_gpu, ladders, sensitivities, heat_maps, errors)
_STUDY_KINDS = (errors_against_size, errors_against_condition, accuracy_against_bandwidth, determinism)

# The work allowed for one file, in panels. A count and not a clock, so that every machine draws the same figures.
_ALLOWANCE = 200
_ROWS_FOR_A_PANEL = 1000  # reading and grouping the rows is work too

# Without dates and versions, so that drawing again gives the same bytes.
_METADATA: dict[str, dict[str, str | None]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


def draw(results: Results, use: Callable[[str, Figure], None], everything: bool) -> bool:
    """Hands each figure and its name to `use`, and says whether that was all of them.

    The kinds share the allowance evenly, each starting with the figures that show the most rows.
    """
    allowance = math.inf if everything else _ALLOWANCE - len(results.rows) / _ROWS_FOR_A_PANEL
    in_study = results.rows["runs"].notna()
    only_study = in_study.any() and not (~in_study & (results.rows["status"] == "ok")).any()
    kinds = [*(() if only_study else _SPEED_KINDS), *(_STUDY_KINDS if in_study.any() else ()), verdicts]
    work = {kind(results): 0.0 for kind in kinds}
    with matplotlib.style.context(["default", STYLE]):
        while work:
            kind = min(work, key=work.__getitem__)
            if not (named := next(kind, None)):
                del work[kind]
                continue
            name, figure = named
            if allowance <= 0 and work[kind] > 0:
                return False
            work[kind] += _work(figure)
            allowance -= _work(figure)
            ConstrainedLayoutEngine().execute(figure)
            figure.set_layout_engine(None)  # with any engine, each format would be drawn twice
            use(name, figure)
    return True


def _work(figure: Figure) -> float:
    """Roughly in proportion to the time that drawing takes."""
    return 2 + sum(1 + len(axes.lines) / 20 + len(axes.texts) / 50 for axes in figure.axes)


def rendered(figure: Figure, extension: str) -> bytes:
    content = io.BytesIO()
    if extension == "png":
        canvas = FigureCanvasAgg(figure)
        pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
        # A palette makes the file a third of the size. The other methods lose the colours of lone markers.
        image = Image.frombytes("RGBA", size, pixels).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
        image.save(content, "png", dpi=(figure.dpi, figure.dpi))
    else:
        figure.savefig(content, format=extension, metadata=_METADATA[extension])
    return content.getvalue()
