"""The kinds of array that a kernel can ask for. Each is imported when the first case needs it."""

import os
from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import Any

from .. import _harness
from .operands import Buffer
from .vocabulary import Refusal


class Framework:
    name: str
    on_gpu = True
    has_own_stream = False  # so a call must wait for the harness's stream, and has no time on the device
    lacks: tuple[str, ...] = ()

    def start(self) -> None:
        """Imports it, or raises Refusal if it cannot run here."""

    def use_stream(self, stream: int) -> None:
        """Makes the harness's stream the current one."""

    def from_dlpack(self, lent: Any) -> Any:
        raise NotImplementedError

    def view(self, buffer: Buffer) -> Any:
        return self.from_dlpack(_harness.lend(*buffer, self.on_gpu))

    def bind(
        self, function: Callable[..., Any], arrays: list[Any], extras: dict[str, Any], stream: int
    ) -> Callable[[], object]:
        """One call, with nothing left to work out while it is timed."""
        return partial(function, *arrays, **extras)


def _imported(name: str) -> ModuleType:
    try:
        return __import__(name)
    except ModuleNotFoundError as error:
        raise Refusal(f"{error.name} is not installed") from None


class NumPy(Framework):
    name = "numpy"
    on_gpu = False
    lacks = ("bf16",)

    def from_dlpack(self, lent: Any) -> Any:
        # Older versions of from_dlpack give read-only arrays.
        return _imported("numpy").asarray(lent)


class Torch(Framework):
    name = "torch"

    def start(self) -> None:
        if not _imported("torch").cuda.is_available():
            raise Refusal("this PyTorch cannot use the GPU")

    def use_stream(self, stream: int) -> None:
        cuda = _imported("torch").cuda
        cuda.set_stream(cuda.ExternalStream(stream, _harness.current_device()))

    def from_dlpack(self, lent: Any) -> Any:
        return _imported("torch").from_dlpack(lent)


class CuPy(Framework):
    name = "cupy"

    def start(self) -> None:
        _imported("cupy")

    def use_stream(self, stream: int) -> None:
        _cupy_stream(stream).use()

    def from_dlpack(self, lent: Any) -> Any:
        return _imported("cupy").from_dlpack(lent)


@cache  # CuPy holds its current stream only weakly
def _cupy_stream(stream: int) -> Any:
    return _imported("cupy").cuda.ExternalStream(stream, _harness.current_device())


class Jax(Framework):
    """Its arrays never change, so a kernel returns its output. It donates `out` to have that written in place."""

    name = "jax"
    has_own_stream = True
    alignment = 16

    def start(self) -> None:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or it takes most of the GPU's memory
        jax = _imported("jax")
        jax.config.update("jax_enable_x64", True)
        if jax.default_backend() != "gpu":
            raise Refusal("this JAX cannot use the GPU")

    def view(self, buffer: Buffer) -> Any:
        if buffer.address % self.alignment or 0 in buffer.shape:
            raise Refusal("JAX cannot borrow an array that is misaligned or empty")
        return super().view(buffer)

    def from_dlpack(self, lent: Any) -> Any:
        return _imported("jax").dlpack.from_dlpack(lent, copy=False)

    def bind(
        self, function: Callable[..., Any], arrays: list[Any], extras: dict[str, Any], stream: int
    ) -> Callable[[], object]:
        *inputs, out = arrays
        address = out.unsafe_buffer_pointer()

        def call() -> None:
            nonlocal out
            _harness.wait_for(stream)
            out = function(*inputs, out, **extras).block_until_ready()
            if out.unsafe_buffer_pointer() != address:
                raise RuntimeError("JAX put the result elsewhere: jit with `out` donated, and with keep_unused=True")

        return call


FRAMEWORKS = {framework.name: framework for framework in (NumPy(), Torch(), CuPy(), Jax())}
