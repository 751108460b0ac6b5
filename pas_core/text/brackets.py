"""Which brackets and quotes belong together."""

import re

_OPENING, _CLOSING = '「『（(［[｛{〈《【〔“｢"', '」』）)］]｝}〉》】〕”｣"'
_KINDS = {mark: at for marks in (_OPENING, _CLOSING) for at, mark in enumerate(marks)}
_KINDS |= {"(": _KINDS["（"], ")": _KINDS["）"]}  # people mix the two widths
_MARK = re.compile(f"[{re.escape(_OPENING + _CLOSING)}]")
_REACH = 400  # characters; one that stays open for longer was most likely never closed


def outermost_pairs(text: str) -> list[tuple[int, int]]:
    """The places of the two marks of each pair that lies in no other, in order. A mark with no partner is only text."""
    pairs: list[tuple[int, int]] = []
    waiting: dict[int, list[int]] = {kind: [] for kind in _KINDS.values()}
    for found in _MARK.finditer(text):
        at, mark = found.start(), found[0]
        opened = waiting[_KINDS[mark]]
        if mark in _CLOSING and opened and at - opened[-1] <= _REACH:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            if not pairs or pairs[-1][1] < start:
                pairs.append((start, at))
        elif mark in _OPENING and not (mark == '"' and text[at - 1 : at].isdigit()):  # 5" is five inches
            opened.append(at)
    return pairs
