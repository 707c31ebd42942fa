"""The functions that users call. docs/python.md has the dtypes of their results."""

import operator
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple, SupportsIndex, TypedDict, Unpack

from . import composing
from .composing import Array, Binding
from .forms import form_name

Axis = SupportsIndex | None
Axes = Axis | Sequence[SupportsIndex]


class Reducing(TypedDict, total=False):
    """`dim` and `keepdim` are PyTorch's names for `axis` and `keepdims`."""

    keepdims: bool
    dtype: Any
    dim: Axes
    keepdim: bool


class Scanning(TypedDict, total=False):
    dtype: Any
    dim: Axis


def sum(x: Array, axis: Axes = None, exact: bool = False, **options: Unpack[Reducing]) -> Array:
    """The total along some axes, or of all elements. With `exact`, that of floats is rounded only once."""
    return _reduce("exact_sum" if exact else "sum", axis, x, options)


def dot(a: Array, b: Array, axis: Axes = None, **options: Unpack[Reducing]) -> Array:
    """The total of a * b along some axes, or over all elements. It is never a matrix product."""
    return _reduce("dot", axis, a, options, b)


def mean(x: Array, axis: Axes = None, **options: Unpack[Reducing]) -> Array:
    """The total over the number of elements."""
    return _reduce("mean", axis, x, options)


def var(x: Array, axis: Axes = None, correction: float = 0, **options: Unpack[Reducing]) -> Array:
    """The total of the squared distances from the mean, over the number of elements less `correction`."""
    return _reduce("var", axis, x, options, None, float(correction))


def logsumexp(x: Array, axis: Axes = None, **options: Unpack[Reducing]) -> Array:
    """The logarithm of the total of exp(x), with no overflow on the way."""
    return _reduce("logsumexp", axis, x, options)


def min(x: Array, axis: Axes = None, **options: Unpack[Reducing]) -> Array:
    """The least element along some axes, or of all. A NaN wins."""
    return _reduce("min", axis, x, options)


def max(x: Array, axis: Axes = None, **options: Unpack[Reducing]) -> Array:
    """The greatest element along some axes, or of all. A NaN wins."""
    return _reduce("max", axis, x, options)


def argmin(x: Array, axis: Axes = None, **options: Unpack[Reducing]) -> Array:
    """The index of the first NaN, or else of the first least element. Several axes count in row-major order."""
    return _reduce("argmin", axis, x, options)


def argmax(x: Array, axis: Axes = None, **options: Unpack[Reducing]) -> Array:
    """The index of the first NaN, or else of the first greatest element. Several axes count in row-major order."""
    return _reduce("argmax", axis, x, options)


def cumsum(
    x: Array, axis: Axis = None, exclusive: bool = False, reverse: bool = False, **options: Unpack[Scanning]
) -> Array:
    """Running totals along an axis, or of the flattened array. An exclusive one leaves out its own element."""
    return _scan(form_name("cumsum", exclusive, reverse), axis, x, options)


def cumprod(x: Array, axis: Axis = None, **options: Unpack[Scanning]) -> Array:
    """Running products. They stay finite where a loop's do."""
    return _scan("cumprod", axis, x, options)


def cummax(x: Array, axis: Axis = None, **options: Unpack[Scanning]) -> Array:
    """The greatest element so far, or NaN from the first one on."""
    return _scan("cummax", axis, x, options)


def logcumsumexp(x: Array, axis: Axis = None, **options: Unpack[Scanning]) -> Array:
    """The logarithms of the running totals of exp(x)."""
    return _scan("logcumsumexp", axis, x, options)


def linear_recurrence(
    a: Array,
    b: Array,
    axis: Axis = -1,
    reverse: bool = False,
    *,
    initial: Array | None = None,
    **options: Unpack[Scanning],
) -> Array:
    """out[i] = a[i] * out[i - 1] + b[i] along an axis, from `initial` or 0. With `reverse`, it takes out[i + 1]."""
    axis = None if axis == -1 and "dim" in options else axis
    return _scan(form_name("linear_recurrence", False, reverse), axis, a, options, b, initial)


def segment_sum(x: Array, offsets: Array) -> Array:
    """The total of each x[offsets[s] : offsets[s + 1]]. The offsets lie within 0 to len(x), and never decrease."""
    return _call("segment_sum", (None,), x, offsets)


def segment_cumsum(x: Array, offsets: Array, exclusive: bool = False, reverse: bool = False) -> Array:
    """Running totals that start anew at each offset. Before the first offset and from the last on, the result is 0."""
    return _call(form_name("segment_cumsum", exclusive, reverse), (None,), x, offsets)


