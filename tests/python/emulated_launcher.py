"""The package's own kernels on the emulator, so that all of it can be tested on CPU tensors."""

import builtins
import ctypes
from functools import cache

import pytest
from conftest import BUILD
from sumscan import _library
from sumscan.arrays import launching
from sumscan.arrays.torch_arrays import TorchArrays

LIBRARY = BUILD / "tests/python/libemulated_library.so"


@cache
def run_emulated():
    run = ctypes.CDLL(str(LIBRARY)).run_emulated
    run.argtypes = [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p]
    run.restype = ctypes.c_char_p
    return run


def extent_of(x):
    """It stands for a tensor's address, and has the bytes up to its last element too."""
    reach = 1 + sum((length - 1) * stride for length, stride in zip(x.shape, x.stride(), strict=True))
    return x.data_ptr(), reach * x.element_size() if x.numel() else 0


def words(numbers):
    return (ctypes.c_size_t * len(numbers))(*numbers)


class EmulatedLauncher:
    def __init__(self, *arguments):
        self.spare_bytes = _library.Launcher(*arguments).spare_bytes
        self.kernel, *elements, of, exclusive, reverse, self.correction, _device = arguments
        geometry = of.layout.value, of.outer, of.length, of.inner, of.row_stride, of.parts
        self.numbers = words([*(element.value for element in elements), *geometry, exclusive, reverse])

    def launch(self, *arguments):
        addresses, sizes = zip(*(extent or (0, 0) for extent in arguments[:4]), strict=True)
        answer = run_emulated()(self.kernel.encode(), self.numbers, self.correction, words(addresses), words(sizes))
        if answer:
            exception, message = answer.decode().split(" ", 1)
            raise getattr(builtins, exception)(message)


def install(patch):
    """`patch` is a pytest.MonkeyPatch."""
    if not LIBRARY.exists():
        pytest.skip("needs the target emulated_library")
    facts = TorchArrays.facts
    patch.setattr(TorchArrays, "facts", lambda self, signature: facts(self, signature)._replace(device="cuda:0"))
    patch.setattr(TorchArrays, "current_stream", lambda self, device: 0)
    patch.setattr(TorchArrays, "address", staticmethod(extent_of))
    patch.setattr(launching, "Launcher", EmulatedLauncher)
    patch.setattr(launching, "_plan", launching._plan.__wrapped__)  # so that no plan of these is kept
