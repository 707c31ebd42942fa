"""Whether new rows may replace a result file. The harness has the same rule; tests/rules/replacing.json binds both."""

import json
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal, Self

from .output import claimed, journal_of, put
from .provenance import INPUTS, differences, without_flags
from .schema import FAILED, InputError, Json, has_time, read_document

Fate = Literal["replaced", "set aside", "stays"]
_CONDITIONS = {path: path for path in ("gpu.name", "cpu", "openmp_threads", "inputs", "offsets", "indices")}
_METHOD = INPUTS | {"sampling": "sampling"}
_SWEEP = {"sweep": "sweep", "shard": "shard"}


@dataclass(frozen=True)
class Inventory:
    context: Json
    outcomes: dict[tuple[str, object], str]  # each row's status, by its name and repetition
    emulated: int = 0  # of those that are ok

    @classmethod
    def of(cls, document: Json) -> Self:
        """The judge draws new cases every time, so its verdicts stand for its rows."""
        context = document["context"]
        if (verdicts := context.get("verdicts")) is not None:
            return cls(context, {(v["impl"], 0): "skipped" if v["verdict"] == "untested" else "ok" for v in verdicts})
        rows = document["benchmarks"]
        emulated = sum(row["status"] == "ok" and not has_time(row) for row in rows)
        return cls(context, {row_key(row): row["status"] for row in rows}, emulated)

    def having(self, *statuses: str) -> set[tuple[str, object]]:
        return {key for key, status in self.outcomes.items() if status in statuses}

    @property
    def ran(self) -> set[tuple[str, object]]:
        return self.having("ok", *FAILED)

    @property
    def timed(self) -> int:
        return 0 if self.context.get("mode") == "verify" else len(self.having("ok")) - self.emulated

    @property
    def is_complete(self) -> bool:
        return self.context.get("complete") is not False

    @property
    def request(self) -> list[str]:
        return without_flags(self.context.get("command", []), {"--out"})


def row_key(row: Json) -> tuple[str, object]:
    return row["name"], row.get("repetition_index", 0)


def decided(earlier: Inventory, now: Inventory) -> tuple[Fate, str]:
    """What becomes of the earlier file, and why, if it stays."""
    if not earlier.ran:
        return "replaced", ""
    is_rerun = now.request == earlier.request != []
    if cause := _shortfall(earlier, now, is_rerun):
        return "stays", cause

    def agree_on(facts: dict[str, str]) -> bool:
        return not differences(earlier.context, now.context, facts)

    same_method = "verdicts" not in earlier.context and agree_on(_METHOD)
    covers = agree_on(_CONDITIONS) and (same_method or is_rerun) and earlier.ran <= now.ran
    if now.is_complete and not now.having(*FAILED):
        return "replaced" if covers else "set aside", ""
    if covers and agree_on(_SWEEP) and (now.is_complete or not earlier.is_complete):
        return "replaced", ""
    return "stays", "this sweep has failures" if now.is_complete else "this sweep is unfinished"


def _shortfall(earlier: Inventory, now: Inventory, is_rerun: bool) -> str:
    if earlier.context.get("gpu") and not now.context.get("gpu"):
        return "it was measured on a GPU, and this sweep had none"
    if now.timed < earlier.timed and not is_rerun:
        return f"it has {earlier.timed} timed rows, and this sweep only {now.timed}"
    if lost := earlier.having("ok") & now.having("skipped", *FAILED):
        return f"it has a result for {min(name for name, _ in lost)}, and this sweep has none"
    return "" if now.ran else "it has results, and this sweep has none"


def write_results(path: Path, text: str) -> Path | None:
    """Returns the name under which an earlier file is kept, if it is."""
    with claimed(path):
        fate, cause = _fate_of(path, text)
        if fate == "stays":
            raise InputError(f"will not replace {path}: {cause}. Name another file, or remove it")
        aside = _free_name(path.resolve()) if fate == "set aside" else None
        put(path, text, aside)
    return aside


def _fate_of(path: Path, text: str) -> tuple[Fate, str]:
    if not path.exists() or not path.stat().st_size:
        return "replaced", ""
    try:
        return decided(Inventory.of(read_document(path)[0]), Inventory.of(json.loads(text)))
    except InputError as error:
        return "stays", str(error).removeprefix(f"{path}: ")


def _free_name(path: Path) -> Path:
    plain, packing = (path.with_suffix(""), ".gz") if path.suffix == ".gz" else (path, "")
    names = (plain.with_suffix(f".replaced-{number}{plain.suffix}{packing}") for number in count(1))
    return next(name for name in names if not name.exists() and not journal_of(name).exists())
