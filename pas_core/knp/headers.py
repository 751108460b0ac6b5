"""What a sentence header says of a document that came from plain text. docs/text.md describes the fields for users.

The layout is one list of pieces for the whole document, spread over its headers in order. `5+3` puts the next three
characters of the morphemes at offset 5 of the original, and `8=%0A` puts there what no morpheme holds. So the text can
be restored wherever sentences are later split or joined, as long as the fields keep their order.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, TypeAlias
from urllib.parse import quote, unquote

from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.knp.ids import LAYOUT
from pas_core.knp.reader import HEADER

# An offset in the original, with a number of characters of the morphemes or with a string that they lack.
Piece: TypeAlias = tuple[int, int | str]

_SYNTAX, _METADATA = " TENIOHA-SYNTAX:", " TENIOHA-META:"
_PIECE = re.compile(r"(\d{1,9})(?:\+(\d{1,9})|=(.*))")
_UNSAFE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff%<>]")


class Syntax(StrEnum):
    AUTOMATIC = "automatic"
    CHECKED = "checked"  # by a person


def read_syntax(document: Document) -> Syntax | None:
    """None if no header says. A document is checked only if none of its sentences is automatic."""
    values = _values(_headers(document), _SYNTAX)
    return next((syntax for syntax in Syntax if syntax in values), None)


def with_syntax(header: str, syntax: Syntax) -> str:
    return _with(header, _SYNTAX, syntax)


def read_metadata(document: Document) -> dict[str, Any]:
    """The other columns of the row that the document came from."""
    metadata: dict[str, Any] = {}
    for value in _values(_headers(document), _METADATA):
        try:
            metadata.update(json.loads(_unescaped(value)))
        except (ValueError, TypeError, RecursionError) as error:
            raise _damaged(_METADATA) from error
    return metadata


def metadata_json(document: Document) -> bytes:
    """For other programs. A row may hold half of a surrogate pair, which UTF-8 cannot, and numbers of any length."""
    return json.dumps(read_metadata(document), ensure_ascii=False).encode(errors="replace")


def with_metadata(header: str, metadata: Mapping[str, Any]) -> str:
    value = json.dumps(metadata, ensure_ascii=False, separators=(",", ":"))
    return _with(header, _METADATA, _escaped(value) if metadata else "")


def with_layout(header: str, pieces: Iterable[Piece]) -> str:
    written = [
        f"{at}+{piece}" if isinstance(piece, int) else f"{at}={_escaped(piece).replace(',', '%2C')}"
        for at, piece in pieces
    ]
    return _with(header, LAYOUT, ",".join(written))


def original_text(document: Document) -> str:
    """The text exactly as it was given. A document that never was plain text gives a line for each sentence."""
    pieces, surface = _layout(_headers(document)), document.surface
    if not pieces:
        return "".join("".join(document.phrases[at].surface for at in s.phrases) + "\n" for s in document.sentences)
    placed, used = [], 0
    for at, piece in pieces:
        if isinstance(piece, int):
            placed.append((at, surface[used : used + piece]))
            used += piece
        else:
            placed.append((at, piece))
    if used != len(surface):
        raise _damaged(LAYOUT)
    return "".join(piece for _, piece in sorted(placed))


def original_offsets(document: Document) -> list[int]:
    """Where each character of `document.surface` stands in the plain text that the document came from."""
    pieces = _layout(_headers(document))
    return [offset for at, size in pieces if isinstance(size, int) for offset in range(at, at + size)]


def split_header(header: str, characters: int, sid: str) -> tuple[str, str]:
    """The headers of a sentence that is split after so many characters. `sid` is the id of the second part."""
    first: list[Piece] = []
    second: list[Piece] = []
    for at, piece in _layout([header]):
        if isinstance(piece, str):
            (second or first).append((at, piece))
            continue
        kept = min(piece, characters)
        characters -= kept
        first += [(at, kept)] * (kept > 0)
        second += [(at + kept, piece - kept)] * (kept < piece)
    new = _with(with_layout(f"# S-ID:{sid}", second), _SYNTAX, "".join(_values([header], _SYNTAX)[:1]))
    return with_layout(header, first), new


def joined_header(first: str, second: str) -> str:
    """The header of two sentences that follow each other and become one. It keeps the id of the first."""
    header = with_layout(first, _layout([first, second]))
    for field in (_METADATA, _SYNTAX):
        # Sorted, `automatic` comes before `checked`.
        header = _with(header, field, min(_values([first, second], field), default=""))
    return header


def _headers(document: Document) -> list[str]:
    return [document.lines[sentence.line] for sentence in document.sentences]


def _values(headers: Sequence[str], field: str) -> list[str]:
    return [value for header in headers for value in re.findall(rf"{field}(\S*)", header)]


def _with(header: str, field: str, value: str) -> str:
    """A new field goes before `MEMO:`, which runs to the end of the line. An empty value removes the field."""
    assert HEADER.match(header)
    new = field + value if value else ""
    if field in header:
        return re.sub(rf"{field}\S*", lambda _: new, header, count=1)
    before, memo, rest = header.partition(" MEMO:")
    return before + new + memo + rest


def _layout(headers: Sequence[str]) -> list[Piece]:
    pieces: list[Piece] = []
    for written in (piece for value in _values(headers, LAYOUT) for piece in value.split(",")):
        if not (found := _PIECE.fullmatch(written)):
            raise _damaged(LAYOUT)
        pieces.append((int(found[1]), int(found[2]) if found[2] else _unescaped(found[3])))
    return pieces


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: quote(found[0], errors="surrogatepass"), text)


def _unescaped(text: str) -> str:
    try:
        return unquote(text, errors="surrogatepass")
    except UnicodeError as error:
        raise InputError(f"a sentence header has a broken escape in {text[:40]!r}") from error


def _damaged(field: str) -> InputError:
    return InputError(f"the {field.strip(' :')} fields of the sentence headers are damaged, or do not fit the text")
