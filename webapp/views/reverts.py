from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.models import Job
from annotation.team.reverting import EARLIEST, get_overlapping_reverts, plan_revert, reach_of, revert_work, undo_revert
from webapp.forms.reverts import RevertForm
from webapp.views.access import Request, managed_project, telling_errors
from webapp.views.jobs import active_jobs, last_job, live_page
from webapp.views.paging import page_of

PAGE = 25


def reverts(request: Request, pk: int) -> HttpResponse:
    """The form only shows what a revert would cover. That preview is a form of its own, which holds the exact span."""
    project = managed_project(request, pk)
    form = RevertForm(request.POST or None, project)
    planned = None
    if form.is_valid():
        with telling_errors(request):
            planned = plan_revert(project, form.cleaned_data["annotator"], *form.span(), request.user)
            if "confirmed" in request.POST:
                revert_work(planned)
                messages.success(
                    request,
                    _("The work of %s is reverted. Retrain to take it out of the model.") % planned.annotator.username,
                )
                return redirect("reverts", pk)
    active = active_jobs(project, Job.Kind.REVERT)
    done = project.reverts.select_related("annotator", "created_by").order_by("-pk")
    return live_page(
        request,
        project,
        "pages/reverts.html",
        active,
        form=form,
        planned=planned,
        reach=planned and reach_of(planned),
        earliest=EARLIEST,
        page=page_of(request, done, PAGE),
        last=last_job(project, Job.Kind.REVERT),
    )


@require_POST
def undo(request: Request, pk: int, revert: int) -> HttpResponse:
    undo_revert(undone := get_object_or_404(managed_project(request, pk).reverts, pk=revert), request.user)
    if get_overlapping_reverts(undone).exists():
        messages.warning(request, _("The revert is undone, but another one still covers part of its span."))
    else:
        messages.success(request, _("The revert is undone."))
    return redirect("reverts", pk)
