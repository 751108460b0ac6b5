"""The rows of CSV and JSONL files: the text of one column, and the other columns."""

import csv
import io
import json
import math
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, repeat
from typing import IO, Any, NamedTuple

from pas_core import limits
from pas_core.errors import InputError

DEFAULT_COLUMN = "text"
_DELIMITERS = ",\t;"  # Excel writes each, depending on the format and the country
_TITLE_LINES, _TOP_CHARACTERS = 20, 1_000_000  # within which the header starts


class Row(NamedTuple):
    line: int
    text: str
    metadata: dict[str, Any]


class _Lines:
    """A stream's lines. A row that is too long is refused before it is held, however many lines it takes."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._count = 0
        self.start_row()

    def start_row(self) -> None:
        self.first, self._room = self._count + 1, limits.ROW_CHARACTERS

    def __iter__(self) -> Iterator[str]:
        while line := self._stream.readline(self._room + 1):
            self._count, self._room = self._count + 1, self._room - len(line)
            if self._room < 0:
                hint = "; look for a missing quote" if self._count > self.first else ""
                raise _refusal(self.first, f"the row is longer than {limits.ROW_CHARACTERS:,} characters{hint}")
            yield line


def csv_rows(stream: IO[str], column: str) -> Iterator[Row]:
    """The header is the first row that names the column. Empty rows are passed over."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    top = list(islice(io.StringIO(stream.read(_TOP_CHARACTERS)), _TITLE_LINES))
    stream.seek(0)
    if not any(part.strip() for part in iter(partial(stream.read, _TOP_CHARACTERS), "")):
        return
    stream.seek(0)
    above, delimiter = _find_header(top, column)
    # Spaces that start a cell are text, unless the header shows that they only follow each delimiter.
    is_spaced = top[above].count(delimiter) == top[above].count(f"{delimiter} ") > 0
    lines = _Lines(stream)
    reader = csv.reader(islice(lines, above, None), delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    line = above + 1
    try:
        if len(header := next(reader)) > limits.COLUMNS:
            raise _refusal(line, f"the header has more than {limits.COLUMNS:,} columns")
        names = _distinct(header)
        key = _chosen(names, column, line)
        lines.start_row()
        line = lines.first
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                raise _refusal(
                    line,
                    f"the row has {len(cells)} cells and the header {len(names)}; "
                    f"a cell that holds {delimiter!r} must be in double quotes",
                )
            if any(cell.strip() for cell in cells):
                row = dict(zip(names, chain(cells, repeat("")), strict=False))
                text = row.pop(key)
                yield Row(line, text, {name: cell for name, cell in row.items() if cell or not name.startswith("#")})
            lines.start_row()
            line = lines.first
    except csv.Error as error:
        raise _refusal(line, f"the row is not CSV ({error}); look for a stray or missing quote") from error


def jsonl_rows(stream: IO[str], column: str) -> Iterator[Row]:
    lines = _Lines(stream)
    for line, written in enumerate(lines, 1):
        lines.start_row()
        if not (written := written.removeprefix("\ufeff").strip()):
            continue
        try:
            row = json.loads(written, parse_float=_finite, parse_constant=_finite)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too large")
            raise _refusal(line, f"this is not JSON ({cause}); JSONL has one object on each line") from error
        if not isinstance(row, dict):
            raise _refusal(line, "JSONL has one object on each line, and this is not an object")
        if _depth(row) > limits.JSON_DEPTH:
            raise _refusal(line, f"the values are nested more than {limits.JSON_DEPTH} deep")
        text = row.pop(_chosen(row, column, line))
        if not isinstance(text, str | None):
            raise _refusal(line, f"{column!r} must be a string, but it is {json.dumps(text)[:40]}")
        yield Row(line, text or "", row)


def _finite(number: str) -> float | None:
    """pandas writes NaN for a missing value. JSON has no way to write that again, or an infinity."""
    return value if math.isfinite(value := float(number)) else None


def _depth(row: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [row]
    while level:
        values = chain.from_iterable(each.values() if isinstance(each, dict) else each for each in level)
        depth, level = depth + 1, [value for value in values if isinstance(value, dict | list)]
    return depth


def _find_header(top: list[str], column: str) -> tuple[int, str]:
    """How many lines stand above the header, and its delimiter. A title has fewer cells than the header."""
    found, firsts = [], []
    for delimiter in _DELIMITERS:
        reader, above, widest = csv.reader(top, delimiter=delimiter, skipinitialspace=True), 0, 0
        for row in reader:
            cells = [cell for cell in row if cell.strip()]
            if cells and not widest:
                firsts.append((above + 1, cells))
            if len(cells) > widest and _folded(column) in map(_folded, cells):
                found.append((above, delimiter))
                break
            above, widest = reader.line_num, max(widest, len(cells))
    if found:
        return min(found, key=lambda header: header[0])
    line, cells = max(firsts, key=lambda first: len(first[1]), default=(1, []))
    raise _no_column(cells, column, line)


def _distinct(cells: list[str]) -> list[str]:
    """A column with no name is called by its number, `#3`, and one with another's name gains it."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip()
        names[name if name and name not in names else f"{name}#{number}"] = None
    return list(names)


def _chosen(names: Iterable[str], column: str, line: int) -> str:
    names = list(names)
    if column in names and not any(name.startswith(f"{column}#") for name in names):
        return column
    alike = [name for name in names if _folded(column) in (_folded(name), _folded(name.rpartition("#")[0]))]
    if len(alike) > 1:
        raise _refusal(line, f"more than one column is called {column!r}; rename the others")
    if not alike:
        raise _no_column(names, column, line)
    return alike[0]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _no_column(names: list[str], column: str, line: int) -> InputError:
    listed = ", ".join(repr(name[:30]) for name in names[:12])
    return _refusal(
        line,
        f"there is no column {column!r}; name the one with the text with the --text-column option "
        f"(the columns are {listed or 'none'})",
    )


def _refusal(line: int, cause: str) -> InputError:
    return InputError(f"line {line}: {cause}")
