"""Each form as a custom operator, torch.ops.sumscan.NAME(x, other, axis, ...), and the choice of whether to use it."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .forms import FLOAT_TOTALS, FORMS, Facts, Form, Options, result_of
from .launching import launch
from .torch_arrays import TORCH
from .torch_autograd import Recorder, autograd_kernel, recorder
from .torch_batching import batched
from .torch_bypass import needs_dispatcher
from .torch_compiling import refuse_tangents_from_outside

_LIBRARY = torch.library.Library("sumscan", "DEF")
_RECORDERS: dict[str, Recorder | None] = {}


def _define(name: str, form: Form) -> None:
    # The dispatcher leaves out the last arguments where they have their defaults.
    def run(x: Tensor, other: Tensor | None, *rest: Any) -> Any:
        return launch(TORCH, name, rest[:3], x, other, *rest[3:])

    def run_on_fakes(x: Tensor, other: Tensor | None, *rest: Any) -> Any:
        shape, dtype = result_of(form, Options(*rest[:3]), _facts(x), None if other is None else _facts(other))
        if dtype in FLOAT_TOTALS:
            refuse_tangents_from_outside()
        return TORCH.empty(x, shape, TORCH.dtype_named(dtype))

    def run_on_batch(info: Any, dims: tuple[int | None, ...], x: Tensor, other: Any, *rest: Any) -> Any:
        x = _batch_first(x, dims[0], info.batch_size)
        other = None if other is None else _batch_first(other, dims[1], info.batch_size)
        third = _batch_first(rest[3], dims[5], info.batch_size) if len(rest) > 3 and rest[3] is not None else None
        options = Options(*rest[:3])
        shape, dtype = result_of(form, options, _facts(x, 1), None if other is None else _facts(other, 1))
        if info.batch_size == 0:
            return TORCH.empty(x, (0, *shape), TORCH.dtype_named(dtype)), 0
        return batched(form, operator, options, x, other, third).reshape(info.batch_size, *shape), 0

    number = form.number or "int unused"
    schema = f"(Tensor x, Tensor? other, int? axis, str? dtype=None, {number}=0, Tensor? third=None) -> Tensor"
    _LIBRARY.define(name + schema, tags=[torch.Tag.pt2_compliant_tag])
    operator = getattr(torch.ops.sumscan, name).default
    # Where torch.compile leaves a call to the interpreter, it must not go on to compile these functions.
    uncompiled = torch._disable_dynamo
    record = _RECORDERS[name] = recorder(name, form)
    _LIBRARY.impl(name, uncompiled(run), "CompositeExplicitAutograd")
    _LIBRARY.impl(name, uncompiled(autograd_kernel(operator, record)), "Autograd", with_keyset=True)
    torch.library.register_fake(operator, run_on_fakes, lib=_LIBRARY)
    torch.library.register_vmap(operator, uncompiled(run_on_batch), lib=_LIBRARY)


def _facts(x: Tensor, batch_axes: int = 0) -> Facts:
    facts = TORCH.facts(TORCH.signature(x))
    return facts._replace(shape=facts.shape[batch_axes:], strides=facts.strides[batch_axes:])


def _batch_first(x: Tensor, dim: int | None, size: int) -> Tensor:
    return x.expand(size, *x.shape) if dim is None else x.movedim(dim, 0)


for _name, _form in FORMS.items():
    _define(_name, _form)

# The rest makes this module a Binding; see composing.py.

xp: Any = torch


def call(
    form: str, options: tuple[Any, ...], x: Tensor, other: Tensor | None = None, third: Tensor | None = None
) -> Any:
    if needs_dispatcher(x, other):
        return getattr(torch.ops.sumscan, form)(x, other, *options, *(() if third is None else (third,)))
    if (x.requires_grad or (other is not None and other.requires_grad)) and (record := _RECORDERS[form]) is not None:
        return record(x, other, options, lambda: launch(TORCH, form, options, x, other, third))
    return launch(TORCH, form, options, x, other, third)


def name_of(dtype: Any) -> str:
    if not isinstance(dtype, (torch.dtype, str)):
        raise TypeError(f"sumscan needs one of PyTorch's dtypes for a tensor, not {dtype!r}")
    return str(dtype).removeprefix("torch.")


def cast(x: Tensor, dtype: str) -> Tensor:
    return x.to(getattr(torch, dtype))


def with_axis(x: Tensor, axis: int) -> Tensor:
    return x.unsqueeze(axis)


def in_steps(beside: Tensor, compute: Callable[[], Any]) -> Any:
    return compute()
