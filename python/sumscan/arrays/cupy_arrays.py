"""The library on CuPy's arrays."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, closing
from typing import Any

import cupy

from .._library import OnDevice
from .cupy_temporaries import release_finished, temporaries
from .forms import Facts
from .launching import launch


class CuPyArrays:
    """It changes the device with OnDevice, since leaving a cupy.cuda.Device makes a context on the one before."""

    def signature(self, x: Any) -> Hashable:
        return x.dtype, x.shape, x.strides, x.data.device_id

    def facts(self, signature: Any) -> Facts:
        dtype, shape, strides, device = signature
        return Facts(dtype.name, shape, [stride / dtype.itemsize for stride in strides], f"cuda:{device}")

    def dtype_named(self, name: str) -> Any:
        return cupy.dtype(name)

    def dense_copy(self, x: Any, order: tuple[int, ...] | None) -> Any:
        with closing(OnDevice(x.data.device_id)):
            return (x if order is None else x.transpose(order)).astype(x.dtype, order="C", copy=False)

    def empty(self, beside: Any, shape: tuple[int, ...], dtype: Any) -> Any:
        device = beside.data.device_id
        if device == cupy.cuda.runtime.getDevice():
            return cupy.ndarray(shape, dtype)
        with closing(OnDevice(device)):
            return cupy.ndarray(shape, dtype)

    def empty_like(self, x: Any) -> Any:
        return self.empty(x, x.shape, x.dtype)

    def zero_bytes(self, beside: Any, count: int) -> Any:
        with closing(OnDevice(beside.data.device_id)):
            return cupy.zeros(count, cupy.uint8)

    def temporaries(self, device: int) -> AbstractContextManager[object]:
        return temporaries(device)

    def release_cache(self, device: int) -> None:
        with closing(OnDevice(device)):
            cupy.get_default_memory_pool().free_all_blocks()

    def address(self, x: Any) -> int:
        return int(x.data.ptr)

    def current_stream(self, device: int) -> int:
        return int(cupy.cuda.get_current_stream(device).ptr)


CUPY = CuPyArrays()


# The rest makes this module a Binding; see composing.py.

xp: Any = cupy


def call(form: str, options: tuple[Any, ...], x: Any, other: Any = None, third: Any = None) -> Any:
    release_finished()
    return launch(CUPY, form, options, x, other, third)


def name_of(dtype: Any) -> str:
    return str(cupy.dtype(dtype).name)


def cast(x: Any, dtype: str) -> Any:
    return x.astype(dtype, copy=False)


def with_axis(x: Any, axis: int) -> Any:
    return cupy.expand_dims(x, axis)


def in_steps(beside: Any, compute: Callable[[], Any]) -> Any:
    device, allocator = beside.data.device_id, cupy.cuda.get_allocator()
    with closing(OnDevice(device)), temporaries(device):
        result = compute()
        if cupy.cuda.get_allocator() is allocator:
            return result
        with cupy.cuda.using_allocator(allocator):  # or a later call would use the result's memory again
            return result.copy()
