"""Choosing evaluation documents: at random, or because their texts are reserved."""

import random
from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from annotation.corpus.splits import FIXED_SPLITS, Membership, reserve_texts
from annotation.models import Census, Document, Import, Progress, Project, Split, Use, Visit
from annotation.models.documents import DocumentQuerySet
from annotation.models.splits import TrainedText
from pas_core.batching import chunks
from pas_core.errors import InputError
from pas_core.review.sampling import EVALUATION_MOST, draw_evaluation


def mark_reserved_documents(batch: Import, listed_names: Collection[str]) -> int:
    """Give each reserved text one evaluation document, and return the number that were marked.

    The candidates are the documents of the unpublished `batch`, and the older ones in `listed_names`.
    """
    same_text = {"project": batch.project, "text_key": OuterRef("text_key")}
    candidates = _filter_unseen(Document.objects.filter(project=batch.project, use=Use.CORPUS)).filter(
        Exists(batch.project.reserved_texts.filter(**same_text)),
        ~Exists(Document.objects.filter(is_evaluation=True, **same_text)),
    )
    # The caller holds the project's lock, so waiting for a document that someone is judging could deadlock.
    candidates = candidates.select_for_update(skip_locked=True, of=["self"]).order_by("pk")
    selections = [
        *(candidates.filter(name__in=names) for names in chunks(listed_names)),
        candidates.filter(batch=batch),
    ]
    ids_by_text: dict[str, int] = {}
    for selection in selections:
        for text_key, pk in selection.values_list("text_key", "pk"):
            ids_by_text.setdefault(text_key, pk)
    return sum(_mark(batch.project, ids) for ids in chunks(ids_by_text.values()))


def draw_from_import(batch: Import, splits: Mapping[str, str]) -> int:
    """Draw from the unpublished `batch`, and return the number drawn. `splits` has the corpus's own id lists.

    Documents that `mark_reserved_documents` has marked count toward the share.
    """
    project, documents = batch.project, batch.documents.order_by("pk")
    fixed_names = project.reserved_texts.filter(split__in=FIXED_SPLITS).values_list("document_name", flat=True)
    has_own_evaluation = bool(splits) and any(name in splits for name in fixed_names)
    candidates = _filter_unseen(documents).filter(is_evaluation=False).values_list("pk", "name")
    ids = [pk for pk, name in candidates.iterator() if not (has_own_evaluation and name in splits)]
    # Seeded by the contents, so that the same corpus gives the same draw on any site.
    rng = random.Random(documents.values_list("digest", flat=True).first())
    drawn = draw_evaluation(ids, Census.objects.of(project).total(), rng)
    return _mark(project, drawn[documents.filter(is_evaluation=True).count() :])


def draw_more_evaluation(project: Project, count: int) -> int:
    """For a project whose imports gave too few. Returns how many, since the untouched documents may run out."""
    if not 1 <= count <= EVALUATION_MOST:
        raise InputError(_("Draw 1 to %s documents at a time.") % EVALUATION_MOST)
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).get(pk=project.pk)  # a retrain claims its texts under this lock
        # A digest is as good as a random number, and gives the same draw on any site.
        candidates = _untouched(project).select_for_update(skip_locked=True, of=["self"]).order_by("digest")
        drawn = list(candidates.values_list("pk", flat=True)[:count])
        if not drawn:
            raise InputError(_("No document is left that nobody has touched. Import more, and then draw."))
        return _mark(project, drawn)


def _mark(project: Project, drawn: list[int]) -> int:
    documents = Document.objects.filter(pk__in=drawn)
    reserve_texts(project, (Membership(*row, Split.HELD_OUT) for row in documents.values_list("text_key", "name")))
    return documents.update(is_evaluation=True, is_blind=True, priority=0)


def _filter_unseen(documents: DocumentQuerySet) -> DocumentQuerySet:
    """Keep the fit documents that nobody has been served or has judged, and whose text no model was trained on."""
    trained = TrainedText.objects.filter(project=OuterRef("project"), text_key=OuterRef("text_key"))
    visits = Visit.objects.filter(document=OuterRef("pk"))
    return documents.fit().filter(~Exists(trained), ~Exists(visits), judged_at=None)


def _untouched(project: Project) -> DocumentQuerySet:
    """Return the unseen documents that have no labels and no copy."""
    documents = Document.objects.of(project)
    labelled = documents.filter(pk=OuterRef("pk")).labelled()
    copies = Document.objects.filter(project=project, text_key=OuterRef("text_key")).exclude(pk=OuterRef("pk"))
    return _filter_unseen(documents).filter(
        ~Exists(labelled), ~Exists(copies), progress=Progress.UNTOUCHED, is_evaluation=False
    )
