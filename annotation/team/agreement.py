"""Inter-annotator agreement over the documents that two users have finished. It is stored as a job's result."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet
from django.utils.translation import gettext_noop

from annotation import jobs
from annotation.document_loader import load_document_states
from annotation.job_payloads import AgreementPayload
from annotation.models import Census, Document, Job, Project, Stage
from annotation.state import DocumentState
from pas_core.relations import rank_of
from pas_core.review.agreement import Tally
from pas_core.scorers.interface import Progress

ALL_PAIRS = ("", "")


class AgreementStatus(NamedTuple):
    state: str  # a Job.State; until it is DONE, `rows` are those of the last successful job
    error: str
    rows: list[dict[str, Any]]


def measure_agreement(project: Project, progress: Progress, by_pair: bool = True) -> list[dict[str, Any]]:
    """Return a row for each condition, pair and relation type. Empty names stand for all pairs, or all types."""
    documents = Document.objects.of(project).fit().filter(stage=Stage.COMPARED)
    document_ids = list(documents.order_by("pk").values_list("pk", flat=True))
    tallies: dict[tuple[bool, tuple[str, ...]], Tally] = defaultdict(Tally)
    for index, state in enumerate(load_document_states(document_ids)):
        progress(gettext_noop("Comparing the two readings"), index, len(document_ids))
        if state.pair:
            tally = Tally.of(state.pair, _get_unjudged_imported_slots(state))
            usernames = tuple(sorted(reading.annotator.username for reading in state.readings))
            for pair in (ALL_PAIRS, usernames) if by_pair else (ALL_PAIRS,):
                tallies[_had_proposals(state), pair].add(tally)
    return [
        _build_row(tally, with_proposals, pair, relation)
        for (with_proposals, pair), tally in sorted(tallies.items())
        for relation in (None, *sorted(tally.arguments, key=rank_of))
    ]


def agreement_job(run: jobs.Run) -> None:
    rows = measure_agreement(run.job.project, run.progress)
    with run.writing():
        run.finish({"rows": rows})
        _get_jobs(run.job.project).filter(pk__lt=run.job.pk, state=Job.State.DONE).update(result={})


def plan_agreement(project: Project) -> AgreementPayload | None:
    """Return the payload of the job that would update the agreement, or None if no new job is needed."""
    checksum = Census.objects.of(project).fit().filter(stage=Stage.COMPARED).total("checksum")
    last_job = _get_jobs(project).last()
    if not last_job and not checksum:
        return None
    revert_times = project.reverts.aggregate(Max("created_at"), Max("undone_at"))
    revert_job_count = project.jobs.filter(kind=Job.Kind.REVERT, state=Job.State.DONE).count()
    payload = AgreementPayload(" ".join(map(str, [checksum, revert_job_count, *revert_times.values()])))
    if last_job and last_job.payload == payload and last_job.state != Job.State.CANCELLED:
        return None
    return payload


def refresh_agreement(project: Project) -> None:
    if payload := plan_agreement(project):
        jobs.enqueue(project, payload)


def get_agreement_status(project: Project) -> AgreementStatus:
    """Return the stored agreement. Stale agreement counts as QUEUED, because the worker enqueues a job for it."""
    # The rows are read last, so that a job that ends meanwhile cannot make earlier rows look current.
    is_stale = plan_agreement(project) is not None
    last_job = _get_jobs(project).last()
    last_successful_job = _get_jobs(project).filter(state=Job.State.DONE).last()
    rows = last_successful_job.result["rows"] if last_successful_job else []
    if is_stale:
        return AgreementStatus(Job.State.QUEUED, "", rows)
    if last_job:
        return AgreementStatus(last_job.state, last_job.error, rows)
    return AgreementStatus(Job.State.DONE, "", rows)


def _build_row(tally: Tally, with_proposals: bool, pair: tuple[str, ...], relation: str | None) -> dict[str, Any]:
    first_username, second_username = pair
    metrics = tally.figures(relation)
    return {
        "with_proposals": with_proposals,
        "first": first_username,
        "second": second_username,
        "relation": relation or "",
        "documents": metrics.documents,
        "arguments": metrics.arguments,
        "f1": metrics.f1,
        "alpha": metrics.alpha,
    }


def _get_jobs(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind=Job.Kind.AGREEMENT).order_by("pk")


def _had_proposals(state: DocumentState) -> bool:
    shown = (judgement.shown for reading in state.readings for judgement in state.read_by(reading).values())
    return not state.document.is_blind or any(shown)


def _get_unjudged_imported_slots(state: DocumentState) -> set[tuple[int, str]]:
    """Return the imported slots that neither annotator judged. Counting them would inflate the agreement."""
    judged_slots = {slot_key for reading in state.readings for slot_key in state.read_by(reading)}
    return state.imported.labels.slots.keys() - judged_slots
