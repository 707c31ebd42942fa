"""The derivatives of the operators, by the function that users call. Each is made of operators, so it has its own.

A new reduction needs only its weights: how much the output moves with each element. A new scan needs its gates too: how
much each output moves with the one before.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd import forward_ad

from .forms import Form, Options, form_name
from .launching import launch
from .torch_arrays import TORCH
from .torch_bypass import is_plain_in_a_derivative


class Saved(NamedTuple):
    form: Form
    operator: Callable[..., Tensor]
    options: Options
    shape: tuple[int, ...]  # of the first input
    tensors: tuple[Tensor, ...]

    @property
    def axis(self) -> int | None:
        return self.options.axis


class Derivative(NamedTuple):
    keep: Callable[[Tensor, Any, Tensor], tuple[Tensor, ...]]  # of the two inputs and the output
    gradients: Callable[[Saved, Tensor], tuple[Tensor, Tensor | None]]  # the inputs', from the output's
    tangent: Callable[[Saved, Any, Any], Tensor]  # the output's, from the inputs', of which one may be None


def _operator(function: str, exclusive: bool = False, reverse: bool = False) -> Callable[..., Tensor]:
    name = form_name(function, exclusive, reverse)

    def call(x: Tensor, other: Tensor | None, axis: int | None, dtype: str | None = None, third: Any = None) -> Any:
        if all(is_plain_in_a_derivative(tensor) for tensor in (x, other, third) if tensor is not None):
            return launch(TORCH, name, (axis, dtype), x, other, third)
        return getattr(torch.ops.sumscan, name).default(x, other, axis, dtype, 0, third)

    return call


def _wide(x: Tensor) -> Tensor:
    """Half precision would round the weights, and may not hold a count."""
    return x.to(torch.promote_types(x.dtype, torch.float32))


def _spread(saved: Saved, reduced: Tensor) -> Tensor:
    return (reduced if saved.axis is None or not saved.shape else reduced.unsqueeze(saved.axis)).expand(saved.shape)


def _length(saved: Saved) -> int:
    return math.prod(saved.shape) if saved.axis is None or not saved.shape else saved.shape[saved.axis]


def _total(*terms: Tensor | None) -> Tensor:
    first, *others = (term for term in terms if term is not None)
    return sum(others, first)


# Linear functions


def _integers(saved: Saved) -> Tensor | None:
    """The offsets or the index."""
    return saved.tensors[0] if saved.tensors else None


def _linear(gradient: Callable[[Saved, Tensor], Tensor]) -> Derivative:
    return Derivative(
        lambda x, integers, out: () if integers is None else (integers,),
        lambda saved, grad: (gradient(saved, grad), None),
        lambda saved, of_x, _: saved.operator(of_x, _integers(saved), *saved.options),
    )


def _of_cumsum(saved: Saved, grad: Tensor) -> Tensor:
    backwards = _operator(saved.form.function, saved.form.exclusive, not saved.form.reverse)
    return backwards(grad, _integers(saved), saved.axis, saved.options.dtype).reshape(saved.shape)


def _of_segment_sum(saved: Saved, grad: Tensor) -> Tensor:
    """The search stays in range whatever the offsets are. It ends on the padding for an element outside them."""
    (offsets,) = saved.tensors
    elements = torch.arange(saved.shape[0], device=offsets.device)
    segments = torch.searchsorted(offsets.long().contiguous(), elements, right=True)
    return torch.constant_pad_nd(grad, (0, 0) * (grad.ndim - 1) + (1, 1)).index_select(0, segments)


def _of_index_sum(saved: Saved, grad: Tensor) -> Tensor:
    """An index out of range raises at a later call. Here it must not end in an assertion on the device."""
    return grad.index_select(0, saved.tensors[0].clamp(0, saved.options.number - 1))


def _dot_gradients(saved: Saved, grad: Tensor) -> tuple[Tensor, Tensor]:
    a, b = saved.tensors
    return _spread(saved, grad) * b, _spread(saved, grad) * a


def _dot_tangent(saved: Saved, of_a: Tensor | None, of_b: Tensor | None) -> Tensor:
    a, b = saved.tensors
    return _total(
        None if of_a is None else saved.operator(of_a, b, saved.axis),
        None if of_b is None else saved.operator(a, of_b, saved.axis),
    )


# Other reductions


def _weighted(weights: Callable[[Saved, Tensor, Tensor], Tensor]) -> Derivative:
    """`weights` gets x and the output, in the shape of x."""

    def of(saved: Saved) -> Tensor:
        x, out = saved.tensors
        return weights(saved, _wide(x), _spread(saved, _wide(out)))

    return Derivative(
        lambda x, other, out: (x, out),
        lambda saved, grad: (_spread(saved, grad) * of(saved), None),
        lambda saved, of_x, _: _operator("dot")(of(saved), _wide(of_x), saved.axis),
    )


def _variance_weights(saved: Saved, x: Tensor, _: Tensor) -> Tensor:
    """The second mean is the rounding error of the first, which large elements with a small spread would show."""
    for _pass in range(2):
        x = x - _spread(saved, _operator("mean")(x, None, saved.axis))
    return x * 2 / torch.sym_max(_length(saved) - saved.options.number, 0)


def _share_of(part: Tensor, whole: Tensor) -> Tensor:
    """Both are logarithms. A masked part has no share, even of a whole that is all masked."""
    return torch.where(part == -torch.inf, -torch.inf, part - whole).exp()


def _winners(saved: Saved) -> tuple[Tensor, Tensor]:
    """Which elements are the extreme, and how many. As in torch.amax, they share its derivative equally."""
    x, out = saved.tensors
    wins = (x == _spread(saved, out)) | x.isnan()
    return wins, wins.sum(saved.axis)


def _extreme_gradients(saved: Saved, grad: Tensor) -> tuple[Tensor, None]:
    """A mask keeps an infinite derivative from the other elements, where weights of 0 would not."""
    wins, count = _winners(saved)
    return torch.where(wins, _spread(saved, _wide(grad) / count), 0), None


def _extreme_tangent(saved: Saved, of_x: Tensor, _: None) -> Tensor:
    wins, count = _winners(saved)
    return _operator("sum")(torch.where(wins, of_x, 0), None, saved.axis) / count


# Other scans


def _as_steps(saved: Saved, x: Tensor) -> Tensor:
    """An operand of a scan, with the axis `saved.axis or 0`."""
    return _wide(x).reshape(saved.tensors[1].shape or (1,))


def _shifted(saved: Saved, steps: Tensor, later: bool) -> Tensor:
    """Each step's value moves to the step after it, or to the one before. The last comes round to the other end."""
    return steps.roll(1 if later != saved.form.reverse else -1, saved.axis or 0)


