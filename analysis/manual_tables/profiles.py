"""A table of the Nsight Compute counters that scripts/profile-kernels saves."""

from pathlib import Path

import pandas as pd
from sumscan_report import words

# Each metric's heading, and the unit that it is shown in.
_METRICS = {
    "launch__grid_size": ("blocks", 1, "{:,.0f}"),
    "gpu__time_duration.sum": ("µs", 1e3, "{:.1f}"),
    "dram__bytes.sum": ("DRAM MB", 1e6, "{:.1f}"),
    "dram__throughput.avg.pct_of_peak_sustained_elapsed": ("of DRAM's peak", 1, "{:.0f}%"),
    "smsp__inst_executed.sum": ("thousand warp instructions", 1e3, "{:,.1f}"),
    "launch__registers_per_thread": ("registers", 1, "{:.0f}"),
}


def profile_table(path: Path) -> pd.DataFrame:
    counters = pd.read_csv(path).pivot_table(index=["n", "kernel"], columns="metric", values="value", sort=False)
    return pd.DataFrame(
        {"n": words.size(row["n"]), "kernel": row["kernel"]}
        | {heading: form.format(row[metric] / unit) for metric, (heading, unit, form) in _METRICS.items()}
        for _, row in counters.reset_index().iterrows()
    )
