"""The library on CuPy's arrays."""

from collections.abc import Hashable
from typing import Any

import cupy

from .forms import Facts
from .launching import launch


class CuPyArrays:
    def signature(self, x: Any) -> Hashable:
        return x.dtype, x.shape, x.strides, x.data.device_id

    def facts(self, signature: Any) -> Facts:
        dtype, shape, strides, device = signature
        return Facts(dtype.name, shape, [stride / dtype.itemsize for stride in strides], f"cuda:{device}")

    def dtype_named(self, name: str) -> Any:
        return cupy.dtype(name)

    def dense_copy(self, x: Any, dtype: Any, order: tuple[int, ...] | None) -> Any:
        with x.device:
            return (x if order is None else x.transpose(order)).astype(dtype, order="C", copy=False)

    def empty(self, beside: Any, shape: tuple[int, ...], dtype: Any) -> Any:
        with beside.device:
            return cupy.ndarray(shape, dtype)

    def empty_like(self, x: Any) -> Any:
        return self.empty(x, x.shape, x.dtype)

    def address(self, x: Any) -> int:
        return int(x.data.ptr)

    def current_stream(self, device: int) -> int:
        return int(cupy.cuda.get_current_stream(device).ptr)


CUPY = CuPyArrays()


def call(form: str, axis: int | None, x: Any, other: Any) -> Any:
    return launch(CUPY, form, axis, x, other)
