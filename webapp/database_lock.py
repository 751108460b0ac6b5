"""The lock under which one process migrates a PostgreSQL database that several machines share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from pas_core.errors import InputError

_ADVISORY_LOCK_ID = int.from_bytes(b"tenioha")


@contextmanager
def hold_advisory_lock() -> Iterator[None]:
    """Hold the lock in a transaction of a second connection, so that it cannot outlive this process behind a pooler."""
    main_process_id = _get_backend_process_id(connection)
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as lock_connection:
        lock_connection.set_autocommit(False)
        # A pooler in transaction mode gives the idle backend to the second connection, or another one to the first.
        if (
            _get_backend_process_id(lock_connection) == main_process_id
            or _get_backend_process_id(connection) != main_process_id
        ):
            raise InputError(
                "DATABASE_URL points to a connection pooler in transaction mode, which breaks server-side cursors; "
                "set pool_mode = session in PgBouncer, or connect to PostgreSQL directly"
            )
        with lock_connection.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_LOCK_ID])
        try:
            yield
        finally:
            lock_connection.rollback()


def _get_backend_process_id(database: BaseDatabaseWrapper) -> int:
    with database.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return cursor.fetchone()[0]
