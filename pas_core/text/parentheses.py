"""Which parentheses are lifted out into sentences of their own, as in Kyoto's corpora."""

import re

from pas_core.text.brackets import outermost_pairs

_OTHER_BRACKETS = re.compile(r"[^（）()]")
_WORD = re.compile(r"[^\W_]")
_CODE = re.compile(r"[A-Za-z0-9_]\([ -~]*\)")


def lifted_pairs(sentence: str) -> list[tuple[int, int]]:
    """The places of the two marks of each. One that opens its sentence, has no word, or is code, as in f(x), stays."""
    return [
        (opening, closing)
        for opening, closing in outermost_pairs(_OTHER_BRACKETS.sub(" ", sentence))
        if opening > 0
        and _WORD.search(sentence, opening, closing)
        and not _CODE.fullmatch(sentence, opening - 1, closing + 1)
    ]
