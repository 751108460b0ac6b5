"""Cuts documents into windows of bounded size."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pas_core.scorers.neural.encoding import SENTENCE, Encoding

_WHOLE = 96  # a document of up to this many phrases is one window
_OWN, _BEFORE, _AFTER = 48, 40, 24
_OPENING = 8  # a document's first phrases often name its topic, so every window has them


class Window(NamedTuple):
    encoding: Encoding
    phrases: NDArray[np.int64]  # indexes in the document, ascending; all are candidates
    own: range  # the places in `phrases` whose slots this window answers for


def windows(encoding: Encoding) -> list[Window]:
    """Each phrase is owned by exactly one window. Windows end between sentences, unless a sentence is too long."""
    sentence = encoding.syntax[:, SENTENCE]
    count = len(sentence)
    if count <= _WHOLE:
        return [Window(encoding, np.arange(count), range(count))] if count else []
    first, last = np.searchsorted(sentence, sentence), np.searchsorted(sentence, sentence, "right")
    result, start = [], 0
    while start < count:
        stop = min(start + _OWN, count)
        if stop < count and first[stop] > start:
            stop = int(first[stop])
        context = np.arange(max(0, start - _BEFORE), min(last[stop - 1], stop + _AFTER))
        phrases = np.union1d(np.arange(_OPENING), context)
        at = int(np.searchsorted(phrases, start))
        result.append(Window(encoding, phrases, range(at, at + stop - start)))
        start = stop
    return result
