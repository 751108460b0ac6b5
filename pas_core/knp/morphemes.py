"""Morpheme lines, in the 11-field layout of Juman++ and the 7-field layout of older corpora."""

import re
from functools import lru_cache

from pas_core.document import Morpheme
from pas_core.knp.tagset import PARTS_OF_SPEECH, Tag

_GRAMMAR = re.compile(r" ([^\d ]+) \d+ ([^ ]+) \d+ ([^ ]+) \d+ ([^ ]+) \d+(?= |$)")


def parse_morpheme(line: str) -> Morpheme | None:
    """None if the line is not a morpheme."""
    f = line.split(" ", 11)
    if len(f) >= 11 and f[0] and f[4].isdigit() and f[6].isdigit() and f[10].isdigit() and not f[3].isdigit():
        return Morpheme(" " if f[0] == "\\␣" else f[0], f[1], f[2], f[3], f[5], f[7], f[9])
    if grammar := _GRAMMAR.search(line):
        words = _words_with_spaces(line[: grammar.start()])
        return Morpheme(*words, *grammar.groups()) if words else None
    if len(f) == 7 and all(f) and not f[4].isdigit():
        return Morpheme(f[0], f[1], f[0] if f[2] == "*" else f[2], f[3], f[4], f[5], f[6])
    return None


def is_jumanpp_line(line: str) -> bool:
    """Stricter than `parse_morpheme`, which would take any seven words of prose for a morpheme."""
    grammar = _GRAMMAR.search(line)
    return grammar is not None and grammar[1] in PARTS_OF_SPEECH and parse_morpheme(line) is not None


def is_homograph(line: str) -> bool:
    """Whether the line gives another analysis of the word before it, and is not the word `@`."""
    return line.startswith("@ ") and is_jumanpp_line(line[2:])


def write_morpheme(morpheme: Morpheme) -> str:
    """In the layout of Juman++. The fields must hold no line break or other control character."""
    words = [word.replace(" ", "\\␣") for word in morpheme[:3]]
    return " ".join([*words, _grammar(Tag(*morpheme[3:])), "NIL"])


@lru_cache(maxsize=1024)
def _grammar(tag: Tag) -> str:
    return " ".join(f"{name} {number}" for name, number in zip(tag, tag.numbers, strict=True))


def _words_with_spaces(text: str) -> tuple[str, str, str] | None:
    """Cut surface, reading and lemma apart when they hold spaces. The surface and the lemma hold equally many."""
    parts = text.split(" ")
    if len(parts) < 3:
        return None
    size = len(parts) // 3 if len(parts) % 3 == 0 else 1 + (len(parts) - 3) // 2
    surface, reading, lemma = (
        " ".join(word).replace("\\␣", " ").replace("\\ ", " ")
        for word in (parts[:size], parts[size:-size], parts[-size:])
    )
    return (surface, reading, lemma) if surface else None
