"""The four queues behind one door."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied

from annotation.document_loader import load_document_state
from annotation.models import Document, Project, Queue, Role
from annotation.models.documents import DocumentQuerySet
from annotation.review import queue
from annotation.review.mistakes import checkable, lease_next_mistake
from annotation.team import adjudication, practice


def serve(project: Project, user: User, name: Queue, holding: Collection[int] = ()) -> queue.Item | None:
    """The user's next document in this queue, apart from those that they are `holding` already."""
    match name:
        case Queue.REVIEW:
            return queue.lease_next(project, user, holding)
        case Queue.MISTAKES:
            return lease_next_mistake(project, user, holding)
        case Queue.ADJUDICATION:
            if not project.grants(user, Role.REVIEWER):
                raise PermissionDenied
            return adjudication.lease_next_dispute(project, user, holding)
        case Queue.PRACTICE:
            # Everyone does the same ones, so none is leased.
            document = practice.left_for(project, user).exclude(pk__in=holding).order_by("name").first()
            return queue.Item(load_document_state(document), queue.Why.PRACTICE, {}) if document else None


def left_in(project: Project, user: User, name: Queue) -> DocumentQuerySet:
    """With those that the user has skipped, and those that others hold for now."""
    match name:
        case Queue.REVIEW:
            return queue.waiting_for(project, user)
        case Queue.MISTAKES:
            return checkable(Document.objects.of(project)).filter(open_suspects__gt=0)
        case Queue.ADJUDICATION:
            return adjudication.disputed(project)
        case Queue.PRACTICE:
            return practice.left_for(project, user)
