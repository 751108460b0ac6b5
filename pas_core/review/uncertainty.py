"""How far a figure that was measured on a sample of documents may be from the truth."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pas_core.metrics import Score

Array: TypeAlias = NDArray[np.float64]
MIN_DOCUMENTS = 10  # with fewer, the spread itself is too unsure to state


class Interval(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    def to_json(self) -> list[float]:
        return [self.value, self.low, self.high]

    def rounded(self) -> "Interval":
        return Interval(*(round(each, 1) for each in self))


def variance(counts: Array, figure: Callable[[Array], Array]) -> float:
    """The jackknife's variance of `figure(counts.sum(0))`, where `counts` has a row for each document.

    Documents are left out whole, because the errors of one document go together.
    """
    return float(figure(counts.sum(0) - counts).var() * (len(counts) - 1))


def interval(value: float, variance: float, documents: int) -> Interval:
    half = (1.96 + 2.7 / (documents - 1)) * variance**0.5  # Student's t, to within 1% from MIN_DOCUMENTS up
    return Interval(float(value), float(value - half), float(value + half))


def interval_of(counts: Array, figure: Callable[[Array], Array]) -> Interval:
    return interval(float(figure(counts.sum(0))), variance(counts, figure), len(counts))


def f1_counts(scores: Sequence[Score]) -> Array:
    return np.array(
        [(2 * score.right.total(), score.predicted.total() + score.gold.total()) for score in scores], float
    )


def share_of(counts: Array) -> Array:
    """The first count as a percentage of the second."""
    return percent(counts[..., 0], counts[..., 1])


def percent(part: Array, whole: Array) -> Array:
    return 100 * part / np.maximum(whole, 1)
