"""The second queue: likely mistakes in finished and imported work."""

from collections.abc import Collection, Iterable
from typing import TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.document_loader import load_document_state
from annotation.lifecycle import Transition, authorize_write, lock_document
from annotation.models import Census, Document, Project, Queue, Stage, Suspect, Use, Visit
from annotation.models.documents import DocumentQuerySet
from annotation.models.status import StatusQuerySet
from annotation.review.leases import held_by, is_free, lease, renew_lease, wanted
from annotation.review.queue import Item, Why
from annotation.state import DocumentState
from annotation.syntax.earlier import phrase_now
from pas_core.review.mistakes import shown_with
from pas_core.slots import targets_to_json

Rows = TypeVar("Rows", bound=StatusQuerySet)  # type: ignore[type-arg]


def checkable(documents: Rows) -> Rows:
    """Not those that were annotated twice, which only a reviewer may change."""
    return documents.fit().filter(use=Use.CORPUS, stage=Stage.SINGLE)


def open_suspects(project: Project, documents: DocumentQuerySet | None = None) -> QuerySet[Suspect]:
    """The likeliest first."""
    among = checkable(Document.objects.all() if documents is None else documents).filter(pk=OuterRef("document"))
    return project.suspects.filter(Exists(among), checked_by=None).order_by("-suspicion", "id")


def count_open_suspects(project: Project) -> int:
    return checkable(Census.objects.of(project)).total("open_suspects")


def lease_next_mistake(project: Project, annotator: User, holding: Collection[int] = ()) -> Item | None:
    """The document with the likeliest mistake. A slot that has changed since it was suspected is dropped."""
    documents = wanted(Document.objects.all(), annotator, holding, Queue.MISTAKES)
    while True:
        now = timezone.now()
        own = checkable(documents.filter(held_by(annotator, now), project=project, open_suspects__gt=0))
        if not (document := (held := next(iter(own[:1]), None))):
            if not (first := open_suspects(project, documents.filter(is_free(now))).first()):
                return None
            document = first.document
        if not (shown := _to_show(state := load_document_state(document))):
            continue
        item = Item(state, Why.MISTAKE, dict.fromkeys(sorted(suspect.phrase for suspect in shown), 1.0), shown)
        if held:
            renew_lease(document, annotator)
        if held or lease(Visit(document=document, annotator=annotator, phrases=[*item.doubts], queue=Queue.MISTAKES)):
            return item


def mark_checked(document: Document, annotator: User, phrase: int, syntax: int | None = None) -> None:
    """Someone has looked at the phrase's slots, and what they hold now is meant."""
    with transaction.atomic():
        lock_document(document)
        authorize_write(document, annotator, Transition.CHECK_SUSPECTS)
        suspects = document.suspects.filter(phrase=phrase_now(document, phrase, syntax), checked_by=None)
        suspects.update(checked_by=annotator)
        recount_suspects([document.pk])


def recount_suspects(documents: Iterable[int]) -> None:
    Document.objects.filter(pk__in=documents).recount("open_suspects", Suspect.objects.filter(checked_by=None))


def _to_show(state: DocumentState) -> tuple[Suspect, ...]:
    """Nothing if any had to be dropped, because another document may then come first."""
    found = list(state.document.suspects.filter(checked_by=None).order_by("-suspicion", "id"))
    changed = [suspect.pk for suspect in found if not _still_stands(suspect, state)]
    if changed or not found:
        with transaction.atomic():
            lock_document(state.document)
            Suspect.objects.filter(pk__in=changed).delete()
            recount_suspects([state.document.pk])
        return ()
    return tuple(suspect for suspect in found if shown_with(found[0].suspicion, suspect.suspicion))


def _still_stands(suspect: Suspect, state: DocumentState) -> bool:
    targets = state.labels.get(*suspect.slot)
    return targets is not None and targets_to_json(targets) == suspect.value
