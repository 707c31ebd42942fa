"""Means, variances and sums of exponentials; several axes, `keepdims`, `dtype`, broadcasting and an initial state."""

from itertools import combinations

import numpy as np
import pytest
import sumscan
from array_cases import VIEWS, axes_of
from array_frameworks import integers
from scipy.special import logsumexp

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's, of empty axes

REDUCTIONS = {"sum": np.sum, "mean": np.mean, "var": np.var, "logsumexp": logsumexp, "min": np.min, "max": np.max}


@pytest.mark.parametrize("view", VIEWS)
def test_statistics_of_every_view_along_every_axis(framework, view):
    values = np.random.default_rng(0).normal(size=(4, 6, 10)).astype("f4")
    x, on_gpu = VIEWS[view](np, values).astype("f8"), VIEWS[view](framework.module, framework.array(values))
    for axis in axes_of(x):
        flat = (x.reshape(-1), 0) if axis is None else (x, axis)
        expected = {
            "mean": x.mean(axis),
            "var": x.var(axis),
            "logsumexp": np.logaddexp.reduce(*flat),
            "logcumsumexp": np.logaddexp.accumulate(*flat),
        }
        for name, result in expected.items():
            framework.check(getattr(sumscan, name)(on_gpu, axis), result, "f4", (name, axis), 1e-6, 1e-6)


def test_large_values_and_masks_keep_their_digits(framework):
    x = (1e4 + np.random.default_rng(0).normal(size=(3, 5000))).astype("f4")
    for axis in (None, 0, 1):
        expected = x.astype("f8").var(axis, ddof=1)
        framework.check(sumscan.var(framework.array(x), axis, correction=1), expected, "f4", axis, 1e-5)
    x[0], x[1, ::2] = -np.inf, -np.inf
    framework.check(sumscan.logsumexp(framework.array(x), 1), logsumexp(x.astype("f8"), 1), "f4", rtol=1e-7)


@pytest.mark.parametrize("keepdims", [False, True])
def test_every_set_of_axes(framework, keepdims):
    x = integers((2, 3, 4, 5), "f8")
    on_gpu = framework.array(x)
    for axes in (chosen for count in range(5) for chosen in combinations((2, 0, -1, 1), count)):
        for name, expected in REDUCTIONS.items():
            got = getattr(sumscan, name)(on_gpu, axes, keepdims=keepdims)
            framework.check(got, expected(x, axes, keepdims=keepdims), "f8", (name, axes), 1e-13, 1e-13)
        framework.check(sumscan.sum(on_gpu, axes, True, keepdims=keepdims), x.sum(axes, keepdims=keepdims), "f8", axes)
        got = sumscan.dot(on_gpu, on_gpu[0, :, :1], axes, keepdims=keepdims)
        framework.check(got, (x * x[0, :, :1]).sum(axes, keepdims=keepdims), "f8", axes)
    framework.check(sumscan.argmax(on_gpu, (3, 0)), x.transpose(1, 2, 0, 3).reshape(3, 4, 10).argmax(2), "i8")


def test_pytorchs_names(framework):
    x = integers((2, 3, 4))
    on_gpu = framework.array(x)
    framework.check(sumscan.sum(on_gpu, dim=[0, 2], keepdim=True), x.sum((0, 2), keepdims=True), "f4")
    framework.check(sumscan.max(on_gpu, dim=()), x.max(), "f4")
    framework.check(sumscan.cumsum(on_gpu, dim=1), x.cumsum(1), "f4")
    framework.check(sumscan.linear_recurrence(framework.array(np.ones(1, "f4")), on_gpu, dim=0), x.cumsum(0), "f4")


