"""The encoder's pass over text that has no phrases yet. The syntax heads and the scorer both read its states."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from torch import Tensor

from pas_core.batching import batches
from pas_core.scorers.neural.encoder.network import Encoder
from pas_core.scorers.neural.encoder.reader import BATCH_TOKENS
from pas_core.scorers.neural.syntax.features import letter_features
from pas_core.scorers.neural.syntax.network import Input
from pas_core.text.dictionary import Word, words
from pas_core.text.letters import spelling

_OWN, _BEFORE = 400, 120  # letters: about as many as the scorer's own windows hold


class Passage(NamedTuple):
    document: int
    sentences: range  # all that the encoder read together
    own: range  # the rest are context, and belong to the passage before
    states: Tensor  # [tokens, hidden]


class Reading(NamedTuple):
    """One sentence."""

    spelled: str
    words: list[Word]
    input: Input


def read_passages(encoder: Encoder, documents: Sequence[Sequence[list[str]]]) -> tuple[list[Passage], list[Reading]]:
    """Documents are given as the letters of each sentence. The readings are those of all sentences, in order."""
    plans = [(at, *plan) for at, document in enumerate(documents) for plan in _plan([*map(len, document)])]
    texts = [
        encoder.tokenise_letters([letter for sentence in sentences for letter in documents[at][sentence]])
        for at, sentences, _ in plans
    ]
    states: dict[int, Tensor] = {}
    for group in even_batches([tokens.length for tokens in texts], BATCH_TOKENS):
        found = encoder.states([texts[at] for at in group]).split([texts[at].length for at in group])
        states.update(zip(group, found, strict=True))
    passages = [Passage(*plan, states[at]) for at, plan in enumerate(plans)]
    readings = []
    for passage, tokens in zip(passages, texts, strict=True):
        # A letter that has no token, as a space may not, takes the next one's.
        places = (tokens.parts[:, 0] - [0, 1]).max(1).clip(max=tokens.length - 1)
        sentences = [documents[passage.document][at] for at in passage.sentences]
        for at, letters, stop in zip(passage.sentences, sentences, accumulate(map(len, sentences)), strict=True):
            if at in passage.own:
                spelled, own = spelling(letters), places[stop - len(letters) : stop]
                path = words(spelled)
                readings.append(Reading(spelled, path, Input(letter_features(spelled, path, own), passage.states, own)))
    return passages, readings


def even_batches(lengths: Sequence[int], limit: int) -> Iterator[list[int]]:
    """None is padded to twice its length. Text has long sentences beside hundreds of a letter or two."""
    for group in batches(lengths, limit):
        yield from (list(alike) for _, alike in groupby(group, lambda at: lengths[at].bit_length()))


def _plan(lengths: list[int]) -> Iterator[tuple[range, range]]:
    start = 0
    while start < len(lengths):
        first, stop = start, start + 1
        while stop < len(lengths) and sum(lengths[start : stop + 1]) <= _OWN:
            stop += 1
        while first > 0 and sum(lengths[first - 1 : start]) <= _BEFORE:
            first -= 1
        yield range(first, stop), range(start, stop)
        start = stop
