"""Idempotency keys. A key identifies one write of one kind, by one user, in one document."""

import re

from django.utils.translation import gettext as _

from annotation.errors import IdempotencyKeyReusedError
from pas_core.errors import InputError

KEY_PATTERN = r"[A-Za-z0-9_.:-]{1,64}"


def validate_key(key: str) -> None:
    if not re.fullmatch(KEY_PATTERN, key):
        raise InputError("an idempotency key is 1 to 64 letters, digits or any of _ . : -")


def validate_replay(key: str, stored: object, requested: object) -> None:
    """Raise IdempotencyKeyReusedError unless `requested` equals the content that is `stored` under `key`."""
    if stored != requested:
        message = _("The idempotency key “%s” was used for a different write. Nothing was saved: use a new key.")
        raise IdempotencyKeyReusedError(message % key)
