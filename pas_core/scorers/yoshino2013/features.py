"""Pairs of a predicate and a candidate, and their features (Yoshino et al. 2013, table 1). None reads a dependency."""

from collections.abc import Iterator

import numpy as np

from pas_core.scorers.light.linear import conjoined, hashed
from pas_core.scorers.light.outline import CASES, Array
from pas_core.scorers.light.text import NULL, SPECIAL, Text, links_to

_BEFORE, _AFTER = 30, 15  # phrases from a predicate that are its candidates, though never in a later sentence
_WINDOW = 3  # words on either side
_FURTHEST = 6  # predicates between
INTRA, INTER = len(SPECIAL), len(SPECIAL) + 1  # a special node's group is its own number


class Candidates:
    """Arrays with a row for each pair."""

    def __init__(self, text: Text, predicates: Array) -> None:
        self.text = text
        start = np.maximum(text.first[predicates], predicates - _BEFORE)
        owner, argument = links_to(
            predicates, start, np.minimum(text.sentence_end[predicates], predicates + _AFTER + 1)
        )
        self.bounds = np.searchsorted(owner, np.arange(len(predicates) + 1))  # of each predicate's pairs
        self.owner, self.predicate, self.argument = owner, predicates[owner], argument
        is_intra = argument >= text.sentence_start[self.predicate]
        self.group = np.select([argument < len(SPECIAL), is_intra], [argument, INTRA], INTER)

    def features(self, existence: Array) -> Array:
        """[pairs, templates]. Each group of candidates has features, and so classifiers, of its own."""
        return hashed((self.group, *columns) for columns in self._templates(existence))

    def _templates(self, existence: Array) -> Iterator[tuple[Array, ...]]:
        text, predicate, argument = self.text, self.predicate, self.argument
        words, tags = _windows(text)
        for units in (words, tags):
            for gram in _grams(units):
                yield (gram[predicate],)
                yield (gram[argument],)
        for offset in range(-2, 3):
            for other in range(-2, 3):
                yield tags[offset][predicate], tags[other][argument]
        yield words[0][predicate], words[0][argument]

        is_phrase = argument >= len(SPECIAL)
        between = np.minimum(text.predicates_between(argument, predicate), _FURTHEST)
        distance = is_phrase * np.where(argument < predicate, 1 + between, -1 - between)
        yield (distance,)
        # Not in the paper. With them it can tell the noun that a relative clause modifies, and a topic's own predicate.
        yield distance, tags[0][predicate], tags[1][predicate]
        yield distance, words[1][argument], words[2][argument]
        for case in range(len(CASES)):
            is_marked = is_phrase & (text.marker[argument] == case) & (argument < predicate)
            so_far = is_marked.cumsum()
            yield (is_marked & (so_far == so_far[self.bounds[1:] - 1][self.owner]),)  # the closest
            yield (is_marked & (so_far == so_far[self.bounds[:-1]][self.owner] + 1),)  # the first
            yield (existence[predicate, case] > 0,)


def _windows(text: Text) -> list[dict[int, Array]]:
    """The words, and their parts of speech, at each offset from each node's word; NULL outside its sentence."""
    windows: list[dict[int, Array]] = [{}, {}]
    for offset in range(-_WINDOW, _WINDOW + 1):
        at = (text.word + offset).clip(0, len(text.words) - 1)
        is_inside = (at == text.word + offset) & (text.word_sentence[at] == text.word_sentence[text.word])
        for column, window in enumerate(windows):
            window[offset] = np.where(is_inside, text.words[at, column], NULL)
    return windows


def _grams(units: dict[int, Array]) -> list[Array]:
    spans = [(-1, 0), (0, 1), (-1, 0, 1)]
    return [*units.values(), *[conjoined(*[units[offset] for offset in span]) for span in spans]]
