"""The types that a file of kernels shares with the harness. They need nothing compiled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

Names = str | Sequence[str]


class Refusal(Exception):
    """Raise it in a kernel to skip the case, with the reason as its message."""


@dataclass(frozen=True)
class Case:
    """All that a kernel may know of a case, apart from its data. A setting that it does not declare is 0."""

    op: str
    type: str
    layout: str
    n: int
    parts: int
    part_length: int
    block: int
    items: int
    blocks_per_sm: int
    multiprocessors: int
    width: int = 1


class Setting(NamedTuple):
    least: int
    most: int
    usual: int
    powers_of_two: bool


def powers_of_two(least: int, most: int, usual: int) -> Setting:
    """A setting that takes the powers of two in this range."""
    return Setting(least, most, usual, powers_of_two=True)


def any_of(least: int, most: int, usual: int) -> Setting:
    """A setting that takes every integer in this range."""
    return Setting(least, most, usual, powers_of_two=False)
