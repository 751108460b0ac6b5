"""Removal of deleted text from the SQLite files.

A DELETE leaves the text in the FTS5 segments, in free space of the database file, and in the WAL. A request row
commits with the deletion, so a compaction that is blocked or interrupted is repeated by a worker.
"""

import logging
from contextlib import closing

from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction

from annotation.models.jobs import CompactionRequest

logger = logging.getLogger(__name__)

CHECKPOINT_TIMEOUT_MILLISECONDS = 2000  # writers are blocked while a checkpoint waits for readers


def request_compaction() -> None:
    """Call this in the transaction that deletes the text. The compaction runs after its commit."""
    if connection.vendor == "sqlite":
        CompactionRequest.objects.create()
        transaction.on_commit(compact_if_requested)


def is_compaction_pending() -> bool:
    return CompactionRequest.objects.exists()


def compact_if_requested() -> None:
    if not (request_ids := list(CompactionRequest.objects.values_list("pk", flat=True))):
        return
    try:
        _truncate_wal()  # fails before the expensive steps if a long read is in progress
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO annotation_searchindex (annotation_searchindex) VALUES ('optimize')")
            cursor.execute("VACUUM")
        _truncate_wal()
        CompactionRequest.objects.filter(pk__in=request_ids).delete()
    except OperationalError as error:
        logger.warning("Deleted text is still in the database files, and a worker will retry its removal: %s", error)


def _truncate_wal() -> None:
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as database, database.cursor() as cursor:
        cursor.execute(f"PRAGMA busy_timeout = {CHECKPOINT_TIMEOUT_MILLISECONDS}")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        is_busy = cursor.fetchone()[0]
    if is_busy:
        raise OperationalError("another connection is using the WAL")
