"""One call of the library on any framework's arrays. All that follows from their shapes is worked out once."""

import atexit
import math
from collections.abc import Hashable
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from typing import Any, NamedTuple, Protocol

from .._library import Element, Launcher, Owner, raise_noted_fault
from .forms import FORMS, Facts, Options, check_third, result_of
from .geometry import Arrangement, arrange

atexit.register(raise_noted_fault)  # no later call may come to raise it


class Framework(Hashable, Protocol):
    def signature(self, x: Any) -> Hashable:
        """What `facts` needs, in whatever form is quickest to get and to hash."""

    def facts(self, signature: Any) -> Facts: ...

    def dtype_named(self, name: str) -> Any: ...

    def dense_copy(self, x: Any, order: tuple[int, ...] | None) -> Any:
        """Row-major, with its axes in that order. It may be `x` itself."""

    def empty(self, beside: Any, shape: tuple[int, ...], dtype: Any) -> Any: ...

    def empty_like(self, x: Any) -> Any:
        """Of a row-major array. This may be quicker than `empty`."""

    def zero_bytes(self, beside: Any, count: int) -> Any: ...

    def temporaries(self, device: int) -> AbstractContextManager[object]:
        """The memory of arrays that are made and dropped in this context goes to nobody while the GPU may use it."""

    def release_cache(self, device: int) -> None:
        """Gives the memory that no array uses back to CUDA."""

    def address(self, x: Any) -> int: ...

    def current_stream(self, device: int) -> int: ...


class Plan(NamedTuple):
    shape: tuple[int, ...]
    dtype: Any
    like_input: bool  # whether the result has the input's shape, dtype and strides
    device: int
    is_direct: bool  # whether it needs no temporary array
    arrangement: Arrangement
    launcher: Launcher | None  # an empty result needs none, unless it has offsets or indices to check


def launch(
    framework: Framework,
    form: str,
    options: tuple[Any, ...],
    x: Any,
    other: Any = None,
    third: Any = None,
    out: Any = None,
) -> Any:
    """`options` are the first few of Options. `out` is for the harness, which has a dense array ready."""
    signature = framework.signature
    plan = _plan(
        framework,
        form,
        options,
        signature(x),
        None if other is None else signature(other),
        None if third is None else signature(third),
    )
    if out is None:
        out = framework.empty_like(x) if plan.like_input else framework.empty(x, plan.shape, plan.dtype)
    if (launcher := plan.launcher) is None:
        return out
    address, stream = framework.address, framework.current_stream(plan.device)
    if plan.is_direct:
        second, last = 0 if other is None else address(other), 0 if third is None else address(third)
        try:
            launcher.launch(address(x), second, last, address(out), stream, 0, 0)
            return out
        except MemoryError:
            pass  # the remedy needs a temporary
    with framework.temporaries(plan.device):
        _launch_with_temporaries(framework, plan, launcher, [x, other, third], address(out), stream)
    return out


def _launch_with_temporaries(
    framework: Framework, plan: Plan, launcher: Launcher, arrays: list[Any], out: int, stream: int
) -> None:
    x = arrays[0]
    if plan.arrangement.copies:
        arrays = [None if array is None else framework.dense_copy(array, plan.arrangement.order) for array in arrays]
    spare_bytes = launcher.spare_bytes
    spare = framework.empty(x, (spare_bytes,), framework.dtype_named("uint8")) if spare_bytes else None
    first, second, last, spared = (0 if array is None else framework.address(array) for array in (*arrays, spare))
    start = partial(launcher.launch, first, second, last, out, stream, spared)
    try:
        start(0)
    except MemoryError:
        # The framework's cache holds the free memory. It may be unable to release any, so it also lends this
        # call's workspace. Releasing waits for the GPU, which a capture forbids.
        if not Owner(plan.device, stream).is_graph:
            framework.release_cache(plan.device)
        scratch = framework.zero_bytes(x, launcher.scratch_bytes)
        start(framework.address(scratch))


def _element(dtype: str) -> Element:
    return Element["uint8" if dtype == "bool" else dtype]


@lru_cache(maxsize=4096)
def _plan(framework: Framework, name: str, given: tuple[Any, ...], *signatures: Any) -> Plan:
    form, options = FORMS[name], Options(*given)
    arrays = [framework.facts(signature) for signature in signatures if signature is not None]
    x, other = arrays[0], arrays[1] if len(arrays) > 1 else None
    shape, dtype = result_of(form, options, x, other)
    if len(arrays) == 3:
        check_third(form, options, *arrays)
    device = int(x.device.partition(":")[2])

    arrangement = arrange(form, options, arrays)
    elements = _element(x.dtype), _element((other or x).dtype), _element(dtype)
    ways = form.exclusive, form.reverse
    launcher = Launcher(form.function, *elements, arrangement.geometry, *ways, options.number, device)
    row_major = [math.prod(shape[later:]) for later in range(1, len(shape) + 1)]
    return Plan(
        shape,
        framework.dtype_named(dtype),
        (shape, dtype, row_major) == (x.shape, x.dtype, list(x.strides)),
        device,
        not arrangement.copies and launcher.spare_bytes == 0,
        arrangement,
        None if 0 in shape and form.other not in ("offsets", "index") else launcher,
    )
