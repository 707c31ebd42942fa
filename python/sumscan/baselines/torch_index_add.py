"""torch/index_add and torch/deterministic: PyTorch's sum by index, in each of its two modes."""

from collections.abc import Callable
from typing import Any

from ..harness.declaring import kernel


def in_mode(deterministic: bool) -> Callable[..., None]:
    def run(x: Any, out: Any, indices: Any) -> None:
        import torch

        before = torch.are_deterministic_algorithms_enabled()
        # The public function would import the compiler, and filling each new tensor would only cost time.
        torch._C._set_deterministic_algorithms(deterministic)
        fills = torch.utils.deterministic.fill_uninitialized_memory
        torch.utils.deterministic.fill_uninitialized_memory = False
        try:
            out.zero_().index_add_(0, indices, x)
        finally:
            torch._C._set_deterministic_algorithms(before)
            torch.utils.deterministic.fill_uninitialized_memory = fills

    return run


def declare(version: str) -> None:
    common: dict[str, Any] = {
        "op": "sum",
        "types": ["i32", "i64", "f32", "f64"],
        "layouts": ["indices", "wide_indices"],
        "is_library": True,
    }
    atomics = f"PyTorch {version}, index_add_ with atomics"
    kernel("torch/index_add", idea=atomics, arithmetic="flushes_subnormals", **common)(in_mode(False))
    sorting = f"PyTorch {version}, index_add_ with deterministic algorithms"
    kernel("torch/deterministic", idea=sorting, determinism="run_to_run", **common)(in_mode(True))
