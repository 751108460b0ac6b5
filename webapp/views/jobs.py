"""Pages that follow jobs while they run."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.cancelling import cancel_job
from annotation.job_payloads import JobPayload
from annotation.jobs import enqueue
from annotation.learning.proposing import outdated
from annotation.models import Job, Project
from annotation.operations.health import lacks_worker
from webapp.views.access import Request, managed_project, project_page, telling_errors

PAGES = {
    Job.Kind.IMPORT: "imports",
    Job.Kind.EXPORT: "exports",
    Job.Kind.CHECK: "overview",
    Job.Kind.MEASURE: "overview",
    Job.Kind.AGREEMENT: "overview",
    Job.Kind.RELEASE: "releases",
    Job.Kind.REVERT: "reverts",
}


def active_jobs(project: Project, *kinds: str) -> list[Job]:
    """Ask before reading anything that they write. One that ended in between would leave the page stale for good."""
    return list(project.jobs.filter(kind__in=kinds, state__in=Job.ACTIVE).order_by("created_at"))


def last_job(project: Project, kind: Job.Kind) -> Job | None:
    return project.jobs.filter(kind=kind).order_by("pk").last()


def live_page(
    request: Request, project: Project, template: str, active: list[Job], is_stale: bool = False, **context: Any
) -> HttpResponse:
    """Render a page whose `live` partial htmx polls for as long as a job is `active`.

    With `is_stale`, the page first sends a POST to its own URL. See refresh_result_on_post().
    """
    context["lacks_worker"] = lacks_worker(active)
    context["is_stale"] = is_stale
    return project_page(request, project, f"{template}#live" if request.htmx else template, active=active, **context)


def refresh_result_on_post(
    request: Request, project: Project, plan_job: Callable[[Project], JobPayload | None]
) -> bool:
    """On a POST, enqueue the job that `plan_job` returns, if any. Return whether the page still has to send that POST.

    A polling request never leads to one, because that would keep a worker busy for as long as anyone annotates.
    """
    if request.method != "POST":
        return not request.htmx and plan_job(project) is not None
    if payload := plan_job(project):
        enqueue(project, payload)
    return False


def model_status(project: Project) -> dict[str, Any]:
    last = last_job(project, Job.Kind.PROPOSE)
    stopped = last if last and not last.is_active and last.state != Job.State.DONE else None
    return {"stopped_proposing": stopped, "outdated": stopped and outdated(project).exists()}


@require_POST
def cancel(request: Request, pk: int, job: int) -> HttpResponse:
    found = get_object_or_404(managed_project(request, pk).jobs, pk=job)
    with telling_errors(request):
        cancel_job(found)
    return redirect(PAGES.get(Job.Kind(found.kind), "versions"), pk)
