"""Setting aside what one person did in a span of time, and putting it back."""

from datetime import UTC, datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import GreaterThan
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation import jobs
from annotation.accounts.access import lock_users
from annotation.job_payloads import RevertPayload
from annotation.lifecycle import BulkTransition, lock_eligible
from annotation.models import Completion, Document, Job, Judgement, Line, Project, Reading, Revert, Stage
from annotation.models.documents import DocumentQuerySet
from annotation.models.judgements import reverted_at
from annotation.review.finishing import update_completeness
from pas_core.batching import chunks
from pas_core.errors import InputError

EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)  # the year 1 in another time zone is no time in UTC
LISTED = 10
BATCH = 20  # documents in a transaction, so that annotators never wait long


def people_with_work(project: Project) -> QuerySet[User]:
    """The site's admin can work in a project without being a member."""
    has_worked = Exists(project.activity.filter(annotator=OuterRef("pk")))
    return User.objects.filter(Q(pk__in=project.memberships.values("user")) | has_worked)


def plan_revert(project: Project, annotator: User, since: datetime, until: datetime | None, admin: User) -> Revert:
    """Unsaved, with the counts of what it would cover. It never reaches into the future."""
    since, until = max(since, EARLIEST), min(until or timezone.now(), timezone.now())
    if since > until:
        raise InputError(_("The span has to begin in the past, and before it ends."))
    revert = Revert(project=project, annotator=annotator, since=since, until=until, created_by=admin)
    revert.judgements, revert.documents = _judgements(revert).count(), _documents(revert).count()
    if not revert.documents:
        raise InputError(_("%s judged and finished nothing in that span.") % annotator.username)
    return revert


def reach_of(revert: Revert) -> tuple[list[str], int]:
    """The first of its documents by name, and how many of them all are complete because someone finished them."""
    documents = _documents(revert)
    finished = documents.complete().filter(Exists(Completion.objects.filter(document=OuterRef("pk"))))
    return list(documents.order_by("name").values_list("name", flat=True)[:LISTED]), finished.count()


def revert_work(revert: Revert) -> Job:
    """Save `revert`, unless reverts in force cover all of its work already, as they do after a repeated request."""
    with transaction.atomic():
        lock_users([revert.annotator_id])
        covering_revert = get_overlapping_reverts(revert).order_by("pk").last()
        if covering_revert and not _has_unreverted_work(revert):
            return jobs.enqueue(revert.project, RevertPayload(covering_revert.pk), revert.created_by)
        revert.save()
        return _refresh(revert, revert.created_by)


def undo_revert(revert: Revert, admin: User) -> Job:
    """Undo `revert` and any duplicate of it. A repeated request only queues the job again."""
    with transaction.atomic():
        lock_users([revert.annotator_id])
        revert.refresh_from_db()
        if revert.undone_at:
            return jobs.enqueue(revert.project, RevertPayload(revert.pk), admin)
        revert.undone_at = timezone.now()
        duplicates = get_overlapping_reverts(revert).filter(since=revert.since, until=revert.until)
        duplicates.update(undone_at=revert.undone_at)
        return _refresh(revert, admin)


def get_overlapping_reverts(revert: Revert) -> QuerySet[Revert]:
    """Return the same annotator's reverts that are in force and whose span overlaps that of `revert`."""
    in_force = revert.project.reverts.filter(annotator=revert.annotator, undone_at=None)
    return in_force.filter(since__lte=revert.until, until__gte=revert.since)


def count_displaced_readings(revert: Revert) -> int:
    """Count the annotator's finished readings in the span that do not count, because two other readers have begun."""
    own_reading = Reading.objects.filter(document=OuterRef("pk"), annotator=revert.annotator)
    own_completions = Completion.objects.filter(document=OuterRef("pk"), annotator=revert.annotator, line=Line.OWN)
    last_layers = Subquery(own_completions.effective().order_by("-pk").values("layer_flags")[:1])
    documents = _documents(revert).exclude(stage=Stage.SINGLE)
    return documents.filter(~Exists(own_reading), GreaterThan(last_layers, 0)).count()


def revert_job(run: jobs.Run) -> None:
    revert = run.job.project.reverts.get(pk=RevertPayload.from_json(run.job.params).revert_id)
    ids = list(_documents(revert).order_by("pk").values_list("pk", flat=True))
    for number, chunk in enumerate(chunks(ids, BATCH)):
        run.progress(gettext_noop("Bringing documents up to date"), number * BATCH, len(ids))
        with run.writing():
            documents = Document.objects.filter(pk__in=lock_eligible(chunk, BulkTransition.REVERT))
            for document in documents.select_related("project").order_by("pk"):
                update_completeness(document)
    with run.writing():
        run.finish({"revert": revert.pk, "documents": len(ids), "displaced_readings": count_displaced_readings(revert)})


def _has_unreverted_work(revert: Revert) -> bool:
    judgements = _judgements(revert).alias(reverted=reverted_at("project")).filter(reverted=None)
    completions = _get_completions(revert).alias(reverted=reverted_at("document__project")).filter(reverted=None)
    return judgements.exists() or completions.exists()


def _refresh(revert: Revert, admin: User) -> Job:
    """The slots change at once. Until the job has been to a document, none of its gaps may pass for an empty slot."""
    for chunk in chunks(list(_documents(revert).order_by("pk").values_list("pk", flat=True))):
        Document.objects.filter(pk__in=lock_eligible(chunk, BulkTransition.REVERT)).update(complete_flags=0)
    return jobs.enqueue(revert.project, RevertPayload(revert.pk), admin)


def _span(revert: Revert) -> Q:
    return Q(annotator=revert.annotator, created_at__range=(revert.since, revert.until)) & ~Q(line=Line.PRACTICE)


def _judgements(revert: Revert) -> QuerySet[Judgement]:
    return revert.project.judgements.filter(_span(revert))


def _get_completions(revert: Revert) -> QuerySet[Completion]:
    return Completion.objects.filter(_span(revert), document__project=revert.project)


def _documents(revert: Revert) -> DocumentQuerySet:
    finished = _get_completions(revert).values("document")
    touched = Q(pk__in=_judgements(revert).values("document")) | Q(pk__in=finished)
    return Document.objects.filter(touched, project=revert.project)
