"""Splitting a proposing job among workers. Each claims a batch in its own job's row, so a claim ends with its job."""

from collections import deque

from annotation import jobs
from annotation.job_payloads import ProposePayload
from annotation.models import Job, Project
from annotation.models.documents import DocumentQuerySet
from annotation.models.jobs import MODEL
from annotation.operations.health import count_workers

WORTH_A_WORKER = 50  # documents; for fewer, it would take longer to load the model


def call_for_help(project: Project, documents: int) -> None:
    running = set(project.jobs.filter(kind=Job.Kind.PROPOSE, state=Job.State.RUNNING).values_list("part", flat=True))
    for part in range(1, min(count_workers(MODEL), documents // WORTH_A_WORKER)):
        if part not in running:
            jobs.enqueue(project, ProposePayload(), part=part)


def claim_batch(run: jobs.Run, left: deque[int], size: int, outdated: DocumentQuerySet) -> list[int]:
    """Takes the next documents off `left`, and returns those that no other part has done or is doing."""
    with run.writing():
        list(Project.objects.select_for_update(no_key=True).filter(pk=run.job.project_id).values("pk"))  # in turns
        taken = claimed_by_others(run.job)
        batch = [pk for pk in (left.popleft() for _ in range(min(size, len(left)))) if pk not in taken]
        wanted = set(outdated.among(batch).values_list("pk", flat=True))
        batch = [pk for pk in batch if pk in wanted]
        Job.objects.filter(pk=run.job.pk).update(claimed=batch)
    return batch


def claimed_by_others(job: Job) -> set[int]:
    others = job.project.jobs.filter(kind=job.kind, state=Job.State.RUNNING).exclude(pk=job.pk)
    return {pk for claimed in others.values_list("claimed", flat=True) for pk in claimed}
