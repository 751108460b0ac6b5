"""The review queue: which document an annotator gets next, and what they are asked to do in it."""

from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotation.document_loader import load_document_states
from annotation.models import Document, Pool, Progress, Project, Queue, Reading, Stage, Suspect, Visit
from annotation.models.documents import DocumentQuerySet
from annotation.review.leases import held_by, held_by_others, is_free, lease, renew_lease, wanted
from annotation.review.priorities import review_of
from annotation.state import DocumentState
from pas_core.review.sampling import Status, is_audit_due, is_due


class Why(StrEnum):
    DOUBT = "doubt"  # the model doubts these predicates
    MOSTLY = "mostly"  # it doubts so many that the whole document is to be finished
    REST = "rest"  # nothing doubtful is left, and these are the other predicates
    EVALUATION = "evaluation"  # an audit: drawn at random, to be judged in full and finished
    BLIND = "blind"  # the same, with no proposal shown
    WHOLE = "whole"  # no proposal waits, or there are none yet: read it through and finish it
    MISTAKE = "mistake"  # see annotation.review.mistakes
    ASSIGNED = "assigned"  # an admin has given it to this annotator, to be finished
    DOUBLE = "double"  # two people finish it, each on their own
    DISPUTE = "dispute"  # the two have finished, and a reviewer decides where they differ
    PRACTICE = "practice"


class Item(NamedTuple):
    state: DocumentState
    why: Why
    doubts: dict[int, float]  # the phrases to review; empty when it is the whole document
    suspects: tuple[Suspect, ...] = ()


def waiting_for(project: Project, annotator: User) -> DocumentQuerySet:
    """Return the unfinished documents that `annotator` may work on.

    This excludes documents assigned to other users, sealed documents with two other readers, and sealed documents
    whose reading `annotator` has finished.
    """
    own = Reading.objects.filter(document=OuterRef("pk"), annotator=annotator)
    documents = Document.objects.filter(project=project, batch__published=True).waiting()
    documents = documents.filter(Q(assignee=None) | Q(assignee=annotator), ~Q(pool=Pool.SEATED) | Exists(own))
    return documents.exclude(Q(stage=Stage.SEALED) & Exists(own.filter(layer_flags__gt=0)))


def lease_next(project: Project, annotator: User, holding: Collection[int] = ()) -> Item | None:
    """Lease and return the annotator's next document, except the ids in `holding`, which their page already has.

    The order is: a document that is still leased to them, so that a reload returns the same work; a sealed document
    whose reading they have started; and then the unleased documents of `_iterate_pools`.
    """
    while True:  # repeats if another request leases, assigns or deletes the selected document first
        turn, single_turn = _get_turns(project, annotator)
        candidates = wanted(waiting_for(project, annotator), annotator, holding, Queue.REVIEW)
        leased_id = _get_first_id(candidates.filter(held_by(annotator, timezone.now())).order_by("leased_until"))
        started_id = None if leased_id else _find_started_reading(candidates, annotator)
        document_id = leased_id or started_id or _find_unleased(project, annotator, holding, turn, single_turn)
        if document_id is None:
            return None
        state = next(load_document_states([document_id]), None)
        if state is None or state.document.assignee_id not in (None, annotator.pk):
            continue
        document = state.document
        document.project = project
        item = item_for(state, project)
        visit = Visit(
            document=document,
            annotator=annotator,
            phrases=list(item.doubts),
            turn=turn + 1,
            single_turn=single_turn + (document.stage == Stage.SINGLE),
        )
        if leased_id:
            renew_lease(document, annotator)
        elif started_id:  # it needs no lease, so its two readers can work at the same time
            if not Visit.last_of(document, annotator):
                visit.save()
        elif not lease(visit):
            continue
        return item


