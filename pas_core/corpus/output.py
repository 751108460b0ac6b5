"""Writing a directory of outputs. A file is replaced only if its digest shows that it is an unedited earlier output."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
from filelock import FileLock, Timeout

from pas_core.errors import InputError

INTERNAL_PREFIX = ".tenioha-"  # of the manifests and the staging directories in an output directory


class Draft:
    """Files that will be moved into the output directory when all of them are written."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names: set[str] = set()

    def append(self, name: str, text: str) -> None:
        path = self.folder / name
        if name not in self.names:
            path.parent.mkdir(parents=True, exist_ok=True)
            self.names.add(name)
        with path.open("ab") as file:
            file.write(text.encode())


class Manifest:
    """The SHA-256 digests of the files that one kind of command has written to an output directory.

    It is saved with both the old and the new digests before the first file is moved. If the process is killed while it
    moves files, the next run therefore recognises every file as its own.
    """

    def __init__(self, output_directory: Path, kind: str) -> None:
        self._directory = output_directory
        self.path = output_directory / f"{INTERNAL_PREFIX}{kind}.json"
        self._digests = self._load() if self.path.is_file() else {}

    def adopt(self, name: str) -> None:
        """Record an existing file that the caller has verified to be an unedited earlier output."""
        self._digests[name] = [_hash_file(self._directory / name)]

    def check_replaceable(self, names: Iterable[str]) -> None:
        for name in sorted(names):
            if not (path := self._directory / name).exists():
                continue
            if name not in self._digests or not path.is_file():
                raise InputError(f"{path} would be overwritten, so nothing was written; choose a new folder")
            if _hash_file(path) not in self._digests[name]:
                raise InputError(f"{path} has been changed since it was written, so it is kept; choose a new folder")

    def publish(self, draft: Draft, *, delete_obsolete: bool = False) -> None:
        """Move the draft's files into place. `delete_obsolete` also deletes the earlier outputs that it lacks."""
        obsolete = self._digests.keys() - draft.names if delete_obsolete else set()
        self.check_replaceable(draft.names | obsolete)
        new_digests = {name: [_hash_file(draft.folder / name)] for name in sorted(draft.names)}
        self._save({name: [*self._digests.get(name, ()), *new] for name, new in new_digests.items()}, draft)
        for name in new_digests:
            (self._directory / name).parent.mkdir(parents=True, exist_ok=True)
            (draft.folder / name).replace(self._directory / name)
        for name in obsolete:
            (self._directory / name).unlink(missing_ok=True)
        self._save(new_digests, draft)

    def _load(self) -> dict[str, list[str]]:
        with suppress(orjson.JSONDecodeError, AttributeError, TypeError):
            digests = {name: list(values) for name, values in orjson.loads(self.path.read_bytes()).items()}
            if not any(Path(name).is_absolute() or ".." in Path(name).parts for name in digests):
                return digests
        raise InputError(f"{self.path} is not a valid manifest of output files; choose a new folder")

    def _save(self, changed_digests: dict[str, list[str]], draft: Draft) -> None:
        self._digests.update(changed_digests)
        temporary_path = draft.folder / self.path.name
        temporary_path.write_bytes(orjson.dumps(self._digests))
        temporary_path.replace(self.path)


@contextmanager
def stage_output(output_directory: Path) -> Iterator[Draft]:
    """Yield an empty draft on the file system of `output_directory`, for `Manifest.publish` to move into place."""
    if output_directory.exists() and not output_directory.is_dir():
        raise InputError(f"{output_directory} is a file, but the output is a folder")
    is_new = not output_directory.exists()
    output_directory.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_staging(output_directory)
    try:
        with (
            tempfile.TemporaryDirectory(prefix=INTERNAL_PREFIX, dir=output_directory) as staging_directory,
            FileLock(Path(staging_directory, "lock")),
        ):
            draft = Draft(Path(staging_directory, "draft"))
            draft.folder.mkdir()
            yield draft
    except BaseException:
        if is_new and not any(output_directory.iterdir()):
            output_directory.rmdir()
        raise


def _remove_abandoned_staging(output_directory: Path) -> None:
    """Remove the drafts of killed processes. A live process holds the lock of its own."""
    for draft_directory in output_directory.glob(f"{INTERNAL_PREFIX}*/draft"):
        with suppress(Timeout), FileLock(draft_directory.with_name("lock"), blocking=False):
            shutil.rmtree(draft_directory.parent, ignore_errors=True)  # Windows cannot delete the open lock file


def _hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
