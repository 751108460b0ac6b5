"""Choosing the documents that two people annotate."""

from django.db import transaction

from annotation.lifecycle import BulkTransition, filter_eligible, lock_eligible
from annotation.models import Census, Document, Project, Reading, Stage
from annotation.models.documents import DocumentQuerySet
from annotation.review.finishing import update_completeness
from annotation.team.readings import recount_readers
from pas_core.batching import chunks
from pas_core.review.sampling import is_due


def draw_doubles(project: Project, may_undraw: bool = False) -> None:
    """Bring the double documents up to the project's share of those that did not come complete, or down to it."""
    documents = Document.objects.of(project).fit()
    to_annotate = documents.incomplete_in(project.layers) | documents.exclude(judged_at=None)
    doubles = documents.exclude(stage=Stage.SINGLE)
    lacking = (to_annotate.count() * project.double_share + 50) // 100 - doubles.count()
    # A digest is as good as a random number, and gives the same draw on any site.
    if lacking > 0:
        make_double(project, documents.order_by("digest"), lacking)
    elif may_undraw:
        spare = doubles.filter(judged_at=None, readers=0).order_by("-digest").values_list("pk", flat=True)
        for chunk in chunks(list(spare[:-lacking])):
            with transaction.atomic():
                locked_ids = lock_eligible(chunk, BulkTransition.SINGLE)
                _unseal(Document.objects.filter(pk__in=locked_ids, judged_at=None, readers=0))


def make_double(project: Project, documents: DocumentQuerySet, most: int | None = None) -> int:
    """Seal the documents that nobody has begun, and return their count. A lease holder becomes one of the readers."""
    ids = list(filter_eligible(documents, BulkTransition.DOUBLE).values_list("pk", flat=True)[:most])
    before = Census.objects.of(project).exclude(stage=Stage.SINGLE).total()
    unaided = {pk for number, pk in enumerate(ids, before) if is_due(number, project.unaided_share)}
    changed = 0
    for chunk in chunks(ids):
        with transaction.atomic():
            locked_ids = lock_eligible(chunk, BulkTransition.DOUBLE)
            locked = Document.objects.filter(pk__in=locked_ids)
            assignments = locked.exclude(assignee=None).values_list("pk", "assignee")
            Reading.objects.bulk_create(Reading(document_id=pk, annotator_id=assignee) for pk, assignee in assignments)
            changed += locked.update(stage=Stage.SEALED, assignee=None)
            # An audit has been drawn as blind or not already.
            locked.filter(pk__in=unaided.intersection(locked_ids), is_evaluation=False).update(is_blind=True)
            recount_readers(locked_ids)
    return changed


def make_single(documents: DocumentQuerySet) -> int:
    """Only where at most one person has begun. Their work then stands like any other."""
    changed = 0
    for chunk in chunks(list(filter_eligible(documents, BulkTransition.SINGLE).values_list("pk", flat=True))):
        with transaction.atomic():
            sealed = Document.objects.filter(pk__in=lock_eligible(chunk, BulkTransition.SINGLE), stage=Stage.SEALED)
            changed += _unseal(sealed.filter(judged_at=None))
            for document in sealed.select_related("project"):
                workers = document.judgements.values("annotator").union(document.completions.values("annotator"))
                if workers.count() <= 1:
                    changed += _unseal(Document.objects.filter(pk=document.pk))
                    document.stage = Stage.SINGLE
                    update_completeness(document)
    return changed


def _unseal(documents: DocumentQuerySet) -> int:
    Reading.objects.filter(document__in=documents).delete()
    documents.filter(is_evaluation=False).update(is_blind=False)
    return documents.update(stage=Stage.SINGLE, readers=0)
