"""A site in one zip: its rows as JSON lines, which either database reads, and the files that they name."""

import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from django.apps import apps
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotation.learning import checkpoints
from annotation.models import Census, Invitation, Worker
from annotation.models.jobs import CompactionRequest
from annotation.operations import files
from annotation.operations.rows import dump_table, load_table
from annotation.triggers import drop_census_triggers, install_triggers
from pas_core.corpus.archives import BROKEN
from pas_core.errors import InputError
from pas_core.scorers.interface import Progress, silent

FORMAT = 1
MANIFEST = "tenioha-backup.json"
_SKIPPED_TABLES = (Census, CompactionRequest, Worker)
_STORED = re.compile(r"(models/[0-9a-f]{64}|releases|uploads)/\w[\w.-]*")


def back_up(out: Path, progress: Progress = silent) -> dict[str, Any]:
    """The site as it was at one moment. Nobody has to wait for it.

    Returns the manifest, whose `missing` names the files that the storage has lost.
    """
    if out.exists():
        raise InputError(f"{out} exists; a backup needs a new file, such as tenioha-{timezone.now():%F}.zip")
    if not files.has_work():
        raise InputError("this site has no account and no project to back up; check TENIOHA_DATA and DATABASE_URL")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".tenioha-", dir=out.parent) as scratch:
        (draft := Path(scratch, "backup")).touch(mode=0o600)  # it holds the hashes of passwords
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                manifest = _write(archive, progress)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(out)
    return manifest


def restore(backup: Path, progress: Progress = silent) -> dict[str, Any]:
    """Into an empty site, whole or not at all. Returns the manifest."""
    if files.has_work():
        raise InputError(
            "this site has accounts or projects, and a restore never overwrites them; "
            "point TENIOHA_DATA or DATABASE_URL at an empty one"
        )
    try:
        with zipfile.ZipFile(backup) as archive:
            manifest = orjson.loads(archive.read(MANIFEST))
            _read(archive, manifest, progress)
    except (*BROKEN, LookupError, TypeError, ValidationError, IntegrityError, DataError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{backup} is damaged, or is not from `tenioha backup` ({cause}); nothing was restored"
        ) from error
    return manifest


def _write(archive: zipfile.ZipFile, progress: Progress) -> dict[str, Any]:
    tables: list[type[models.Model]] = [User, *apps.get_app_config("annotation").get_models()]
    with _snapshot():
        manifest: dict[str, Any] = {
            "format": FORMAT,
            "created_at": timezone.now().isoformat(),
            "migration": MigrationExecutor(connection).loader.graph.leaf_nodes("annotation")[0][1],
        }
        # The snapshot does not hold the files still, so they come first.
        manifest["files"], manifest["missing"] = _copy_files(archive, progress)
        manifest["tables"] = {
            table._meta.label: dump_table(archive, table, progress) for table in tables if table not in _SKIPPED_TABLES
        }
    # A file that is lost for good must not keep everything else from ever being backed up.
    if gone := set(manifest["missing"]).difference(_needed()):
        raise InputError(f"{min(gone)} was imported, pruned or purged just as it was to be copied; try again")
    archive.writestr(MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """Not `atomic`, which on SQLite would take the write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _needed() -> list[str]:
    """Files, and the folders of models. Uploads lead, because each goes as soon as its import ends."""
    folders = (f"models/{checkpoint}" for checkpoint in files.checkpoints_in_use())
    return [*sorted(files.waiting_uploads()), *sorted(folders), *sorted(files.release_files())]


def _copy_files(archive: zipfile.ZipFile, progress: Progress) -> tuple[list[str], list[str]]:
    """Those that were copied, and those that are not in the storage."""
    needed, copied, missing = _needed(), list[str](), list[str]()
    for done, name in enumerate(needed):
        progress("Copying files", done, len(needed))
        folder, _, checkpoint = name.partition("/")
        try:
            names = [
                _copy(archive, each) for each in (checkpoints.files_of(checkpoint) if folder == "models" else [name])
            ]
        except FileNotFoundError:
            names = []
        copied += names
        if not names:
            missing.append(name)
    return copied, missing


def _copy(archive: zipfile.ZipFile, name: str) -> str:
    # Weights and archives hardly compress, and trying takes far longer than copying.
    entry = zipfile.ZipInfo(f"files/{name}")
    with default_storage.open(name) as file, archive.open(entry, "w", force_zip64=True) as member:
        shutil.copyfileobj(file, member)
    return name


def _read(archive: zipfile.ZipFile, manifest: dict[str, Any], progress: Progress) -> None:
    graph = MigrationExecutor(connection).loader.graph
    then = ("annotation", manifest["migration"])
    if manifest["format"] != FORMAT or then not in graph.nodes:
        raise InputError("this backup is from a newer Tenioha; upgrade first")
    if not all(map(_STORED.fullmatch, manifest["files"])):
        raise ValueError("a file lies outside the storage's folders")
    for done, name in enumerate(manifest["files"]):
        progress("Copying files", done, len(manifest["files"]))
        with archive.open(f"files/{name}") as member:
            default_storage.save(name, File(member))
    Invitation.objects.all().delete()  # the first admin's link
    # MigrationExecutor sends no signals, so the triggers are handled here. Installing them recounts the documents.
    drop_census_triggers()
    # The rows go into the tables as they were then, and the migrations since bring them up to date.
    MigrationExecutor(connection).migrate([then])
    try:
        old = MigrationExecutor(connection).loader.project_state([then, *graph.leaf_nodes("auth")]).apps
        tables = [old.get_model(label) for label in manifest["tables"]]
        with transaction.atomic(), connection.cursor() as cursor:
            for table, stated in zip(tables, manifest["tables"].values(), strict=True):
                if load_table(archive, table, stated["columns"], progress) != stated["rows"]:
                    raise ValueError("rows are missing")
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
    finally:
        MigrationExecutor(connection).migrate(graph.leaf_nodes())
        install_triggers()
