"""Many documents' outlines as one set of arrays, and what people have judged in them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pas_core.entities import Entities, Referent
from pas_core.relations import AUTHOR, READER, SOMEONE, layer_of, split_exophor
from pas_core.scorers.light.outline import CASES, Array, Atom, Outline, number_of
from pas_core.slots import Labels

SPECIAL = (None, AUTHOR, READER, SOMEONE)  # the first nodes. The documents' phrases follow.
NULL = 0
UNJUDGED, EMPTY, FILLED = -1, 0, 1


def _special_nodes() -> Outline:
    """As phrases, so that whatever is looked up for a phrase can be looked up for them."""
    count = len(SPECIAL)
    atoms = np.array([[number_of(f"<{name}>")] * len(Atom) for name in SPECIAL], np.uint32)
    none, each, no = np.full(count, -1), np.arange(count), np.zeros(count, bool)
    words = np.stack([atoms[:, 0], atoms[:, 0], each], 1).astype(np.uint32)
    return Outline(atoms, no, none, each, each, words, none, no, each, [name or "" for name in SPECIAL])


class Text:
    """Each array has a row for each node, and means what it does in an `Outline`."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        parts = [_special_nodes(), *outlines]
        sizes = [len(part.strings) for part in parts]
        self.starts = np.cumsum(sizes)  # each document's first node, and then the end
        self.size = int(self.starts[-1])
        self.document = np.repeat(np.arange(-1, len(outlines)), sizes)
        self.first = np.repeat(self.starts - sizes, sizes)  # the first node of the node's document
        self.strings = [string for part in parts for string in part.strings]

        def joined(name: str) -> Array:
            return np.concatenate([getattr(part, name) for part in parts])

        self.atoms, self.is_predicate, self.marker = joined("atoms"), joined("is_predicate"), joined("marker")
        self.is_coordinate, self.bunsetsu = joined("is_coordinate"), joined("bunsetsu")
        self.head = np.where((head := joined("head")) < 0, NULL, head + self.first)
        self.sentence = joined("sentence")  # counts from 0 in each document
        self.words = joined("words")
        lengths = [len(part.words) for part in parts]
        self.word = joined("word") + np.repeat(np.cumsum(lengths) - lengths, sizes)
        self.word_sentence = _runs(np.repeat(np.arange(len(parts)), lengths), self.words[:, 2])
        runs = _runs(self.document, self.sentence)
        self.sentence_start, self.sentence_end = np.searchsorted(runs, runs), np.searchsorted(runs, runs, "right")

    def atom(self, nodes: Array, atom: Atom) -> Array:
        return self.atoms[nodes, atom]

    def neighbour(self, nodes: Array, step: int) -> Array:
        """The phrase so many places on in the sentence, or NULL."""
        other = nodes + step
        return np.where((other >= self.sentence_start[nodes]) & (other < self.sentence_end[nodes]), other, NULL)

    def predicates_between(self, nodes: Array, others: Array) -> Array:
        low, high = np.minimum(nodes, others), np.maximum(nodes, others)
        return self._predicates_so_far[high - 1] - self._predicates_so_far[low]

    @cached_property
    def _predicates_so_far(self) -> Array:
        return self.is_predicate.cumsum()


def _runs(*columns: Array) -> Array:
    """Numbers the runs of equal rows."""
    return np.r_[0, np.any([np.diff(column) != 0 for column in columns], 0).cumsum()]


def links_to(predicates: Array, start: Array, end: Array) -> tuple[Array, Array]:
    """Each predicate's place in `predicates`, with each special node and each other node from its start to its end."""
    counts = len(SPECIAL) + end - start - 1
    owner = np.repeat(np.arange(len(predicates)), counts)
    place = np.arange(counts.sum()) - (counts.cumsum() - counts)[owner]
    phrase = place - len(SPECIAL) + start[owner]
    return owner, np.where(place < len(SPECIAL), place, phrase + (phrase >= predicates[owner]))


class Truth:
    """The labels of a `Text`'s documents. `relations` begin with CASES."""

    def __init__(self, text: Text, labels: Sequence[Labels], relations: Sequence[str]) -> None:
        self._size = text.size
        self.states = np.full((text.size, len(relations)), UNJUDGED, np.int8)
        columns = {relation: at for at, relation in enumerate(relations)}
        layers = np.array([layer_of(relation).value for relation in relations])
        right: list[tuple[int, int, int]] = []
        for each, start, end in zip(labels, text.starts.tolist(), text.starts[1:].tolist(), strict=False):
            self.states[start:end, layers & each.complete.value > 0] = EMPTY
            entities = Entities(each.slots)
            for (phrase, relation), targets in each.slots.items():
                if relation in columns:
                    self.states[start + phrase, columns[relation]] = FILLED if targets else EMPTY
                if relation in CASES:
                    nodes = {_node(other, start) for target in targets for other in entities.equivalents(target)}
                    right += [(start + phrase, columns[relation], node) for node in nodes - {NULL}]
        self._right = np.sort(self._key(*np.array([*right, (text.size, 0, 0)]).T))

    def is_judged(self, phrases: Array) -> Array:
        """[phrases, CASES]"""
        return self.states[phrases, : len(CASES)] != UNJUDGED

    def is_argument(self, phrases: Array, cases: Array, nodes: Array) -> Array:
        """Any mention of a target's entity is one. The arrays broadcast."""
        keys = self._key(phrases, cases, nodes)
        return self._right[np.searchsorted(self._right, keys)] == keys

    def is_to_be_learned(self, phrases: Array, nodes: Array) -> Array:
        """[pairs, CASES]. Where annotators list 不特定:人 beside the author or the reader, it is the others."""
        cases = np.arange(len(CASES))
        right = self.is_argument(phrases[:, None], cases, nodes[:, None])
        vague = np.flatnonzero(nodes == SPECIAL.index(SOMEONE))
        for person in (AUTHOR, READER):
            right[vague] &= ~self.is_argument(phrases[vague, None], cases, np.array(SPECIAL.index(person)))
        return right

    def _key(self, phrases: Array, cases: Array, nodes: Array) -> Array:
        return (phrases.astype(np.int64) * len(CASES) + cases) * self._size + nodes


def _node(referent: Referent, start: int) -> int:
    if isinstance(referent, int):
        return start + referent
    name = split_exophor(referent)[0]
    return SPECIAL.index(name) if name in SPECIAL else NULL
