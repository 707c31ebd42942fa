"""torch/eager: one operator, writing straight into the output."""

from collections.abc import Callable
from typing import Any

from .coverage import TORCH_TYPES, framework_kernel, refuse_empty_extreme

# The total of a vector keeps its dimension, since the output has one.
CALLS: dict[str, Callable[..., Any]] = {
    "sum": lambda torch, axis, x, out: torch.sum(x, axis, x.ndim == 1, dtype=out.dtype, out=out),
    "dot": lambda torch, axis, a, b, out: torch.dot(a, b, out=out[0]),
    "min": lambda torch, axis, x, out: torch.amin(x, axis, x.ndim == 1, out=out),
    "max": lambda torch, axis, x, out: torch.amax(x, axis, x.ndim == 1, out=out),
    "argmin": lambda torch, axis, x, *outputs: torch.min(x, axis, x.ndim == 1, out=outputs),
    "argmax": lambda torch, axis, x, *outputs: torch.max(x, axis, x.ndim == 1, out=outputs),
    "inclusive_scan": lambda torch, axis, x, out: torch.cumsum(x, axis, dtype=out.dtype, out=out),
    "mean": lambda torch, axis, x, out: torch.mean(x, axis, x.ndim == 1, dtype=out.dtype, out=out),
    "cumprod": lambda torch, axis, x, out: torch.cumprod(x, axis, dtype=out.dtype, out=out),
    # These four have no `dtype`, so half precision is converted first.
    "var": lambda torch, axis, x, out: torch.var(x.to(out.dtype), axis, correction=0, keepdim=x.ndim == 1, out=out),
    "logsumexp": lambda torch, axis, x, out: torch.logsumexp(x.to(out.dtype), axis, x.ndim == 1, out=out),
    "logcumsumexp": lambda torch, axis, x, out: torch.logcumsumexp(x.to(out.dtype), axis, out=out),
    "cummax": lambda torch, axis, x, out: torch.cummax(
        x.to(out.dtype), axis, out=(out, torch.empty_like(x, dtype=torch.int64))
    ),
}


def run(*arrays: Any, op: str, axis: int) -> None:
    import torch

    refuse_empty_extreme(op, arrays[0].shape[axis])
    CALLS[op](torch, axis, *arrays)


def declare(version: str) -> None:
    framework_kernel(
        "torch/eager", op=list(CALLS), types=TORCH_TYPES, idea=f"PyTorch {version}, one operator with out="
    )(run)
