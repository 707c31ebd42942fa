"""What the functions offer beyond one launch: several axes, `keepdims`, `dtype`, broadcasting and an initial state.

It is made of the framework's own operations, so their derivatives and transforms apply.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from .forms import FORMS, HALVES, PLACES, Form, axes_of


class Shaped(Protocol):
    @property
    def shape(self) -> Any: ...


Array = TypeVar("Array", bound=Shaped)


class Binding(Protocol):
    """The module torch_operators, or cupy_arrays."""

    xp: Any  # the framework's own module

    def call(self, form: str, options: tuple[Any, ...], x: Array, other: Any = None, third: Any = None) -> Array:
        """One launch."""

    def name_of(self, dtype: Any) -> str: ...

    def cast(self, x: Any, dtype: str) -> Any: ...

    def with_axis(self, x: Array, axis: int) -> Array:
        """A view with a further axis of length 1."""

    def in_steps(self, beside: Array, compute: Callable[[], Any]) -> Array:
        """Returns compute(), whose other arrays are temporaries."""


def _broadcast(binding: Binding, form: Form, x: Any, other: Any) -> tuple[Any, Any]:
    if other is None or other.shape == x.shape:
        return x, other
    if any(a != b and a != 1 and b != 1 for a, b in zip(x.shape[::-1], other.shape[::-1], strict=False)):
        shapes = f"{tuple(x.shape)} and {tuple(other.shape)}"
        raise ValueError(f"sumscan.{form.function} needs two arrays that broadcast to one shape, not {shapes}")
    shape = binding.xp.broadcast_shapes(x.shape, other.shape)
    return binding.xp.broadcast_to(x, shape), binding.xp.broadcast_to(other, shape)


def _in_dtype(binding: Binding, form: Form, dtype: Any, x: Any, other: Any, run: Callable[[Any, Any, Any], Any]) -> Any:
    """Returns run(x, other, the kernel's dtype). As in the array API, the operands are converted to `dtype` first."""
    if dtype is None:
        return run(*_broadcast(binding, form, x, other), None)
    wanted = binding.name_of(dtype)
    if form.function == "exact_sum" and wanted in HALVES:
        raise TypeError(f"sumscan.sum would round an exact sum twice for {wanted}; exact_result rounds it once")
    if form.results is not PLACES and form.results.get(binding.name_of(x.dtype)) != wanted:
        x, other = binding.cast(x, wanted), None if other is None else binding.cast(other, wanted)
    narrowed = wanted if form.narrows and wanted in HALVES else None
    return binding.cast(run(*_broadcast(binding, form, x, other), narrowed), wanted)


def _along(binding: Binding, name: str, axes: list[int], x: Any, other: Any, dtype: str | None, number: Any) -> Any:
    """Neighbouring axes are one. Others are reduced in turn, or else moved to the end, which copies the input."""
    shape, then = tuple(x.shape), FORMS[name].then
    joined = 1 if axes else 0
    while joined < len(axes) and axes[-joined - 1] == axes[-joined] - 1:
        joined += 1
    earlier = axes[: len(axes) - joined]
    if axes and (not earlier or then is not None):
        first, end = axes[-joined], axes[-1] + 1
        merged = (*shape[:first], math.prod(shape[first:end]), *shape[end:])
        options = (first, None if earlier else dtype, number)
        result = binding.call(name, options, x.reshape(merged), None if other is None else other.reshape(merged))
        return _along(binding, then, earlier, result, None, None, 0) if earlier and then is not None else result

    kept = [length for axis, length in enumerate(shape) if axis not in axes]
    rows = (*kept, math.prod([shape[axis] for axis in axes]))

    def moved(array: Any) -> Any:
        return binding.xp.moveaxis(array, axes, list(range(len(kept), len(shape)))).reshape(rows)

    return binding.call(name, (len(kept), dtype, number), moved(x), None if other is None else moved(other))


def reduce(
    binding: Binding,
    name: str,
    axes: Sequence[int] | None,
    x: Array,
    other: Any,
    keepdims: bool,
    dtype: Any,
    number: Any,
) -> Array:
    form = FORMS[name]

    def run(x: Any, other: Any, narrowed: str | None) -> Any:
        shape = tuple(x.shape)
        chosen = list(range(len(shape))) if axes is None else axes_of(form, axes, shape)
        if len(chosen) >= len(shape):
            result = binding.call(name, (None, narrowed, number), x, other)
        else:
            result = _along(binding, name, chosen, x, other, narrowed, number)
        return (
            result.reshape([1 if axis in chosen else length for axis, length in enumerate(shape)])
            if keepdims
            else result
        )

    return binding.in_steps(x, lambda: _in_dtype(binding, form, dtype, x, other, run))


def scan(binding: Binding, name: str, axis: int | None, x: Array, other: Any, dtype: Any, initial: Any = None) -> Array:
    form = FORMS[name]

    def run(x: Any, other: Any, narrowed: str | None) -> Any:
        if initial is None:
            return binding.call(name, (axis, narrowed), x, other)
        return _recur_from(binding, name, axis, x, other, initial)

    return binding.in_steps(x, lambda: _in_dtype(binding, form, dtype, x, other, run))


def _recur_from(binding: Binding, name: str, axis: int | None, a: Any, b: Any, initial: Any) -> Any:
    """The first step is taken here, in the result's dtype, and takes the place of the first b."""
    xp, form = binding.xp, FORMS[name]
    if a.dtype != b.dtype or binding.name_of(b.dtype) not in form.results:
        return binding.call(name, (axis,), a, b)  # which names the fault
    shape = (math.prod(b.shape),) if axis is None else tuple(b.shape)
    (along,) = axes_of(form, [axis or 0], shape)
    dtype, steps = form.results[binding.name_of(b.dtype)], shape or (1,)
    state = steps[:along] + steps[along + 1 :]
    if initial.ndim > len(state) or any(
        a != 1 and a != b for a, b in zip(initial.shape[::-1], state[::-1], strict=False)
    ):
        raise ValueError(f"sumscan.{form.function} needs an initial state of shape {state}, not {tuple(initial.shape)}")
    a, b = binding.cast(a, dtype).reshape(steps), binding.cast(b, dtype).reshape(steps)
    if steps[along] > 0:
        before = (slice(None),) * along
        first, rest = (slice(-1, None), slice(-1)) if form.reverse else (slice(1), slice(1, None))
        initial = xp.broadcast_to(binding.cast(initial, dtype), state)[(*before, None)]
        gate = a[(*before, first)]
        # As in the kernel, a state of 0 is not multiplied.
        start = xp.where((initial == 0) & ~xp.isfinite(gate), xp.zeros_like(gate), gate) * initial + b[(*before, first)]
        b = xp.concatenate([b[(*before, rest)], start] if form.reverse else [start, b[(*before, rest)]], along)
    return binding.call(name, (along,), a, b).reshape(shape)
