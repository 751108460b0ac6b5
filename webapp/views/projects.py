from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.models import Census, Job, Project, Role
from annotation.models.projects import UNDELETE_WITHIN
from annotation.operations.deleting import delete_project, undelete_project
from annotation.projects import DEMO, create_demo, save_project
from annotation.review.measuring import plan_measurement
from annotation.review.mistakes import count_open_suspects
from annotation.team.practice import left_for
from webapp.forms.projects import LAYER_NAMES, ProjectForm, SettingsForm
from webapp.views.access import (
    Request,
    managed_project,
    project_page,
    require_site_admin,
    telling_errors,
    visible_project,
)
from webapp.views.jobs import active_jobs, last_job, live_page, model_status, refresh_result_on_post
from webapp.views.quality import quality_context


def list_projects(request: Request) -> HttpResponse:
    projects = list(Project.objects.visible_to(request.user).order_by("name"))
    offers_demo = request.user.is_superuser and all(project.name != DEMO for project in projects)
    deleted = Project.objects.undeletable_by(request.user).order_by("name")
    context = {"projects": projects, "offers_demo": offers_demo, "deleted": deleted}
    return render(request, "pages/projects.html", context)


def create(request: Request) -> HttpResponse:
    require_site_admin(request)
    form = ProjectForm(request.POST or None, instance=Project())
    if form.is_valid():
        save_project(form.instance, request.user)
        return redirect("imports", form.instance.pk)
    return render(request, "pages/new_project.html", {"form": form})


@require_POST
def demo(request: Request) -> HttpResponse:
    require_site_admin(request)
    with telling_errors(request):
        return redirect("overview", create_demo(request.user).pk)
    return redirect("projects")


def overview(request: Request, pk: int) -> HttpResponse:
    project = visible_project(request, pk)
    shows_quality = project.grants(request.user, Role.ADMIN)
    is_stale = shows_quality and refresh_result_on_post(request, project, plan_measurement)
    active = active_jobs(project, *Job.Kind)
    counts = Census.objects.of(project).by_progress()
    quality = quality_context(project) if shows_quality and any(counts.values()) else {}
    return live_page(
        request,
        project,
        "pages/overview.html",
        active,
        is_stale,
        counts=counts,
        total=sum(counts.values()),
        layers=[LAYER_NAMES[layer] for layer in project.layers],
        judged=project.activity.aggregate(slots=Sum("slots", default=0))["slots"],
        practice_left=left_for(project, request.user).count(),
        suspects=count_open_suspects(project),
        last_check=last_job(project, Job.Kind.CHECK),
        **quality,
        **model_status(project),
    )


def change_settings(request: Request, pk: int) -> HttpResponse:
    project = managed_project(request, pk)
    # The form gets its own copy, so that the header does not show a name that was refused.
    form = SettingsForm(request.POST or None, instance=Project.objects.get(pk=pk))
    if form.is_valid():
        with telling_errors(request):
            save_project(form.instance, request.user, reopen="reopen" in request.POST)
            messages.success(request, _("The settings are saved."))
        return redirect("settings", pk)
    return project_page(request, project, "pages/settings.html", form=form, days=UNDELETE_WITHIN.days)


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    project = managed_project(request, pk)
    with telling_errors(request):
        delete_project(project, request.POST.get("typed", ""))
        return redirect("projects")
    return redirect("settings", pk)


@require_POST
def undelete(request: Request, pk: int) -> HttpResponse:
    with telling_errors(request):
        undelete_project(get_object_or_404(Project.objects.undeletable_by(request.user), pk=pk))
    return redirect("projects")
