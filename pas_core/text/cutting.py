"""Cuts a stream of text into documents of bounded size. Laid end to end, they give the text back."""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import IO, Any

from pas_core import limits
from pas_core.errors import InputError
from pas_core.text.drafts import Text
from pas_core.text.lines import VISIBLE


class Unit(StrEnum):
    """What makes one document of a text file."""

    FILE = "file"
    PARAGRAPH = "paragraph"  # up to a blank line
    LINE = "line"


_ENDS = {Unit.PARAGRAPH: re.compile(r"\n(?:[^\S\n]*+\n)++"), Unit.LINE: re.compile(r"\n(?:[^\S\n]*+\n)*+")}
_PLACES = [_ENDS[Unit.PARAGRAPH], *map(re.compile, ("。\n", "。(?![」』）])", "\n", r"[、\s]"))]  # the best first


def cut_text(stream: IO[str], name: str, unit: Unit = Unit.FILE, metadata: Mapping[str, Any] = {}) -> Iterator[Text]:
    """They are called `name_1`, `name_2` and so on, unless the whole text is one document."""
    held, count, blank = "", 0, 0
    for part in _parts(stream, unit):
        visible = VISIBLE.search(part)
        blank += visible.start() if visible else len(part)
        if blank > limits.BLANK_CHARACTERS:
            raise InputError(f"there is a blank stretch of more than {limits.BLANK_CHARACTERS:,} characters")
        if last := VISIBLE.search(part[::-1]):
            blank = last.start()
            if VISIBLE.search(held):
                count += 1
                yield Text(f"{name}_{count}", held, metadata)
                held = ""
        held += part
    if VISIBLE.search(held):
        yield Text(f"{name}_{count + 1}" if count or unit is not Unit.FILE else name, held, metadata)


def _parts(stream: IO[str], unit: Unit) -> Iterator[str]:
    most, text = limits.DOCUMENT_CHARACTERS, ""
    while text := text + stream.read(most + 1 - len(text)):
        if unit in _ENDS and (end := _ENDS[unit].search(text)):
            stop = end.end()
        elif len(text) <= most:
            stop = len(text)
        else:
            ends = ([found.end() for found in place.finditer(text, most // 2, most)] for place in _PLACES)
            stop = next(filter(None, ends), [most])[-1]
        yield text[:stop]
        text = text[stop:]
