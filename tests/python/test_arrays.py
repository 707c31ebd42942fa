"""The library on PyTorch's and CuPy's arrays, against NumPy."""

import math
import subprocess
import sys
from importlib import import_module
from itertools import pairwise, product

import numpy as np
import pytest
import sumscan
from array_cases import VIEWS, axes_of
from array_frameworks import integers
from python_program import needs_gpu_and


def cumsum(x, axis, exclusive, reverse):
    x, axis = (x.reshape(-1), 0) if axis is None else (x, axis)
    sums = np.flip(np.flip(x, axis).cumsum(axis), axis) if reverse else x.cumsum(axis)
    return sums - x if exclusive else sums


def recurrence(a, b, axis, reverse=False):
    if axis is None:
        a, b, axis = a.reshape(-1), b.reshape(-1), 0
    out = b.astype("f8")
    steps, factors = (np.moveaxis(array, axis, 0)[:: -1 if reverse else 1] for array in (out, a))
    for i in range(1, len(steps)):
        steps[i] += factors[i] * steps[i - 1]
    return out


BOTH_WAYS = list(product((False, True), repeat=2))


def check_every_function(framework, make, dtype, total):
    """`make` gives the same view in any framework."""
    x, a = (make(np, np.asarray, values) for values in (integers, signs))
    on_gpu, a_on_gpu = (make(framework.module, framework.array, values) for values in (integers, signs))
    for axis in axes_of(x):
        wide = x.astype("f8")
        framework.check(sumscan.sum(on_gpu, axis), wide.sum(axis), total, axis)
        framework.check(sumscan.dot(on_gpu, a_on_gpu, axis), (wide * a).sum(axis), total, axis)
        for ways in BOTH_WAYS:
            framework.check(sumscan.cumsum(on_gpu, axis, *ways), cumsum(wide, axis, *ways), total, (axis, ways))
        if total != "i8":
            framework.check(sumscan.sum(on_gpu, axis, exact=True), wide.sum(axis), total, axis)
            for reverse in (False, True):
                got = sumscan.linear_recurrence(a_on_gpu, on_gpu, axis, reverse)
                framework.check(got, recurrence(a, x, axis, reverse), total, (axis, reverse))
        framework.check(sumscan.cumprod(a_on_gpu, axis), np.cumprod(a.astype("i8"), axis), total, axis)
        running = np.maximum.accumulate(x.reshape(-1)) if axis is None else np.maximum.accumulate(x, axis)
        framework.check(sumscan.cummax(on_gpu, axis), running, dtype, axis)
        for name, result in {"min": dtype, "max": dtype, "argmin": "i8", "argmax": "i8"}.items():
            if (x.size if axis is None else x.shape[axis]) > 0:
                framework.check(getattr(sumscan, name)(on_gpu, axis), getattr(x, name)(axis), result, (name, axis))
            else:
                with pytest.raises(ValueError, match="empty axis"):
                    getattr(sumscan, name)(on_gpu, axis)


def signs(shape, dtype="f4"):
    """A zero is rare, or a running product would show nothing."""
    values = np.random.default_rng(1).choice(
        [0, -1, 1], shape, p=[0.02, 0.49, 0.49] if np.prod(shape) < 999 else [1e-4, 0.5, 0.4999]
    )
    return (abs(values) if dtype == "u1" else values).astype(dtype)


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_along_every_axis(framework, view):
    check_every_function(framework, lambda xp, put, values: VIEWS[view](xp, put(values((4, 6, 10)))), "f4", "f4")


@pytest.mark.parametrize(
    ("dtype", "extreme", "total"),
    [
        ("f2", "f2", "f4"),
        ("f4", "f4", "f4"),
        ("f8", "f8", "f8"),
        ("i4", "i4", "i8"),
        ("i8", "i8", "i8"),
        *((narrow, narrow, "i8") for narrow in ("?", "u1", "i1", "i2")),
    ],
)
def test_every_dtype_over_several_tiles(framework, dtype, extreme, total):
    check_every_function(framework, lambda xp, put, values: put(values((3, 9001), dtype)), extreme, total)


def test_sums_of_32_bit_integers_do_not_wrap(framework):
    x = np.full((3, 5000), 2**31 - 1, "i4")
    for axis in (None, 0, 1):
        framework.check(sumscan.sum(framework.array(x), axis), x.sum(axis, "i8"), "i8")
        framework.check(sumscan.cumsum(framework.array(x), axis), x.cumsum(axis, "i8"), "i8")


def test_an_exact_sum_survives_cancellation(framework):
    x = np.random.default_rng(2).normal(size=(3, 999)) * 10.0 ** integers((3, 999), least=-30, most=30)
    x = np.concatenate([x, -x[:, 1:]], 1)
    framework.check(sumscan.sum(framework.array(x), 1, exact=True), x[:, 0], "f8")
    framework.check(sumscan.sum(framework.array(x.T.copy()), 0, exact=True), x[:, 0], "f8")
    framework.check(sumscan.sum(framework.array(x), exact=True), math.fsum(x[:, 0]), "f8")


def test_a_nan_wins_its_own_row(framework):
    x = integers((3, 50))
    x[1, [7, 9]] = np.nan
    for name, dtype in {"min": "f4", "max": "f4", "argmin": "i8", "argmax": "i8"}.items():
        framework.check(getattr(sumscan, name)(framework.array(x), 1), getattr(x, name)(1), dtype)


