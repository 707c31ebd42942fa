"""The docs' tables of how far the measurements can be trusted."""

from itertools import permutations

import pandas as pd
from sumscan_report.comparison import judged
from sumscan_report.results import Results
from sumscan_report.schema import InputError
from sumscan_report.statistics import cases, quoted

from .grouping import column_for_each_machine, side_by_side


def twins(files: list[Results], prefix: str) -> pd.DataFrame:
    """How far each implementation named `prefix` + NAME is from NAME itself."""

    def column(results: Results) -> dict[str, str]:
        times = quoted(results).pivot_table(index=results.axes, columns="impl", values="time_us")
        gaps = {
            name.removeprefix(prefix): (times[name] / times[name.removeprefix(prefix)] - 1).abs().dropna()
            for name in times.columns
            if name.startswith(prefix)
        }
        return {name: f"mean {gap.mean():.2%}, worst {gap.max():.2%} of {len(gap)}" for name, gap in gaps.items()}

    return side_by_side(files, "registered twice", column)


def error_rates(files: list[Results], _: str) -> pd.DataFrame:
    """How often `compare` errs, over every ordered pair of one GPU's processes, which all ran the same code."""

    def rate(hits: "pd.Series[bool]") -> str:
        return f"{hits.mean():.2%} ({hits.sum():,} of {len(hits):,})" if len(hits) else ""

    def column(repeats: list[Results]) -> dict[str, str]:
        if len(repeats) < 2:
            raise InputError(f"{repeats[0].path}: error rates need a second file from the same GPU")
        pairs = list(permutations(map(cases, repeats), 2))
        alike = pd.concat(judged(old, new).assign(pair=i) for i, (old, new) in enumerate(pairs)).dropna(subset="ratio")
        # Scaling every sample scales the time, and leaves its relative spread as it is.
        slowed = pd.concat(judged(old, new.assign(time_us=new["time_us"] * 1.03)) for old, new in pairs)
        large = slowed[slowed["n"] >= 2**24].dropna(subset="ratio")
        return {
            "processes, cases": f"{len(repeats)}, {alike.index.nunique()}",
            "identical code: cases called faster or slower": rate(alike["verdict"].isin(["faster", "slower"])),
            "identical code: comparisons that exit 1": rate(
                (alike["verdict"] == "slower").groupby(alike["pair"]).any()
            ),
            "3% slower, n ≥ 2²⁴: cases called slower": rate(large["verdict"] == "slower"),
            "the same, at 2²⁴ alone": rate(large[large["n"] == 2**24]["verdict"] == "slower"),
        }

    return column_for_each_machine(files, "", column)


def provenance(files: list[Results], _: str) -> pd.DataFrame:
    def column(results: Results) -> dict[str, str]:
        context = results.context
        return {
            "date": context["date"][:10],
            "commit": context["commit"][:12] + (", dirty" if context["dirty"] else ""),
            "driver": results.gpu["driver"],
            "CUDA, CUB": f"{context['cuda']}, {context['cub']}",
            "pin bandwidth": f"{results.gpu['pin_bandwidth_bytes_per_second'] / 1e9:.0f} GB/s",
            "CPU": f"{context['cpu']}, {context['num_cpus']} threads",
        }

    return side_by_side(files, "", column)
