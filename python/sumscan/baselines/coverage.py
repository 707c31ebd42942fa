"""What the frameworks' baselines have in common."""

from functools import partial

from ..harness.declaring import kernel
from ..harness.vocabulary import Refusal

DENSE_LAYOUTS = ("flat", "rows", "columns")
TORCH_TYPES = ("i32", "i64", "f32", "f64", "f16", "bf16")
EXTREMES = ("min", "max", "argmin", "argmax")


def _takes(op: str, element: str, layout: str) -> bool:
    """A framework's dot is that of two vectors of floats, which it rounds to their own type."""
    return op != "dot" or (layout == "flat" and element in ("f32", "f64"))


framework_kernel = partial(kernel, layouts=DENSE_LAYOUTS, takes=_takes, is_library=True)


def refuse_empty_extreme(op: str, length: int) -> None:
    if length == 0 and op in EXTREMES:
        raise Refusal(f"the framework has no {op} of nothing")
