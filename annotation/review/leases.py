"""Who holds a document. A lease is two columns of the document, and it expires by a condition in the query."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.models import Document, Project, Queue, Stage, Use, Visit
from annotation.models.documents import DocumentQuerySet
from annotation.review.priorities import reprioritise

LEASE = timedelta(minutes=30)


def held_by(annotator: User, now: datetime) -> Q:
    return Q(leased_to=annotator, leased_until__gt=now)


def held_by_others(annotator: User) -> Q:
    return Q(leased_until__gt=timezone.now()) & ~Q(leased_to=annotator)


def is_free(now: datetime) -> Q:
    return Q(leased_until=None) | Q(leased_until__lte=now)


def wanted(documents: DocumentQuerySet, annotator: User, holding: Collection[int], queue: Queue) -> DocumentQuerySet:
    """Without those that the annotator's page is `holding` already, and those that they skipped."""
    skipped = skipped_visits(annotator, queue).values("document")
    # SQLite raises OverflowError for a larger integer in an IN list.
    holding_ids = [pk for pk in holding if abs(pk) <= BigIntegerField.MAX_BIGINT]
    return documents.exclude(pk__in=holding_ids).exclude(pk__in=skipped)


def skipped_visits(annotator: User, queue: Queue) -> QuerySet[Visit]:
    return Visit.objects.filter(annotator=annotator, queue=queue, skipped=True)


def lease(visit: Visit) -> bool:
    """Lease the visit's document and save the visit.

    Return False if the document was leased, excluded or assigned since `visit.document` was read.
    """
    document = visit.document
    has_no_new_assignee = Q(assignee=None) | Q(assignee=document.assignee_id)
    with transaction.atomic():
        now = timezone.now()
        available = Document.objects.filter(is_free(now), has_no_new_assignee, pk=document.pk, use=Use.CORPUS)
        if not available.update(leased_to=visit.annotator_id, leased_until=now + LEASE):
            return False
        document.leased_to_id = visit.annotator_id
        document.leased_until = now + LEASE
        visit.save()
    return True


def renew_lease(document: Document, annotator: User) -> None:
    Document.objects.filter(pk=document.pk, leased_to=annotator).update(leased_until=timezone.now() + LEASE)


def end_lease(document: Document, annotator: User) -> bool:
    return bool(Document.objects.filter(pk=document.pk, leased_to=annotator).update(leased_to=None, leased_until=None))


def revoke_leases(documents: DocumentQuerySet) -> None:
    documents.exclude(leased_to=None).update(leased_to=None, leased_until=None)


def release(document: Document, annotator: User) -> None:
    """The annotator has moved on. If they passed over some of its work, that goes to someone else."""
    with transaction.atomic():
        has_place = document.stage == Stage.SEALED and document.readings.filter(annotator=annotator).exists()
        if not (end_lease(document, annotator) or has_place):
            return
        state = reprioritise(document)
        if visit := Visit.last_of(document, annotator):
            if visit.queue == Queue.MISTAKES:
                visit.skipped = document.suspects.filter(phrase__in=visit.phrases, checked_by=None).exists()
            elif has_place and visit.phrases:  # it was doubled after it was served: serve it again, in full
                visit.phrases = []
            else:
                is_done = visit.phrases and {phrase for phrase, _ in state.labels.slots} >= {*visit.phrases}
                visit.skipped = document.project.layers not in state.seen_by(annotator).complete and not is_done
            visit.save(update_fields=["skipped", "phrases"])


def serve_skipped_again(project: Project, annotator: User) -> None:
    in_project = Exists(Document.objects.filter(pk=OuterRef("document"), project=project))
    Visit.objects.filter(in_project, annotator=annotator, skipped=True).update(skipped=False)
