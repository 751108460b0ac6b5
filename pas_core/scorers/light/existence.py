"""Case existence: whether a phrase takes an argument of a relation at all, told from the words alone.

It is the first step of Yoshino et al. 2013. Every light system also reads its doubt from it: an argument that lies
beyond a system's candidates, or in a relation that it does not analyse, must still come up for review.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pas_core.scorers.interface import Progress
from pas_core.scorers.light import linear
from pas_core.scorers.light.outline import CASES, Array, Atom
from pas_core.scorers.light.text import FILLED, UNJUDGED, Text, Truth
from pas_core.slots import Labels

_BUCKETS = 2**15
_RATE, _EPOCHS = 0.2, 3
_RAREST = 0.001  # share of the filled slots that a relation needs for a column of weights
_PRIOR = -4.0  # the logit for a relation that nothing has been learned of: nearly all slots are empty


class Existence(NamedTuple):
    relations: list[str]
    weights: Array  # [buckets, relations]

    @classmethod
    def blank(cls) -> "Existence":
        return cls(list(CASES), np.zeros((_BUCKETS, len(CASES)), np.float32))

    def with_relations_of(self, labels: Iterable[Labels]) -> "Existence":
        filled = Counter(relation for each in labels for (_, relation), targets in each.slots.items() if targets)
        new = sorted({name for name, count in filled.items() if count >= _RAREST * filled.total()} - {*self.relations})
        return Existence(self.relations + new, np.pad(self.weights, ((0, 0), (0, len(new)))))

    def logits(self, text: Text) -> Array:
        """[nodes, relations]"""
        return _PRIOR + linear.scores(self.weights, _features(text, np.arange(text.size)))

    def learned(self, text: Text, truth: Truth, progress: Progress, seed: int) -> tuple["Existence", Array]:
        """A model that has learned the text too, and the logits that it gave each phrase before it met that phrase.

        A second step that is trained on those does not come to trust the first more than it deserves.
        """
        judged = np.flatnonzero((truth.states != UNJUDGED).any(1))
        unseen, is_met = self.logits(text), np.zeros(len(judged), bool)

        def slope(rows: Array, scores: Array) -> Array:
            if not is_met[rows].any():
                unseen[judged[rows]], is_met[rows] = _PRIOR + scores, True
            states = truth.states[judged[rows]]
            return (linear.sigmoid(_PRIOR + scores) - (states == FILLED)) * (states != UNJUDGED)

        weights = linear.fitted(self.weights, _features(text, judged), slope, _RATE, _EPOCHS, progress, seed)
        return self._replace(weights=weights), unseen


def _features(text: Text, nodes: Array) -> Array:
    own, before, earlier, after = (text.atoms[text.neighbour(nodes, step)].T for step in (0, -1, -2, 1))
    kind = own[Atom.KIND], text.is_predicate[nodes]
    return linear.hashed(
        [
            (own[Atom.FRAME],),
            (own[Atom.CHARACTER], *kind),
            (own[Atom.POS], own[Atom.CATEGORY], *kind),
            (own[Atom.VALENCY], own[Atom.VOICE], *kind),
            (own[Atom.WORD],),
            (own[Atom.VOICE], own[Atom.STYLE], *kind),
            (own[Atom.ENDING], *kind),
            (before[Atom.PARTICLES], before[Atom.FORM], before[Atom.PUNCTUATION], *kind),
            (before[Atom.POS], before[Atom.PARTICLES], own[Atom.POS]),
            (earlier[Atom.PARTICLES], before[Atom.KIND], *kind),
            (after[Atom.POS], own[Atom.FORM], own[Atom.PARTICLES], *kind),
        ]
    )
