"""How far a time may be off, by resampling the rounds in which its samples were taken.

A time's uncertainty is its `spread`, the bootstrap standard error as a share of it, with that estimate's degrees of
`freedom`. Intervals use Student's t, since percentiles of a bootstrap over eight rounds cover too little.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The harness's schedule: see docs/method.md.
_FIRST_ROUNDS, _FIRST_BURST, _LATER_BURST = 8, 4, 16
_FEWEST_ROUNDS = 3
_RESAMPLES = 2000
_ROWS_AT_ONCE = 2000  # bounds the memory

# Student's 97.5th percentile by degrees of freedom. It is nearly linear in their reciprocal.
_STUDENT = {np.inf: 1.960, 20: 2.086, 10: 2.228, 7: 2.365, 5: 2.571, 4: 2.776, 3: 3.182, 2: 4.303, 1.5: 6.017, 1: 12.71}


def round_starts(count: int) -> list[int]:
    """Where each round begins among `count` samples. With too few rounds, each sample has to stand for one."""
    early = _FIRST_ROUNDS * _FIRST_BURST
    starts = [*range(0, min(count, early), _FIRST_BURST), *range(early, count, _LATER_BURST)]
    return starts if len(starts) >= _FEWEST_ROUNDS else list(range(count))


def spreads(samples: Sequence[Sequence[float]]) -> tuple[Floats, Floats]:
    """The spread and the freedom of each series' trimmed mean. A single sample has neither."""
    by_count = defaultdict(list)
    for index, series in enumerate(samples):
        by_count[len(series)].append(index)
    by_count.pop(1, None)

    spread, freedom = np.full((2, len(samples)), np.nan)
    for indices in by_count.values():
        for start in range(0, len(indices), _ROWS_AT_ONCE):
            part = indices[start : start + _ROWS_AT_ONCE]
            spread[part], freedom[part] = _resampled(np.array([samples[index] for index in part], dtype=float))
    return spread, freedom


def _resampled(samples: Floats) -> tuple[Floats, float]:
    """For series of one length, a series a row.

    To first order, a trimmed mean moves as the mean of the samples clipped at the trimming points does, over the
    share that is kept. A resample is then a weighted sum of the rounds' sums, so the covariance of the weights gives
    the variance over all resamples, for every series at once.
    """
    count = samples.shape[1]
    cut = count // 10
    kept = np.sort(samples, axis=1)[:, cut : count - cut]
    clipped = np.clip(samples, kept[:, :1], kept[:, -1:])

    starts = round_starts(count)
    rounds, sizes = len(starts), np.diff(starts, append=count)
    draws = np.random.default_rng(0).multinomial(rounds, np.full(rounds, 1 / rounds), _RESAMPLES)
    weights = draws / (draws @ sizes)[:, np.newaxis]
    sums = np.add.reduceat(clipped - clipped.mean(axis=1, keepdims=True), starts, axis=1)
    variance = np.einsum("ri,ij,rj->r", sums, np.cov(weights, rowvar=False), sums).clip(0)

    effective_rounds = count**2 / float(sizes @ sizes)  # long rounds outweigh short ones
    unbiased = variance * effective_rounds / (effective_rounds - 1)
    return np.sqrt(unbiased) * count / kept.sum(axis=1), effective_rounds - 1


def margin(*terms: tuple["pd.Series[float]", "pd.Series[float]"]) -> Floats:
    """Half the 95% interval of the logarithm of a product or ratio of times, given each one's spread and freedom."""
    variance = sum(spread.to_numpy() ** 2 for spread, _ in terms)
    shortage = sum(spread.to_numpy() ** 4 / freedom.to_numpy() for spread, freedom in terms)
    return student(shortage / np.maximum(np.square(variance), 1e-300)) * np.sqrt(variance)  # Welch and Satterthwaite


def student(reciprocal_freedom: Floats) -> Floats:
    return np.interp(reciprocal_freedom, [1 / freedom for freedom in _STUDENT], list(_STUDENT.values()))