def next_by_name(project: Project, annotator: User, after: int, holding: Collection[int]) -> Document | None:
    """Return the first unfinished document whose name follows that of the document with id `after`."""
    previous_name = Document.objects.filter(project=project, pk=after).values("name")
    following = waiting_for(project, annotator).of(project).filter(name__gt=previous_name).order_by("name")
    following = following.exclude(held_by_others(annotator)).exclude(pk__in=holding)
    # One query for each value, because the index orders by name only within one value of `progress`.
    first_ids = [
        document.pk
        for progress in (Progress.UNTOUCHED, Progress.STARTED)
        for document in following.filter(progress=progress)[:1]
    ]
    return Document.objects.filter(pk__in=first_ids).order_by("name").first()


def item_for(state: DocumentState, project: Project) -> Item:
    if state.document.stage == Stage.SEALED:
        return Item(state, Why.DOUBLE, {})
    if state.document.is_evaluation:
        return Item(state, Why.BLIND if state.document.is_blind else Why.EVALUATION, {})
    if state.document.assignee_id:
        return Item(state, Why.ASSIGNED, {})
    review = review_of(state, project)
    if review.is_whole:
        return Item(state, Why.MOSTLY, {})
    return Item(state, Why.WHOLE if not review.doubts else Why.DOUBT if review.clears_bar else Why.REST, review.doubts)


def _get_turns(project: Project, annotator: User) -> tuple[int, int]:
    """Return the `turn` and `single_turn` of the annotator's last visit from the project's review queue."""
    is_in_project = Exists(Document.objects.filter(pk=OuterRef("document"), project=project))
    visits = Visit.objects.filter(is_in_project, annotator=annotator, queue=Queue.REVIEW)
    return visits.order_by("-id").values_list("turn", "single_turn").first() or (0, 0)


def _find_started_reading(candidates: DocumentQuerySet, annotator: User) -> int | None:
    """Return the id of the document among `candidates` with the annotator's oldest unfinished reading."""
    is_candidate = Exists(candidates.filter(pk=OuterRef("document")))
    readings = Reading.objects.filter(is_candidate, annotator=annotator, layer_flags=0)
    return readings.order_by("id").values_list("document", flat=True).first()


def _find_unleased(
    project: Project, annotator: User, holding: Collection[int], turn: int, single_turn: int
) -> int | None:
    """Return the id of the first document of the first pool that is not empty."""
    unleased = Document.objects.filter(is_free(timezone.now()), project=project, batch__published=True)
    candidates = wanted(unleased, annotator, holding, Queue.REVIEW)
    for pool in _iterate_pools(project, turn, single_turn):
        if document_id := _get_first_id(_filter_pool(candidates, pool, annotator)):
            return document_id
    return None


def _iterate_pools(project: Project, turn: int, single_turn: int) -> Iterator[Pool]:
    """Yield the pools in priority order. Audits and new double annotation move ahead when their turn is due."""
    yield Pool.ASSIGNED
    yield Pool.BEGUN
    is_double_due = is_due(turn, project.double_share)
    if is_double_due:
        yield Pool.DOUBLE
    # `single_turn` does not count double annotation, which could otherwise take every audit's turn.
    if is_audit_due(single_turn) or _needs_audits(project):
        yield from (Pool.AUDIT, Pool.DOUBT)
    else:
        yield from (Pool.DOUBT, Pool.AUDIT)
    if not is_double_due:
        yield Pool.DOUBLE


def _filter_pool(documents: DocumentQuerySet, pool: Pool, annotator: User) -> DocumentQuerySet:
    """Return the `documents` in `pool` that `annotator` may get, in serving order. Digest order is pseudo-random."""
    documents = documents.filter(pool=pool)
    match pool:
        case Pool.ASSIGNED:
            return documents.filter(assignee=annotator).order_by("name")
        case Pool.BEGUN | Pool.DOUBLE:
            is_reader = Exists(Reading.objects.filter(document=OuterRef("pk"), annotator=annotator))
            return documents.exclude(is_reader).order_by("digest")
        case Pool.AUDIT:
            return documents.order_by("digest")
        case _:
            return documents.order_by("-priority", "id")


def _needs_audits(project: Project) -> bool:
    latest_status = project.measurements.order_by("-id").values_list("figures__status", flat=True).first()
    return latest_status == Status.AUDITS_NEEDED


def _get_first_id(documents: DocumentQuerySet) -> int | None:
    return documents.values_list("pk", flat=True).first()
