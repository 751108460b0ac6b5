"""Changing people's roles, switching them off, and letting them set a new password."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from annotation.accounts.access import lock_users
from annotation.models import Document, Invitation, Membership, Project, Role
from annotation.models.documents import DocumentQuerySet
from annotation.review.leases import revoke_leases
from annotation.team.assigning import unassign
from pas_core.errors import InputError


def active_members(project: Project) -> QuerySet[User]:
    members = project.memberships.filter(is_active=True).values("user")
    return User.objects.filter(pk__in=members, is_active=True).order_by("username")


def change_member(member: Membership, admin: User, role: Role | None = None, is_active: bool | None = None) -> None:
    """Nobody changes their own place, so a project keeps an admin. The work of someone who is switched off stays."""
    if member.user_id == admin.pk:
        raise InputError(_("You cannot change your own role. Ask another admin."))
    with transaction.atomic():
        lock_users([member.user_id])
        member.role = role or member.role
        member.is_active = member.is_active if is_active is None else is_active
        member.save()
        if not member.is_active or member.role != Role.ADMIN:
            member.project.invitations.filter(created_by=member.user).delete()  # or they could let themselves back in
        if not member.is_active:
            _hand_back(member.user, Document.objects.filter(project=member.project))


def switch_account(user: User, admin: User, is_active: bool) -> None:
    """For the whole site. Their sessions and tokens stop working at once."""
    if user == admin:
        raise InputError(_("You cannot switch off your own account."))
    with transaction.atomic():
        user.is_active = is_active
        user.save(update_fields=["is_active"])
        if not is_active:
            Invitation.objects.filter(created_by=user).delete()
            user.api_tokens.all().delete()
            _hand_back(user, Document.objects.all())


def resettable_by(admin: User) -> QuerySet[User]:
    """A reset link opens the whole account, so its maker has to be an admin of every project that it reaches."""
    users = User.objects.filter(is_active=True)
    if admin.is_superuser:
        return users
    managed = Project.objects.granting(admin, Role.ADMIN)  # deleted ones too, for they may be brought back
    elsewhere = Membership.objects.exclude(project__in=managed).values("user")
    here = Membership.objects.filter(project__in=managed, is_active=True).values("user")
    return users.filter(pk__in=here, is_superuser=False).exclude(pk__in=elsewhere)


def reset_token(user: User, admin: User) -> tuple[str, str]:
    """The two parts of a link that sets a new password. Any login ends it, and joining a project is one."""
    if not resettable_by(admin).filter(pk=user.pk).exists():
        raise PermissionDenied
    return urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)


def _hand_back(user: User, documents: DocumentQuerySet) -> None:
    unassign(documents, user)
    revoke_leases(documents.filter(leased_to=user))
