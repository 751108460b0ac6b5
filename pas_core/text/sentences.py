"""Where sentences end."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pas_core import limits
from pas_core.text.brackets import outermost_pairs
from pas_core.text.dictionary import morphemes
from pas_core.text.lines import stretches

_STOP = re.compile(r"[。｡．！？!?.‼⁉]+[\ufe0e\ufe0f]?")
_ENDS_IN_STOP = re.compile(r"[。｡．！？!?]\s*$")
_STRAY = re.compile(r"(?:[」』）)”｣]|[\u2600-\u27bf\U0001f300-\U0001faff][\ufe0f\u200d]*)*")  # closing marks and emoji
# What goes on with the sentence after an exclamation, a question or a quotation: 「あれ？と思った」.
_GOES_ON = re.compile(
    r"\s*[、，,。]|と(?!ても|ころ|にかく|もかく|りあえず|くに|きどき|うとう|はいえ)|って|など|なんて|[のをがにへ]|みたい|[ぐく]らい|的な"
)
_PARTICLE = re.compile(r"(?<![）)])[はもでや]")  # after a quotation, but not after an aside
_LATIN = re.compile(r"[!-~０-９Ａ-Ｚａ-ｚ]")
_ENGLISH_END = re.compile(r"(?<=[a-z]{3})[.!?] +[A-Z\u3041-\u9fff]")
_PAUSE = re.compile(r".*[、，,；;\s]", re.DOTALL)


def split_sentences(text: str) -> Iterator[list[int]]:
    """Each sentence is given as the offsets of its characters. It neither starts nor ends with a space."""
    for offsets in stretches(text):
        stretch = "".join([text[at] for at in offsets])
        for start, stop in pairwise([0, *_ends(stretch), len(stretch)]):
            while start < stop:
                end = stop if stop - start <= limits.SENTENCE_CHARACTERS else start + _pause(stretch, start)
                sentence = stretch[start:end]
                if kept := offsets[end - len(sentence.lstrip()) : start + len(sentence.rstrip())]:
                    yield kept
                start = end


def _ends(text: str) -> Iterator[int]:
    """Stops within brackets end nothing, but a sentence that is all in brackets ends with them."""
    start = searched = 0
    for opening, closing in [*outermost_pairs(text), (len(text), len(text))]:
        for stop in _STOP.finditer(text, searched, opening):
            if _is_end(text, stop):
                stray = _STRAY.match(text, stop.end(), opening)
                yield (start := stray.end() if stray else stop.end())
        searched = closing + 1
        is_whole = opening - start <= 3 and not text[start:opening].strip()
        goes_on = any(pattern.match(text, searched) for pattern in (_GOES_ON, _PARTICLE, _STOP))
        if is_whole and _ENDS_IN_STOP.search(text, opening, closing) and not goes_on:
            yield (start := searched)


def _is_end(text: str, stop: re.Match[str]) -> bool:
    if "。" in stop[0] or "｡" in stop[0]:
        return True
    before, after = text[stop.start() - 1 : stop.start()], text[stop.end() : stop.end() + 1]
    if not before or _GOES_ON.match(text, stop.end()):
        return False
    if stop[0].isascii():
        if _LATIN.match(before):
            return bool(_ENGLISH_END.match(text, stop.start()))
        return not (before.isspace() or _LATIN.match(after) or ".." in stop[0])
    # Not in ３．５, ｗｗｗ．ｅｘａｍｐｌｅ, Ｎｏ．１ or １．はじめに.
    return not (
        set(stop[0]) == {"．"} and (_LATIN.match(before) or (before in "〇一二三四五六七八九十" and after.isnumeric()))
    )


def _pause(text: str, start: int) -> int:
    """How many characters to take of a sentence that is too long: up to a comma or a space, or else whole words."""
    most = text[start : start + limits.SENTENCE_CHARACTERS]
    if (pause := _PAUSE.match(most)) and pause.end() > len(most) // 2:
        return pause.end()
    return sum(len(morpheme.surface) for morpheme in morphemes(most)[:-1]) or len(most)
