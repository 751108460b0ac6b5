"""Asking for model work. The worker does it."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from annotation import jobs
from annotation.job_payloads import CheckPayload, ComparePayload, ProposePayload, TrainPayload
from annotation.models import Document, Job, Judgement, Line, Project, Stage
from pas_core.errors import InputError


def request_proposals(project: Project) -> Job:
    return jobs.enqueue(project, ProposePayload())


def request_retrain(project: Project, user: User | None = None) -> Job:
    with transaction.atomic():
        restart_count(project)
        return jobs.enqueue(project, TrainPayload(), user)


def request_comparison(project: Project, numbers: list[int], user: User) -> Job:
    if len(numbers) != 2 or project.versions.filter(number__in=numbers).exclude(checkpoint="").count() != 2:
        raise InputError(_("Choose two different versions to compare."))
    return jobs.enqueue(project, ComparePayload(tuple(sorted(numbers))), user)


def request_check(project: Project, user: User) -> Job:
    return jobs.enqueue(project, CheckPayload(), user)


def restart_count(project: Project) -> None:
    project.retrain_mark = last_judgement(project)
    project.save(update_fields=["retrain_mark"])


def last_judgement(project: Project) -> int:
    return project.judgements.order_by("pk").values_list("pk", flat=True).last() or 0


def new_judgements(project: Project) -> int:
    is_sealed = Exists(Document.objects.filter(pk=OuterRef("document"), stage=Stage.SEALED))
    judgements = Judgement.objects.filter(~is_sealed, project=project, pk__gt=project.retrain_mark)
    return judgements.exclude(line=Line.PRACTICE).count()


def retrain_if_due(project: Project, last: int) -> None:
    """There cannot be more new judgements than ids up to the `last`, which mostly spares the count."""
    if 0 < project.retrain_every <= last - project.retrain_mark and new_judgements(project) >= project.retrain_every:
        request_retrain(project)
