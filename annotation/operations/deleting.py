"""Deleting a project: hidden at once, and erased only when the time to undo it has passed."""

import time
from collections.abc import Callable
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.cancelling import cancel_job
from annotation.corpus.erasing import erase_documents
from annotation.learning.schedule import request_proposals
from annotation.models import Document, Job, ModelVersion, Project, ReleaseEntry
from annotation.models.projects import UNDELETE_WITHIN
from annotation.operations.compaction import request_compaction
from pas_core.errors import InputError

TURN_SECONDS = 0.1  # SQLite's writers do not queue: one that waits only looks this often whether the lock is free


def delete_project(project: Project, name: str) -> None:
    """`name` is what the admin typed, to show that they mean this one."""
    if name.strip() != project.name.strip():
        raise InputError(_("To delete the project, give its name exactly."))
    Project.objects.present().filter(pk=project.pk).update(deleted_at=timezone.now())
    for job in project.jobs.filter(state__in=Job.ACTIVE).exclude(kind=Job.Kind.REVERT):
        cancel_job(job)


def undelete_project(project: Project) -> None:
    with transaction.atomic():
        if not Project.objects.filter(pk=project.pk, deleted_at__gt=timezone.now() - UNDELETE_WITHIN).update(
            deleted_at=None
        ):
            raise InputError(_("The project is not deleted, or it is too late to bring it back."))
        project.deleted_at = None
        if project.imports.exists():
            request_proposals(project)


def erase_deleted_projects() -> int:
    """In short transactions, so that other projects' annotators never wait. Their files are then nobody's."""
    projects = list(Project.objects.filter(deleted_at__lte=timezone.now() - UNDELETE_WITHIN))
    for project in projects:
        _in_turns(Document.objects.filter(project=project), 200, erase_documents)
        entries = ReleaseEntry.objects.filter(release__project=project)
        _in_turns(entries, 5000, lambda ids: ReleaseEntry.objects.filter(pk__in=ids).delete())
        _in_turns(project.versions.all(), 50, lambda ids: ModelVersion.objects.filter(pk__in=ids).only("pk").delete())
        with transaction.atomic():
            project.delete()
            request_compaction()
    return len(projects)


def _in_turns(rows: QuerySet[Any], size: int, erase: Callable[[list[int]], object]) -> None:
    while ids := list(rows.order_by().values_list("pk", flat=True)[:size]):
        with transaction.atomic():
            erase(ids)
        if connection.vendor == "sqlite":
            time.sleep(TURN_SECONDS)
