"""What an admin does to many documents at once."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.corpus.duplicates import keeping_repeats_marked
from annotation.learning.schedule import request_proposals
from annotation.lifecycle import BulkTransition, filter_eligible, lock_eligible
from annotation.models import Document, Project, Use
from annotation.models.documents import DocumentQuerySet
from annotation.team.assigning import assign, unassign
from annotation.team.doubling import make_double, make_single
from annotation.team.practice import invalidate_attempts
from pas_core.batching import chunks


class Action(models.TextChoices):
    ASSIGN = "assign", _("Assign to the people chosen")
    UNASSIGN = "unassign", _("Unassign")
    DOUBLE = "double", _("Annotate twice")
    SINGLE = "single", _("Annotate once")
    PRACTICE = "practice", _("Move to the practice set")
    EXCLUDE = "exclude", _("Exclude")
    INCLUDE = "include", _("Put back in the corpus")


def change_documents(project: Project, documents: DocumentQuerySet, action: Action, people: Sequence[User] = ()) -> int:
    """Returns how many were changed. Those that the action does not fit are passed over."""
    match action:
        case Action.ASSIGN:
            return assign(project, documents, people)
        case Action.UNASSIGN:
            return unassign(documents)
        case Action.DOUBLE:
            return make_double(project, documents)
        case Action.SINGLE:
            return make_single(documents)
        case Action.PRACTICE:
            return _move(documents, BulkTransition.PRACTICE, Use.PRACTICE)
        case Action.EXCLUDE:
            return _move(documents, BulkTransition.EXCLUDE, Use.EXCLUDED)
        case Action.INCLUDE:
            if changed := _move(documents, BulkTransition.INCLUDE, Use.CORPUS):
                request_proposals(project)
            return changed


def _move(documents: DocumentQuerySet, transition: BulkTransition, use: Use) -> int:
    changed = 0
    for chunk in chunks(list(filter_eligible(documents, transition).values_list("pk", flat=True))):
        with keeping_repeats_marked(chunk):
            locked_ids = lock_eligible(chunk, transition)
            changed += Document.objects.filter(pk__in=locked_ids).update(use=use, leased_to=None, leased_until=None)
            invalidate_attempts(locked_ids)
    return changed
