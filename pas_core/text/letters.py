"""Letters as a reader sees them: ｶﾞ and a joined emoji are one each, so no word ever ends inside them."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

SPACE = "　"
_RUNS, _LETTERS = regex.compile(r"\s|\S+"), regex.compile(r"\X")
_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def letters(text: str) -> list[str]:
    """A space is always a letter of its own, even before a combining mark."""
    return [letter for run in _RUNS.findall(text) for letter in _LETTERS.findall(run)]


def spelling(written: Iterable[str]) -> str:
    """One character for each letter, in the full-width form that the dictionary and Kyoto's corpora use."""
    return "".join(map(_standard, written))


@lru_cache(maxsize=16_384)
def _standard(letter: str) -> str:
    if letter.isspace():
        return SPACE
    first = unicodedata.normalize("NFKC" if "｡" <= letter[0] <= "ﾟ" else "NFC", letter)[0].translate(_WIDE)
    # MeCab ends its input at a NUL, and passes over Ð as if it were a space.
    return "〓" if unicodedata.category(first) in ("Cc", "Cs") or first == "Ð" else first
