"""Tokenises running text, as the encoder saw it in pretraining, and finds each phrase among the tokens."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pas_core.document import Phrase

PARTS = 3  # of a phrase: its last content word, its function words, and all of it
_ROW = 500  # tokens; encoders take 512 with their special ones


class Tokens(NamedTuple):
    rows: list[list[int]]  # one, unless the text is too long for the encoder; each has its special tokens
    parts: NDArray[np.int64]  # [phrases, PARTS, 2]: start and stop in the rows laid end to end

    @property
    def length(self) -> int:
        return sum(map(len, self.rows))


def tokenise(tokenizer: Any, phrases: Sequence[Phrase]) -> Tokens:
    words: list[str] = []
    bounds = []
    for phrase in phrases:
        start, middle = len(words), len(words) + phrase.content_end
        words += [morpheme.surface for morpheme in phrase.morphemes]
        bounds.append([(middle - 1, middle), (middle, len(words)), (start, len(words))])
    return tokenise_words(tokenizer, words, bounds)


def tokenise_words(tokenizer: Any, words: list[str], bounds: Sequence[Sequence[tuple[int, int]]]) -> Tokens:
    """`bounds` has the parts that are to be found, each as its first word and the word after its last."""
    edges = np.cumsum([0, *map(len, words)])
    ids, spans = _split(tokenizer, words, edges)
    characters = edges[np.array(bounds)]
    starts = np.searchsorted(np.maximum.accumulate(spans[:, 1]), characters[..., 0], "right")
    stops = np.searchsorted(np.maximum.accumulate(spans[:, 0]), characters[..., 1])
    stops = np.where(characters[..., 0] < characters[..., 1], np.maximum(starts, stops), starts)

    opening = [tokenizer.cls_token_id] if tokenizer.cls_token_id is not None else []
    closing = [tokenizer.sep_token_id] if tokenizer.sep_token_id is not None else []
    rows = [opening + ids[at : at + _ROW] + closing for at in range(0, len(ids), _ROW)]
    parts = np.stack([starts, stops], -1)
    row = np.minimum(parts // _ROW, max(0, len(rows) - 1))
    return Tokens(
        rows or [[tokenizer.unk_token_id or 0]], parts + bool(rows) * len(opening) + row * len(opening + closing)
    )


def get_span_indexes(texts: Sequence[Tokens]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the `embedding_bag` input and offsets that pool every part, from the concatenated tokens of `texts`."""
    text_offsets = np.cumsum([0, *[text.length for text in texts[:-1]]])
    spans = np.concatenate([text.parts + offset for text, offset in zip(texts, text_offsets, strict=True)])
    starts, stops = spans.reshape(-1, 2).T
    lengths = stops - starts
    span_offsets = np.cumsum(lengths) - lengths
    return np.repeat(starts - span_offsets, lengths) + np.arange(lengths.sum()), span_offsets


def _split(tokenizer: Any, words: list[str], edges: NDArray[np.int64]) -> tuple[list[int], NDArray[np.int64]]:
    """The tokens' ids, and the characters that each covers, [tokens, 2]."""
    if tokenizer.is_fast:
        found = tokenizer("".join(words), add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return found["input_ids"], np.array(found["offset_mapping"], np.int64).reshape(-1, 2)
    # Tokenizers written in Python, as those of several Japanese encoders are, give no offsets.
    pieces = [tokenizer.encode(word, add_special_tokens=False) for word in words]
    spans = np.repeat(np.stack([edges[:-1], edges[1:]], -1), [len(piece) for piece in pieces], 0)
    return [token for piece in pieces for token in piece], spans
