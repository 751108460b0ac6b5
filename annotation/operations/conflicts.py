"""Errors that a concurrent transaction causes. The database is reachable, and a retry usually succeeds."""

from collections.abc import Callable
from typing import TypeVar

from django.db import OperationalError

from annotation.models import Document, DocumentText
from annotation.operations.outages import get_error_code

Result = TypeVar("Result")

MAX_TRANSACTION_ATTEMPTS = 5
_DEADLOCK_CODES = ("40001", "40P01")  # serialization_failure, deadlock_detected
_LOCK_TIMEOUT_CODES = ("55P03", "SQLITE_BUSY")  # lock_not_available
_FOREIGN_KEY_CODES = ("23503", "SQLITE_CONSTRAINT_FOREIGNKEY")  # foreign_key_violation


def is_lock_conflict(error: BaseException | None) -> bool:
    """Return whether the transaction was rolled back after a deadlock or a lock timeout."""
    return get_error_code(error) in (*_DEADLOCK_CODES, *_LOCK_TIMEOUT_CODES)


def is_document_removed(error: BaseException | None) -> bool:
    """Return whether a document was deleted between two queries that read it."""
    return isinstance(error, Document.DoesNotExist | DocumentText.DoesNotExist)


def is_reference_removed(error: BaseException | None) -> bool:
    """Return whether a row was deleted before the commit of a row that references it."""
    return get_error_code(error) in _FOREIGN_KEY_CODES


def is_conflict(error: BaseException | None) -> bool:
    return is_lock_conflict(error) or is_document_removed(error) or is_reference_removed(error)


def retry_on_deadlock(run_transaction: Callable[[], Result]) -> Result:
    """Call `run_transaction`, which must be a single atomic block, up to MAX_TRANSACTION_ATTEMPTS times."""
    for _ in range(MAX_TRANSACTION_ATTEMPTS - 1):
        try:
            return run_transaction()
        except OperationalError as error:
            if get_error_code(error) not in _DEADLOCK_CODES:
                raise
    return run_transaction()
