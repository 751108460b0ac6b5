"""The marks in sentence headers that say a document is not plain gold, so that it never passes for that."""

import re
from enum import StrEnum
from typing import NamedTuple

from pas_core.document import Document
from pas_core.knp.reader import HEADER
from pas_core.relations import NO_LAYERS, Layer

_MARK = re.compile(r" TENIOHA:(partial|proposals)(?: TENIOHA-COMPLETE:([a-z,]+))?(?= |$)")
_UNFIT_FIELD = " TENIOHA-UNFIT:yes"
_HEADER_START = re.compile(f"^{HEADER.pattern}", re.MULTILINE)
_UNFIT_HEADER = re.compile(rf"^(# S-ID:.*?){_UNFIT_FIELD}(?= |$)", re.MULTILINE)


class Rels(StrEnum):
    """What a document's tags are."""

    GOLD = "gold"  # people's work, and a missing tag means empty
    PARTIAL = "partial"  # people's work, and a missing tag means unjudged
    PROPOSALS = "proposals"  # a machine's guesses, or some of them are
    IGNORE = "ignore"


class Mark(NamedTuple):
    rels: Rels
    complete: Layer = NO_LAYERS  # layers that people finished all the same


def read_mark(document: Document) -> Mark | None:
    for sentence in document.sentences:
        if found := _MARK.search(document.lines[sentence.line]):
            return Mark(Rels(found[1]), Layer.from_names((found[2] or "").split(",")))
    return None


def marked(header: str, mark: Mark | None) -> str:
    """The mark follows the id, because `MEMO:` runs to the end of the line."""
    header = _MARK.sub("", header)
    if mark is None:
        return header
    complete = f" TENIOHA-COMPLETE:{','.join(mark.complete.names)}" if mark.complete else ""
    return HEADER.sub(lambda start: f"{start[0]} TENIOHA:{mark.rels}{complete}", header, count=1)


def is_marked_unfit(document: Document) -> bool:
    return any(_UNFIT_FIELD in document.lines[sentence.line] for sentence in document.sentences)


def add_unfit_mark(knp: str) -> str:
    return _HEADER_START.sub(lambda start: start[0] + _UNFIT_FIELD, knp)


def remove_unfit_mark(knp: str) -> str:
    return _UNFIT_HEADER.sub(r"\1", knp)
