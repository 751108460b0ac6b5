"""The part that each light system supplies: it ranks the candidates of the slots that it analyses."""

from typing import NamedTuple, Protocol

import numpy as np

from pas_core.scorers.interface import Progress
from pas_core.scorers.light.outline import Array
from pas_core.scorers.light.text import Text, Truth

SHORTLIST = 5  # candidates of a slot, with NULL


class Ranking(NamedTuple):
    """The best score is the system's answer. Systems are trained for a margin of 1, so their scores are alike."""

    phrases: Array  # [slots]
    cases: Array  # [slots]
    nodes: Array  # [slots, SHORTLIST], with NULL first
    scores: Array  # [slots, SHORTLIST]; minus infinity for what is ruled out

    @classmethod
    def of(cls, parts: list["Ranking"]) -> "Ranking":
        none = np.zeros((0, SHORTLIST), np.int64)
        empty = cls(none[:, 0], none[:, 0], none, none.astype(np.float32))
        return cls(*map(np.concatenate, zip(empty, *parts, strict=True)))


class Ranker(Protocol):
    """`existence` holds the logits of `light.existence`, [nodes, relations]."""

    def rank(self, text: Text, existence: Array) -> Ranking: ...

    def learned(
        self, text: Text, existence: Array, truth: Truth, epochs: int, progress: Progress, seed: int
    ) -> "Ranker":
        """One that has also learned the judged slots. This one is unchanged."""

    def arrays(self) -> dict[str, Array]:
        """All that it takes to make it again."""


def shortlisted(scores: Array) -> Array:
    """From scores [..., candidates] with NULL first, the places of NULL and of the best others: [..., SHORTLIST]."""
    best = 1 + np.argsort(-scores[..., 1:], kind="stable")[..., : SHORTLIST - 1]
    return np.concatenate([np.zeros_like(best[..., :1]), best], -1)


def rows_of(starts: Array, ends: Array) -> tuple[Array, Array]:
    """The indexes from each start to its end, padded to one width of at least SHORTLIST; and which are no padding."""
    indexes = starts[..., None] + np.arange(max(SHORTLIST, (ends - starts).max()))
    is_real = indexes < ends[..., None]
    return np.where(is_real, indexes, starts[..., None]), is_real
