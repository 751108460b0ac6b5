"""One input file: which format it has, and its documents."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from pas_core import limits
from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.knp.morphemes import is_jumanpp_line
from pas_core.knp.reader import HEADER, stream_knp
from pas_core.text.cutting import Unit, cut_text
from pas_core.text.drafts import Draft, Text
from pas_core.text.jumanpp import read_jumanpp
from pas_core.text.lines import VISIBLE
from pas_core.text.names import DocumentNames, safe_name
from pas_core.text.tables import DEFAULT_COLUMN, csv_rows, jsonl_rows


class Format(Enum):
    KNP = auto()
    JUMANPP = auto()
    TEXT = auto()
    CSV = auto()
    JSONL = auto()


SUFFIXES = {
    ".knp": Format.KNP,
    ".jumanpp": Format.JUMANPP,
    ".juman": Format.JUMANPP,
    ".txt": Format.TEXT,
    ".csv": Format.CSV,
    ".tsv": Format.CSV,
    ".jsonl": Format.JSONL,
    ".ndjson": Format.JSONL,
}
_NOT_PLAIN = re.compile(r"\.(json|xlsx?|ods|docx?|odt|rtf|pdf|html?|xml|gz|bz2|xz|7z|rar)")
_BLOCK = 8192  # characters
_COMMENT_LINES = 100  # that are passed over in search of a line that shows the format


@dataclass(frozen=True)
class TextOptions:
    """How to read what is not KNP."""

    column: str = DEFAULT_COLUMN  # of CSV and JSONL
    unit: Unit = Unit.FILE
    encoder: str | None = None  # where else to find the starter's pretrained encoder


class SourceFile:
    """It holds strings, because a corpus may have 100,000 files and a Path takes five times the memory."""

    __slots__ = ("_name", "_path", "encoding")

    def __init__(self, name: str | PurePosixPath, path: str | Path, encoding: str = "utf-8") -> None:
        self._name, self._path, self.encoding = str(name), str(path), encoding

    @property
    def name(self) -> PurePosixPath:
        """Within the folder or archive that it was found in."""
        return PurePosixPath(self._name)

    @property
    def path(self) -> Path:
        return Path(self._path)

    def __iter__(self) -> Iterator[str]:
        return self._lines("strict")

    def documents(self) -> Iterator[Document]:
        """Of a KNP file."""
        with self.naming_errors():
            yield from stream_knp(self, self.name.stem[: limits.ID_CHARACTERS])

    def format(self) -> Format:
        """By its name, unless it starts as KNP or the output of Juman++ does: people save those under any name."""
        suffix = self.name.suffix.lower()
        if _NOT_PLAIN.fullmatch(suffix):
            raise InputError(f"{self.name}: {suffix} files cannot be read; save the text as .txt, .csv or .jsonl")
        named = SUFFIXES.get(suffix, Format.TEXT)
        if named in (Format.CSV, Format.JSONL):
            return named
        with self.naming_errors():
            for line in islice(filter(str.strip, self), _COMMENT_LINES):
                line = line.removeprefix("\ufeff")
                if is_jumanpp_line(line):
                    return Format.JUMANPP
                if HEADER.match(line):
                    named = Format.KNP
                elif not line.startswith(("#", ";;")) and line != "EOS":
                    break
        return named

    def texts(self, kind: Format, options: TextOptions, names: DocumentNames) -> Iterator[Text | Draft | str]:
        """The documents of a file that is not KNP. A string names a row that has no text."""
        name = safe_name(self.name.stem)
        with self.naming_errors(), self._open() as stream:
            if kind is Format.JUMANPP:
                yield from read_jumanpp(self, name, names)
            elif kind is Format.TEXT:
                for text in cut_text(stream, name, options.unit):
                    if "\0" in text.text:
                        raise InputError("the file holds a NUL character; if it is UTF-16, use --encoding utf-16")
                    yield text._replace(name=names.claim(text.name))
            else:
                rows = (csv_rows if kind is Format.CSV else jsonl_rows)(stream, options.column)
                for number, row in enumerate(rows, 1):
                    if not VISIBLE.search(row.text):
                        yield f"{self.name}: line {row.line}"
                    texts = cut_text(io.StringIO(row.text, newline=""), f"{name}_{number}", metadata=row.metadata)
                    yield from (text._replace(name=names.claim(text.name)) for text in texts)

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from error
        except UnicodeDecodeError as error:
            line = next((number for number, text in enumerate(self._lines("replace"), 1) if "\ufffd" in text), 1)
            raise InputError(
                f"{self.name}: line {line}: the file is not {self.encoding.upper()}; name its encoding with the "
                "--encoding option (cp932 for the Shift_JIS of Windows and Excel, euc-jp or utf-16, for example)"
            ) from error
        except UnicodeError as error:
            raise InputError(f"{self.name}: line 1: the file is not {self.encoding.upper()} ({error})") from error

    def _lines(self, errors: str) -> Iterator[str]:
        """A line that is too long comes in pieces that are too long as well, so that none has to be held whole."""
        rest = ""
        with self._open(errors) as file:
            while block := file.read(_BLOCK):
                *lines, rest = (rest + block).split("\n")
                yield from lines
                if len(rest) > limits.LINE_CHARACTERS:
                    yield rest
                    rest = ""
        if rest:
            yield rest

    def _open(self, errors: str = "strict") -> IO[str]:
        is_utf8 = codecs.lookup(self.encoding).name == "utf-8"
        return open(self._path, encoding="utf-8-sig" if is_utf8 else self.encoding, errors=errors)  # noqa: PTH123
