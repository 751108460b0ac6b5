"""Deterministic interleaving of transactions on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

postgresql_only = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has a single write lock")
sqlite_only = pytest.mark.skipif(connection.vendor != "sqlite", reason="tests the files of SQLite")


def wait_until(condition, timeout_seconds=120):
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_blocking_another_transaction():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return bool(cursor.fetchall())


@contextmanager
def open_blocking_transaction():
    """Open a transaction and yield `start_blocked(function)`.

    That runs `function` in a thread, waits until it blocks on a lock of this transaction, and returns its future.
    In a deadlock, PostgreSQL aborts the transaction of `function`.
    """

    def call_and_disconnect(function):
        try:
            return function()
        finally:
            connection.close()

    def start_blocked(function):
        future = pool.submit(call_and_disconnect, function)
        wait_until(lambda: future.done() or is_blocking_another_transaction())
        return future

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        connection.cursor().execute("SET LOCAL deadlock_timeout = '1min'")
        yield start_blocked
