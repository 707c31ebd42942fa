"""The docs' tables of speed."""

import pandas as pd
from sumscan_report import words
from sumscan_report.element_types import result_bytes
from sumscan_report.results import Results
from sumscan_report.statistics import against_fastest_library, geometric_mean, libraries, quoted, standard

from .grouping import by_machine, by_operation_and_type, by_size_class, column_for_each_machine, side_by_side, spread

_GIBIBYTE = 2**30


def _case(row: pd.Series) -> str:
    offset = ", misaligned" if row["offset"] else ""
    return f"{words.operation(row['op'])}, {row['type']}, n = {words.size(row['n'])}, {row['cache']}{offset}"


def _one_gibibyte_scans(results: Results, impl: str) -> pd.DataFrame:
    rows = standard(quoted(results))
    output_bytes = rows["n"] * rows["type"].map(result_bytes)
    rows = rows[(rows["op"] == "inclusive_scan") & (output_bytes == _GIBIBYTE)]
    # The best copy of any type: a widening one must not flatter the narrow scans.
    rows = rows.assign(of_copy=rows["gb_per_s"] / rows[rows["role"] == "ceiling"]["gb_per_s"].max())
    return rows[rows["impl"] == impl].set_index("type")


def headline(files: list[Results], impl: str) -> pd.DataFrame:
    def column(results: Results) -> dict[str, str]:
        paired = against_fastest_library(results, impl)
        f32 = standard(paired).query("type == 'f32' and op in ['sum', 'dot', 'inclusive_scan']")
        cells = {label: spread(part["ratio"]) for label, part in by_operation_and_type(results, f32)}
        ours, theirs = (_one_gibibyte_scans(results, name)["of_copy"]["f32"] for name in (impl, results.peer))
        cells["scan of 1 GiB of f32, share of a copy's bandwidth"] = f"{ours:.1%} ({results.peer}: {theirs:.1%})"
        worst = paired.sort_values("ratio", kind="stable").iloc[0]
        cells["worst case of the suite"] = f"{worst['ratio']:.2f}× ({_case(worst)})"
        cells["cases lost"] = f"{(paired['ratio'] < 1).sum()} of {len(paired)}"
        return cells

    return side_by_side(files, "speed against the fastest baseline", column)


def ratios(files: list[Results], impl: str) -> pd.DataFrame:
    def column(results: Results) -> dict[str, str]:
        paired = against_fastest_library(results, impl)
        return {
            f"{label}, {cache}": spread(part["ratio"])
            for cache, rows in paired[paired["offset"] == 0].groupby("cache")
            for label, part in by_operation_and_type(results, rows)
        }

    return side_by_side(files, "operation, type, cache", column)


def ratios_by_type(files: list[Results], impl: str) -> pd.DataFrame:
    """With a cold cache: the geometric mean over the sizes, and the worst."""
    lines = []
    for results in files:
        paired = standard(against_fastest_library(results, impl))
        for op in words.present(results.operations, paired["op"]):
            by_type = paired[paired["op"] == op].groupby("type")["ratio"]
            cells = {kind: f"{geometric_mean(part):.2f} ({part.min():.2f})" for kind, part in by_type}
            line = {"GPU": results.short_machine, "operation": words.operation(op)}
            lines.append(line | {kind: cells.get(kind, "–") for kind in results.types})
    return pd.DataFrame(lines)


def losses(files: list[Results], impl: str) -> pd.DataFrame:
    """The three worst cases in each file."""
    return pd.DataFrame(
        {
            "GPU": results.short_machine,
            "case": _case(row),
            "against": row["rival"],
            "ratio": f"{row['ratio']:.3f}",
            "95% interval": f"{row['ratio_low']:.3f} to {row['ratio_high']:.3f}",
        }
        for results in files
        for _, row in against_fastest_library(results, impl).nsmallest(3, "ratio").iterrows()
    )


def scans(files: list[Results], impl: str) -> pd.DataFrame:
    def column(results: Results) -> dict[str, str]:
        ours, theirs = (_one_gibibyte_scans(results, name) for name in (impl, results.peer))
        return {
            kind: f"{ours['gb_per_s'][kind]:.0f} GB/s, {ours['of_copy'][kind]:.1%} "
            f"({results.peer}: {theirs['of_copy'][kind]:.1%})"
            for kind in words.present(results.types, ours.index)
        }

    return side_by_side(files, "input type", column)


def misalignment(files: list[Results], impl: str) -> pd.DataFrame:
    def column(results: Results) -> dict[str, str]:
        rows = quoted(results)
        rows = rows[rows["impl"] == impl]
        others = [key for key in results.axes if key != "offset"]
        pairs = rows[rows["offset"] > 0].merge(rows[rows["offset"] == 0], on=others, suffixes=("", "_aligned"))
        pairs["ratio"] = pairs["time_us_aligned"] / pairs["time_us"]
        by_op = pairs.groupby("op")["ratio"]
        return {
            words.operation(op): spread(by_op.get_group(op)) for op in words.present(results.operations, pairs["op"])
        }

    return side_by_side(files, "misaligned against aligned, over the types", column)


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


def _shared_axes(files: list[Results]) -> list[str]:
    return [axis for axis in files[0].axes if all(axis in results.axes for results in files)]


def _against_any_version(versions: list[Results], impl: str) -> pd.DataFrame:
    """Each problem's lowest ratio, the worst first. It is taken within one file, since processes differ in speed."""
    paired = pd.concat(standard(against_fastest_library(results, impl)) for results in versions)
    problem = _shared_axes(versions)
    paired = paired[paired.groupby(problem)["ratio"].transform("size") == len(versions)]
    return paired.sort_values("ratio", kind="stable").drop_duplicates(problem)


def cccl_headline(files: list[Results], impl: str) -> pd.DataFrame:
    """Each operation's geometric mean and worst case, over all its types and sizes."""

    def cell(rows: pd.DataFrame) -> str:
        worst = rows.iloc[0]
        case = f"{worst['type']}, n = {words.size(worst['n'])}"
        return f"{geometric_mean(rows['ratio']):.2f}×; at worst {worst['ratio']:.2f}× ({case})"

    def column(versions: list[Results]) -> dict[str, str]:
        rows = _against_any_version(versions, impl)
        ops = words.present(versions[0].operations, rows["op"])
        return {words.operation(op): cell(rows[rows["op"] == op]) for op in ops}

    return column_for_each_machine(files, "speed against the fastest of either version", column)


def cccl(files: list[Results], impl: str) -> pd.DataFrame:
    """Each library's time under each CCCL version, and `impl` against the fastest library of any version."""
    lines = []
    for versions in by_machine(files).values():
        worst, problem = _against_any_version(versions, impl), _shared_axes(versions)
        baselines = pd.concat(libraries(quoted(r), impl).assign(cccl=r.context["cub"]) for r in versions)
        for label, rows in by_operation_and_type(versions[0], worst):
            for sizes, part in by_size_class(rows):
                shared = baselines.merge(part[problem], on=problem)
                times = {
                    f"{name} in {version}, µs": f"{geometric_mean(library['time_us']):.1f}"
                    for (name, version), library in shared.groupby(["impl", "cccl"])
                    if len(library.drop_duplicates(problem)) == len(part)
                }
                lines.append(
                    {"GPU": versions[0].short_machine, "case": label, "n": sizes, impl: spread(part["ratio"])} | times
                )
    table = pd.DataFrame(lines)
    table = table[[*table.columns[:3], *sorted(table.columns[4:]), impl]]
    return table.rename(columns={impl: f"{impl} against the fastest"})
