"""Documents that read the same under different ids."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery

from annotation.corpus.report import LISTED
from annotation.models import Document, Import, Use
from annotation.models.documents import DocumentQuerySet


def mark_repeats(documents: DocumentQuerySet) -> None:
    """A repeat has the text of an earlier document that is not excluded, so excluding them all leaves one of each."""
    documents.filter(Exists(_earlier()), is_repeat=False).update(is_repeat=True)
    documents.filter(~Exists(_earlier()), is_repeat=True).update(is_repeat=False)


@contextmanager
def keeping_repeats_marked(ids: Sequence[int]) -> Iterator[None]:
    """A transaction in which these documents of one project may be removed, excluded or put back."""
    with transaction.atomic():
        keys = dict(Document.objects.filter(pk__in=ids).values_list("text_key", "project"))
        yield
        mark_repeats(Document.objects.filter(project__in=set(keys.values()), text_key__in=keys))


def duplicates_in(batch: Import) -> tuple[int, list[tuple[str, str]]]:
    """How many of its documents are repeats, and the first few of those, each with its original."""
    found = Document.objects.filter(batch=batch, is_repeat=True)
    original = Subquery(_earlier().order_by("pk").values("name")[:1])
    return found.count(), list(found.order_by("pk").values_list("name", original)[:LISTED])


def _earlier() -> DocumentQuerySet:
    same = Document.objects.filter(project=OuterRef("project"), text_key=OuterRef("text_key"), pk__lt=OuterRef("pk"))
    return same.exclude(use=Use.EXCLUDED)
