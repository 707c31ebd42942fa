"""Reductions and scans on PyTorch and CuPy arrays, and a harness that checks and times Python kernels."""

from .arrays.functions import (
    PreparedIndex,
    argmax,
    argmin,
    cummax,
    cumprod,
    cumsum,
    dot,
    exact_result,
    exact_state,
    index_sum,
    linear_recurrence,
    logcumsumexp,
    logsumexp,
    max,
    mean,
    min,
    prepare_index,
    segment_cumsum,
    segment_sum,
    sum,
    var,
)
from .arrays.registration import register_with_torch as _register_with_torch
from .harness.declaring import kernel
from .harness.vocabulary import Case, Refusal, any_of, powers_of_two

__all__ = [
    "Case",
    "PreparedIndex",
    "Refusal",
    "any_of",
    "argmax",
    "argmin",
    "cummax",
    "cumprod",
    "cumsum",
    "dot",
    "exact_result",
    "exact_state",
    "index_sum",
    "kernel",
    "linear_recurrence",
    "logcumsumexp",
    "logsumexp",
    "max",
    "mean",
    "min",
    "powers_of_two",
    "prepare_index",
    "segment_cumsum",
    "segment_sum",
    "sum",
    "var",
]

_register_with_torch()
