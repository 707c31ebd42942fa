"""Tables of the faults that are planted to test the judge, and of the check that caught each."""

from pathlib import Path

import pandas as pd
from sumscan_report.schema import Json


def fault_table(path: Path) -> pd.DataFrame:
    """A line for each fault on the GPU. Its twin on the CPU has the same name after the slash."""
    faults = [dict(fault) for _, fault in pd.read_csv(path, keep_default_na=False).iterrows()]
    twins = {_short_name(fault): fault for fault in faults if fault["processor"] == "cpu"}
    return pd.DataFrame(
        {
            "fault": _short_name(fault),
            "what it does": fault["idea"],
            "caught by": fault["caught_by"] or "–",
            f"runs caught on {fault['gpu']}": _score(fault),
            "its CPU twin": _score(twins[_short_name(fault)]) if _short_name(fault) in twins else "–",
        }
        for fault in faults
        if fault["processor"] == "gpu"
    )


def faults_by_trial(path: Path) -> pd.DataFrame:
    """A line for each trial, with the faults on the GPU that it caught most often, and any that got away."""
    faults = pd.read_csv(path, keep_default_na=False).query("processor == 'gpu'")
    trials = faults["caught_by"].astype(str).str.partition(", ")[0].replace("", "none")
    return pd.DataFrame(
        {
            "trial": trial,
            "faults": len(part),
            "such as": part["idea"].iloc[0],
            f"runs caught on {part['gpu'].iloc[0]}": f"{part['caught'].sum()} of {part['runs'].sum()}",
            "not always caught": ", ".join(_short_name(dict(f)) for _, f in part.query("caught < runs").iterrows())
            or "–",
        }
        for trial, part in sorted(faults.groupby(trials), key=lambda entry: -len(entry[1]))
    )


def _short_name(fault: Json) -> str:
    return str(fault["impl"]).split("/", maxsplit=1)[-1]


def _score(fault: Json) -> str:
    return f"{fault['caught']} of {fault['runs']}"
