"""torch/compiled: torch.compile's code for each shape, with the store into the output compiled in."""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from .coverage import TORCH_TYPES, framework_kernel, refuse_empty_extreme

CALLS: dict[str, Callable[..., Any]] = {
    "sum": lambda axis, x, out: out.copy_(x.sum(axis, dtype=out.dtype)),
    "dot": lambda axis, a, b, out: out.copy_((a * b).sum()),
    "min": lambda axis, x, out: out.copy_(x.amin(axis)),
    "max": lambda axis, x, out: out.copy_(x.amax(axis)),
    "inclusive_scan": lambda axis, x, out: out.copy_(x.cumsum(axis, dtype=out.dtype)),
    "mean": lambda axis, x, out: out.copy_(x.mean(axis, dtype=out.dtype)),
    "var": lambda axis, x, out: out.copy_(x.to(out.dtype).var(axis, correction=0)),
    "logsumexp": lambda axis, x, out: out.copy_(x.to(out.dtype).logsumexp(axis)),
    "cumprod": lambda axis, x, out: out.copy_(x.cumprod(axis, dtype=out.dtype)),
    "cummax": lambda axis, x, out: out.copy_(x.cummax(axis).values),
    "logcumsumexp": lambda axis, x, out: out.copy_(x.to(out.dtype).logcumsumexp(axis)),
}


@cache
def compiled(op: str) -> Any:
    import torch

    # Every shape gets code of its own, and a sweep has more than the usual limit of eight.
    torch._dynamo.config.recompile_limit = sys.maxsize
    torch._dynamo.config.accumulated_recompile_limit = sys.maxsize
    return torch.compile(CALLS[op], fullgraph=True, dynamic=False)


def run(*arrays: Any, op: str, axis: int) -> None:
    refuse_empty_extreme(op, arrays[0].shape[axis])
    compiled(op)(axis, *arrays)


def declare(version: str) -> None:
    framework_kernel(
        "torch/compiled",
        op=list(CALLS),
        types=TORCH_TYPES,
        idea=f"PyTorch {version}, under torch.compile for each shape",
    )(run)
