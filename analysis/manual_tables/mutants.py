"""The table of the mutants that test the judge on the emulator."""

import tomllib
from pathlib import Path

import pandas as pd

# A fault of these kinds is a cause, which only one kind of mutant has. The others are symptoms, which any may show.
_CAUSE_OF = {"drop a barrier": "missing_barrier", "change an identity": "wrong_identity"}
_CAUSES = {*_CAUSE_OF.values(), "32_bit_index"}


def _is_rightly_named(kind: str, fault: str) -> bool:
    return fault == _CAUSE_OF[kind] if kind in _CAUSE_OF else fault != "" and fault not in _CAUSES


def mutant_table(path: Path) -> pd.DataFrame:
    """A line for each kind, and one for all. A survivor is wrong unless survivors.toml shows that it is right."""
    groups = tomllib.loads(path.with_name("survivors.toml").read_text(encoding="utf-8"))["survivors"]
    right = [tuple(mutant) for group in groups if group["is"] == "right" for mutant in group["mutants"]]
    mutants = pd.read_csv(path, keep_default_na=False).query("verdict != 'untested'")
    mutants["caught"] = mutants["verdict"] == "fail"
    mutants["wrong"] = mutants["caught"] | ~pd.MultiIndex.from_frame(mutants[["file", "code"]]).isin(right)
    mutants["fault"] = mutants["faults"].str.partition(" ")[0]
    mutants["rightly"] = list(map(_is_rightly_named, mutants["kind"], mutants["fault"]))
    return pd.DataFrame(
        {
            "change": kind,
            "mutants": len(part),
            "wrong": part["wrong"].sum(),
            "caught": part["caught"].sum(),
            "share of the wrong": f"{part['caught'].sum() / part['wrong'].sum():.1%}",
            "with a fault named": (part["fault"] != "").sum(),
            "named rightly": part["rightly"].sum(),
        }
        for kind, part in [*mutants.groupby("kind"), ("all", mutants)]
    )