def test_bad_options_are_named(framework):
    x = framework.array(integers((2, 3)))
    for call, error, words in [
        (lambda: sumscan.sum(x, (0, -2)), ValueError, "name one twice"),
        (lambda: sumscan.sum(x, (0, 2)), IndexError, r"axis 2 is out of range for the shape \(2, 3\)"),
        (lambda: sumscan.sum(x, 1.0), TypeError, "an integer as an axis"),
        (lambda: sumscan.sum(x, 0, dim=1), TypeError, "not both"),
        (lambda: sumscan.sum(x, keep_dims=True), TypeError, "keep_dims"),
        (lambda: sumscan.cumsum(x, (0, 1)), TypeError, "the axis of a scan"),
        (lambda: sumscan.cumsum(x, keepdims=True), TypeError, "keepdims"),
        (lambda: sumscan.sum(x, exact=True, dtype=framework.dtype("float16")), TypeError, "twice"),
        (lambda: sumscan.dot(x, x.T), ValueError, r"broadcast to one shape, not \(2, 3\) and \(3, 2\)"),
        (lambda: sumscan.linear_recurrence(x, x, initial=x[0]), ValueError, r"initial state of shape \(2,\)"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_half_precision_can_stay_so_and_is_still_added_in_float32(framework):
    x, half = np.ones((3, 5000), "f2"), framework.dtype("float16")
    on_gpu = framework.array(x)
    for axis in (None, 0, 1):
        flat = (x.reshape(-1).astype("f8"), 0) if axis is None else (x.astype("f8"), axis)
        for name, expected in REDUCTIONS.items():
            framework.check(getattr(sumscan, name)(on_gpu, axis, dtype=half), expected(*flat), "f2", (name, axis))
        framework.check(sumscan.dot(on_gpu, on_gpu, axis, dtype=half), np.sum(*flat), "f2", axis)
        framework.check(sumscan.cumsum(on_gpu, axis, dtype=half), np.cumsum(*flat), "f2", axis)
        framework.check(sumscan.linear_recurrence(on_gpu, on_gpu, axis, dtype=half), np.cumsum(*flat), "f2", axis)
        framework.check(sumscan.cumprod(on_gpu, axis, dtype=half), flat[0], "f2", axis)
        framework.check(
            sumscan.logcumsumexp(on_gpu, axis, dtype=half), np.logaddexp.accumulate(*flat), "f2", axis, 1e-3
        )
    cube = framework.array(np.ones((3, 2, 2049), "f2"))
    framework.check(sumscan.sum(cube, (0, 2), dtype=half), [6147] * 2, "f2")


def test_another_dtype_converts_the_input_first(framework):
    x = np.array([[1.5, 2.5, 100.25], [2**24, 1, 1]], "f4")
    on_gpu = framework.array(x)
    for name in ("float64", "int32", "int64"):
        framework.check(sumscan.sum(on_gpu, 1, dtype=framework.dtype(name)), x.sum(1, name), name)
        framework.check(sumscan.cumsum(on_gpu, 1, dtype=framework.dtype(name)), x.cumsum(1, name), name)
    small = np.array([100, 100, 3], "i1")
    framework.check(sumscan.sum(framework.array(small), dtype=framework.dtype("int8")), small.sum(dtype="i1"), "i1")
    framework.check(sumscan.mean(framework.array(small), dtype=framework.dtype("float64")), small.mean(), "f8")
    framework.check(sumscan.argmax(on_gpu, dtype=framework.dtype("int32")), 3, "i4")


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(("dtype", "total"), [("f2", "f4"), ("f8", "f8")])
def test_a_recurrence_can_run_in_chunks(framework, reverse, dtype, total):
    a, b = framework.array(np.ones((300, 1), dtype)), framework.array(integers((2, 300, 3), dtype, 1, 99))
    whole, state = framework.fetch(sumscan.linear_recurrence(a, b, 1, reverse)), None
    for steps in [slice(0, 1), slice(1, 1), slice(1, 170), slice(170, 300)][:: -1 if reverse else 1]:
        chunk = sumscan.linear_recurrence(a[steps], b[:, steps], 1, reverse, initial=state)
        framework.check(chunk, whole[:, steps], total, steps)
        state = chunk[:, 0 if reverse else -1] if chunk.shape[1] else state


def test_an_initial_state_of_zero_is_not_multiplied(framework):
    a, b = framework.array(np.array([[np.inf, 2]] * 2, "f4")), framework.array(np.ones(2, "f4"))
    got = sumscan.linear_recurrence(a, b, initial=framework.array(np.array([0, -1], "f4")))
    framework.check(got, [[1, 3], [-np.inf, -np.inf]], "f4")
