"""What the syntax heads know of a sentence before the encoder has read it: its letters, and the dictionary's words."""

import unicodedata
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from pas_core.text.dictionary import Word

# Hashed, as the scorer's features are, with buckets of their own for the few that are not words or letters.
_GRAMMAR_BUCKETS, _WORD_BUCKETS = 4096, 20480
BUCKETS = _GRAMMAR_BUCKETS + _WORD_BUCKETS
FIELDS = 9


def letter_features(spelled: str, words: list[Word], tokens: NDArray[np.int64]) -> NDArray[np.int16]:
    """[letters, FIELDS]. `tokens` holds the place of each letter's token in the encoder's pass."""
    padded = f"^{spelled}$"
    pairs = [_word_bucket(padded[at : at + 2]) for at in range(len(spelled) + 1)]
    scripts = [_script(letter) for letter in padded]
    edges = (np.diff(tokens, prepend=-1, append=-1) != 0).tolist()
    rows = [
        (
            _word_bucket(letter),
            pairs[at],
            pairs[at + 1],
            _grammar_bucket(scripts[at] + scripts[at + 1] + scripts[at + 2]),
            _grammar_bucket(f"{scripts[at + 1]} {edges[at]} {edges[at + 1]}"),
            *of_word,
        )
        for at, (letter, of_word) in enumerate(
            zip(spelled, (row for word in words for row in _word_features(word)), strict=True)
        )
    ]
    return np.array(rows, np.int16)


@lru_cache(maxsize=65_536)
def _word_features(word: Word) -> list[tuple[int, ...]]:
    size, tag = len(word.spelling), word.tag
    return [
        (
            _word_bucket(f"{word.lemma or word.spelling} {tag.pos}"),
            _grammar_bucket(" ".join(tag)),
            _grammar_bucket(f"{tag.pos} {tag.subpos} {bool(word.lemma)} {at == 0} {at == size - 1}"),
            _grammar_bucket(f"{tag.form} {min(at, 2)} {min(size - at, 3)}"),
        )
        for at in range(size)
    ]


@lru_cache(maxsize=16_384)
def _script(letter: str) -> str:
    category = unicodedata.category(letter)
    return unicodedata.name(letter, "")[:3] if category == "Lo" else category


def _word_bucket(value: str) -> int:
    return _GRAMMAR_BUCKETS + crc32(value.encode()) % _WORD_BUCKETS


def _grammar_bucket(value: str) -> int:
    return crc32(value.encode()) % _GRAMMAR_BUCKETS
