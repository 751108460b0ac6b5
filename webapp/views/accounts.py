"""A person's own account, and the site admin's list of all accounts."""

from typing import Any

from axes.utils import reset as unlock
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.accounts.invitations import accept_invitation, find_invitation
from annotation.accounts.members import switch_account
from annotation.accounts.tokens import create_token, revoke_token
from webapp.forms.people import JoinForm, TokenForm
from webapp.links import create_reset_link
from webapp.views.access import Request, require_site_admin, telling_errors
from webapp.views.paging import page_of
from webapp.views.resending import refuse_if_resent

PAGE = 100


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Someone who is signed in joins as themselves, and anyone else makes an account."""
    invitation = find_invitation(token)
    member = request.user if isinstance(request.user, User) else None
    form = JoinForm(request.POST or None, label_suffix="")
    if invitation and request.method == "POST" and (member or form.is_valid()):
        user = member or form.save(commit=False)
        if accept_invitation(invitation, user):
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("overview", invitation.project.pk) if invitation.project else redirect("projects")
        invitation = None
    is_member = invitation and invitation.project and member and invitation.project.role_of(member)
    context = {"invitation": invitation, "form": form, "is_member": is_member}
    return render(request, "registration/join.html", context, status=200 if invitation else 404)


class PasswordChange(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "registration/password.html"
    success_url = reverse_lazy("projects")
    success_message = _("Your password is changed.")


class PasswordReset(SuccessMessageMixin, PasswordResetConfirmView):  # type: ignore[type-arg]
    template_name = "registration/reset.html"
    success_url = reverse_lazy("login")
    success_message = _("Your password is changed.")

    def form_valid(self, form: Any) -> HttpResponse:
        """Whoever had the old password may have made tokens with it, and guessing at it may have locked the name."""
        for token in form.user.api_tokens.all():
            revoke_token(token)
        unlock(username=form.user.username)
        return super().form_valid(form)


@never_cache
def tokens(request: Request) -> HttpResponse:
    form = TokenForm(request.POST or None, label_suffix="")
    secret = None
    if form.is_valid():
        if refuse_if_resent(request):
            return redirect("tokens")
        secret, form = create_token(request.user, form.cleaned_data["name"])[1], TokenForm(label_suffix="")
    context = {"form": form, "secret": secret, "tokens": request.user.api_tokens.order_by("-pk")}
    return render(request, "pages/tokens.html", context)


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    revoke_token(get_object_or_404(request.user.api_tokens, pk=pk))
    return redirect("tokens")


@never_cache
def accounts(request: Request, **link: object) -> HttpResponse:
    require_site_admin(request)
    users = User.objects.order_by("username").prefetch_related("memberships__project")
    return render(request, "pages/accounts.html", {"page": page_of(request, users, PAGE), **link})


@require_POST
def switch(request: Request, pk: int) -> HttpResponse:
    require_site_admin(request)
    with telling_errors(request):
        switch_account(get_object_or_404(User, pk=pk), request.user, request.POST.get("is_active") == "true")
    return redirect("accounts")


@require_POST
def reset(request: Request, pk: int) -> HttpResponse:
    require_site_admin(request)
    user = get_object_or_404(User, pk=pk)
    return accounts(request, reset_link=create_reset_link(request, user, request.user), reset_for=user)
