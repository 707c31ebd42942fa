"""PyTorch and CuPy on a GPU, and PyTorch on the emulator, behind one interface."""

from importlib import import_module

import numpy as np
import pytest
from python_program import needs_gpu_and


class Framework:
    def __init__(self, name, device="cuda"):
        self.module = import_module(name)
        self.placing = {"device": device} if name == "torch" else {}
        self.is_emulated = device == "cpu"

    def array(self, values):
        return self.module.asarray(values, **self.placing)

    def dtype(self, name):
        return getattr(self.module, name)

    def wait(self):
        if not self.is_emulated:
            (self.module.cuda if self.placing else self.module.cuda.Device()).synchronize()

    def fetch(self, got):
        assert isinstance(got, type(self.array([0])))
        return got.cpu().numpy() if self.placing else got.get()

    def check(self, got, expected, dtype, where="", rtol=0, atol=0):
        found, expected = self.fetch(got), np.asarray(expected).astype(dtype)
        assert (found.dtype, found.shape) == (expected.dtype, expected.shape), where
        if rtol or atol:
            np.testing.assert_allclose(found, expected, rtol, atol, err_msg=str(where))
        else:
            np.testing.assert_array_equal(found, expected, err_msg=str(where))


def framework_named(name, monkeypatch):
    if name == "emulated":
        pytest.importorskip("emulated_launcher").install(monkeypatch)
        return Framework("torch", "cpu")
    mark = needs_gpu_and(name)
    return pytest.skip(mark.kwargs["reason"]) if mark.args[0] else Framework(name)


def integers(shape, dtype="f4", least=-9, most=9, seed=0):
    """Their sums are exact in any order."""
    return np.random.default_rng(seed).integers(least, most + 1, size=shape).astype(dtype)
