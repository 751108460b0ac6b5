"""What the JUMAN dictionary says of a word's meaning. It carries what is learned of one word over to its like."""

import re
from functools import lru_cache

from pas_core.text.dictionary import words
from pas_core.text.letters import letters, spelling

_CATEGORY = re.compile(r"カテゴリ:([^ ;]+)")
_VALENCY = re.compile(r"自他動詞:.|可能動詞")


@lru_cache(maxsize=2**16)
def meaning_of(lemma: str) -> tuple[str, str]:
    """A noun's category; and whether a verb has a transitive or intransitive twin, or is a potential form."""
    _, tag, *_, notes = words(spelling(letters(lemma or " ")))[-1]  # the last word heads a compound
    category, valency = _CATEGORY.search(notes), _VALENCY.search(notes)
    return category[1] if category else tag.subpos, valency[0] if valency else tag.conjugation
