"""What reaches the library for each view and axis, checked without a GPU by walking memory as the library would."""

from itertools import product

import numpy as np
import pytest
import sumscan
from array_cases import VIEWS, axes_of
from sumscan._library import Layout
from sumscan.arrays.forms import FORMS, Facts, Options, result_of
from sumscan.arrays.geometry import arrange


def facts(x, device="cuda:0"):
    return Facts(x.dtype.name, x.shape, [stride / x.itemsize for stride in x.strides], device)


def as_the_library_sees(x, arrangement):
    """outer × length × inner"""
    geometry, copies, order = arrangement
    if copies:
        x = x.transpose(order or range(x.ndim)).copy()
    outer_stride = geometry.row_stride if geometry.layout == Layout.rows else geometry.length * geometry.inner
    strides = [x.itemsize * stride for stride in (outer_stride, geometry.inner, 1)]
    return np.lib.stride_tricks.as_strided(x, (geometry.outer, geometry.length, geometry.inner), strides)


@pytest.mark.parametrize("view", VIEWS)
def test_the_library_gets_the_right_elements(view):
    x = VIEWS[view](np, np.random.default_rng(1).integers(99, size=(4, 6, 10)).astype("f8"))
    for (name, expected), axis in product(
        {"sum": np.sum, "exact_sum": np.sum, "cumsum": np.cumsum}.items(), axes_of(x)
    ):
        shape, _ = result_of(FORMS[name], Options(axis), facts(x), None)
        seen = as_the_library_sees(x, arrange(FORMS[name], Options(axis), [facts(x)]))
        np.testing.assert_array_equal(expected(seen, 1).reshape(shape), expected(x, axis), strict=True)


def test_dense_arrays_and_slices_of_rows_are_not_copied():
    x = np.zeros((4, 6, 10), "f4")
    for view, axis in [(x, 0), (x, 1), (x, None), (x[:, -1], -1), (x[..., 1:8], 2), (x[1:2, 2:3], 0)]:
        assert not arrange(FORMS["cumsum"], Options(axis), [facts(view)]).copies
    assert arrange(FORMS["dot"], Options(1), [facts(x[:, 0]), facts(x[0, :4])]).copies  # two strides


def test_a_batch_of_one_and_a_vector_are_rows_too():
    for x in (np.zeros((1, 9)), np.zeros((9, 3)).T, np.zeros((9, 1)).T, np.zeros(9)):
        assert arrange(FORMS["cumsum"], Options(-1), [facts(x)]).geometry.layout == Layout.rows


VECTOR, OFFSETS = facts(np.zeros(6, "f4")), facts(np.zeros(3, "i8"))


@pytest.mark.parametrize(
    ("form", "axis", "x", "other", "words"),
    [
        ("sum", None, VECTOR._replace(device="cpu"), None, "CUDA GPU, but one is on the device 'cpu'"),
        ("sum", None, VECTOR._replace(dtype="complex64"), None, "lacks the dtype complex64"),
        ("sum", -2, VECTOR, None, r"axis -2 is out of range for the shape \(6,\)"),
        ("argmax", 0, VECTOR._replace(shape=(0,)), None, "empty axis"),
        ("dot", None, VECTOR, VECTOR._replace(shape=(5,)), r"one shape, not \(6,\) and \(5,\)"),
        ("dot", None, VECTOR, VECTOR._replace(dtype="float64"), "one dtype, not float32 and float64"),
        ("dot", None, VECTOR, VECTOR._replace(device="cuda:1"), "one device"),
        ("dot", None, VECTOR, None, "two arrays"),
        ("linear_recurrence", 0, OFFSETS, OFFSETS, "lacks the dtype int64"),
        ("segment_sum", None, VECTOR, VECTOR, "offsets of dtype int32 or int64, not float32"),
        ("segment_sum", None, VECTOR, OFFSETS._replace(device="cpu"), "'cpu'"),
        ("segment_sum", None, VECTOR, OFFSETS._replace(shape=(0,)), "offsets of shape"),
        ("segment_cumsum", None, VECTOR._replace(shape=(2, 3)), OFFSETS, "one dimension"),
        ("segment_sum", None, VECTOR._replace(shape=()), OFFSETS, "not a scalar"),
        ("index_sum", None, VECTOR, VECTOR, "index of dtype int32 or int64, not float32"),
        ("index_sum", None, VECTOR, OFFSETS, r"an index for each row of x, but the shapes are \(3,\) and \(6,\)"),
        ("index_sum", None, VECTOR, OFFSETS._replace(shape=(6, 1)), "an index of one dimension"),
        ("prepare_index", None, OFFSETS._replace(shape=(2**31,)), None, "0 to 2147483647"),
        ("exact_result", None, OFFSETS, None, r"a state of shape \(267,\)"),
        ("mean", None, OFFSETS, None, "lacks the dtype int64"),
    ],
)
def test_bad_operands_are_named(form, axis, x, other, words):
    with pytest.raises((TypeError, ValueError, IndexError), match=words):
        result_of(FORMS[form], Options(axis, None, 4), x, other)


def test_a_numpy_array_is_refused():
    with pytest.raises(TypeError, match=r"CUDA GPU.*numpy\.ndarray"):
        sumscan.sum(np.ones(3))
