"""Errors for requests that are valid but conflict with stored data. The API returns them as 409 with their `code`."""

from pas_core.errors import InputError


class ConflictError(InputError):
    """Nothing was written."""

    code: str


class DocumentLockedError(ConflictError):
    """The write succeeds when it is repeated with `unlock`."""

    code = "locked"


class ConfirmationRequiredError(ConflictError):
    """The action discards or replaces data, and succeeds when it is repeated with its confirmation parameter."""

    code = "confirmation_required"


class IdempotencyKeyReusedError(ConflictError):
    code = "key_reused"
