"""triton/plain: a sum and a scan as a user of Triton would first write them. The kernels are in triton_kernels.py."""

from typing import Any

from ..harness.declaring import kernel
from ..harness.vocabulary import powers_of_two


def run(x: Any, out: Any, op: str, block: int, items: int) -> None:
    from . import triton_kernels

    rows = x if x.ndim == 2 else x[None]
    {"sum": triton_kernels.add_up, "inclusive_scan": triton_kernels.scan}[op](rows, out, block, items)


def declare(version: str) -> None:
    kernel(
        "triton/plain",
        op=["sum", "inclusive_scan"],
        idea=f"Triton {version}: tl.sum and tl.cumsum on tiles, with a launch for each level of tiles",
        layouts=["flat", "rows"],
        block=powers_of_two(128, 512, 256),
        items=powers_of_two(4, 16, 16),
        determinism="run_to_run",
    )(run)
