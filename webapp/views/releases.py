from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.models import Census, Job
from annotation.releases.publishing import request_release
from annotation.releases.splits import are_splits_fixed
from webapp.downloads import build_release_download
from webapp.forms.corpus import ReleaseForm
from webapp.views.access import Request, managed_project, telling_errors
from webapp.views.jobs import active_jobs, last_job, live_page
from webapp.views.paging import page_of

PAGE = 10


def releases(request: Request, pk: int) -> HttpResponse:
    project = managed_project(request, pk)
    form = ReleaseForm(request.POST or None, label_suffix="")
    if form.is_valid():
        values = form.cleaned_data
        with telling_errors(request):
            request_release(project, request.user, values["name"], values["notes"], values["extend_splits"])
            return redirect("releases", pk)
    active = active_jobs(project, Job.Kind.RELEASE)
    made = project.releases.select_related("created_by").order_by("-pk")
    census = Census.objects.of(project)
    evaluation = census.filter(is_evaluation=True)
    return live_page(
        request,
        project,
        "pages/releases.html",
        active,
        form=form,
        page=page_of(request, made, PAGE),
        last=last_job(project, Job.Kind.RELEASE),
        complete=census.complete().total(),
        evaluation=evaluation.complete().total(),
        unfinished=0 if are_splits_fixed(project) else evaluation.unfinished().total(),
    )


def download(request: Request, pk: int, release: int) -> FileResponse:
    return build_release_download(get_object_or_404(managed_project(request, pk).releases, pk=release))
