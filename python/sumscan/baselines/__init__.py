"""The frameworks' own reductions and scans, as implementations in the harness."""

import re
from importlib.util import find_spec
from pathlib import Path

from . import cupy_default, from_torch, jax_default, torch_compiled, torch_eager, torch_index_add, triton_plain

# Each module, and what it needs. The first is the framework whose version it reports.
BASELINES = {
    torch_eager: ["torch"],
    torch_index_add: ["torch"],
    torch_compiled: ["torch", "triton"],
    cupy_default: ["cupy"],
    jax_default: ["jax"],
    from_torch: ["torch"],
    triton_plain: ["triton", "torch"],
}


def declare_installed() -> None:
    for baseline, needs in BASELINES.items():
        if all(find_spec(name) for name in needs):
            baseline.declare(installed_version(needs[0]))


def installed_version(name: str) -> str:
    """Without importing it, which takes seconds. CuPy's distributions are named after their CUDA."""
    spec = find_spec(name)
    beside = Path(spec.origin).parents[1].glob(f"{name}*.dist-info") if spec and spec.origin else ()
    matches = (re.fullmatch(rf"{name}(?:_cuda\w+)?-(.+)", folder.stem) for folder in beside)
    return next((match[1] for match in matches if match), "of unknown version")
