"""The table of the faults that are planted to test the judge, by the trial that caught them."""

from pathlib import Path

import pandas as pd
from sumscan_report.schema import Json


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
