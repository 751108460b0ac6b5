"""The reviewers' queue: documents that two people have finished, and that someone has yet to settle."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotation.document_loader import load_document_state
from annotation.models import Document, Progress, Project, Queue, Reading, Visit
from annotation.models.documents import DocumentQuerySet
from annotation.review.leases import held_by, is_free, lease, renew_lease, wanted
from annotation.review.queue import Item, Why


def disputed(project: Project) -> DocumentQuerySet:
    return Document.objects.of(project).filter(progress=Progress.DISPUTED)


def lease_next_dispute(project: Project, reviewer: User, holding: Collection[int] = ()) -> Item | None:
    """The oldest first, and last of all those that the reviewer annotated too."""
    now = timezone.now()
    documents = wanted(disputed(project), reviewer, holding, Queue.ADJUDICATION).order_by("judged_at", "id")
    leases = Document.objects.filter(held_by(reviewer, now), project=project)
    for document in documents.among(leases.values("pk")).order_by("judged_at")[:1]:
        renew_lease(document, reviewer)
        return Item(load_document_state(document), Why.DISPUTE, {})
    free, own = documents.filter(is_free(now)), Reading.objects.filter(document=OuterRef("pk"), annotator=reviewer)
    for pool in (free.exclude(Exists(own)), free):
        while candidate := pool.first():
            if lease(Visit(document=candidate, annotator=reviewer, phrases=[], queue=Queue.ADJUDICATION)):
                return Item(load_document_state(candidate), Why.DISPUTE, {})
    return None
