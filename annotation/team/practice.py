"""The practice set: complete documents, taken out of the corpus, that anyone can annotate afresh and compare."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, F, QuerySet, Sum
from django.db.models.lookups import GreaterThan
from django.utils.translation import gettext as _

from annotation.document_loader import load_document_state
from annotation.lifecycle import lock_document
from annotation.models import Attempt, Document, Project, Role, Use
from annotation.models.documents import DocumentQuerySet
from annotation.state import DocumentState, PrivateState
from pas_core.document import Phrase
from pas_core.errors import InputError
from pas_core.relations import Layer, layer_of
from pas_core.review.agreement import Pair, Tally, f1
from pas_core.slots import Labels, Targets


class Difference(NamedTuple):
    phrase: Phrase
    context: tuple[str, str, str]  # its sentence: before the phrase, the phrase, and after it
    relation: str
    given: Targets
    known: Targets


def practice_set(project: Project) -> DocumentQuerySet:
    return Document.objects.all_of(project).filter(use=Use.PRACTICE)


def get_scorable_documents(project: Project) -> DocumentQuerySet:
    """Return the practice set, without documents whose known answers a revert has made incomplete."""
    return practice_set(project).filter(GreaterThan(F("complete_flags").bitand(F("layer_flags")), 0))


def left_for(project: Project, user: User) -> DocumentQuerySet:
    return get_scorable_documents(project).exclude(attempts__annotator=user)


def attempts_seen_by(user: User, project: Project) -> QuerySet[Attempt]:
    """Return attempts with current scores. An attempt shows the answers, so annotators see only their own."""
    attempts = Attempt.objects.filter(document__in=practice_set(project)).select_related("annotator", "document")
    attempts = attempts.filter(GreaterThan(F("layer_flags").bitand(F("document__complete_flags")), 0))
    if not project.grants(user, Role.REVIEWER):
        attempts = attempts.filter(annotator=user)
    for attempt in attempts.filter(is_stale=True):
        with transaction.atomic():
            lock_document(attempt.document)
            _save_score(attempt)
    return attempts


def invalidate_attempts(document_ids: Sequence[int]) -> None:
    """Mark the scores for recomputation, because the known answers may have changed. Lock the documents first."""
    Attempt.objects.filter(document__in=document_ids).update(is_stale=True)


def scores_by_person(attempts: QuerySet[Attempt]) -> list[dict[str, Any]]:
    sums = attempts.values_list("annotator__username").annotate(Count("pk"), Sum("matched"), Sum("arguments"))
    return [
        {"name": name, "documents": count, "f1": f1(matched, arguments)}
        for name, count, matched, arguments in sums.order_by("annotator__username")
    ]


def score_attempt(document: Document, annotator: User, layers: Layer) -> None:
    """Only in the layers where the answers are known."""
    if not layers & document.complete:
        raise InputError(_("The answers of this practice document are not known in these layers."))
    _save_score(Attempt(document=document, annotator=annotator, layer_flags=(layers & document.complete).value))


def _save_score(attempt: Attempt) -> None:
    tally = Tally.of(_pair(load_document_state(attempt.document), attempt))
    attempt.matched, attempt.arguments, attempt.is_stale = tally.matched.total(), tally.arguments.total(), False
    attempt.save()


def differences_of(attempt: Attempt) -> list[Difference]:
    known = load_document_state(attempt.document)
    pair = _pair(known, attempt)
    return [
        Difference(known.parsed.phrases[key[0]], known.context(key[0]), key[1], *pair.values(key))
        for key in pair.differences()
    ]


def _pair(known: DocumentState, attempt: Attempt) -> Pair:
    """Where coreference is not practised, the known links say which mentions are of one entity."""
    layers = Layer(attempt.layer_flags) & known.complete
    unasked = {key: targets for key, targets in known.labels.slots.items() if layer_of(key[1]) not in layers}
    given = PrivateState(known.source, attempt.annotator).labels.slots
    return Pair(Labels({**given, **unasked}), known.labels, layers)
