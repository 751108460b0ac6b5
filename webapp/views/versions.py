from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.learning.basis import get_evaluation_basis
from annotation.learning.retraining import NOTHING_TO_LEARN
from annotation.learning.schedule import new_judgements, request_comparison, request_proposals, request_retrain
from annotation.learning.scoring import MAX_SCORED_VERSIONS, get_current_scores, plan_scoring
from annotation.learning.versions import pin_version, unpin, usable_versions
from annotation.models import Census, Job
from pas_core.review.gate import AGREEMENT_AT_LEAST
from pas_core.review.sampling import EVALUATION_MOST
from webapp.downloads import build_model_download
from webapp.views.access import Request, managed_project, telling_errors
from webapp.views.jobs import active_jobs, last_job, live_page, model_status, refresh_result_on_post
from webapp.views.paging import page_of

PAGE = 25


def versions(request: Request, pk: int) -> HttpResponse:
    project = managed_project(request, pk)
    is_stale = refresh_result_on_post(request, project, plan_scoring)
    active = active_jobs(project, *Job.MODEL_KINDS)
    evaluation = Census.objects.of(project).fit().filter(is_evaluation=True)
    last, judged = last_job(project, Job.Kind.TRAIN), new_judgements(project)
    page = page_of(request, project.versions.defer("trained_on").order_by("-number"), PAGE)
    scores, compared = get_current_scores(project), last_job(project, Job.Kind.COMPARE)
    return live_page(
        request,
        project,
        "pages/versions.html",
        active,
        is_stale,
        page=page,
        rows=[(version, scores.get(version.number)) for version in page],
        has_scores=bool(scores),
        scored_count=MAX_SCORED_VERSIONS,
        scoring=last_job(project, Job.Kind.SCORE),
        usable=usable_versions(project).order_by("-number").only("number", "project"),
        last=None if last and last.error == NOTHING_TO_LEARN and judged else last,
        new_judgements=judged,
        most_drawn=EVALUATION_MOST,
        evaluation=evaluation.total(),
        evaluation_finished=evaluation.complete().total(),
        compared=compared,
        is_comparison_stale=compared and compared.result.get("basis") != get_evaluation_basis(project),
        agreement_needed=AGREEMENT_AT_LEAST,
        **model_status(project),
    )


@require_POST
def retrain(request: Request, pk: int) -> HttpResponse:
    request_retrain(managed_project(request, pk), request.user)
    return redirect("versions", pk)


@require_POST
def pin(request: Request, pk: int, number: int) -> HttpResponse:
    with telling_errors(request):
        pin_version(get_object_or_404(usable_versions(managed_project(request, pk)), number=number))
    return redirect("versions", pk)


@require_POST
def take_pin_off(request: Request, pk: int) -> HttpResponse:
    unpin(managed_project(request, pk))
    return redirect("versions", pk)


@require_POST
def compare(request: Request, pk: int) -> HttpResponse:
    project = managed_project(request, pk)
    known = {str(number): number for number in usable_versions(project).values_list("number", flat=True)}
    numbers = [known[name] for name in request.POST.getlist("version") if name in known]
    with telling_errors(request):
        request_comparison(project, numbers, request.user)
    return redirect("versions", pk)


@require_POST
def propose(request: Request, pk: int) -> HttpResponse:
    request_proposals(managed_project(request, pk))
    return redirect("versions", pk)


def download(request: Request, pk: int, number: int) -> FileResponse:
    return build_model_download(get_object_or_404(usable_versions(managed_project(request, pk)), number=number))
