import math
from fractions import Fraction

import numpy as np
import pytest

TYPES = [np.float32, np.float64]


def nearest(exact, kind):
    """A fraction rounded once, ties to even."""
    limits = np.finfo(kind)
    if exact == 0:
        return 0.0
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    step = Fraction(2) ** (max(exponent, limits.minexp) - limits.nmant)
    rounded = round(exact / step) * step
    size = math.inf if abs(rounded) > Fraction(float(limits.max)) else float(abs(rounded))
    return -size if exact < 0 else size


def hard_arrays(seed, kind):
    random = np.random.default_rng(seed)
    limits = np.finfo(kind)
    low, high = sorted(random.integers(limits.minexp - limits.nmant, limits.maxexp - 1, 2))
    n = random.integers(1, 400)
    a, b = np.ldexp(random.uniform(-2, 2, (2, n)), random.integers(low, high + 1, (2, n))).astype(kind)
    if seed % 3 > 0:  # all cancels, but for one element and half its last place, and perhaps a hair
        rest = [a[0], np.spacing(a[0]) / 2, limits.smallest_subnormal * (seed % 3 - 1)]
        a, b = np.concatenate([a, rest, -a], dtype=kind), np.concatenate([b, [1, 1, 1], b], dtype=kind)
    return a, b


@pytest.fixture
def on_arrays(broken, tmp_path):
    def rows(arguments, *arrays):
        inputs = []
        for number, array in enumerate(arrays):
            np.save(tmp_path / f"{number}.npy", array)
            inputs += ["--input", tmp_path / f"{number}.npy"]
        (tmp_path / "out.json").unlink(missing_ok=True)
        return broken("verify --cache warm --calls 4", arguments, *inputs).rows

    return rows


@pytest.mark.slow
@pytest.mark.parametrize("kind", TYPES)
def test_the_reference_agrees_with_fractions(on_arrays, kind):
    for seed in range(60):
        a, b = hard_arrays(seed, kind)
        terms = [(Fraction(x), Fraction(y)) for x, y in zip(a.tolist(), b.tolist(), strict=True)]
        exact = {"sum": sum(x for x, _ in terms), "dot": sum(x * y for x, y in terms)}
        rows = on_arrays("--impl study/reference", a, b)
        found = {row["op"]: (row["status"], float(row.get("value", "nan")).hex()) for row in rows}
        assert found == {op: ("ok", nearest(value, kind).hex()) for op, value in exact.items()}, seed


@pytest.mark.parametrize(
    ("values", "expected"),
    [([-0.0, -0.0], "-0.0"), ([-1, 1], "0.0"), ([-3e38, -3e38, math.inf], "inf"), ([math.inf, -math.inf], "nan")],
)
def test_the_reference_knows_the_special_values(on_arrays, values, expected):
    (row,) = on_arrays("--impl study/reference", np.float32(values))
    assert str(float(row["value"])) == expected


@pytest.mark.parametrize("kind", TYPES)
def test_errors_are_measured_from_the_exact_sum(on_arrays, kind):
    values = np.random.default_rng(1).normal(size=5000).astype(kind)
    (row,) = on_arrays("--impl cpu/sequential --op sum --runs 2", values)
    exact, magnitude = (sum(map(Fraction, array.tolist())) for array in (values, abs(values)))
    distance = abs(Fraction(row["value"]) - exact)
    assert row["ulps"] == pytest.approx(float(distance) / abs(np.spacing(kind(exact))), rel=1e-3)
    assert row["error"] == pytest.approx(float(distance / magnitude), rel=1e-3, abs=0)
    assert row["condition_number"] == pytest.approx(float(magnitude / abs(exact)), rel=1e-3)


def test_cancelling_data_has_the_condition_number_asked_for(broken):
    data = ",".join(f"cancelling:1e{power}" for power in (0, 1, 7, 16, 30))
    rows = broken(f"verify --impl study/reference --type f32,f64 --size 30011 --runs 2 --data {data}").rows
    assert len(rows) == 20
    for row in rows:
        assert row["condition_number"] == pytest.approx(float(row["data"].split(":")[1]), rel=0.2), row["name"]


@pytest.mark.parametrize("data", ["cancelling", "cancelling:1e31", "cancelling:5"])
def test_a_bad_condition_number_is_refused(sumscan, data):
    run = sumscan("verify --data", data)
    assert run.status == 2
    assert "cancelling:1e0 to cancelling:1e30" in run.stderr


def test_a_plain_loop_passes_on_every_hard_input_but_overflow(sumscan):
    run = sumscan(
        "verify --impl cpu/sequential --type f32,f64,i32 --size 1,2,3,1000",
        "--data sorted,wide,cancelling:1e20,subnormal,infinite,nan,overflow",
    )
    assert run.status == 0
    skipped = {(row["type"], row["data"], row["reason"].split(" (")[0]) for row in run.rows if row["status"] != "ok"}
    assert {entry for entry in skipped if entry[0] != "i32"} == {
        (kind, "overflow", "overflows on the way") for kind in ("f32", "f64")
    }
    assert ("i32", "wide", "wide data is for f32 and f64 only") in skipped


@pytest.mark.parametrize(
    ("impl", "arguments", "status", "reason"),
    [
        ("reference", "--data overflow", "ok", ""),
        ("claims_exact", "--data overflow", "wrong", "got inf"),
        ("claims_exact", "--data normal", "wrong", "expected"),
        ("flushes", "--data subnormal", "wrong", "got 0"),
        ("flushes", "--data nan", "wrong", "expected nan"),
        ("flushes", "--data infinite", "wrong", "expected inf"),
        ("says_it_flushes", "--data subnormal", "skipped", "flushes subnormals to zero"),
        ("says_it_flushes", "--data nan", "wrong", "expected nan"),
        ("claims_run_to_run", "--runs 20", "wrong", "20 runs gave 2 distinct outputs"),
        ("claims_any_order", "--block 1,300,700", "wrong", "3 settings gave"),
    ],
)
def test_verdicts(broken, impl, arguments, status, reason):
    rows = broken(f"verify --impl study/{impl} --op sum --size 50000 {arguments}").rows
    assert {row["status"] for row in rows} == {status}
    assert all(reason in row.get("reason", "") for row in rows)


def test_distinct_outputs_are_counted(broken):
    rows = broken("run --impl study/rarely_differs,study/order_by_block --size 50000 --block 1,300,700 --runs 20").rows
    *by_block, rare = rows
    assert (rare["runs"], rare["distinct_outputs"], len(rare["samples_ns"])) == (20, 2, 20)
    assert "distinct_over_settings" not in rare
    distinct = len({row["value"] for row in by_block})
    assert distinct > 1
    assert [(row["distinct_outputs"], row["distinct_over_settings"]) for row in by_block] == [(1, distinct)] * 3


def test_decreases_are_counted_on_non_negative_data_only(on_arrays):
    values = np.full(70_001, 2.0**24)
    (row,) = on_arrays("--impl study/dips --runs 2", np.where(np.arange(70_001) == 0, values, 0))
    assert row["decreases"] == 70
    (row,) = on_arrays("--impl study/dips --runs 2", -values)
    assert "decreases" not in row
