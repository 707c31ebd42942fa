"""Refills the marked tables in Markdown files."""

import argparse
import sys
from functools import cache
from pathlib import Path

from sumscan_report.output import write_whole
from sumscan_report.results import load
from sumscan_report.schema import InputError

from .documents import refreshed


def main(command_line: list[str]) -> int:
    parser = argparse.ArgumentParser("python -m manual_tables", description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and exit 1 if a table is out of date")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    arguments = parser.parse_args(command_line)
    read = cache(load)
    try:
        texts = {document: refreshed(document, read) for document in arguments.files}
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    stale = [document for document, text in texts.items() if text != document.read_text(encoding="utf-8")]
    for document in stale:
        if arguments.check:
            print(f"{document}: its tables differ from the result files", file=sys.stderr)
        else:
            write_whole(document, texts[document])
    return 1 if stale and arguments.check else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