def _at_first_step(saved: Saved, value: float, steps: Tensor) -> Tensor:
    axis = (saved.axis or 0) % steps.ndim
    length = steps.shape[axis]
    places = torch.arange(length, device=steps.device).reshape(length, *[1] * (steps.ndim - 1 - axis))
    return torch.where(places == (length - 1 if saved.form.reverse else 0), value, steps)


def _previous_output(saved: Saved, first: float) -> Tensor:
    return _at_first_step(saved, first, _shifted(saved, _as_steps(saved, saved.tensors[1]), later=True))


def _forwards(saved: Saved, gates: Tensor, added: Tensor) -> Tensor:
    """The tangent t[i] = gates[i] t[i-1] + added[i]."""
    recur = _operator("linear_recurrence", reverse=saved.form.reverse)
    return recur(gates, added, saved.axis or 0).reshape(saved.tensors[1].shape)


def _backwards(saved: Saved, gates: Tensor, grad: Tensor) -> Tensor:
    """The gradient of what is added there: g[i] = gates[i+1] g[i+1] + grad[i]."""
    recur = _operator("linear_recurrence", reverse=not saved.form.reverse)
    return recur(_shifted(saved, gates, later=False), _as_steps(saved, grad), saved.axis or 0)


def _gated(gates_and_weights: Callable[[Saved, Tensor, Tensor], tuple[Tensor, Tensor]]) -> Derivative:
    """`gates_and_weights` gets x and the output, as steps."""

    def of(saved: Saved) -> tuple[Tensor, Tensor]:
        return gates_and_weights(saved, *(_as_steps(saved, tensor) for tensor in saved.tensors))

    def gradients(saved: Saved, grad: Tensor) -> tuple[Tensor, None]:
        gates, weights = of(saved)
        return (weights * _backwards(saved, gates, grad)).reshape(saved.shape), None

    def tangent(saved: Saved, of_x: Tensor, _: None) -> Tensor:
        gates, weights = of(saved)
        return _forwards(saved, gates, weights * _as_steps(saved, of_x))

    return Derivative(lambda x, other, out: (x, out), gradients, tangent)


