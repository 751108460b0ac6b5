"""Unpacking zip and tar archives, which may come from anyone."""

import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NamedTuple, NoReturn, cast

from pas_core import limits
from pas_core.corpus.names import decode_file_name
from pas_core.errors import InputError

SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# zipfile raises RuntimeError for a password, and ValueError for a name that is not the UTF-8 that it claims to be.
BROKEN = (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, RuntimeError, ValueError)
_LISTING_BYTES = 2**27  # of a zip's directory
_HEADER_BYTES = 2**16  # of a tar member's long name or extended attributes
_SHARED_HEADERS = 100  # attributes that a tar may give to all of its members
_UTF8_NAME_FLAG = 0x800  # in a zip entry's flag_bits


class _Member(NamedTuple):
    name: str
    is_folder: bool
    open: Callable[[], AbstractContextManager[IO[bytes]]] | None  # None for anything but a plain file


def is_archive(path: PurePath) -> bool:
    return path.name.lower().endswith(SUFFIXES)


class Unpacker:
    """The limits hold for all of its archives together."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._members = self._bytes = 0

    def unpack(self, archive: Path, select: Callable[[PurePosixPath, bool], bool]) -> list[tuple[str, str]]:
        """Extract the members that pass `select(name, is_link)`, and return the name and the file of each.

        Those files are numbered, so no member's name ever reaches the file system here.
        """
        files: list[tuple[str, str]] = []
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        try:
            for member in self._zipped(archive) if archive.suffix.lower() == ".zip" else self._tarred(archive):
                if member.is_folder or not select(name := _checked_name(member.name), member.open is None):
                    continue
                if member.open is None:
                    raise InputError(f"the member {member.name!r} is a link, not a file")
                files.append((str(name), str(path := folder / str(len(files)))))
                with member.open() as source, path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
        except InputError as error:
            raise InputError(f"{archive.name}: {error}") from error
        except (*BROKEN, OSError) as error:
            cause = str(error).partition("\n")[0] or "it ends too soon"
            raise InputError(f"{archive.name}: the archive cannot be unpacked ({cause})") from error
        return files

    def _count(self, members: int, size: int) -> None:
        self._members += members
        self._bytes += size
        _check_members(self._members)
        if size < 0 or self._bytes > limits.ARCHIVE_BYTES:
            raise InputError(f"the archive unpacks to more than {limits.ARCHIVE_BYTES >> 30} GiB")

    def _zipped(self, archive: Path) -> Iterator[_Member]:
        with _ZipBytes(archive) as file, zipfile.ZipFile(file) as zipped:
            entries = zipped.infolist()
            self._count(len(entries), sum(entry.file_size for entry in entries))
            for entry in entries:
                # zipfile stops the other methods at the stated size only after it has expanded a block in memory.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError("the zip is not compressed with Deflate, the usual method; pack it again")
                opener = None if entry.external_attr >> 28 == 0xA else partial(zipped.open, entry)
                name = _decode_zip_name(entry)
                yield _Member(name, name.endswith(("/", "\\")), opener)

    def _tarred(self, archive: Path) -> Iterator[_Member]:
        with tarfile.open(archive, encoding="utf-8", errors="surrogateescape", tarinfo=_TarHeader) as tar:
            while info := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
                self._count(1, info.size)
                self._count(0, info.offset_data - info.offset)
                opener = cast("Callable[[], IO[bytes]]", partial(tar.extractfile, info))
                name = decode_file_name(info.name.encode(errors="surrogateescape"))
                yield _Member(name, info.isdir(), opener if info.isfile() else None)


def _decode_zip_name(entry: zipfile.ZipInfo) -> str:
    """zipfile decodes an unflagged name as cp437, and on Windows replaces its 0x5C bytes in `filename`."""
    name = entry.orig_filename.partition("\0")[0]
    return name if entry.flag_bits & _UTF8_NAME_FLAG else decode_file_name(name.encode("cp437"))


def _checked_name(text: str) -> PurePosixPath:
    if len(text) > limits.MEMBER_NAME_CHARACTERS:
        raise InputError(f"a member's name is longer than {limits.MEMBER_NAME_CHARACTERS:,} characters")
    name = PurePosixPath(text.replace("\\", "/"))
    if name.is_absolute() or ".." in name.parts:
        raise InputError(f"the member {text!r} lies outside the archive's folder")
    return name


def _check_members(count: int) -> None:
    if count > limits.ARCHIVE_MEMBERS:
        raise InputError(f"the archive has more than {limits.ARCHIVE_MEMBERS:,} members")


class _ZipBytes(io.FileIO):
    """zipfile reads the directory in one piece, and makes an object of every entry before they can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _LISTING_BYTES:
            raise InputError(f"the list of the archive's members is longer than {_LISTING_BYTES >> 20} MiB")
        data = super().read(size)
        _check_members(data.count(b"PK\1\2"))
        return data


class _TarHeader(tarfile.TarInfo):
    """tarfile reads a header of any stated length into memory. These are the hooks that it gives to subclasses."""

    def _proc_member(self, tar: tarfile.TarFile) -> tarfile.TarInfo:
        is_header = self.type in b"LKxXg"  # a long name or attributes, for what follows
        if (is_header and not 0 <= self.size <= _HEADER_BYTES) or len(tar.pax_headers) > _SHARED_HEADERS:
            raise InputError(f"a member's header is longer than {_HEADER_BYTES >> 10} KiB")
        return super()._proc_member(tar)  # type: ignore[misc]

    def _proc_sparse(self, *_: object) -> NoReturn:
        raise InputError("the archive holds a sparse file; pack it without --sparse")

    _proc_gnusparse_10 = _proc_sparse
