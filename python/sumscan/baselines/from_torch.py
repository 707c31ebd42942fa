"""handwritten/from_torch: the library as sumscan.sum and the rest call it, to hold against handwritten/tuned."""

from typing import Any

from ..harness.declaring import kernel
from .coverage import DENSE_LAYOUTS, refuse_empty_extreme

FORMS = {
    "sum": "sum",
    "dot": "dot",
    "min": "min",
    "max": "max",
    "inclusive_scan": "cumsum",
    "exclusive_scan": "exclusive_cumsum",
    "reverse_scan": "reverse_cumsum",
    "linear_recurrence": "linear_recurrence",
    **{name: name for name in ("mean", "var", "logsumexp", "cumprod", "logcumsumexp")},
}


def run(*arrays: Any, op: str, axis: int) -> None:
    from ..arrays.launching import launch
    from ..arrays.torch_arrays import TORCH

    refuse_empty_extreme(op, arrays[0].shape[axis])
    launch(TORCH, FORMS[op], (axis,), arrays[0], arrays[1] if len(arrays) == 3 else None, out=arrays[-1])


def declare(version: str) -> None:
    kernel(
        "handwritten/from_torch",
        op=list(FORMS),
        types=["i64", "f32", "f64", "f16", "bf16"],  # sums of i32 have 32 bits in the harness, and 64 in Python
        idea=f"The kernel library, called from Python on the tensors of PyTorch {version}",
        layouts=DENSE_LAYOUTS,
        determinism="gpu_to_gpu",
        batch_invariant="rows",
    )(run)
