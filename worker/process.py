"""Running a worker, and keeping a server's workers alive for just as long as the server."""

import logging
import os
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence

from celery.exceptions import SecurityWarning
from django.db import Error, OperationalError, connection

from annotation import jobs
from annotation.learning.proposing import outdated
from annotation.learning.schedule import request_proposals
from annotation.models import Census, Project
from annotation.models.jobs import MODEL, SHORT
from annotation.operations.compaction import compact_if_requested
from annotation.operations.health import report_alive
from annotation.operations.pruning import prune
from annotation.refreshing import enqueue_due_results
from worker.app import app

logger = logging.getLogger(__name__)

RECOVER_SECONDS = jobs.STALE.total_seconds() / 6
FIRST_PRUNE_SECONDS, PRUNE_SECONDS = 600, 24 * 3600
COMPACTION_RETRY_SECONDS = 60
REFRESH_SECONDS = 5
RESTART_SECONDS = 2


def run_worker(queues: Sequence[str]) -> None:
    if MODEL in queues:
        # Proposing may have failed last time, for want of a network to download the encoder from.
        for project in Project.objects.present():
            if outdated(project).exists():
                request_proposals(project)
    # Run as root, as in most containers, Celery would tell people to use an option that this command does not have.
    warnings.simplefilter("ignore", SecurityWarning)
    threading.Thread(target=_keep_watch, args=[queues], daemon=True).start()
    if SHORT in queues:
        _start_periodic_task(prune, FIRST_PRUNE_SECONDS, PRUNE_SECONDS)
        _start_periodic_task(compact_if_requested, COMPACTION_RETRY_SECONDS, COMPACTION_RETRY_SECONDS)
        _start_periodic_task(enqueue_due_results, REFRESH_SECONDS, REFRESH_SECONDS)
    app.Worker(
        queues=list(queues), quiet=True, without_gossip=True, without_mingle=True, without_heartbeat=True
    ).start()


def _keep_watch(queues: Sequence[str]) -> None:
    was_connected = True
    while True:
        try:
            report_alive(jobs.worker_name(), queues)
            if was_connected:  # after an outage, live jobs get one interval to renew their heartbeats
                jobs.recover()
            Census.objects.fold()
            was_connected = True
        except Error as error:
            logger.warning("The job table cannot be read: %s", error)
            connection.close()
            was_connected = False
        time.sleep(RECOVER_SECONDS)


def _start_periodic_task(task: Callable[[], object], delay_seconds: float, interval_seconds: float) -> None:
    def run_forever() -> None:
        time.sleep(delay_seconds)
        while True:
            try:
                task()
            except OperationalError as error:
                logger.warning("%s cannot use the database: %s", task.__name__, error)
            except Exception:
                logger.exception("%s failed, and is retried in %s seconds.", task.__name__, interval_seconds)
            connection.close()
            time.sleep(interval_seconds)

    threading.Thread(target=run_forever, daemon=True).start()


def keep_running(command: Sequence[str], environment: dict[str, str]) -> None:
    """Run the command in the background, and again whenever it ends. It should call `end_with_parent`."""

    def supervise() -> None:
        while True:
            # Its own session, so that Ctrl-C reaches only the server.
            with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, start_new_session=True) as child:
                logger.warning("A worker ended with status %s, and is started again.", child.wait())
            time.sleep(RESTART_SECONDS)

    threading.Thread(target=supervise, daemon=True).start()


def end_with_parent() -> None:
    """The pipe closes however the parent ends, even when it is killed. A job that is cut short is sent again."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
