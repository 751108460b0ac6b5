"""Access to projects and documents. A lookup returns None both for a missing object and for a forbidden one."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from annotation.models import Document, Membership, Project, Role, Use


def open_project(user: User, pk: int) -> tuple[Project, Role] | None:
    """Return the project with id `pk` and the role of `user` in it."""
    project = Project.objects.present().filter(pk=pk).first()
    if project is None:
        return None
    role = get_role(user, project.pk)
    return (project, role) if role else None


def open_document(user: User, pk: int) -> Document | None:
    """Return the document with id `pk`. Only admins may open an excluded document."""
    documents = Document.objects.filter(pk=pk, batch__published=True, project__deleted_at=None)
    document = documents.select_related("project", "text").first()
    if document is None:
        return None
    role = get_role(user, document.project_id)
    is_visible = role is Role.ADMIN if document.use == Use.EXCLUDED else role is not None
    return document if is_visible else None


def get_role(user: User, project_id: int) -> Role | None:
    """Return None if the account or the membership is deactivated."""
    if not user.is_active:
        return None
    if user.is_superuser:
        return Role.ADMIN
    membership = Membership.objects.filter(project=project_id, user=user, is_active=True).first()
    return Role(membership.role) if membership else None


def lock_users(user_ids: Iterable[int]) -> list[User]:
    """Serialize assignments, deactivations and reverts of these users. Call it before locking any document.

    With `no_key`, the users' own judgements can still be inserted.
    """
    return list(User.objects.select_for_update(no_key=True).filter(pk__in=user_ids).order_by("pk"))
