"""Finding the input files under a path. Every file is either selected or skipped with a reason."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from pas_core.corpus.archives import Unpacker, is_archive
from pas_core.corpus.names import decode_file_name
from pas_core.corpus.output import INTERNAL_PREFIX
from pas_core.corpus.sidecar import SIDECAR, is_sidecar
from pas_core.corpus.skipped import SkipReason
from pas_core.corpus.splits import PAS_SPLIT_DIRECTORY, is_split_list
from pas_core.errors import InputError


@dataclass
class Listing:
    """The files under one path, by their names relative to it. They are strings, which take less memory than Paths."""

    suffixes: Collection[str]  # of the document files to select
    files: list[tuple[str, str]] = field(default_factory=list)  # name and location on disk
    skipped: dict[str, SkipReason] = field(default_factory=dict)

    def select(self, name: PurePosixPath, is_link: bool = False) -> bool:
        """Return whether to read the file, and record the reason if not.

        Hidden files are skipped because macOS adds a binary `._x.knp` for each `x.knp` that it packs.
        """
        for depth, part in enumerate(name.parts, 1):
            if _is_hidden(part):
                if not part.startswith(INTERNAL_PREFIX):
                    self.skipped["/".join(name.parts[:depth])] = SkipReason.HIDDEN
                return False
        if name.suffix.lower() in self.suffixes or is_auxiliary(name.name):
            return True
        by_type = SkipReason.NESTED_ARCHIVE if is_archive(name) else SkipReason.FILE_TYPE
        self.skipped[str(name)] = SkipReason.LINK if is_link else by_type
        return False

    def skip(self, names: Collection[str], reason: SkipReason) -> None:
        self.skipped.update(dict.fromkeys(names, reason))
        self.files = [(name, location) for name, location in self.files if name not in names]


def list_files(path: Path, suffixes: Collection[str], unpacker: Unpacker) -> Listing:
    """List a directory or an archive in order of name. A plain file is selected whatever its name."""
    listing = Listing(suffixes)
    if path.is_dir():
        listing.files = list(_walk_directory(path, listing))
    elif not path.is_file():
        raise InputError(f"{path}: no such file or folder")
    elif is_archive(path):
        listing.files = unpacker.unpack(path, listing.select)
    else:
        sidecar = path.with_name(SIDECAR)
        listing.files = [(_decode_path(path.name), str(path)), *[(SIDECAR, str(sidecar))] * sidecar.is_file()]
        return listing
    names = [name for name, _ in listing.files]
    if any(name.endswith(".knp") and "knp" in name.split("/")[:2] for name in names):
        # KWDLC's layout, which releases have too. Its text files describe the corpus and are not part of it.
        text_files = {name for name in names if not name.lower().endswith(".knp") and not is_auxiliary(name)}
        listing.skip(text_files, SkipReason.BESIDE_KNP)
    listing.skip(_find_superseded_lists(names), SkipReason.SUPERSEDED_LIST)
    listing.files.sort(key=lambda file: file[0].replace("/", "\0"))  # directory by directory
    if all(is_auxiliary(name) for name, _ in listing.files) and not any(map(is_split_list, names)):
        if skipped := ", ".join(sorted(listing.skipped)[:20]):
            raise InputError(f"{path.name or path} holds no {', '.join(suffixes)} files. Skipped: {skipped}")
        raise InputError(f"{path.name or path} holds no {', '.join(suffixes)} files")
    return listing


def is_auxiliary(name: str) -> bool:
    """Return whether the file describes other files' documents and holds none itself."""
    return is_sidecar(name) or is_split_list(name)


def _walk_directory(root: Path, listing: Listing) -> Iterator[tuple[str, str]]:
    for directory, subdirectories, files in os.walk(root, onerror=_raise_error):
        parent = PurePosixPath(*map(_decode_path, Path(directory).relative_to(root).parts))
        for subdirectory in subdirectories.copy():
            name = parent / _decode_path(subdirectory)
            if _is_hidden(subdirectory):
                listing.select(name)
                subdirectories.remove(subdirectory)
            elif Path(directory, subdirectory).is_symlink():
                listing.skipped[str(name)] = SkipReason.LINK
        for file in files:
            if listing.select(name := parent / _decode_path(file)):
                yield str(name), str(Path(directory, file))


def _find_superseded_lists(names: list[str]) -> set[str]:
    """KWDLC has general id lists in `id/`, and those for predicate-argument structure in `id/split_for_pas/`."""
    lists = [PurePosixPath(name) for name in names if is_split_list(name)]
    parents = {name.parent.parent for name in lists if name.parent.name == PAS_SPLIT_DIRECTORY}
    return {str(name) for name in lists if name.parent in parents}


def _decode_path(part: str) -> str:
    return decode_file_name(os.fsencode(part))


def _is_hidden(part: str) -> bool:
    return part.startswith(".") or part == "__MACOSX"


def _raise_error(error: OSError) -> None:
    """`os.walk` would otherwise treat an unreadable directory as an empty one."""
    raise error
