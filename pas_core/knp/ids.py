"""Which document a sentence belongs to."""

import re
from collections.abc import Container

_NUMBERED = re.compile(r"(.+)-\d+")
_TWICE_NUMBERED = re.compile(r"(.+)-\d+-\d\d")
KYOTO_DOCUMENT = re.compile(r"w\d{6}-\d{10}|wiki\d{8}")
LAYOUT = " TENIOHA-TEXT:"  # the header field of a sentence from plain text, whose ids are simply counted
_PARENTHESIS = re.compile(r" 括弧(?:削除|始:)")


def document_name(sid: str, header: str, stems: Container[str], default: str) -> str:
    """The sentence id less its sentence number, and less the further `-01` or `-02` of a parenthesis.

    `news-12-01` may be sentence 01 of `news-12`, or the first part of sentence 12 of `news`. It is taken for
    a part when its header or its style of id says so, or when its file has a sentence `news-N`:
    `stems` holds the `stem` of every id in the file. An id with no number at all gives `default`.
    """
    if (twice := _TWICE_NUMBERED.fullmatch(sid)) and LAYOUT not in header:
        name = twice[1]
        if _PARENTHESIS.search(header) or KYOTO_DOCUMENT.fullmatch(name) or name in stems:
            return name
    return stem(sid) or default


def stem(sid: str) -> str:
    numbered = _NUMBERED.fullmatch(sid)
    return numbered[1] if numbered else ""