def _of_cummax(_: Saved, x: Tensor, out: Tensor) -> tuple[Tensor, Tensor]:
    """As in torch.cummax, the last of equal elements is the maximum."""
    leads = ((x == out) | x.isnan()).to(x.dtype)
    return 1 - leads, leads


def _times_previous_output(saved: Saved, factors: Tensor) -> Tensor:
    """It is 0 at the first step. Both are masked there, since either may be infinite."""
    return _at_first_step(saved, 0, factors) * _previous_output(saved, 0)


def _recurrence_gradients(saved: Saved, grad: Tensor) -> tuple[Tensor, Tensor]:
    """One kernel gives both, unless they are to be differentiated in turn."""
    a, out = saved.tensors
    if not (torch.is_grad_enabled() or forward_ad._current_level >= 0 or torch._C._are_functorch_transforms_active()):
        both = _operator("recurrence_gradients", reverse=saved.form.reverse)
        of_a, of_b = both(a, out.reshape(a.shape), saved.axis, third=grad.reshape(a.shape)).unbind()
        return of_a, of_b
    of_b = _backwards(saved, _as_steps(saved, a), grad)
    return _times_previous_output(saved, of_b).reshape(saved.shape), of_b.reshape(saved.shape)


def _recurrence_tangent(saved: Saved, of_a: Tensor | None, of_b: Tensor | None) -> Tensor:
    added = _total(
        None if of_a is None else _times_previous_output(saved, _as_steps(saved, of_a)),
        None if of_b is None else _as_steps(saved, of_b),
    )
    return _forwards(saved, _as_steps(saved, saved.tensors[0]), added)


_OF_EXTREME = Derivative(lambda x, other, out: (x, out), _extreme_gradients, _extreme_tangent)
DERIVATIVES = {
    "sum": _linear(_spread),
    "exact_sum": _linear(_spread),
    "mean": _linear(lambda saved, grad: _spread(saved, _wide(grad) / _length(saved))),
    "dot": Derivative(lambda a, b, out: (a, b), _dot_gradients, _dot_tangent),
    "var": _weighted(_variance_weights),
    "logsumexp": _weighted(lambda _, x, out: _share_of(x, out)),
    "min": _OF_EXTREME,
    "max": _OF_EXTREME,
    "segment_sum": _linear(_of_segment_sum),
    "index_sum": _linear(_of_index_sum),
    "cumsum": _linear(_of_cumsum),
    "segment_cumsum": _linear(_of_cumsum),
    "cumprod": _gated(lambda saved, x, _: (x, _previous_output(saved, 1))),
    "cummax": _gated(_of_cummax),
    "logcumsumexp": _gated(
        lambda saved, x, out: (_share_of(_previous_output(saved, -torch.inf), out), _share_of(x, out))
    ),
    "linear_recurrence": Derivative(lambda a, b, out: (a, out), _recurrence_gradients, _recurrence_tangent),
}
