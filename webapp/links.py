"""Absolute URLs that an admin sends to a user."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse

from annotation.accounts.members import reset_token


def build_invitation_link(request: HttpRequest, token: str) -> str:
    return request.build_absolute_uri(reverse("join", args=[token]))


def create_reset_link(request: HttpRequest, user: User, admin: User) -> str:
    """Return a single-use URL at which `user` sets a new password."""
    return request.build_absolute_uri(reverse("reset_password", args=reset_token(user, admin)))
