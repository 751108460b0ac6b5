"""Removing documents for good, with all that was derived from them."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from annotation import jobs
from annotation.corpus.duplicates import keeping_repeats_marked
from annotation.corpus.erasing import erase_documents
from annotation.corpus.exporting import discard_downloads
from annotation.job_payloads import PASTED_TEXT_KEY
from annotation.learning import checkpoints, encodings
from annotation.learning.schedule import request_proposals
from annotation.learning.versions import usable_versions
from annotation.lifecycle import BulkTransition, lock_eligible
from annotation.models import (
    Comment,
    Document,
    Job,
    Judgement,
    ModelVersion,
    Project,
    Release,
    ReleaseEntry,
    SyntaxEdit,
)
from annotation.models.documents import DocumentQuerySet
from annotation.models.splits import TrainedText
from annotation.operations.compaction import request_compaction
from annotation.operations.conflicts import retry_on_deadlock
from pas_core.errors import InputError

MOST = 500  # documents in one purge, which is one transaction
# These hold what they have read in memory, and would write it out again.
READERS = (*Job.MODEL_KINDS, Job.Kind.EXPORT, Job.Kind.RELEASE)


class Purge(NamedTuple):
    """What a purge deletes, and the copies of the text that it leaves."""

    documents: list[Document]
    judgements: int
    comments: int
    versions: list[ModelVersion]  # that learned from them
    releases: list[Release]  # that hold them
    duplicates: list[Document]  # have the same text under other ids, and are not deleted


def plan_purge(project: Project, documents: DocumentQuerySet) -> Purge:
    found = _select_documents(project, documents)
    ids, text_keys = {document.pk for document in found}, {document.text_key for document in found}
    # The same text may have been trained on and released under another id, or before its import was undone.
    trained_ids = ids | TrainedText.objects.get_document_ids(project, text_keys)
    learned = usable_versions(project).values_list("pk", "trained_on__documents")
    tainted = [pk for pk, sources in learned.iterator(20) if not trained_ids.isdisjoint(sources or ())]
    entries = ReleaseEntry.objects.filter(Q(name__in=[document.name for document in found]) | Q(text_key__in=text_keys))
    return Purge(
        found,
        Judgement.objects.filter(document__in=ids).count(),
        Comment.objects.filter(document__in=ids).count(),
        list(project.versions.filter(pk__in=tainted).defer("trained_on").order_by("number")),
        list(project.releases.filter(pk__in=entries.values("release")).exclude(file="").order_by("pk")),
        list(project.documents.filter(text_key__in=text_keys).exclude(pk__in=ids)[:MOST]),
    )


def purge_documents(project: Project, documents: DocumentQuerySet) -> Purge:
    ids = [document.pk for document in _select_documents(project, documents)]
    return retry_on_deadlock(partial(_purge_atomically, project, ids))


def _select_documents(project: Project, documents: DocumentQuerySet) -> list[Document]:
    selected = list(documents.filter(project=project)[: MOST + 1])
    if not selected:
        raise InputError(_("No document matches, so nothing was purged."))
    if len(selected) > MOST:
        raise InputError(_("Purge 1 to %s documents at a time.") % MOST)
    return selected


def _purge_atomically(project: Project, ids: list[int]) -> Purge:
    with transaction.atomic():
        _stop_reading_jobs(project)
        ids = lock_eligible(ids, BulkTransition.PURGE)
        purge = plan_purge(project, Document.objects.filter(pk__in=ids).order_by("name"))
        keys = {document.syntax_key for document in purge.documents}
        keys.update(SyntaxEdit.objects.filter(document__in=ids).values_list("syntax_key", flat=True))
        with keeping_repeats_marked(ids):
            erase_documents(ids)
        _clear_job_texts(project)
        project.releases.filter(pk__in=[release.pk for release in purge.releases]).update(file="")
        _withdraw(project, purge.versions)
        _stop_reading_jobs(project)  # on PostgreSQL, those that were requested during this transaction
        request_proposals(project)
        transaction.on_commit(partial(_delete_files, project, purge, keys))
        request_compaction()
    return purge


def _stop_reading_jobs(project: Project) -> None:
    """Cancel running jobs that may have read the documents, and lock queued ones until the commit."""
    for job in project.jobs.filter(kind__in=READERS, state__in=Job.ACTIVE).select_for_update().order_by("pk"):
        if job.state == Job.State.RUNNING or job.kind == Job.Kind.COMPARE:
            jobs.cancel(job)


def _clear_job_texts(project: Project) -> None:
    """A comparison quotes documents in its result, and an unsuccessful import keeps its pasted text.

    The error of an import may quote the line that it rejected.
    """
    project.jobs.filter(kind=Job.Kind.COMPARE).update(result={})
    project.jobs.filter(kind=Job.Kind.IMPORT, state=Job.State.FAILED).update(
        error="a purge removed the cause of this failure, because it may have quoted the text"
    )
    pasted_imports = project.jobs.filter(kind=Job.Kind.IMPORT, params__has_key=PASTED_TEXT_KEY)
    for job in pasted_imports.exclude(state__in=Job.ACTIVE):
        del job.params[PASTED_TEXT_KEY]
        job.save(update_fields=["params"])


def _withdraw(project: Project, versions: list[ModelVersion]) -> None:
    """The rows stay, so that no number is used twice. The latest sound version that is left goes live."""
    ids = [version.pk for version in versions]
    project.versions.filter(pk__in=ids).update(checkpoint="")
    left = usable_versions(project).order_by("-number")
    successor = next((version for version in left if version.verdict.get("passes", True)), None)
    Project.objects.filter(pk=project.pk, live_version__in=ids).update(live_version=successor, is_pinned=False)


def _delete_files(project: Project, purge: Purge, syntax_keys: set[str]) -> None:
    discard_downloads(project)
    for name in (*(release.file for release in purge.releases), *_unshared_files(purge, syntax_keys)):
        default_storage.delete(name)


def _unshared_files(purge: Purge, keys: set[str]) -> Iterator[str]:
    """Models and encodings are stored under a digest of their contents, so others may still need the same file."""
    for checkpoint in {version.checkpoint for version in purge.versions}:
        if not ModelVersion.objects.filter(checkpoint=checkpoint).exists():
            yield from checkpoints.files_of(checkpoint)
    shared = Document.objects.filter(syntax_key__in=keys).values_list("syntax_key", flat=True)
    yield from encodings.files_of(keys - set(shared))
