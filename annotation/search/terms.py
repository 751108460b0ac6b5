"""What a document is found by. Changing any of it needs a migration, because the index holds these terms."""

import unicodedata
from collections.abc import Iterable
from enum import IntEnum, StrEnum
from functools import lru_cache
from operator import add

from pas_core.document import Document, Phrase
from pas_core.relations import split_exophor
from pas_core.slots import Slots

NAME_PIECE = 6  # characters
_LONGEST = 50  # characters of a word; the rest is cut
LIGHT_VERB = "する"
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
# SQLite's index cuts terms at the rest of ASCII, so those become characters of private use.
_ESCAPES = {code: 0xE000 + code for code in range(128) if not (chr(code).isdigit() or chr(code).islower())}


class Part(IntEnum):
    """A document has a row of terms for each."""

    WORDS = 0
    SLOTS = 1


class Kind(StrEnum):
    NAME = "n"
    TEXT = "t"
    LEMMA = "l"
    JUDGED = "j"  # the lemma of a phrase with a judged argument
    RELATION = "r"
    EXOPHOR = "e"


def scope_term(project: int, part: Part) -> str:
    return f"p{project}x{part.value}"


def folded(text: str) -> str:
    """Corpora write digits and letters at full width, and people type them at either."""
    return unicodedata.normalize("NFKC", text).casefold()


def folded_relation(relation: str) -> str:
    return folded(relation).translate(_KATAKANA)


def terms_of(kind: Kind, words: Iterable[str]) -> set[str]:
    return {_term(kind, word) for word in set(words) if word}


@lru_cache(maxsize=20_000)
def _term(kind: Kind, word: str) -> str:
    if kind is Kind.LEMMA:
        word = word.removesuffix(LIGHT_VERB) or word
    return kind + (folded_relation if kind is Kind.RELATION else folded)(word)[:_LONGEST].translate(_ESCAPES)


def text_terms(text: str) -> set[str]:
    """Japanese has no spaces to cut at, so text is found by its characters and their pairs."""
    escaped = folded(text).translate(_ESCAPES)
    return set(map(Kind.TEXT.value.__add__, {*escaped, *map(add, escaped, escaped[1:])}))


def name_terms(name: str) -> set[str]:
    escaped = name.casefold().translate(_ESCAPES)
    return {Kind.NAME + escaped[at : at + NAME_PIECE] for at in range(len(escaped) - NAME_PIECE + 1)}


def lemmas_of(phrase: Phrase) -> set[str]:
    """議論した has 議論する too, which is how a dictionary lists it."""
    lemmas = {lemma := phrase.lemma, *(morpheme.lemma for morpheme in phrase.morphemes)}
    return lemmas | {lemma + LIGHT_VERB} if LIGHT_VERB in lemmas and not lemma.endswith(LIGHT_VERB) else lemmas


def word_terms(parsed: Document) -> set[str]:
    lemmas = (lemma for phrase in parsed.phrases for lemma in lemmas_of(phrase))
    return name_terms(parsed.name) | text_terms(parsed.surface) | terms_of(Kind.LEMMA, lemmas)


def slot_terms(parsed: Document, slots: Slots) -> set[str]:
    filled = [key for key, targets in slots.items() if targets]
    exophors = (split_exophor(target.text)[0] for key in filled for target in slots[key] if target.phrase is None)
    return (
        terms_of(Kind.JUDGED, (parsed.phrases[phrase].lemma for phrase in {phrase for phrase, _ in filled}))
        | terms_of(Kind.RELATION, (relation for _, relation in filled))
        | terms_of(Kind.EXOPHOR, exophors)
    )
