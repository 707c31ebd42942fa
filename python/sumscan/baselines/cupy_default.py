"""cupy/default: one function, writing straight into the output."""

from collections.abc import Callable
from operator import setitem
from typing import Any

from .coverage import framework_kernel, refuse_empty_extreme

CALLS: dict[str, Callable[..., Any]] = {
    "sum": lambda axis, x, out: x.sum(axis, out.dtype, out, keepdims=axis is None),
    "dot": lambda axis, a, b, out: a.dot(b, out.reshape(())),
    "min": lambda axis, x, out: setitem(out, ..., x.min(axis)),  # CuPy 14.2's min fails if it is given out
    "max": lambda axis, x, out: x.max(axis, out, keepdims=axis is None),
    "inclusive_scan": lambda axis, x, out: x.cumsum(axis, out.dtype, out),
    "mean": lambda axis, x, out: x.mean(axis, out.dtype, out, keepdims=axis is None),
    "var": lambda axis, x, out: x.var(axis, out.dtype, out, keepdims=axis is None),
    "cumprod": lambda axis, x, out: x.cumprod(axis, out.dtype, out),
}


def run(*arrays: Any, op: str, axis: int) -> None:
    refuse_empty_extreme(op, arrays[0].shape[axis])
    # With no axis, CuPy hands a vector to CUB.
    CALLS[op](axis if arrays[0].ndim > 1 else None, *arrays)


def declare(version: str) -> None:
    framework_kernel("cupy/default", op=list(CALLS), arrays="cupy", idea=f"CuPy {version}, one function with out=")(run)
