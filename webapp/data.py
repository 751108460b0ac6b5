"""The data folder: the secret key, the SQLite database and stored files. Only its owner can read it."""

import os
import secrets
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage
from filelock import FileLock

from pas_core.errors import InputError


def _lock() -> FileLock:
    settings.DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(settings.DATA / "setup.lock")


@cache
def secret_key() -> str:
    path: Path = settings.DATA / "secret_key"
    with _lock():
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def prepare_database() -> None:
    """Create or upgrade the tables. Commands may start side by side, so one does it while the others wait."""
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from annotation.triggers import find_missing_triggers

    with _lock(), _database_lock():
        executor = MigrationExecutor(connection)
        known = executor.loader.disk_migrations
        if any(key[0] == "annotation" and key not in known for key in executor.loader.applied_migrations):
            raise InputError("the database is from a newer Tenioha; upgrade, or restore a backup from before")
        # Triggers are missing if `migrate` or `restore` was killed after its last migration.
        if executor.migration_plan(executor.loader.graph.leaf_nodes()) or find_missing_triggers():
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _database_lock() -> Iterator[None]:
    """Machines that share PostgreSQL share no folder to lock."""
    from django.db import connection

    from webapp.database_lock import hold_advisory_lock

    if connection.vendor == "sqlite":
        Path(connection.settings_dict["NAME"]).touch(mode=0o600)
        yield
        return
    with hold_advisory_lock():
        yield


class Storage(FileSystemStorage):
    """A file appears whole or not at all, so a worker that is killed leaves no half model or half encoding."""

    def _save(self, name: str, content: "File[Any]") -> str:
        draft = f"{name}.{uuid.uuid4().hex}.draft"
        path = Path(self.path(draft))
        try:
            super()._save(draft, content)  # type: ignore[misc]
            if not name.startswith("encodings/"):  # those are many, and can be made again
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            path.replace(self.path(name))
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        return name
