"""A project's members and invitations."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.accounts.invitations import invite, open_invitations, revoke_invitation
from annotation.accounts.members import change_member, resettable_by
from annotation.models import Project, Role
from webapp.forms.people import InviteForm, MemberForm
from webapp.links import build_invitation_link, create_reset_link
from webapp.views.access import Request, managed_project, project_page, telling_errors
from webapp.views.resending import refuse_if_resent


@never_cache
def people(request: Request, pk: int) -> HttpResponse:
    project = managed_project(request, pk)
    form = InviteForm(request.POST or None, label_suffix="")
    link = None
    if form.is_valid():
        if refuse_if_resent(request):
            return redirect("people", pk)
        token = invite(project, Role(form.cleaned_data["role"]), request.user, form.cleaned_data["note"])
        link = build_invitation_link(request, token)
    return _page(request, project, form, link=link)


@require_POST
def change(request: Request, pk: int, membership: int) -> HttpResponse:
    member = get_object_or_404(managed_project(request, pk).memberships, pk=membership)
    if (form := MemberForm(request.POST)).is_valid():
        with telling_errors(request):
            change_member(member, request.user, **form.cleaned_data)
            done = _("%s is saved.") if member.is_active else _("%s is switched off. Their work stays.")
            messages.success(request, done % member.user.username)
    return redirect("people", pk)


@require_POST
@never_cache
def reset(request: Request, pk: int, membership: int) -> HttpResponse:
    project = managed_project(request, pk)
    user = get_object_or_404(project.memberships, pk=membership).user
    link = create_reset_link(request, user, request.user)
    return _page(request, project, InviteForm(label_suffix=""), reset_link=link, reset_for=user)


@require_POST
def revoke(request: Request, pk: int, invitation: int) -> HttpResponse:
    revoke_invitation(get_object_or_404(managed_project(request, pk).invitations, pk=invitation))
    return redirect("people", pk)


def _page(request: Request, project: Project, form: InviteForm, **links: object) -> HttpResponse:
    return project_page(
        request,
        project,
        "pages/people.html",
        form=form,
        members=project.memberships.select_related("user").order_by("-is_active", "user__username"),
        roles=Role.choices,
        resettable=set(resettable_by(request.user).filter(memberships__project=project).values_list("pk", flat=True)),
        invitations=open_invitations(project),
        **links,
    )
