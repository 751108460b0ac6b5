"""Taking an import back."""

from collections.abc import Sequence
from functools import partial

from django.utils import timezone

from annotation.corpus.duplicates import keeping_repeats_marked
from annotation.lifecycle import BulkTransition, filter_eligible, lock_eligible
from annotation.models import Document, Import
from annotation.models.documents import DocumentQuerySet
from annotation.operations.conflicts import retry_on_deadlock
from pas_core.batching import chunks


def undo_import(batch: Import) -> tuple[int, int]:
    """Remove its documents, except those that people have worked on. Returns how many went and how many stay."""
    removed = _remove(batch.documents.all(), BulkTransition.UNDO_IMPORT)
    batch.undone_at = timezone.now()
    batch.save(update_fields=["undone_at"])
    return removed, batch.documents.count()


def discard_import(batch: Import) -> None:
    """One that was never published."""
    _remove(batch.documents.all(), BulkTransition.PURGE)
    batch.delete()


def _remove(documents: DocumentQuerySet, transition: BulkTransition) -> int:
    ids = list(filter_eligible(documents, transition).order_by("pk").values_list("pk", flat=True))
    return sum(retry_on_deadlock(partial(_remove_chunk, chunk, transition)) for chunk in chunks(ids))


def _remove_chunk(ids: Sequence[int], transition: BulkTransition) -> int:
    """Check the rule again under the locks, because users may have worked on some of `ids` since."""
    with keeping_repeats_marked(ids):
        eligible = Document.objects.filter(pk__in=lock_eligible(ids, transition))
        return eligible.delete()[1].get(Document._meta.label, 0)
