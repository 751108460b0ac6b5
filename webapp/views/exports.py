from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from annotation.corpus.exporting import DOWNLOADS_KEPT, counts_of, request_export
from annotation.corpus.rendering import Form
from annotation.job_payloads import ExportPayload
from annotation.models import Job
from webapp.downloads import build_export_download
from webapp.reports import export_lines
from webapp.views.access import Request, managed_project
from webapp.views.jobs import active_jobs, live_page

FORMS = {
    Form.COMPLETE: (
        _("Complete documents"),
        _("Only documents that are finished in the project's layers. Safe for any tool, as gold."),
    ),
    Form.WITH_PROPOSALS: (
        _("With proposals"),
        _("Every document, with the model filling the gaps. The headers and the sidecar say which are guesses."),
    ),
    Form.PARTIAL: (
        _("Only what was judged"),
        _("Every document, with the gaps left open. Other tools will read a gap as “no argument”."),
    ),
}


def exports(request: Request, pk: int) -> HttpResponse:
    project = managed_project(request, pk)
    if request.POST.get("form") in FORMS:
        request_export(project, Form(request.POST["form"]), request.user)
        return redirect("exports", pk)
    exporting, proposing = active_jobs(project, Job.Kind.EXPORT), active_jobs(project, Job.Kind.PROPOSE)
    complete, everything, unproposed = counts_of(project)
    offers = [
        {
            "form": form,
            "title": title,
            "text": text,
            "count": complete if form is Form.COMPLETE else everything,
            "unproposed": unproposed if form is Form.WITH_PROPOSALS else 0,
        }
        for form, (title, text) in FORMS.items()
    ]
    ended = project.jobs.filter(kind=Job.Kind.EXPORT).exclude(state__in=Job.ACTIVE).order_by("-pk")[:DOWNLOADS_KEPT]
    downloads = [
        (job, FORMS[Form(ExportPayload.from_json(job.params).form)][0], export_lines(job.result) if job.result else [])
        for job in ended
    ]
    active = exporting + proposing if unproposed else exporting
    return live_page(request, project, "pages/exports.html", active, offers=offers, downloads=downloads)


def download(request: Request, pk: int, job: int) -> FileResponse:
    return build_export_download(get_object_or_404(managed_project(request, pk).jobs, pk=job))
