from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.document_loader import parse_document
from annotation.team.practice import (
    attempts_seen_by,
    differences_of,
    get_scorable_documents,
    left_for,
    scores_by_person,
)
from webapp.views.access import Request, project_page, visible_document, visible_project
from webapp.views.paging import page_of

PAGE = 50


def results(request: Request, pk: int) -> HttpResponse:
    project = visible_project(request, pk)
    attempts = attempts_seen_by(request.user, project)
    return project_page(
        request,
        project,
        "pages/practice.html",
        size=get_scorable_documents(project).count(),
        left=left_for(project, request.user).count(),
        people=scores_by_person(attempts),
        page=page_of(request, attempts.order_by("-pk"), PAGE),
    )


def attempt(request: Request, pk: int, annotator: int) -> HttpResponse:
    document = visible_document(request, pk)
    project = document.project
    attempts = attempts_seen_by(request.user, project).filter(document=document, annotator__pk=annotator)
    if annotator == request.user.pk and not attempts.exists():
        return redirect("practice_results", project.pk)
    found = get_object_or_404(attempts)
    return project_page(
        request,
        project,
        "pages/attempt.html",
        attempt=found,
        text=parse_document(document).surface,
        differences=differences_of(found),
        left=left_for(project, request.user).count(),
    )
