"""The nodes and admissible edges of a text's graphs (Shibata et al. 2016, section 3.1)."""

from collections.abc import Iterator

import numpy as np

from pas_core.scorers.light.outline import CASES, Array
from pas_core.scorers.light.text import SPECIAL, Text, links_to

MOST_PREDICATES = 10  # of a graph. A sentence with more is cut into several, so that time grows in line with length.
REACH = 30  # phrases on either side of a predicate that are its candidates
_FIXED_CASES = 2  # ガ and ヲ. A phrase in に is too often a time or a manner.
_BATCH = 96  # predicates


class Graphs:
    """A link is a predicate with one candidate node, and an edge is a link with a case."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.predicates = np.flatnonzero(text.is_predicate)
        start = np.maximum(text.sentence_start[self.predicates], self.predicates - REACH)
        end = np.minimum(text.sentence_end[self.predicates], self.predicates + REACH + 1)
        self.owner, self.argument = links_to(self.predicates, start, end)
        self.predicate = self.predicates[self.owner]
        self.bounds = np.searchsorted(self.owner, np.arange(len(self.predicates) + 1))  # of each predicate's links

        is_dependent = (text.head[self.argument] == self.predicate) & (self.argument >= len(SPECIAL))
        marker = np.where(is_dependent, text.marker[self.argument], -1)
        self.is_overt = marker[:, None] == np.arange(len(CASES))  # [links, CASES]
        is_fixed = self.in_slot(self.is_overt) & (np.arange(len(CASES)) < _FIXED_CASES)
        self.is_admissible = self.is_overt | ~is_fixed

    def in_slot(self, flags: Array) -> Array:
        """From flags [links, CASES], whether any edge of the same slot has one."""
        return np.logical_or.reduceat(flags, self.bounds[:-1])[self.owner]

    def batches(self, wanted: Array, rng: np.random.Generator | None = None) -> Iterator[Array]:
        """The graphs that have a wanted predicate, each batch as places in `predicates`: [graphs, predicates]."""
        sentence = self.text.sentence_start[self.predicates]
        place = np.arange(len(sentence)) - np.searchsorted(sentence, sentence)
        firsts = np.flatnonzero(place % MOST_PREDICATES == 0)
        sizes = np.diff(firsts, append=len(sentence))
        is_wanted = np.logical_or.reduceat(wanted, firsts)
        batches = []
        for size in np.unique(sizes[is_wanted]):
            group = firsts[is_wanted & (sizes == size)]
            group = group if rng is None else rng.permutation(group)
            batches += np.array_split(group[:, None] + np.arange(size), -(-len(group) * size // _BATCH))
        order = range(len(batches)) if rng is None else rng.permutation(len(batches))
        return (batches[at] for at in order)
