"""Giving documents to people. The queue then serves them to those people first, and to nobody else."""

from collections.abc import Iterator, Sequence
from itertools import combinations, cycle

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from annotation.accounts.access import get_role, lock_users
from annotation.lifecycle import BulkTransition, filter_eligible, lock_eligible
from annotation.models import Document, Project, Reading, Stage, Visit
from annotation.models.documents import DocumentQuerySet
from annotation.models.status import READERS
from annotation.review.finishing import update_completeness
from annotation.review.leases import revoke_leases
from annotation.team.readings import recount_readers
from pas_core.batching import chunks
from pas_core.errors import InputError


def assign(project: Project, documents: DocumentQuerySet, people: Sequence[User]) -> int:
    """Deal the unfinished ones out in turn. A double one gets two people, and keeps a reader who has begun."""
    people = list(dict.fromkeys(people))
    if not people:
        raise InputError(_("Choose at least one person to assign them to."))
    _validate_members(project, people)
    unfinished = filter_eligible(documents, BulkTransition.ASSIGN).order_by("name")
    single = list(unfinished.filter(stage=Stage.SINGLE).values_list("pk", flat=True))
    double = list(unfinished.filter(stage=Stage.SEALED).values_list("pk", flat=True))
    single_count = sum(
        _set_assignee(project, chunk, person)
        for turn, person in enumerate(people)
        for chunk in chunks(single[turn :: len(people)])
    )
    # Every pair comes up as often, so that agreement can be told for each.
    pairs = cycle(list(combinations(people, READERS)) or [tuple(people)])
    return single_count + sum(_seat(project, chunk, people, pairs) for chunk in chunks(double))


def unassign(documents: DocumentQuerySet, person: User | None = None) -> int:
    """Back to the common queue. A reading that is not finished gives up its place, and no longer counts."""
    readings = Reading.objects.filter(layer_flags=0, **({"annotator": person} if person else {}))
    assignment = Q(assignee=person) if person else Q(assignee__isnull=False)
    affected = documents.filter(assignment | Q(stage=Stage.SEALED, pk__in=readings.values("document")))
    changed_count = 0
    for chunk in chunks(list(affected.order_by("pk").values_list("pk", flat=True))):
        with transaction.atomic():
            locked = Document.objects.filter(pk__in=lock_eligible(chunk, BulkTransition.UNASSIGN))
            released = readings.filter(document__in=locked.filter(stage=Stage.SEALED))
            released_ids = set(released.values_list("document", flat=True))
            changed_count += len(released_ids) + locked.filter(assignment).update(assignee=None)
            released.delete()
            recount_readers(released_ids)
            # A finished reading that an undone revert could not restore may fit now.
            for document in locked.filter(pk__in=released_ids, judged_at__isnull=False).select_related("project"):
                update_completeness(document)
    return changed_count


def _validate_members(project: Project, users: Sequence[User]) -> None:
    if outsiders := [user.username for user in users if get_role(user, project.pk) is None]:
        raise InputError(_("Not in the project: %s.") % ", ".join(outsiders))


def _set_assignee(project: Project, document_ids: list[int], user: User) -> int:
    with transaction.atomic():
        _validate_members(project, lock_users([user.pk]))
        documents = Document.objects.filter(
            pk__in=lock_eligible(document_ids, BulkTransition.ASSIGN), stage=Stage.SINGLE
        )
        revoke_leases(documents.exclude(leased_to=user))
        Visit.objects.filter(document__in=documents, annotator=user).update(skipped=False)
        return documents.update(assignee=user)


def _seat(project: Project, ids: list[int], users: Sequence[User], pairs: Iterator[tuple[User, ...]]) -> int:
    with transaction.atomic():
        _validate_members(project, lock_users([user.pk for user in users]))
        sealed = Document.objects.filter(pk__in=lock_eligible(ids, BulkTransition.ASSIGN), stage=Stage.SEALED)
        readers: dict[int, list[int]] = {pk: [] for pk in sealed.order_by("name").values_list("pk", flat=True)}
        readings = Reading.objects.filter(document__in=readers)
        readings.unstarted().delete()
        for pk, annotator in readings.values_list("document", "annotator"):
            readers[pk].append(annotator)
        new = [
            Reading(document_id=pk, annotator=person)
            for pk, there in readers.items()
            for person in [each for each in next(pairs) if each.pk not in there][: READERS - len(there)]
        ]
        Reading.objects.bulk_create(new)
        recount_readers(readers)
        revoke_leases(sealed.filter(readers=READERS))
        is_reader = Exists(Reading.objects.filter(document=OuterRef("document"), annotator=OuterRef("annotator")))
        Visit.objects.filter(is_reader, document__in=readers).update(skipped=False)
    return len({reading.document_id for reading in new})