class PreparedIndex(NamedTuple):
    """An index with its sorted order, which stands for it in `index_sum`. The index must not change afterwards."""

    parts: Any  # the index itself
    order: Any


def prepare_index(index: Any, size: int) -> PreparedIndex:
    """Sorts an index once, for many sums of rows into `size` parts."""
    return PreparedIndex(index, _call("prepare_index", (None, None, _integer(size, "the size")), index))


def index_sum(x: Array, index: Array | PreparedIndex, size: int) -> Array:
    """out[index[i]] += x[i], from `size` zeros. Every run gives the same bits, and a vector's sums are exact."""
    arrays = (index.parts, index.order) if isinstance(index, PreparedIndex) else (index,)
    return _call("index_sum", (None, None, _integer(size, "the size")), x, *arrays)


def exact_state(x: Array) -> Array:
    """The exact total of x, as int64s. The states of any pieces of x add up, as integers, to that of x."""
    return _call("exact_state", (None,), x)


def exact_result(state: Array, dtype: Any) -> Array:
    """The float nearest to a state's total."""
    return _call("exact_result", (None, _binding_for(state).name_of(dtype)), state)


# These are import statements, which torch.compile runs while it traces. It cannot trace importlib.


def _for_torch() -> Binding:
    import sumscan.arrays.torch_operators as binding

    return binding


def _for_cupy() -> Binding:
    import sumscan.arrays.cupy_arrays as binding

    return binding


_FRAMEWORKS = (("torch", "Tensor", _for_torch), ("cupy", "ndarray", _for_cupy))


def _binding_for(x: Any, *others: Any) -> Binding:
    for name, class_name, binding in _FRAMEWORKS:
        # Whoever has such an array has imported its framework.
        array_class = getattr(sys.modules.get(name), class_name, None)
        if array_class is not None and isinstance(x, array_class):
            for other in others:
                if other is not None and not isinstance(other, array_class):
                    raise TypeError(f"sumscan needs arrays of one framework, not {_kind(x)} and {_kind(other)}")
            return binding()
    raise TypeError(f"sumscan needs a PyTorch or CuPy array on a CUDA GPU, not on the CPU, and got a {_kind(x)}")


def _kind(value: object) -> str:
    return f"{type(value).__module__}.{type(value).__qualname__}"


def _integer(value: Any, role: str) -> Any:
    """A size that torch.export traces stays symbolic."""
    if isinstance(value, (int, getattr(sys.modules.get("torch"), "SymInt", int))):
        return value
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"sumscan needs an integer as {role}, not {value!r}")
    return operator.index(value)


def _axis_among(axis: Any, options: Any, known: tuple[str, ...]) -> Any:
    for name in options:
        if name not in known:
            raise TypeError(f"sumscan got the keyword '{name}', which this function does not take")
    if "dim" not in options:
        return axis
    if axis is not None:
        raise TypeError("sumscan takes `axis` or `dim`, and not both")
    dim = options["dim"]
    return None if isinstance(dim, (tuple, list)) and not dim else dim  # as in PyTorch, no dim means all


def _call(form: str, options: tuple[Any, ...], x: Array, *others: Any) -> Array:
    return _binding_for(x, *others).call(form, options, x, *others)


def _reduce(form: str, axis: Any, x: Array, options: Reducing, other: Any = None, number: float = 0) -> Array:
    binding = _binding_for(x, other)
    keepdims = False
    if options:
        axis = _axis_among(axis, options, ("keepdims", "dtype", "dim", "keepdim"))
        keepdims = options.get("keepdims", False) or options.get("keepdim", False)
    is_one_launch = options.get("dtype") is None and (other is None or other.shape == x.shape)
    if is_one_launch and not keepdims and (axis is None or type(axis) is int):
        return binding.call(form, (axis, None, number), x, other)
    if is_one_launch and type(axis) is int and x.shape:
        return binding.with_axis(binding.call(form, (axis, None, number), x, other), axis)
    listed = axis if axis is None or isinstance(axis, (tuple, list)) else [axis]
    axes = None if listed is None else [_integer(one, "an axis") for one in listed]
    return composing.reduce(binding, form, axes, x, other, keepdims, options.get("dtype"), number)


def _scan(form: str, axis: Any, x: Array, options: Scanning, other: Any = None, initial: Any = None) -> Array:
    binding = _binding_for(x, other, initial)
    if options:
        axis = _axis_among(axis, options, ("dtype", "dim"))
    axis = axis if axis is None or type(axis) is int else _integer(axis, "the axis of a scan")
    if options.get("dtype") is None and initial is None and (other is None or other.shape == x.shape):
        return binding.call(form, (axis,), x, other)
    return composing.scan(binding, form, axis, x, other, options.get("dtype"), initial)
