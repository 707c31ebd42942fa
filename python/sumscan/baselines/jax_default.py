"""jax/default: XLA's code for each shape. The output is donated, so that no copy is timed."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from .coverage import framework_kernel

CALLS: dict[str, Callable[..., Any]] = {
    "sum": lambda axis, dtype, x: x.sum(axis, dtype),
    "dot": lambda axis, dtype, a, b: a.dot(b, precision="highest"),
    "min": lambda axis, dtype, x: x.min(axis),
    "max": lambda axis, dtype, x: x.max(axis),
    "inclusive_scan": lambda axis, dtype, x: x.cumsum(axis, dtype),
    "mean": lambda axis, dtype, x: x.mean(axis, dtype),
    "var": lambda axis, dtype, x: x.var(axis, dtype),
    "logsumexp": lambda axis, dtype, x: import_module("jax").nn.logsumexp(x.astype(dtype), axis),
    "cumprod": lambda axis, dtype, x: x.cumprod(axis, dtype),
    "cummax": lambda axis, dtype, x: import_module("jax").lax.cummax(x.astype(dtype), axis),
    "logcumsumexp": lambda axis, dtype, x: import_module("jax").lax.cumlogsumexp(x.astype(dtype), axis),
}


@cache
def jitted(op: str, axis: int) -> Any:
    import jax

    def compute(out: Any, *inputs: Any) -> Any:
        return CALLS[op](axis, out.dtype, *inputs).reshape(out.shape)

    return jax.jit(compute, donate_argnums=0, keep_unused=True)


def run(*arrays: Any, op: str, axis: int) -> Any:
    return jitted(op, axis)(arrays[-1], *arrays[:-1])


def declare(version: str) -> None:
    framework_kernel("jax/default", op=list(CALLS), arrays="jax", idea=f"JAX {version}, under jit")(run)
