"""PyTorch's dispatcher costs as much as several launches, so a call goes round it unless PyTorch has to see it."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

_is_compiling = torch.compiler.is_compiling
_dispatch_modes = torch._C._len_torch_dispatch_stack
_is_transformed = torch._C._are_functorch_transforms_active
_is_tracing = torch._C._is_tracing


def needs_dispatcher(x: Any, other: Any) -> bool:
    return bool(
        _is_compiling()
        or type(x) is not Tensor
        or x.is_neg()  # its memory holds the opposite of its values
        or (other is not None and (type(other) is not Tensor or other.is_neg()))
        or forward_ad._current_level >= 0  # the operands may have tangents
        or _dispatch_modes()
        or _is_transformed()
        or _is_tracing()
    )


def is_plain_in_a_derivative(x: Tensor) -> bool:
    """Autograd may pass a batch of gradients, or zeros that have no memory, and may be recording again."""
    return (
        not needs_dispatcher(x, None)
        and torch._C._has_storage(x)
        and not x._is_zerotensor()
        and not (x.requires_grad and torch.is_grad_enabled())
    )
