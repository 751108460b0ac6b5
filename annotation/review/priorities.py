"""How much a document is worth reviewing, which is its place in the queue."""

from collections.abc import Iterable

from django.db import connection

from annotation.document_loader import load_document_state
from annotation.models import Document, Project
from annotation.state import DocumentState
from pas_core.proposals import Proposals
from pas_core.review.selection import Review, plan_review


def review_of(state: DocumentState, project: Project, proposals: Proposals | None = None) -> Review:
    """Plan the review of `proposals`, which default to the stored ones."""
    if proposals is None:
        proposals = state.proposals
    return plan_review(proposals, state.labels, project.layers, state.document.phrases, project.bar)


def priority_of(state: DocumentState, project: Project, proposals: Proposals | None = None) -> float:
    document = state.document
    if document.is_evaluation or document.unfit_reason or project.layers in document.complete:
        return 0.0
    return review_of(state, project, proposals).priority


def reprioritise(document: Document) -> DocumentState:
    state = load_document_state(document)
    Document.objects.filter(pk=document.pk).update(priority=priority_of(state, document.project))
    return state


def save_priorities(states: Iterable[DocumentState]) -> None:
    """In plain SQL, because `bulk_update` spends longer on building its query than the database on running it."""
    rows = [(state.document.priority, state.document.pk) for state in states]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {Document._meta.db_table} SET priority = %s WHERE id = %s", rows)
