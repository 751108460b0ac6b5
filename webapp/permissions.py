"""Access checks for the pages and the API. What a user may not see is a 404, as if it did not exist."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.permissions import BasePermission, IsAuthenticated
from rest_framework.request import Request

from annotation.accounts.access import open_document, open_project
from annotation.models import Document, Project, Role


def get_project_and_role_or_404(user: User, project_id: int) -> tuple[Project, Role]:
    project_and_role = open_project(user, project_id)
    if project_and_role is None:
        raise Http404
    return project_and_role


def get_project_or_404(user: User, project_id: int, minimum_role: Role) -> Project:
    """Return the project. Raise PermissionDenied if `user` is a member with a role below `minimum_role`."""
    project, role = get_project_and_role_or_404(user, project_id)
    if not role.covers(minimum_role):
        raise PermissionDenied
    return project


def get_document_or_404(user: User, document_id: int, project: Project | None = None) -> Document:
    """Return the document if `user` may see it. With `project`, it must also belong to that project."""
    document = open_document(user, document_id)
    if document is None or (project and document.project_id != project.pk):
        raise Http404
    return document


class DenyAll(BasePermission):
    """Deny every request, a superuser's included. It applies to an action that declares no permission."""

    def has_permission(self, request: Request, view: Any) -> bool:
        return False


class IsSiteAdmin(IsAuthenticated):
    def has_permission(self, request: Request, view: Any) -> bool:
        return super().has_permission(request, view) and view.user.is_superuser


class HasProjectRole(IsAuthenticated):
    """Require `minimum_role` or a higher one in the project of a `ProjectScopedViewSet`."""

    minimum_role: Role

    def has_permission(self, request: Request, view: Any) -> bool:
        return super().has_permission(request, view) and view.role.covers(self.minimum_role)


class IsProjectMember(HasProjectRole):
    minimum_role = Role.ANNOTATOR


class IsProjectReviewer(HasProjectRole):
    minimum_role = Role.REVIEWER


class IsProjectAdmin(HasProjectRole):
    minimum_role = Role.ADMIN


class CanRestoreProject(IsAuthenticated):
    """Require an admin of the deleted project in the URL. For every other user, the project does not exist."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not super().has_permission(request, view):
            return False
        get_object_or_404(Project.objects.undeletable_by(view.user), pk=view.kwargs["project"])
        return True
