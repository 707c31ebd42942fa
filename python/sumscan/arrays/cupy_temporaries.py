"""Keeps the arrays that a call makes for itself from CuPy's pool, for as long as the GPU may use them.

The pool gives a dropped array's memory to the next one that is made under the same stream handle. That is too soon if
a graph will use the memory again, or if the handle has passed to another stream.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import cupy

from .._library import Claim, Owner


class Kept(NamedTuple):
    owner: Owner
    claim: Claim
    stream: Any  # while this object lives, a stream that CuPy made keeps its handle
    buffers: list[Any]  # the owner's later calls use them again


_kept: list[Kept] = []
_lock = threading.Lock()
_inside = threading.local()


def release_finished() -> None:
    if _kept:
        with _lock:
            _kept[:] = [kept for kept in _kept if not kept.claim.has_ended()]


def _take(owner: Owner, stream: Any) -> Kept:
    with _lock:
        for place, kept in enumerate(_kept):
            if kept.owner == owner and kept.claim.precedes(stream.ptr):
                return _kept.pop(place)
    return Kept(owner, Claim(owner, stream.ptr), stream, [])


@contextmanager
def _allocating_from(buffers: list[Any]) -> Iterator[None]:
    """Adds to `buffers` when none of them is free and large enough."""
    spare = sorted(buffers, key=lambda buffer: buffer.mem.size)
    allocate_anew = cupy.cuda.get_allocator()

    def allocate(size: int) -> Any:
        for place, buffer in enumerate(spare):
            if buffer.mem.ptr + buffer.mem.size - buffer.ptr >= size:
                return spare.pop(place)
        buffer = allocate_anew(size)
        if not isinstance(buffer.mem, cupy.cuda.MemoryAsync):  # CUDA itself ties that to its stream or graph
            buffers.append(buffer)
        return buffer

    with cupy.cuda.using_allocator(allocate):
        yield


@contextmanager
def temporaries(device: int) -> Iterator[None]:
    stream = cupy.cuda.get_current_stream(device)
    # The default stream never ends, and cannot be captured. An enclosing context keeps this one's arrays too.
    if stream.ptr == 0 or getattr(_inside, "context", False):
        yield
        return
    kept = _take(Owner(device, stream.ptr), stream)
    # CuPy gives no device to the streams that it only wraps: a thread's default stream, and other libraries'.
    cupy_made_it = isinstance(stream, cupy.cuda.Stream) and stream.device_id == device
    _inside.context = True
    try:
        if cupy_made_it and not kept.owner.is_graph:
            yield
        else:
            with _allocating_from(kept.buffers):
                yield
    finally:
        _inside.context = False
        kept.claim.extend(stream.ptr)
        with _lock:
            _kept.append(kept._replace(stream=stream) if cupy_made_it else kept)
