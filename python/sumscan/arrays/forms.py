"""Every call that the library offers on arrays: its operands, their rules, and the shape and dtype of its result.

A row of FORMS makes a PyTorch operator, and names its kernel in python/bindings and its rule in torch_derivatives.py.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, Literal, NamedTuple

HALVES = ("float16", "bfloat16")
FLOAT_TOTALS = {"float32": "float32", "float64": "float64"} | dict.fromkeys(HALVES, "float32")
TOTALS = FLOAT_TOTALS | dict.fromkeys(("int32", "int64", "bool", "uint8", "int8", "int16"), "int64")
VALUES = {dtype: dtype for dtype in TOTALS}
PLACES = dict.fromkeys(TOTALS, "int64")
INTEGERS = ("int32", "int64")  # of offsets and indices

STATE_SIZE = 267  # the library's exact_state_size
MOST_INDEXED = 2**31 - 1


class Facts(NamedTuple):
    """An array, whatever its framework. Under torch.compile the sizes may be symbolic."""

    dtype: str
    shape: tuple[int, ...]
    strides: Sequence[float]  # in elements; CuPy's need not be whole
    device: str  # as in "cuda:0"


class Options(NamedTuple):
    """What a call has beside its arrays."""

    axis: int | None = None
    dtype: str | None = None  # of the result, if it is not the usual one
    number: Any = 0  # a variance's correction, or the size of a sum by index


Shape = tuple[int, ...]


class Form(NamedTuple):
    function: str  # as the user calls it, which is also its kernel's name
    results: Mapping[str, str]  # the dtype that each dtype gives
    shape: "Callable[[Form, Options, Shape, Any], Shape]"  # of the result, from those of x and of the other array
    other: Literal["operand", "offsets", "index", "output"] | None = None
    exclusive: bool = False
    reverse: bool = False
    narrows: bool = False  # whether half precision can give half precision
    other_results: Sequence[str] = ()  # the dtypes that it can also give, whatever it takes
    number: str | None = None  # its type and name in the operator's schema
    then: str | None = None  # the form that reduces its results further
    needs_an_element: bool = False
    only_rows: bool = False


def _axis_of(form: Form, axis: int, shape: Shape) -> int:
    rank = max(len(shape), 1)  # as in PyTorch, a scalar has the axes 0 and -1
    if not -rank <= axis < rank:
        raise IndexError(f"sumscan.{form.function}: axis {axis} is out of range for the shape {shape}")
    return axis % rank


def axes_of(form: Form, axes: Sequence[int], shape: Shape) -> list[int]:
    """In order, and not negative."""
    found = sorted([_axis_of(form, axis, shape) for axis in axes])
    if len(set(found)) < len(found):
        raise ValueError(f"sumscan.{form.function}: the axes {tuple(axes)} name one twice")
    return found


def _reduced(form: Form, options: Options, shape: Shape, _: Any) -> Shape:
    axis = None if options.axis is None else _axis_of(form, options.axis, shape)
    if form.needs_an_element and (math.prod(shape) if axis is None else (shape or (1,))[axis]) == 0:
        raise ValueError(f"sumscan.{form.function} has no answer for an empty axis, as of the shape {shape}")
    return () if axis is None else shape[:axis] + shape[axis + 1 :]


def _scanned(form: Form, options: Options, shape: Shape, _: Any) -> Shape:
    if options.axis is None:
        return (math.prod(shape),)
    _axis_of(form, options.axis, shape)
    return shape


def _segment_sums(form: Form, _: Options, shape: Shape, offsets: Shape) -> Shape:
    if len(offsets) != 1 or offsets[0] == 0:
        raise ValueError(f"sumscan.{form.function} needs offsets of shape (segments + 1,), not {offsets}")
    if not shape:
        raise ValueError(f"sumscan.{form.function} needs an array of shape (n,) or (n, width), not a scalar")
    return (offsets[0] - 1, *shape[1:])


def _segment_scans(form: Form, options: Options, shape: Shape, offsets: Shape) -> Shape:
    if len(shape) != 1:
        raise ValueError(f"sumscan.{form.function} needs an array of one dimension, not of shape {shape}")
    _segment_sums(form, options, shape, offsets)
    return shape


def _check_index(form: Form, index: Shape, size: int) -> None:
    if len(index) != 1:
        raise ValueError(f"sumscan.{form.function} needs an index of one dimension, not of shape {index}")
    if size < 0 or size > MOST_INDEXED or index[0] > MOST_INDEXED:
        raise ValueError(
            f"sumscan.{form.function} takes a size and an index of 0 to {MOST_INDEXED}, not {size} and {index[0]}"
        )
    if size == 0 and index[0] > 0:
        raise IndexError(f"sumscan.{form.function}: index[0] is out of range, since the size is 0")


def _index_sums(form: Form, options: Options, shape: Shape, index: Shape) -> Shape:
    _check_index(form, index, options.number)
    if shape[:1] != index:
        raise ValueError(
            f"sumscan.{form.function} needs an index for each row of x, but the shapes are {index} and {shape}"
        )
    return (options.number, *shape[1:])


def _prepared(form: Form, options: Options, index: Shape, _: Any) -> Shape:
    _check_index(form, index, options.number)
    return (index[0] + options.number + 1,)


def _of_state(form: Form, _: Options, shape: Shape, __: Any) -> Shape:
    if shape != (STATE_SIZE,):
        raise ValueError(f"sumscan.{form.function} needs a state of shape ({STATE_SIZE},), not {shape}")
    return ()


def form_name(function: str, exclusive: bool = False, reverse: bool = False) -> str:
    return ("reverse_" if reverse else "") + ("exclusive_" if exclusive else "") + function


_BOTH = (False, True)
_ROWS = [
    Form("sum", TOTALS, _reduced, narrows=True, then="sum"),
    Form("dot", TOTALS, _reduced, "operand", narrows=True, then="sum"),
    Form("mean", FLOAT_TOTALS, _reduced, narrows=True, then="mean"),
    Form("var", FLOAT_TOTALS, _reduced, narrows=True, number="float correction"),
    Form("logsumexp", FLOAT_TOTALS, _reduced, narrows=True, then="logsumexp"),
    *(Form(name, VALUES, _reduced, needs_an_element=True) for name in ("min", "max")),
    *(Form(name, PLACES, _reduced, needs_an_element=True) for name in ("argmin", "argmax")),
    *(Form("cumsum", TOTALS, _scanned, None, *ways, narrows=True) for ways in product(_BOTH, _BOTH)),
    Form("cumprod", TOTALS, _scanned, narrows=True),
    Form("cummax", VALUES, _scanned),
    Form("logcumsumexp", FLOAT_TOTALS, _scanned, narrows=True),
    *(Form("linear_recurrence", FLOAT_TOTALS, _scanned, "operand", reverse=way, narrows=True) for way in _BOTH),
    # Its arrays are a, the output and the output's gradient. It gives those of a and b, stacked.
    *(Form("recurrence_gradients", VALUES, lambda _, __, a, ___: (2, *a), "output", reverse=way) for way in _BOTH),
    Form("segment_sum", TOTALS, _segment_sums, "offsets"),
    *(Form("segment_cumsum", TOTALS, _segment_scans, "offsets", *ways) for ways in product(_BOTH, _BOTH)),
    Form("index_sum", TOTALS, _index_sums, "index", number="SymInt size"),
    Form("prepare_index", dict.fromkeys(INTEGERS, "int32"), _prepared, number="SymInt size"),
    Form("exact_sum", FLOAT_TOTALS, _reduced, only_rows=True),
    Form("exact_state", dict.fromkeys(FLOAT_TOTALS, "int64"), lambda *_: (STATE_SIZE,)),
    Form("exact_result", {"int64": "float64"}, _of_state, other_results=tuple(FLOAT_TOTALS)),
]
FORMS = {form_name(form.function, form.exclusive, form.reverse): form for form in _ROWS}


def result_of(form: Form, options: Options, x: Facts, other: Facts | None) -> tuple[Shape, str]:
    """Its shape and dtype. Raises if the operands break a rule."""
    _check_operands(form, x, other)
    dtype = form.results[x.dtype]
    is_narrowed = form.narrows and options.dtype == x.dtype and x.dtype in HALVES
    if options.dtype not in (None, dtype, *form.other_results) and not is_narrowed:
        raise TypeError(f"sumscan.{form.function} cannot give {options.dtype} for {x.dtype}")
    return form.shape(form, options, x.shape, None if other is None else other.shape), options.dtype or dtype


def check_third(form: Form, options: Options, x: Facts, other: Facts, third: Facts) -> None:
    """It is a prepared index, or the gradient of an output."""
    found = third.dtype, third.shape, third.device
    if form.other == "index" and found != ("int32", _prepared(form, options, other.shape, None), x.device):
        raise ValueError(f"sumscan.{form.function} got an index that was prepared for another size or device")
    if form.other != "index" and found != (other.dtype, other.shape, x.device):
        raise ValueError(f"sumscan.{form.function} needs a gradient like its output, not {found}")


def _check_operands(form: Form, x: Facts, other: Facts | None) -> None:
    name = f"sumscan.{form.function}"
    for array in (x, other):
        if array is not None and not array.device.startswith("cuda"):
            raise ValueError(f"{name} needs arrays on a CUDA GPU, but one is on the device '{array.device}'")
    if x.dtype not in form.results:
        raise TypeError(f"{name} lacks the dtype {x.dtype}; it takes {', '.join(form.results)}")
    if (other is None) != (form.other is None):
        raise TypeError(f"{name} takes {'one array' if form.other is None else 'two arrays'}")
    if other is None:
        return
    if other.device != x.device:
        raise ValueError(f"{name} needs its arrays on one device, not on {x.device} and {other.device}")
    if form.other in ("offsets", "index"):
        if other.dtype not in INTEGERS:
            raise TypeError(f"{name} needs {form.other} of dtype {' or '.join(INTEGERS)}, not {other.dtype}")
    elif other.dtype != x.dtype and form.other == "operand":
        raise TypeError(f"{name} needs two arrays of one dtype, not {x.dtype} and {other.dtype}")
    elif other.shape != x.shape:
        raise ValueError(f"{name} needs two arrays of one shape, not {x.shape} and {other.shape}")
