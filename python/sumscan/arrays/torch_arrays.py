"""The library on PyTorch's tensors, without the dispatcher."""

from collections.abc import Hashable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

from .forms import Facts


class TorchArrays:
    address = staticmethod(torch.Tensor.data_ptr)
    empty_like = staticmethod(torch.empty_like)

    def signature(self, x: Any) -> Hashable:
        return x.dtype, x.shape, x.stride(), x.device

    def facts(self, signature: Any) -> Facts:
        dtype, shape, strides, device = signature
        return Facts(str(dtype).removeprefix("torch."), tuple(shape), strides, str(device))

    def dtype_named(self, name: str) -> Any:
        return getattr(torch, name)

    def dense_copy(self, x: Any, order: tuple[int, ...] | None) -> Any:
        return (x if order is None else x.permute(order)).contiguous()

    def empty(self, beside: Any, shape: tuple[int, ...], dtype: Any) -> Any:
        return beside.new_empty(size=shape, dtype=dtype)  # PyTorch parses a tuple far sooner by name

    def zero_bytes(self, beside: Any, count: int) -> Any:
        return beside.new_zeros(count, dtype=torch.uint8)

    def temporaries(self, device: int) -> AbstractContextManager[object]:
        return nullcontext()  # PyTorch never destroys its streams, and gives each graph a pool of its own

    def release_cache(self, device: int) -> None:
        torch.cuda.empty_cache()

    def current_stream(self, device: int) -> int:
        # As Triton does: the public call makes a Stream object, which takes as long as a launch.
        stream: int = torch._C._cuda_getCurrentRawStream(device)
        return stream


TORCH = TorchArrays()
