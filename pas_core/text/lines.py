"""Stretches of running text. A line break ends one, unless the line was only wrapped."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

# What is layout, and is never part of a morpheme: control characters, line separators and broken characters.
_LAYOUT = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff"
VISIBLE = re.compile(rf"[^\s{_LAYOUT}]")
# Tabs and wide gaps set columns apart.
_CELL = re.compile(rf"{VISIBLE.pattern}(?:[^\S{_LAYOUT}]{{0,3}}{VISIBLE.pattern})*")
_ITEM = re.compile(r"\s*(?:[・●○■□◆◇※•|│]|[-*+] |[(（]?\d{1,2}[.)．）]\s)")
_FIRST_WORD = re.compile(r"\s*([!-~]*)")
_STOPS = re.compile(r"[。．]|\.(?:\s|$)")
_NARROWEST, _WIDEST = 40, 160  # the margins that text is wrapped at, in columns
_SLACK = 3  # columns by which a full line may miss the margin


def stretches(text: str) -> Iterator[list[int]]:
    """Each is given as the offsets of its characters."""
    lines = text.split("\n")
    widths = [_width(line.rstrip()) for line in lines]
    margin = _margin(text, lines, widths)
    stretch: list[int] = []
    offset = 0
    for number, line in enumerate(lines):
        goes_on = number > 0 and _is_wrapped(lines[number - 1], widths[number - 1], line, margin)
        for cell in _CELL.finditer(line):
            start = offset + cell.start()
            if stretch and not goes_on:
                yield stretch
                stretch = []
            elif stretch and text[start - 1] == " " and (text[stretch[-1]] + text[start]).isascii():
                start -= 1  # words in Latin letters keep a space between them
            stretch += range(start, offset + cell.end())
            goes_on = False
        offset += len(line) + 1
    if stretch:
        yield stretch


def _is_wrapped(line: str, width: int, following: str, margin: int | None) -> bool:
    if not VISIBLE.search(line) or _ITEM.match(following):
        return False
    if line.rstrip().endswith(("、", "，")):
        return True
    word = _FIRST_WORD.match(following)
    return margin is not None and word is not None and margin - _SLACK - len(word[1]) <= width <= margin + _SLACK


def _margin(text: str, lines: list[str], widths: list[int]) -> int | None:
    """The column at which prose was wrapped: many lines break off there in mid-sentence, and few go beyond it."""
    broken = Counter(
        width
        for line, width, following in zip(lines, widths, lines[1:], strict=False)
        if width >= _NARROWEST and line.rstrip()[-1].isalnum() and VISIBLE.search(following)
    )
    near = {at: broken[at - 1] + broken[at] + broken[at + 1] for at in sorted(broken) if at <= _WIDEST}
    margin = max(near, key=lambda at: near[at], default=None)
    if margin is None or near[margin] < 3:
        return None
    beyond = sum(
        width > margin + _SLACK and line.rstrip()[-1] not in "|+" for line, width in zip(lines, widths, strict=True)
    )
    return margin if near[margin] > 2 * beyond and near[margin] <= 5 * len(_STOPS.findall(text)) else None


def _width(line: str) -> int:
    return len(line) + sum(unicodedata.east_asian_width(character) in "WF" for character in line)
