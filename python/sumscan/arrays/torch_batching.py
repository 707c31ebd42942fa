"""What torch.vmap does with an operator: one call on the whole batch, where that can be."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .forms import Form, Options

Operator = Callable[..., Any]
ONE_BY_ONE = ("prepare_index", "exact_state", "exact_result", "recurrence_gradients")


def batched(form: Form, operator: Operator, options: Options, x: Tensor, other: Any, third: Any) -> Any:
    """The batch is the first axis of the operands, and of the result. It may still need reshaping."""
    if form.function in ONE_BY_ONE:
        rest = [[None] * len(x) if arrays is None else arrays for arrays in (other, third)]
        return torch.stack([operator(one, second, *options, last) for one, second, last in zip(x, *rest, strict=True)])
    if form.other == "offsets":
        return _of_segments(form, operator, x, other)
    if form.other == "index":
        return _by_index(operator, x, other, options.number)
    if options.axis is not None and x.ndim > 1:
        return operator(x, other, *options._replace(axis=options.axis % (x.ndim - 1) + 1))
    rows = x.shape[0], math.prod(x.shape[1:])
    return operator(x.reshape(rows), None if other is None else other.reshape(rows), *options._replace(axis=1))


def _joined(integers: Tensor, step: int, most: int) -> Tensor:
    """Row i moves on by i steps. One that is negative or above `most` stays out of range, or it would pass as valid."""
    integers = integers.long()
    moved = integers + step * torch.arange(len(integers), device=integers.device)[:, None]
    return torch.where(integers < 0, -1, torch.where(integers > most, len(integers) * step + 1, moved)).reshape(-1)


def _by_index(operator: Operator, x: Tensor, index: Tensor, size: int) -> Any:
    return operator(x.flatten(0, 1), _joined(index, size, size - 1), None, None, len(x) * size)


def _of_segments(form: Form, operator: Operator, x: Tensor, offsets: Tensor) -> Any:
    """The arrays are joined into one. What lies between two arrays' segments becomes a segment that is dropped."""
    batch, n, *row = x.shape
    moved = _joined(offsets, n, n)
    result = operator(x.flatten(0, 1), torch.cat([moved, moved.new_full((1,), batch * n)]), None)
    if form.function == "segment_sum":
        return result.reshape(*offsets.shape, *row)[:, :-1].contiguous()
    elements = torch.arange(n, device=x.device)
    return torch.where((offsets[:, :1] <= elements) & (elements < offsets[:, -1:]), result.reshape(batch, n), 0)
