"""One self-contained page. Python puts data into it, and its script shows that data, always as text."""

import base64
import json
from importlib.resources import files as package_files
from string import Template

import pandas as pd
from matplotlib.figure import Figure

from .. import __version__, words
from ..citation import citation
from ..figures import draw, rendered
from ..provenance import BUILD, HARDWARE, OCCASION, SET_UP, facts
from ..results import CONDITIONS, Results
from ..schema import OPS, STATUSES, TYPES, Json
from ..statistics import over_sizes, quoted
from ..tables import all_rows


def page(files: list[Results], every_figure: bool) -> str:
    data = {
        "version": __version__,
        "files": [_file(results, every_figure) for results in files],
        "columns": _columns(pd.concat(all_rows([results]).assign(file=results.path.name) for results in files)),
    }
    assets = {kind: (package_files(__name__) / f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")}
    # Without a "<", no name can end the script element that holds it.
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return Template(assets["html"]).substitute(assets, data=text)


def _file(results: Results, every_figure: bool) -> Json:
    figures = []

    def keep(name: str, figure: Figure) -> None:
        kind = name.partition("_")[0]
        figures.append({"kind": kind, "name": name, "svg": base64.b64encode(rendered(figure, "svg")).decode()})

    has_all_figures = draw(results, keep, every_figure)
    statuses = results.rows["status"].value_counts()
    counts = {status: int(statuses[status]) for status in words.present(STATUSES, statuses.index)}
    disturbed = int((results.rows["disturbances"] != "").sum())
    provenance = facts(results.context, OCCASION | HARDWARE | BUILD | SET_UP)
    for part in results.context.get("parts") or []:
        provenance[f"part {part.get('index')}"] = "; ".join(facts(part, OCCASION | {"CPU": "cpu"}).values())
    return {
        "name": results.path.name,
        "machine": results.machine,
        "peer": results.peer,
        "counts": counts | ({"disturbed": disturbed} if disturbed else {}),
        "complete": results.context.get("complete") is not False,
        "headlines": _headlines(results),
        "figures": figures,
        "hasAllFigures": has_all_figures,
        "provenance": {"file": results.path.name, "SHA-256": results.sha256} | provenance,
        "citation": citation([results]),
    }


def _headlines(results: Results) -> list[Json]:
    """For each type and set of conditions, the fullest first: every implementation's mean ratio in each operation."""
    rows = quoted(results)
    keys = [*CONDITIONS, "type"]
    means = over_sizes(rows[(rows["impl"] != results.peer) & (rows["n"] > 0)], "vs_peer", [*keys, "impl", "op"])
    means["ceiling"] = means["impl"].isin(rows[rows["role"] == "ceiling"]["impl"])
    means["op"] = pd.Categorical(means["op"], OPS, ordered=True)
    means = means.sort_values(["op", "ceiling", "mean"], ascending=[True, True, False])
    parts = [part for _, part in means.groupby(keys)]
    return [
        {
            "label": f"{part.iloc[0]['type']}, {words.conditions(part.iloc[0])}",
            "ratios": json.loads(part.drop(columns=keys).to_json(orient="records", double_precision=6)),
        }
        for part in sorted(parts, key=lambda part: (-part["sizes"].sum(), TYPES.index(part.iloc[0]["type"])))
    ]


def _columns(table: pd.DataFrame) -> Json:
    """Column by column. A text column is its distinct `values` in order, and each row's index among them."""
    columns: Json = {}
    for name, column in table.items():
        if pd.api.types.is_float_dtype(column):
            columns[str(name)] = {"numbers": [None if pd.isna(value) else float(f"{value:.6g}") for value in column]}
        else:
            codes, values = pd.factorize(column, sort=True)
            columns[str(name)] = {"values": values.tolist(), "codes": codes.tolist()}
    return columns
