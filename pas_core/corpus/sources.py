"""The documents under some paths: files of KNP or of text, folders and archives."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby, tee
from pathlib import Path
from typing import NamedTuple

from pas_core.corpus.archives import Unpacker
from pas_core.corpus.discovery import list_files
from pas_core.corpus.files import SUFFIXES, Format, SourceFile, TextOptions
from pas_core.corpus.sidecar import Sidecars, is_sidecar
from pas_core.corpus.skipped import SkippedFiles, SkipReason
from pas_core.corpus.splits import is_split_list, read_id_lines, read_splits
from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.scorers.interface import Progress, Scorer, silent
from pas_core.text.drafts import Draft, Text
from pas_core.text.names import DocumentNames, short_digest
from pas_core.text.pipeline import load_parser

__all__ = ["Corpus", "SourceFile", "TextOptions", "open_corpus", "open_text", "read_ids", "save_pasted"]

_LISTED = 20  # empty rows and files
_Drafted = tuple[SourceFile, Draft | str]  # a string names a row or a file that has no text


class Entry(NamedTuple):
    file: SourceFile
    document: Document
    encoding: bytes | None  # for the scorer that was named, if parsing the text gave one


@dataclass
class Corpus:
    ids: Set[str] | None = None  # keep only these documents
    files: list[SourceFile] = field(default_factory=list)
    sidecars: Sidecars = field(default_factory=Sidecars)
    text: TextOptions | None = None  # None takes every file for KNP
    progress: Progress = silent
    empty: int = 0  # once it has been read: the rows and files that held no text
    first_empty: list[str] = field(default_factory=list)
    skipped: SkippedFiles = field(default_factory=SkippedFiles)  # complete once the corpus has been read
    split_lists: list[tuple[str, str]] = field(default_factory=list)  # the name and the location of each id list

    def __iter__(self) -> Iterator[tuple[SourceFile, Document]]:
        return ((file, document) for file, document, _ in self.entries())

    @cached_property
    def formats(self) -> dict[SourceFile, Format]:
        return {file: file.format() if self.text else Format.KNP for file in self.files}

    @cached_property
    def splits(self) -> dict[str, str]:
        """The split of each document id that the corpus's own id lists or sidecars contain."""
        return self.sidecars.splits | read_splits(self.split_lists)

    @property
    def has_text(self) -> bool:
        """Whether reading it needs the encoder."""
        return any(kind is not Format.KNP for kind in self.formats.values())

    def entries(self, scorer: Scorer | None = None) -> Iterator[Entry]:
        """In the order of the files. All text is looked over first, so that a fault shows before any is parsed."""
        total = self._look_over(self.formats.items())
        found, done, names = False, 0, DocumentNames()
        for is_knp, files in groupby(self.formats.items(), lambda item: item[1] is Format.KNP):
            if is_knp:
                read = (entry for file, _ in files for entry in self._read_knp_file(file))
                for entry in (entry for entry in read if self._wants(entry.document.name)):
                    found = True
                    yield entry
            elif total:
                for entry in self._parsed(self._drafts(files, names), scorer):
                    found, done = True, done + len(entry.document.surface)
                    self.progress("Parsing the text", done, total)
                    yield entry
        if not found and self.ids is not None:
            raise InputError("no document has a listed id")
        if not found:
            raise InputError(
                f"{self.first_empty[0]}: there is no text" if self.empty else "no KNP documents were found"
            )

    def _read_knp_file(self, file: SourceFile) -> Iterator[Entry]:
        document = None
        for document in file.documents():
            yield Entry(file, document, None)
        if document is None:
            self.skipped.add(str(file.name), SkipReason.NO_DOCUMENTS)

    def _wants(self, name: str) -> bool:
        return self.ids is None or name in self.ids

    def _look_over(self, files: Iterable[tuple[SourceFile, Format]]) -> int:
        """How many characters there are to parse."""
        self.empty, self.first_empty, total = 0, [], 0
        for _, draft in self._drafts(files, DocumentNames()):
            self.progress("Reading the text", 0, 0)
            if isinstance(draft, Draft):
                total += draft.characters
            else:
                self.empty += 1
                self.first_empty = [*self.first_empty, draft][:_LISTED]
        return total

    def _drafts(self, files: Iterable[tuple[SourceFile, Format]], names: DocumentNames) -> Iterator[_Drafted]:
        for file, kind in files:
            if kind is Format.KNP or self.text is None:
                continue
            texts = file.texts(kind, self.text, names)
            for text in chain([next(texts, str(file.name))], texts):
                if isinstance(text, str) or self._wants(text.name):
                    with file.naming_errors():
                        draft = text.draft() if isinstance(text, Text) else text
                    yield file, draft

    def _parsed(self, drafted: Iterable[_Drafted], scorer: Scorer | None) -> Iterator[Entry]:
        files, drafts = tee((file, draft) for file, draft in drafted if isinstance(draft, Draft))
        parser = load_parser(self.text.encoder if self.text else None, scorer)
        is_shared = scorer is not None and scorer.encoding_key == parser.reader.key
        parsed = parser.parse((draft for _, draft in drafts), self.progress)
        for (document, encoding), (file, _) in zip(parsed, files, strict=True):
            yield Entry(file, document, encoding if is_shared else None)


@contextmanager
def open_corpus(
    paths: Sequence[Path],
    ids: Set[str] | None = None,
    encoding: str = "utf-8",
    text: TextOptions | None = None,
    progress: Progress = silent,
) -> Iterator[Corpus]:
    """A file is read whatever its name. Folders and archives give their `.knp` files, in order of name.

    With `text`, they also give plain text, tables and the output of Juman++, which are parsed as they are read.
    """
    try:
        "".encode(encoding)
    except LookupError as error:
        raise InputError(f"{encoding!r} is not an encoding; try utf-8, euc-jp or cp932") from error
    corpus = Corpus(ids, text=text, progress=progress)
    suffixes = list(SUFFIXES) if text else [".knp"]
    seen: set[str] = set()
    with tempfile.TemporaryDirectory(prefix="tenioha-") as scratch:
        unpacker = Unpacker(Path(scratch))
        for path in paths:
            listing = list_files(path, suffixes, unpacker)
            for name, reason in sorted(listing.skipped.items()):
                corpus.skipped.add(name, reason)
            for name, file in listing.files:
                if (real := os.path.realpath(file)) in seen:
                    continue
                seen.add(real)
                if is_sidecar(name):
                    corpus.sidecars.add(Path(file))
                elif is_split_list(name):
                    corpus.split_lists.append((name, file))
                else:
                    corpus.files.append(SourceFile(name, file, encoding))
            del listing  # it may hold 100,000 names, and this frame lives while the corpus is read
        seen.clear()
        yield corpus


def save_pasted(text: str, folder: Path) -> Path:
    """A UTF-8 file that is named by its contents, so that the same text has the same id and another never does."""
    text = text.replace("\r\n", "\n")
    path = folder / f"pasted_{short_digest(text)}.txt"
    path.write_text(text, encoding="utf-8", errors="replace", newline="")
    return path


@contextmanager
def open_text(text: str, options: TextOptions | None = None, progress: Progress = silent) -> Iterator[Corpus]:
    """A string, read as a `.txt` file that holds it would be."""
    with tempfile.TemporaryDirectory(prefix="tenioha-") as scratch:
        path = save_pasted(text, Path(scratch))
        with open_corpus([path], text=options or TextOptions(), progress=progress) as corpus:
            yield corpus


def read_ids(file: Path) -> set[str]:
    return {document_id for line in read_id_lines(file, str(file)) for document_id in line.split()}
