"""Clearing away old models, and the files that nothing names. People's work goes only with a deleted project."""

import logging
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from django.contrib.sessions.backends.db import SessionStore
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotation.learning.encodings import is_obsolete
from annotation.learning.versions import usable_versions
from annotation.models import Document, Job, Project, Worker
from annotation.operations import files
from annotation.operations.compaction import compact_if_requested
from annotation.operations.deleting import erase_deleted_projects
from annotation.operations.outages import is_file_missing

logger = logging.getLogger(__name__)

VERSIONS_KEPT = 10
GRACE = timedelta(days=1)  # a job stores a file before it commits the row that names it


class Pruned(NamedTuple):
    projects: int
    versions: int
    files: int
    bytes: int


def prune() -> Pruned:
    projects = erase_deleted_projects()
    versions = sum(map(_prune_versions, Project.objects.present().values_list("pk", flat=True)))
    Worker.objects.filter(seen_at__lt=timezone.now() - GRACE).delete()
    SessionStore.clear_expired()
    compact_if_requested()
    sizes = list(_delete_strays())
    return Pruned(projects, versions, len(sizes), sum(sizes))


def _prune_versions(pk: int) -> int:
    """The starter, the live version and the latest keep their files. Every version keeps its row and its scores."""
    with transaction.atomic():
        project = Project.objects.select_for_update(no_key=True).get(pk=pk)  # so that nobody pins one meanwhile
        loads_versions = Q(kind=Job.Kind.COMPARE) | Q(
            kind__in=[Job.Kind.SCORE, Job.Kind.MEASURE], state=Job.State.RUNNING
        )
        if project.jobs.filter(loads_versions, state__in=Job.ACTIVE).exists():
            return 0
        trained = usable_versions(project).filter(number__gt=0).order_by("-number").values_list("pk", "number")
        # Versions 4, 8, 16, ... are kept: the quality estimate uses them in place of the pruned versions.
        old = {pk for pk, number in trained[VERSIONS_KEPT:] if number < 4 or number.bit_count() > 1}
        old.discard(project.live_version_id)
        return project.versions.filter(pk__in=old).update(checkpoint="", is_pruned=True)


def _delete_strays() -> Iterator[int]:
    """The size of each file that went."""
    if not files.has_work():  # as when DATABASE_URL is forgotten: it names none of the real site's files
        return
    if not (since := files.owned_since()):
        files.share_storage()
        logger.warning(
            "No files are pruned, because another database has used this storage. Once none does, remove the file %r.",
            files.OWNER,
        )
        return
    until = timezone.now() - GRACE
    for name in _unnamed():
        try:
            if since <= default_storage.get_modified_time(name) <= until:
                size = default_storage.size(name)
                default_storage.delete(name)
                yield size
        except Exception as error:
            if not is_file_missing(error):  # a missing file was deleted by a concurrent prune
                raise


def _unnamed() -> Iterator[str]:
    checkpoints = files.checkpoints_in_use()
    for name in files.walk("models"):
        if name.split("/")[1] not in checkpoints or name.endswith(".draft"):
            yield name
    keys = set(Document.objects.values_list("syntax_key", flat=True))
    yield from (name for name in files.walk("encodings") if name.rpartition("/")[2] not in keys or is_obsolete(name))
    named = files.release_files() | files.waiting_uploads() | files.downloads()
    for folder in ("releases", "uploads", "exports"):
        yield from (name for name in files.walk(folder) if name not in named)
