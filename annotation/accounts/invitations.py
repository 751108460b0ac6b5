"""Letting people in, by links that work once and need no mail server."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.accounts.tokens import hash_of
from annotation.models import Invitation, Project, Role

VALID_FOR = timedelta(days=7)


def invite(project: Project | None, role: Role, admin: User | None = None, note: str = "") -> str:
    """The token for the link. Only its hash is kept."""
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        token_hash=hash_of(token),
        project=project,
        role=role,
        note=note,
        created_by=admin,
        expires_at=timezone.now() + VALID_FOR,
    )
    return token


def invite_first_admin() -> str | None:
    """None once the site has an admin. Earlier links stop working."""
    Invitation.objects.filter(project=None).delete()
    return None if User.objects.filter(is_superuser=True).exists() else invite(None, Role.ADMIN)


def find_invitation(token: str) -> Invitation | None:
    valid = Invitation.objects.filter(expires_at__gt=timezone.now(), project__deleted_at=None)
    return valid.filter(token_hash=hash_of(token)).first()


def open_invitations(project: Project) -> QuerySet[Invitation]:
    return project.invitations.filter(expires_at__gt=timezone.now()).select_related("created_by").order_by("-pk")


def revoke_invitation(invitation: Invitation) -> None:
    invitation.delete()


def accept_invitation(invitation: Invitation, user: User) -> bool:
    """False if someone has just used the link. `user` may be new and unsaved. It never lowers a member's role."""
    with transaction.atomic():
        if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            return False
        user.is_superuser |= invitation.project is None
        user.save()
        if invitation.project:
            member, _ = invitation.project.memberships.get_or_create(user=user, defaults={"role": invitation.role})
            if not (member.is_active and Role(member.role).covers(Role(invitation.role))):
                member.role, member.is_active = invitation.role, True
                member.save()
    return True
