"""How a view gets its project or document. What the user may not see is a 404, as if it did not exist."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.middleware import HtmxDetails

from annotation.models import Document, Project, Role
from annotation.team.comments import news_for
from annotation.team.practice import practice_set
from pas_core.errors import InputError
from webapp.permissions import get_document_or_404, get_project_or_404
from webapp.refusals import told


class Request(HttpRequest):
    """A request that has passed the login middleware."""

    user: User
    htmx: HtmxDetails


def visible_project(request: Request, pk: int, minimum_role: Role = Role.ANNOTATOR) -> Project:
    return get_project_or_404(request.user, pk, minimum_role)


def managed_project(request: Request, pk: int) -> Project:
    return get_project_or_404(request.user, pk, Role.ADMIN)


def visible_document(request: Request, pk: int) -> Document:
    return get_document_or_404(request.user, pk)


def require_site_admin(request: Request) -> None:
    if not request.user.is_superuser:
        raise PermissionDenied


@contextmanager
def telling_errors(request: Request) -> Iterator[None]:
    """An action that is refused ends the block, and the next page says why."""
    try:
        yield
    except InputError as error:
        messages.error(request, told(error))


def project_page(request: Request, project: Project, template: str, **context: Any) -> HttpResponse:
    """Render a template that extends project.html, or a partial of one."""
    role = project.role_of(request.user)
    menu = {
        "is_admin": role is Role.ADMIN,
        "is_reviewer": role in (Role.REVIEWER, Role.ADMIN),
        # Functions, which the template calls, so that a partial does not pay for them.
        "news": lambda: news_for(request.user, project),
        "has_practice": practice_set(project).exists,
    }
    return render(request, template, {"project": project, **menu, **context})
