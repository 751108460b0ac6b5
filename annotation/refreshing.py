"""Keeping the stored results current: the quality estimate, the versions' scores and the agreement.

GET requests enqueue nothing. A worker calls enqueue_due_results() periodically, and a page that shows a stale result
sends a POST.
"""

from datetime import timedelta

from django.utils import timezone

from annotation import jobs
from annotation.learning.scoring import plan_scoring
from annotation.models import Job, Project
from annotation.review.measuring import plan_measurement
from annotation.team.agreement import plan_agreement

# Every judgement makes the quality estimate stale. So after a job, the next of its kind waits for COOLDOWN_FACTOR
# times the time that it took, within these limits. Otherwise a worker would measure for as long as anyone annotates.
COOLDOWN_FACTOR = 20
MIN_COOLDOWN = timedelta(seconds=30)
MAX_COOLDOWN = timedelta(minutes=15)

_PLANNERS = {
    Job.Kind.MEASURE: plan_measurement,
    Job.Kind.SCORE: plan_scoring,
    Job.Kind.AGREEMENT: plan_agreement,
}


def enqueue_due_results() -> None:
    """Enqueue a job for each stale result of every project, unless a job of its kind is active or in its cooldown."""
    for project in Project.objects.present():
        for kind, plan_job in _PLANNERS.items():
            payload = plan_job(project) if _is_cooldown_over(project, kind) else None
            if payload:
                jobs.enqueue(project, payload)


def _is_cooldown_over(project: Project, kind: Job.Kind) -> bool:
    last_job = project.jobs.filter(kind=kind).order_by("pk").defer("result").last()
    if last_job is None:
        return True
    if last_job.finished_at is None:
        return False
    duration = last_job.finished_at - last_job.created_at
    cooldown = min(max(COOLDOWN_FACTOR * duration, MIN_COOLDOWN), MAX_COOLDOWN)
    return timezone.now() >= last_job.finished_at + cooldown
