"""The short tables that the docs quote. Each takes result files, and one word that says what to look at."""

from collections.abc import Callable
from itertools import permutations

import pandas as pd

from . import words
from .comparison import cases, judged
from .results import PROBLEM, Results
from .schema import OPS, TYPES, InputError
from .statistics import against_fastest_library, geometric_mean, libraries, quoted

_GIBIBYTE = 2**30
_SIZE_OF_RESULT = {"i64": 8, "f64": 8}  # the others take 4 bytes


def _side_by_side(files: list[Results], heading: str, column: Callable[[Results], dict[str, str]]) -> pd.DataFrame:
    return pd.DataFrame({results.machine: column(results) for results in files}).rename_axis(heading).reset_index()


def _standard(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[(rows["cache"] == "cold") & (rows["offset"] == 0) & (rows["timing"] == "device")]


def _by_operation_and_type(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    parts = [(op, kind, rows[(rows["op"] == op) & (rows["type"] == kind)]) for op in OPS for kind in TYPES]
    return [(f"{words.operation(op)}, {kind}", part) for op, kind, part in parts if not part.empty]


def _by_machine(files: list[Results]) -> dict[str, list[Results]]:
    return {results.machine: [other for other in files if other.machine == results.machine] for results in files}


def _by_size_class(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Bound by the launch, in between, and bound by the memory."""
    parts = [part for _, part in rows.groupby((rows["n"] > 2**16).astype(int) + (rows["n"] >= 2**24))]
    return [(" to ".join(map(words.size, sorted({part["n"].min(), part["n"].max()}))), part) for part in parts]


def _spread(ratios: "pd.Series[float]") -> str:
    return f"{geometric_mean(ratios):.2f}× ({ratios.min():.2f} to {ratios.max():.2f})"


def _case(row: pd.Series) -> str:
    offset = ", misaligned" if row["offset"] else ""
    return f"{words.operation(row['op'])}, {row['type']}, n = {words.size(row['n'])}, {row['cache']}{offset}"


def _one_gibibyte_scans(results: Results, impl: str) -> pd.DataFrame:
    rows = _standard(quoted(results))
    output_bytes = rows["n"] * rows["type"].map(lambda kind: _SIZE_OF_RESULT.get(kind, 4))
    rows = rows[(rows["op"] == "inclusive_scan") & (output_bytes == _GIBIBYTE)]
    # The best copy of any type: a widening one must not flatter the narrow scans.
    rows = rows.assign(of_copy=rows["gb_per_s"] / rows[rows["role"] == "ceiling"]["gb_per_s"].max())
    return rows[rows["impl"] == impl].set_index("type")


def headline(files: list[Results], impl: str) -> pd.DataFrame:
    def column(results: Results) -> dict[str, str]:
        paired = against_fastest_library(results, impl)
        f32 = _standard(paired[paired["type"] == "f32"])
        cells = {label: _spread(part["ratio"]) for label, part in _by_operation_and_type(f32)[:3]}
        ours, theirs = (_one_gibibyte_scans(results, name)["of_copy"]["f32"] for name in (impl, results.peer))
        cells["scan of 1 GiB of f32, share of a copy's bandwidth"] = f"{ours:.1%} ({results.peer}: {theirs:.1%})"
        worst = paired.sort_values("ratio").iloc[0]
        cells["worst of all cases"] = f"{worst['ratio']:.2f}× ({_case(worst)})"
        cells["cases slower than the library"] = f"{(paired['ratio'] < 1).sum()} of {len(paired)}"
        return cells

    return _side_by_side(files, "speed against the fastest library", column)


def ratios(files: list[Results], impl: str) -> pd.DataFrame:
    def column(results: Results) -> dict[str, str]:
        paired = against_fastest_library(results, impl)
        return {
            f"{label}, {cache}": _spread(part["ratio"])
            for cache, rows in paired[paired["offset"] == 0].groupby("cache")
            for label, part in _by_operation_and_type(rows)
        }

    return _side_by_side(files, "operation, type, cache", column)


def losses(files: list[Results], impl: str) -> pd.DataFrame:
    """The five worst cases in each file."""
    return pd.DataFrame(
        {
            "GPU": results.machine,
            "case": _case(row),
            "against": row["rival"],
            "ratio": f"{row['ratio']:.3f}",
            "95% interval": f"{row['ratio_low']:.3f} to {row['ratio_high']:.3f}",
        }
        for results in files
        for _, row in against_fastest_library(results, impl).nsmallest(5, "ratio").iterrows()
    )


def scans(files: list[Results], impl: str) -> pd.DataFrame:
    def column(results: Results) -> dict[str, str]:
        ours, theirs = (_one_gibibyte_scans(results, name) for name in (impl, results.peer))
        return {
            kind: f"{ours['gb_per_s'][kind]:.0f} GB/s, {ours['of_copy'][kind]:.1%} "
            f"({results.peer}: {theirs['of_copy'][kind]:.1%})"
            for kind in words.present(TYPES, ours.index)
        }

    return _side_by_side(files, "input type", column)


def misalignment(files: list[Results], impl: str) -> pd.DataFrame:
    def column(results: Results) -> dict[str, str]:
        rows = quoted(results)
        rows = rows[rows["impl"] == impl]
        others = [key for key in PROBLEM if key != "offset"]
        pairs = rows[rows["offset"] > 0].merge(rows[rows["offset"] == 0], on=others, suffixes=("", "_aligned"))
        pairs["ratio"] = pairs["time_us_aligned"] / pairs["time_us"]
        by_op = pairs.groupby("op")["ratio"]
        return {words.operation(op): _spread(by_op.get_group(op)) for op in words.present(OPS, pairs["op"])}

    return _side_by_side(files, "misaligned against aligned, over the types", column)


def twins(files: list[Results], prefix: str) -> pd.DataFrame:
    """How far each implementation named `prefix` + NAME is from NAME itself."""

    def column(results: Results) -> dict[str, str]:
        times = quoted(results).pivot_table(index=PROBLEM, columns="impl", values="time_us")
        gaps = {
            name.removeprefix(prefix): (times[name] / times[name.removeprefix(prefix)] - 1).abs().dropna()
            for name in times.columns
            if name.startswith(prefix)
        }
        return {name: f"mean {gap.mean():.2%}, worst {gap.max():.2%} of {len(gap)}" for name, gap in gaps.items()}

    return _side_by_side(files, "registered twice", column)


def ladder(files: list[Results], op: str) -> pd.DataFrame:
    """Each step at its best settings, at the smallest and the largest size that were swept."""
    (results,) = files
    rows = quoted(results)
    rows = rows[rows["op"] == op]
    swept = rows[rows["settings"] == "best"]
    small, large = (
        rows[(rows["n"] == n) & rows["type"].isin(swept["type"])].set_index("impl")
        for n in (swept["n"].min(), swept["n"].max())
    )
    return pd.DataFrame(
        {
            "kernel": impl,
            f"µs at {words.size(swept['n'].min())}": f"{small['time_us'][str(impl)]:.1f}",
            f"GB/s at {words.size(swept['n'].max())}": f"{row['gb_per_s']:.0f}",
            "of the ceiling": f"{row['of_ceiling']:.0%}",
            "best settings": words.settings(row),
            "registers": f"{row['registers']:.0f}",
            "shared bytes": f"{row['shared_bytes']:.0f}",
            "occupancy": f"{row['occupancy']:.0%}",
        }
        for impl, row in large.sort_values(["ladder_step", "role"], ascending=[True, False]).iterrows()
    )


def cccl(files: list[Results], impl: str) -> pd.DataFrame:
    """Each library's time under each CCCL version, and `impl` against the fastest library of any version."""
    lines = []
    for machine, versions in _by_machine(files).items():
        # A ratio is taken within one file, since times differ between processes.
        paired = pd.concat(_standard(against_fastest_library(results, impl)) for results in versions)
        paired = paired[paired.groupby(PROBLEM)["ratio"].transform("size") == len(versions)]
        worst = paired.sort_values("ratio").drop_duplicates(PROBLEM)
        baselines = pd.concat(libraries(quoted(r), impl).assign(cccl=r.context["cub"]) for r in versions)
        for label, rows in _by_operation_and_type(worst):
            for sizes, part in _by_size_class(rows):
                shared = baselines.merge(part[PROBLEM], on=PROBLEM)
                times = {
                    f"{name} in {version}, µs": f"{geometric_mean(library['time_us']):.1f}"
                    for (name, version), library in shared.groupby(["impl", "cccl"])
                    if len(library.drop_duplicates(PROBLEM)) == len(part)
                }
                lines.append({"GPU": machine, "case": label, "n": sizes, impl: _spread(part["ratio"])} | times)
    table = pd.DataFrame(lines)
    table = table[[*table.columns[:3], *sorted(table.columns[4:]), impl]]
    return table.rename(columns={impl: f"{impl} against the fastest"})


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
        }

    columns = {machine: column(repeats) for machine, repeats in _by_machine(files).items()}
    return pd.DataFrame(columns).rename_axis("").reset_index()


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

    return _side_by_side(files, "", column)


SUMMARIES = {
    summary.__name__: summary
    for summary in (headline, ratios, losses, scans, misalignment, twins, ladder, cccl, error_rates, provenance)
}
