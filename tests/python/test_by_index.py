"""Sums by index, sums of segments of rows, and the states of exact sums, against NumPy and exact fractions."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import sumscan
from array_frameworks import integers


def added_by_index(x, index, size):
    totals = np.zeros((size, *x.shape[1:]), "i8" if x.dtype.kind in "biu" else "f8")
    np.add.at(totals, index, x)
    return totals


def wide_floats(n, seed=0):
    random = np.random.default_rng(seed)
    return (random.normal(size=n) * 2.0 ** random.integers(-60, 60, n)).astype("f4")


def nearest_float32(values):
    """By way of a double, it would be rounded twice."""
    total = sum(map(Fraction, values.tolist()), Fraction(0))
    near = np.float32(float(total))
    neighbours = (near, np.nextafter(near, np.float32(np.inf)), np.nextafter(near, np.float32(-np.inf)))
    return min(neighbours, key=lambda one: (abs(Fraction(float(one)) - total), one.view("u4") % 2))


@pytest.mark.parametrize("row", [(), (1,), (8,), (3, 5), (0,)])
@pytest.mark.parametrize(
    ("dtype", "total", "index_dtype"), [("f4", "f4", "i8"), ("f2", "f4", "i4"), ("f8", "f8", "i4"), ("i1", "i8", "i8")]
)
def test_every_shape_of_row(framework, row, dtype, total, index_dtype):
    for n, size in [(0, 0), (0, 3), (1, 1), (700, 1000), (5000, 4)]:
        x, index = integers((2 * n, *row), dtype), integers(2 * n, index_dtype, 0, max(size - 1, 0), seed=1)
        expected = added_by_index(x[::2], index[::2], size)
        on_gpu, index_on_gpu = framework.array(x)[::2], framework.array(index)[::2]
        framework.check(sumscan.index_sum(on_gpu, index_on_gpu, size), expected, total, n)
        framework.check(sumscan.index_sum(on_gpu, sumscan.prepare_index(index_on_gpu, size), size), expected, total, n)

        bounds = np.sort(integers(size + 1, index_dtype, 0, n))
        parts = [x[::2][start:end].astype("f8").sum(0) for start, end in pairwise(bounds)]
        framework.check(sumscan.segment_sum(on_gpu, framework.array(bounds)), np.reshape(parts, (size, *row)), total, n)


def test_a_vectors_sums_are_exact_in_any_order(framework):
    x, index = wide_floats(6000), integers(6000, "i8", 0, 49)
    expected = [nearest_float32(x[index == part]) for part in range(50)]
    for order in (np.arange(6000), np.random.default_rng(1).permutation(6000)):
        framework.check(sumscan.index_sum(framework.array(x[order]), framework.array(index[order]), 50), expected, "f4")


def test_rows_have_the_bits_of_their_sorted_segments(framework):
    x, index = wide_floats((6000, 4)), integers(6000, "i8", 0, 9)
    order, bounds = np.argsort(index, kind="stable"), np.r_[0, np.bincount(index).cumsum()]
    expected = framework.fetch(sumscan.segment_sum(framework.array(x[order]), framework.array(bounds)))
    for given in (framework.array(index), sumscan.prepare_index(framework.array(index), 10)):
        framework.check(sumscan.index_sum(framework.array(x), given, 10), expected, "f4")


@pytest.mark.parametrize("stray", [-1, 5, 2**32 + 1])
@pytest.mark.parametrize("way", ["numbers", "rows", "prepared"])
def test_an_index_out_of_range_raises_once_at_a_later_call(framework, stray, way):
    x = framework.array(np.ones((9000,) if way == "numbers" else (9000, 2), "f4"))
    index = np.zeros(9000, "i8")
    index[[8000, 4321]] = 7, stray
    if way == "prepared":
        sumscan.prepare_index(framework.array(index), 5)
    else:
        assert np.isnan(framework.fetch(sumscan.index_sum(x, framework.array(index), 5))).all()
    framework.wait()
    with pytest.raises(IndexError, match=rf"index\[4321\] is {stray}, and the size is 5"):
        sumscan.sum(x)
    framework.check(sumscan.sum(x), math.prod(x.shape), "f4")


def test_bad_sizes_are_named(framework):
    x, index = framework.array(np.ones((3, 2), "f4")), framework.array(np.zeros(3, "i8"))
    with pytest.raises(ValueError, match="not -1 and 3"):
        sumscan.index_sum(x, index, -1)
    with pytest.raises(IndexError, match="the size is 0"):
        sumscan.index_sum(x, index, 0)
    with pytest.raises(TypeError, match="an integer as the size"):
        sumscan.index_sum(x, index, 2.0)
    with pytest.raises(ValueError, match="prepared for another size"):
        sumscan.index_sum(x, sumscan.prepare_index(index, 2), 3)
    framework.check(sumscan.index_sum(x, index, np.int64(1)), [[3, 3]], "f4")


def test_the_states_of_pieces_add_up(framework):
    x = wide_floats(9000)
    whole = sumscan.exact_state(framework.array(x.reshape(90, 100)).T)
    pieces = [sumscan.exact_state(framework.array(piece)) for piece in np.split(x, [0, 1, 4000])]
    framework.check(sum(pieces[1:], pieces[0]), framework.fetch(whole), "i8")
    framework.check(sumscan.exact_result(whole, framework.dtype("float32")), nearest_float32(x), "f4")
    framework.check(sumscan.exact_result(whole * 2**16, framework.dtype("float64")), math.fsum(x) * 2**16, "f8")
    tie_and_more = sumscan.exact_state(framework.array(np.array([1, 2**-11, 2**-80], "f4")))
    framework.check(sumscan.exact_result(tie_and_more, framework.dtype("float16")), 1 + 2**-10, "f2")
    with pytest.raises(TypeError, match="cannot give int32"):
        sumscan.exact_result(whole, framework.dtype("int32"))
