"""Saves a result file's figures in a folder."""

import re
from pathlib import Path

from matplotlib.figure import Figure

from ..results import Results
from . import draw, rendered


def write_figures(results: Results, stem: Path, extensions: list[str], everything: bool) -> tuple[int, bool]:
    """The number of figures written as STEM_NAME.EXTENSION, and whether that was all of them."""
    names = []

    def save(name: str, figure: Figure) -> None:
        names.append(re.sub(r"[^\w.-]", "_", f"{stem.name}_{name}"))
        for extension in extensions:
            stem.with_name(f"{names[-1]}.{extension}").write_bytes(rendered(figure, extension))

    whole = draw(results, save, everything)
    return len(names), whole
