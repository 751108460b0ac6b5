"""One linear support vector machine for each case, which says of each pair by itself whether it is an argument."""

from typing import NamedTuple

import numpy as np

from pas_core.scorers.interface import Progress
from pas_core.scorers.light import linear
from pas_core.scorers.light.outline import CASES, Array
from pas_core.scorers.light.ranking import SHORTLIST, Ranking, rows_of, shortlisted
from pas_core.scorers.light.text import NULL, Text, Truth
from pas_core.scorers.yoshino2013.features import Candidates

_BUCKETS = 2**19
_RATE, _LATER_RATE = 0.06, 0.018  # at the first rate, a few judgements would undo much of what a model knows
_POSITIVE = 2.0  # the cost of a missed argument, where that of a false one is 1


class Pointwise(NamedTuple):
    weights: Array  # [buckets, CASES]

    @classmethod
    def blank(cls) -> "Pointwise":
        return cls(np.zeros((_BUCKETS, len(CASES)), np.float32))

    def rank(self, text: Text, existence: Array) -> Ranking:
        """The candidate furthest on the positive side is the argument. With none there, NULL's zero is the best."""
        if not (predicates := np.flatnonzero(text.is_predicate)).size:
            return Ranking.of([])
        pairs = Candidates(text, predicates)
        margins = linear.scores(self.weights, pairs.features(existence)) * (pairs.argument != NULL)[:, None]
        rows, is_real = rows_of(pairs.bounds[:-1], pairs.bounds[1:])
        scores = np.where(is_real[:, None], margins[rows].swapaxes(1, 2), -np.inf)
        kept = shortlisted(scores)
        nodes, scores = (np.take_along_axis(each, kept, -1) for each in (pairs.argument[rows][:, None], scores))
        cases = np.tile(np.arange(len(CASES)), len(predicates))
        return Ranking(
            predicates.repeat(len(CASES)), cases, nodes.reshape(-1, SHORTLIST), scores.reshape(-1, SHORTLIST)
        )

    def learned(
        self, text: Text, existence: Array, truth: Truth, epochs: int, progress: Progress, seed: int
    ) -> "Pointwise":
        """Only the pairs of judged slots are examples (section 4.3)."""
        predicates = np.flatnonzero(text.is_predicate)
        pairs = Candidates(text, predicates[truth.is_judged(predicates).any(1)])
        is_argument = truth.is_to_be_learned(pairs.predicate, pairs.argument)
        signs = np.where(is_argument, 1, -1).astype(np.float32)
        costs = np.where(is_argument, _POSITIVE, 1).astype(np.float32)
        costs *= truth.is_judged(pairs.predicate) & (pairs.argument != NULL)[:, None]

        def hinge_slope(rows: Array, scores: Array) -> Array:
            return -signs[rows] * costs[rows] * (signs[rows] * scores < 1)

        features, rate = pairs.features(existence), _LATER_RATE if self.weights.any() else _RATE
        return Pointwise(linear.fitted(self.weights, features, hinge_slope, rate, epochs, progress, seed))

    def arrays(self) -> dict[str, Array]:
        return {"weights": self.weights}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Pointwise":
        return cls(weights=arrays["weights"])
