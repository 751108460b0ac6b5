"""Which stored files the database still needs, and whether the storage is this database's to clear."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.migrations.recorder import MigrationRecorder

from annotation.job_payloads import ImportPayload
from annotation.models import Job, ModelVersion, Project, Release

OWNER = "owner"  # holds the time at which the database that may prune the storage was created


def checkpoints_in_use() -> set[str]:
    return set(ModelVersion.objects.exclude(checkpoint="").values_list("checkpoint", flat=True))


def release_files() -> set[str]:
    return set(Release.objects.exclude(file="").values_list("file", flat=True))


def waiting_uploads() -> set[str]:
    imports = Job.objects.filter(kind=Job.Kind.IMPORT, state__in=Job.ACTIVE).values_list("params", flat=True)
    return {upload.storage_path for params in imports for upload in ImportPayload.from_json(params).uploads}


def downloads() -> set[str]:
    exports = Job.objects.filter(kind=Job.Kind.EXPORT, result__has_key="file")
    return {result["file"] for result in exports.values_list("result", flat=True)}


def walk(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}/{name}" for name in files)
    for name in folders:
        yield from walk(f"{folder}/{name}")


def take_storage() -> None:
    """For a new database. An older one that shares the storage then leaves the files in it alone."""
    default_storage.save(OWNER, ContentFile(_database_created().isoformat().encode()))


def owned_since() -> datetime | None:
    """Files from before then may be another database's. None if another database has used the storage since."""
    created = _database_created()
    with suppress(FileNotFoundError), default_storage.open(OWNER) as file:
        if file.read().decode() != created.isoformat():
            return None
    return created


def share_storage() -> None:
    """For an older database that is still in use. The newer would take its fresh files for strays."""
    default_storage.save(OWNER, ContentFile(b"shared"))


def has_work() -> bool:
    return User.objects.exists() or Project.objects.exists()


def _database_created() -> datetime:
    return min(MigrationRecorder.Migration.objects.values_list("applied", flat=True))
