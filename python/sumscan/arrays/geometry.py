"""Which of the library's layouts serves an array and an axis.

The layout follows from the shape alone, so a view gives the same bits as a copy of it.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .._library import Geometry, Layout
from .forms import Facts, Form, Options


class Arrangement(NamedTuple):
    geometry: Geometry
    copies: bool  # the inputs must be made dense first
    order: tuple[int, ...] | None = None  # of the axes in that copy


def arrange(form: Form, options: Options, arrays: Sequence[Facts]) -> Arrangement:
    x, axis = arrays[0], options.axis
    copies = not all(map(_is_dense, arrays))
    if form.other in ("offsets", "index") or form.function == "prepare_index":
        return Arrangement(_in_parts(form, options, arrays), copies)
    size = math.prod(x.shape)
    if axis is None or len(x.shape) <= 1:
        return Arrangement(Geometry(Layout.rows, 1, size, 1, size, 1), copies)

    axis %= len(x.shape)
    outer, length, inner = math.prod(x.shape[:axis]), x.shape[axis], math.prod(x.shape[axis + 1 :])
    parts = outer * inner
    if inner != 1 and not form.only_rows:
        return Arrangement(Geometry(Layout.columns, outer, length, inner, length, parts), copies)
    if inner != 1:
        order = (*range(axis), *range(axis + 1, len(x.shape)), axis)
        return Arrangement(Geometry(Layout.rows, parts, length, 1, length, parts), True, order)

    strides = {_row_stride(array, axis) for array in arrays}
    stride = strides.pop() if copies and len(strides) == 1 and form.other != "output" else None
    return Arrangement(Geometry(Layout.rows, parts, length, 1, stride or length, parts), copies and stride is None)


def _in_parts(form: Form, options: Options, arrays: Sequence[Facts]) -> Geometry:
    length, *row = arrays[0].shape
    if form.other == "offsets":
        layout, parts = Layout.wide_segments if row else Layout.segments, arrays[1].shape[0] - 1
    elif form.other == "index" and not row:
        layout, parts = Layout.indices, options.number
    else:
        layout, parts = Layout.prepared_indices if len(arrays) == 3 else Layout.wide_indices, options.number
    return Geometry(layout, 1, length, math.prod(row), length, parts)


def _step_of(shape: tuple[int, ...], strides: Sequence[float]) -> float | None:
    """The distance between neighbours, if these dimensions can be walked as one; 1 if there are no neighbours."""
    spans = [(length, stride) for length, stride in zip(shape, strides, strict=True) if length != 1]
    if any(outer != length * inner for (_, outer), (length, inner) in pairwise(spans)):
        return None
    return spans[-1][1] if spans else 1


def _is_dense(x: Facts) -> bool:
    return 0 in x.shape or _step_of(x.shape, x.strides) == 1


def _row_stride(x: Facts, axis: int) -> int | None:
    """For dense rows with equal gaps between them, such as a slice of a wider matrix."""
    stride = _step_of(x.shape[:axis], x.strides[:axis])
    if stride is None or stride % 1 or stride < x.shape[axis] or _step_of(x.shape[axis:], x.strides[axis:]) != 1:
        return None
    return int(stride)
