"""Tokens for the API. One is shown when it is made, and only its hash is kept."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotation.models import ApiToken

PREFIX = "tenioha_"  # so that a leaked one can be searched for
NOTED_EVERY = timedelta(minutes=1)  # a write for each request would make readers wait for the database


def create_token(user: User, name: str) -> tuple[ApiToken, str]:
    secret = PREFIX + secrets.token_urlsafe(32)
    return user.api_tokens.create(name=name, token_hash=hash_of(secret)), secret


def revoke_token(token: ApiToken) -> None:
    token.delete()


def user_of(secret: str) -> User | None:
    token = ApiToken.objects.filter(token_hash=hash_of(secret), user__is_active=True).select_related("user").first()
    if token and (token.used_at is None or timezone.now() - token.used_at > NOTED_EVERY):
        ApiToken.objects.filter(pk=token.pk).update(used_at=timezone.now())
    return token.user if token else None


def hash_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