@pytest.mark.parametrize("bounds", [[0], [0, 0, 0], [0, 0, 1, 1, 40, 30000, 30001, 30001]])
@pytest.mark.parametrize(
    ("dtype", "total", "offset_dtype"), [("f4", "f4", "i8"), ("i4", "i8", "i4"), ("f2", "f4", "i4")]
)
def test_segments(framework, bounds, dtype, total, offset_dtype):
    x = integers(2 * bounds[-1], dtype)
    parts = [x[::2][start:end].astype("f8") for start, end in pairwise(bounds)]
    on_gpu, offsets = framework.array(x)[::2], framework.array(np.array(bounds, offset_dtype))
    framework.check(sumscan.segment_sum(on_gpu, offsets), [part.sum() for part in parts], total)
    for ways in BOTH_WAYS:
        expected = np.concatenate([[], *(cumsum(part, 0, *ways) for part in parts)])
        framework.check(sumscan.segment_cumsum(on_gpu, offsets, *ways), expected, total, ways)


@pytest.mark.parametrize("bounds", [[1, 3, 5], [0, 2, 4], [3], [7, 7], [20000, 20001, 20001, 45000], [60001, 60001]])
@pytest.mark.parametrize(
    ("dtype", "total", "offset_dtype"), [("f2", "f4", "i8"), ("f8", "f8", "i4"), ("i1", "i8", "i8")]
)
def test_offsets_may_cover_a_window(framework, bounds, dtype, total, offset_dtype):
    x = integers(60001, dtype)
    parts = [x[start:end].astype("f8") for start, end in pairwise(bounds)]
    on_gpu, offsets = framework.array(x), framework.array(np.array(bounds, offset_dtype))
    framework.check(sumscan.segment_sum(on_gpu, offsets), [part.sum() for part in parts], total)
    for ways in BOTH_WAYS:
        inside = np.concatenate([[], *(cumsum(part, 0, *ways) for part in parts)])
        framework.array(np.ones(len(x), total))  # the result is likely to get this memory
        got = sumscan.segment_cumsum(on_gpu, offsets, *ways)
        framework.check(got, np.pad(inside, (bounds[0], len(x) - bounds[-1])), total, ways)


@pytest.mark.parametrize("function", [sumscan.segment_sum, sumscan.segment_cumsum])
@pytest.mark.parametrize(
    ("n", "bounds", "words"),
    [
        (9, [4, 2, 3], r"\[1\] is less than the offset before it"),
        (9, [-1, 2, 9], r"\[0\] is negative"),
        (9, [0, 2, 10], r"\[2\] is greater than len"),
        (9, [10], r"\[0\] is greater than len"),
        (0, [0, 1], r"\[1\] is greater than len"),
        (10**6, np.r_[:700001, 5, 10**6 : 0 : -9, 10**6], r"\[700001\] is less"),
    ],
)
def test_invalid_offsets_raise_once_at_a_later_call(framework, function, n, bounds, words):
    x = framework.array(np.ones(n, "f4"))
    for offset_dtype in ("i4", "i8"):
        result = function(x, framework.array(np.array(bounds, offset_dtype)))
        framework.wait()
        with pytest.raises(ValueError, match=f"offsets{words}"):
            sumscan.sum(x)
        framework.check(result, np.full(result.shape, np.nan), "f4")
        framework.check(sumscan.sum(x), n, "f4")


@needs_gpu_and("cupy")
def test_invalid_offsets_in_the_last_call_are_told_at_exit(tmp_path):
    script = "import cupy, sumscan; sumscan.segment_sum(cupy.ones(9), cupy.array([4, 2, 3])).get()"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "offsets[1] is less" in done.stderr


@pytest.mark.parametrize("width", [5, 1000, 151936])
def test_a_rows_bits_do_not_depend_on_its_batch_or_its_strides(framework, width):
    values = np.random.default_rng(3).random((9 if framework.is_emulated else 33, width), "f4")
    x, transposed = framework.array(values), framework.array(values.T.copy()).T
    functions = [sumscan.sum, sumscan.mean, sumscan.var, sumscan.logsumexp, sumscan.cumsum, sumscan.logcumsumexp]
    functions += [
        lambda x, axis: sumscan.cumprod(1 + (x - 0.5) / 64, axis),
        lambda x, axis: sumscan.linear_recurrence(x, x, axis),
    ]
    for function in functions:
        whole = function(x, -1)
        assert (function(transposed, -1) == whole).all()
        assert (function(x[5], None) == whole[5]).all()
        for rows in (7, slice(7, 8), slice(1, 4), slice(0, 33, 4)):
            assert (function(x[rows], -1) == whole[rows]).all()


def test_bad_operands_raise(framework):
    x = framework.array(integers(6))
    with pytest.raises(TypeError, match="lacks the dtype complex64"):
        sumscan.sum(framework.array(integers(6, "c8")))
    with pytest.raises(ValueError, match="one shape"):
        sumscan.linear_recurrence(x, x[1:])
    with pytest.raises(TypeError, match="one framework"):
        sumscan.segment_sum(x, np.array([0, 6]))


@needs_gpu_and("cupy")
def test_cupys_current_stream_is_used_and_never_waited_for():
    cupy = import_module("cupy")
    spin = 'extern "C" __global__ void spin() { for (int i = 0; i < 700; ++i) __nanosleep(1000000); }'
    hold, x = cupy.RawKernel(spin, "spin"), cupy.zeros(100000, "f4")
    x += 1
    sumscan.cumsum(x[::-1], 0)  # CUDA may wait while it loads a kernel
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        hold((1,), (1,), ())
        x += 1
        sums = sumscan.cumsum(x[::-1], 0)
        assert not stream.done
        assert sums.get()[-1] == 200000
