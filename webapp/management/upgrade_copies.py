"""The copies of the SQLite database in `backups/`: one for each upgrade, however often it is interrupted."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

COPIES_KEPT = 3
_TARGET_FILE = "unfinished-upgrade"  # names the target of the upgrade that the newest copy was made for


def copy_before_upgrade(target: str) -> Path:
    """Return the path of a copy of the database from before the first attempt to migrate to `target`."""
    directory = _get_directory()
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    target_file = directory / _TARGET_FILE
    is_retry = target_file.exists() and target_file.read_text() == target
    earlier_copy = max(_list_copies(), default=None) if is_retry else None
    if earlier_copy and _is_partly_migrated(earlier_copy):
        return earlier_copy
    # The schema is still the old one, so the old release may have stored new work since `earlier_copy` was made.
    copy = _copy_database(directory)
    target_file.write_text(target)
    if earlier_copy and earlier_copy != copy:
        earlier_copy.unlink()
    return copy


def finish_upgrade() -> None:
    """Delete the oldest copies. Only a completed upgrade may, because an interrupted one can need them."""
    (_get_directory() / _TARGET_FILE).unlink(missing_ok=True)
    for path in _list_copies()[:-COPIES_KEPT]:
        path.unlink()


def _get_directory() -> Path:
    return settings.DATA / "backups"


def _list_copies() -> list[Path]:
    return sorted(_get_directory().glob("before-migration-*.sqlite3"))


def _is_partly_migrated(copy_path: Path) -> bool:
    query = "SELECT sql FROM sqlite_master UNION SELECT app || '.' || name FROM django_migrations ORDER BY 1"
    with closing(sqlite3.connect(copy_path)) as copy, connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchall() != copy.execute(query).fetchall()


def _copy_database(directory: Path) -> Path:
    draft = directory / "draft"
    try:
        with closing(sqlite3.connect(draft)) as copy, connection.wrap_database_errors:
            connection.connection.backup(copy)
        return draft.replace(directory / f"before-migration-{timezone.now():%Y%m%d-%H%M%S}.sqlite3")
    finally:
        draft.unlink(missing_ok=True)
