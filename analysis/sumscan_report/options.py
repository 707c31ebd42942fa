"""The commands of `sumscan-report`, and their flags."""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from . import __version__, lengths, sizes
from .naming import assignment
from .quantities import QUANTITIES
from .selection import add_filters
from .tabulation import FORMAT_OF_SUFFIX

FIGURE_FORMATS = ["png", "svg", "pdf"]

Parser = argparse.ArgumentParser


def parsed(words: Sequence[str], parser_class: type[Parser] = Parser) -> argparse.Namespace:
    """Only the files know their axes, so any unknown flag is taken for a filter, and checked once they are read."""
    _, unknown = _parser(parser_class, []).parse_known_args(words)
    flags = [word[2:].partition("=")[0] for word in unknown if re.match(r"--\w[\w-]*(=|$)", word)]
    return _parser(parser_class, flags).parse_args(words)


def own_flags(command: str) -> set[str]:
    """Those of "figure" or "table" that are no filters, without their hyphens."""
    parser = Parser(add_help=False)
    {"figure": _add_figure, "table": _add_table}[command](parser)
    return {flag[2:] for action in parser._actions for flag in action.option_strings}


def _parser(parser_class: type[Parser], other_axes: list[str]) -> Parser:
    parser = parser_class(prog="sumscan-report", description="Reports from sumscan's result files.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")

    def command(name: str, purpose: str) -> Parser:
        return commands.add_parser(name, help=purpose, description=purpose)

    figure = command("figure", "draw one figure, at an exact width")
    _add_figure(figure)
    table = command("table", "print the rows, or one quantity over two axes")
    _add_table(table)
    regenerate = command("regenerate", "make every figure and table that a TOML file lists")
    regenerate.add_argument("manifest", type=Path, metavar="FILE.toml")
    plot = command("plot", "draw every kind of figure that the files have rows for")
    plot.add_argument("--format", choices=FIGURE_FORMATS, action="append", help="may be repeated; default: all three")
    html = command("html", "write one self-contained page, DIR/index.html")
    compare = command("compare", "judge each case of NEW against OLD, and exit 1 on a regression")
    compare.add_argument("old", type=Path, metavar="OLD")
    compare.add_argument("new", type=Path, metavar="NEW")
    cite = command("cite", "print BibTeX and a methods paragraph")
    worst = command("worst", "print an implementation's worst cases, for each kind of layout and each size")
    worst.add_argument("--impl", default="handwritten/tuned", help="default: handwritten/tuned")
    merge = command("merge", "join the shards of a sweep")
    merge.add_argument("--out", type=Path, required=True, metavar="FILE.json")

    for subparser in (figure, plot, html, table, cite, worst, merge):
        subparser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    for subparser in (plot, html):
        subparser.add_argument("--out", type=Path, required=True, metavar="DIR")
        subparser.add_argument("--all", action="store_true", help="draw every figure, however many there are")
    for subparser in (figure, plot, html, table):
        add_filters(subparser, other_axes)
    return parser


def _add_figure(parser: Parser) -> None:
    add = parser.add_argument
    add("--out", type=_figure_path, required=True, metavar="FIG.pdf", help="or .png or .svg")
    add("--kind", default="bandwidth", help="default: bandwidth; a wrong one lists those that the files allow")
    add("--width", type=lengths.inches, default="column", help="column (default), two-columns, 3.3in, 8.4cm, 241pt")
    add("--height", type=lengths.inches, help="default: what the panels and the legend need")
    add("--font-size", type=_number(4, 40), metavar="POINTS", help="default: 8, or the style's")
    add("--style", help="one of matplotlib's styles, or a style file")
    add("--dpi", type=_number(30, 1200), default=300, help="of a PNG; default: 300")
    _add_names(parser, "--panels", "a panel for each value of these, or of file")
    add("--per-row", type=_number(1, 100, int), metavar="N", help="panels; default: as many as fit")
    add("--label", type=assignment, action="append", default=[], metavar="NAME=TEXT", help="of a series, file or panel")
    add("--colour", "--color", dest="colours", type=assignment, action="append", default=[], metavar="NAME=COLOUR")
    add("--legend", choices=["below", "inside", "none"], default="below")
    add("--title", default="")
    add("--describe", action="store_true", help="put the machine and the conditions into the title")
    for axis in "xy":
        add(f"--{axis}label", metavar="TEXT")
        add(f"--{axis}lim", type=_range, metavar="LOW..HIGH", help="either end may be left out")
    add("--yscale", choices=["linear", "log"])


def _add_table(parser: Parser) -> None:
    add = parser.add_argument
    add("--format", choices=list(FORMAT_OF_SUFFIX.values()), help="default: by the suffix of --out, or else markdown")
    add("--out", type=Path, metavar="FILE", help="default: standard output")
    add("--quoted", action="store_true", help="one timed row for each implementation and problem")
    _add_names(parser, "--rows", "pivot, with these down the side; default: impl")
    _add_names(parser, "--columns", "pivot, with these along the top; default: size")
    add("--value", choices=list(QUANTITIES), help="pivot, with this in the cells; default: time_us")
    add("--label", action="append", default=[], help="of the LaTeX table, such as tab:times; or NAME=TEXT, to rename")
    add("--caption", default="", help="plain text")
    add("--width", type=lengths.inches, default="column", help="that LaTeX has for it: column (default), two-columns")


def _add_names(parser: Parser, flag: str, purpose: str) -> None:
    parser.add_argument(
        flag, type=lambda text: text.replace(",", " ").split(), action="extend", metavar="AXES", help=purpose
    )


def _figure_path(text: str) -> Path:
    if Path(text).suffix[1:].lower() not in FIGURE_FORMATS:
        raise argparse.ArgumentTypeError(f"'{text}' must end in one of .{', .'.join(FIGURE_FORMATS)}")
    return Path(text)


def _number(least: int, most: int, kind: type[float] = float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text.removesuffix("pt"))) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not from {least} to {most}")
        return value

    return number


def _range(text: str) -> tuple[float | None, float | None]:
    try:
        low, high = map(_end, text.split(".." if ".." in text else ","))
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"'{text}' is no range such as 0..3000, 2^20..2^28 or 0.5..") from error
    if low is not None and high is not None and low >= high:
        raise argparse.ArgumentTypeError(f"'{text}' must start at its smaller end")
    return low, high


def _end(text: str) -> float | None:
    if not (text := text.strip()):
        return None
    if not abs(value := sizes.number(text) if "^" in text else float(text)) < 1e100:
        raise ValueError(text)
    return value
