"""Telling trouble with the machine from a fault in the code."""

import errno

from django.db import InterfaceError, OperationalError

DISK_FULL = "the disk is full; nothing was damaged, so make room and try again"
STORAGE_AWAY = "the storage cannot be reached"


def get_error_code(error: BaseException | None) -> str | None:
    """Return the SQLSTATE or the SQLite error name of the driver's exception that Django wrapped in `error`."""
    cause = error and error.__cause__
    return getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", None)


def is_disk_full(error: BaseException | None) -> bool:
    """As the system, SQLite or PostgreSQL says it, anywhere in the chain of causes."""
    while error:
        if (
            getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            or getattr(error, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
            or getattr(error, "sqlstate", None) == "53100"
        ):
            return True
        error = error.__cause__
    return False


def is_outage(error: BaseException | None) -> bool:
    """The database or S3 was away or busy, so the same work may succeed later. Whether a write arrived is unknown."""
    is_database_error = isinstance(error, OperationalError) or _is_connection_lost(error)
    return (is_database_error and not is_disk_full(error)) or is_storage_away(error)


def is_storage_error(error: BaseException | None) -> bool:
    """Whether it comes from the S3 client, whose libraries need not be installed."""
    return type(error).__module__.partition(".")[0] in ("botocore", "s3transfer")


def is_file_missing(error: BaseException) -> bool:
    """S3Storage.get_modified_time raises the client's 404, where its other methods raise FileNotFoundError."""
    return isinstance(error, FileNotFoundError) or (is_storage_error(error) and _get_http_status(error) == 404)


def is_storage_away(error: BaseException | None) -> bool:
    """Not a refusal, such as of a wrong key, which waiting would not mend."""
    if not is_storage_error(error):
        return False
    from botocore import exceptions
    from s3transfer.exceptions import RetriesExceededError

    if isinstance(error, exceptions.ClientError):
        status = _get_http_status(error)
        return status >= 500 or status in (408, 429)
    return isinstance(error, exceptions.ConnectionError | exceptions.HTTPClientError | RetriesExceededError)


def _get_http_status(error: BaseException) -> int:
    response = getattr(error, "response", None) or {}
    return response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)


def _is_connection_lost(error: BaseException | None) -> bool:
    """Return whether the database server was stopped or unreachable, in `error` or in an error that led to it."""
    while error:
        # The driver's own errors have no code. Class 08 is connection_exception, and 57P is a shutdown or a startup.
        code = get_error_code(error)
        if isinstance(error, OperationalError | InterfaceError) and (not code or code.startswith(("08", "57P"))):
            return True
        error = error.__context__
    return False
