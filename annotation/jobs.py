"""The life of a job. The table is the truth: a message to the broker only tells a worker to look at it."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, TypeAlias

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from annotation.job_payloads import JobPayload
from annotation.models import Job, Project
from annotation.operations.conflicts import is_conflict
from annotation.operations.outages import DISK_FULL, STORAGE_AWAY, is_disk_full, is_outage, is_storage_away
from annotation.operations.probes import storage_answers
from pas_core.errors import InputError
from pas_core.scorers.interface import Progress, silent

logger = logging.getLogger(__name__)

BEAT_SECONDS = 0.5
STALE = timedelta(seconds=settings.TENIOHA_STALE_SECONDS)
# A killed worker cannot be told from one that its job crashed, as by exhausting the memory. So the limit is high enough
# that only the latter reaches it.
MAX_ATTEMPTS = 25

job_waiting = Signal()  # sent with `job`, after the commit; the worker package rings the broker


class Stopped(InputError):
    def __init__(self) -> None:
        super().__init__("the job was cancelled, or handed to another worker")


class Run:
    """One attempt at a job."""

    def __init__(self, job: Job, watcher: Progress = silent) -> None:
        self.job = job
        self._watcher = watcher
        self._progress: dict[str, Any] = {}
        self._lost = False

    def progress(self, stage: str, done: int, total: int) -> None:
        if self._lost:
            raise Stopped
        self._progress = {"stage": stage[:200], "done": done, "total": total}
        self._watcher(stage, done, total)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that happens only while the job is still this attempt's."""
        with transaction.atomic():
            if not self._own().update(heartbeat=timezone.now()):
                raise Stopped
            yield

    @contextmanager
    def publishing(self, stored: str) -> Iterator[None]:
        """`writing`, for work that has left a file in storage. If the work is not published, the file goes."""
        try:
            with self.writing():
                yield
        except BaseException as error:
            if not is_outage(error):  # the commit may have gone through; if not, pruning takes the file
                default_storage.delete(stored)
            raise

    def finish(self, result: dict[str, Any]) -> None:
        """Call it inside the `writing` that publishes the work, so that a crash cannot part the two."""
        self.job.result = result
        self._end(Job.State.DONE, result=result, error="")

    def hand_to_model_worker(self) -> None:
        """For a job that turns out to need a model. It starts afresh there, and this attempt does not count."""
        self._own().update(state=Job.State.QUEUED, needs_model=True, attempt=F("attempt") - 1)

    def _own(self) -> QuerySet[Job]:
        fence = {"attempt": self.job.attempt, "needs_model": self.job.needs_model}  # a hand-over repeats its number
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, **fence)

    def _end(self, state: Job.State, **fields: Any) -> None:
        self._own().update(state=state, finished_at=timezone.now(), claimed=[], **fields)

    def _beat(self, over: threading.Event) -> None:
        while not over.wait(BEAT_SECONDS):
            try:
                self._lost = not self._own().update(heartbeat=timezone.now(), **self._progress)
            except Error:
                logger.warning("%s missed a heartbeat", self.job)
                connection.close()
        connection.close()

    def _record_error(self, error: Exception, is_connection_broken: bool) -> None:
        """Queue the job again if `error` is transient, and fail it otherwise. A command's job is never retried."""
        message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if self.job.is_command or not (is_connection_broken or is_outage(error) or is_conflict(error)):
            self._end(Job.State.FAILED, error=DISK_FULL if is_disk_full(error) else message)
        elif is_connection_broken:
            _wait_for_database()
            self._own().update(state=Job.State.QUEUED, attempt=F("attempt") - 1)  # this attempt does not count
        elif is_conflict(error) and self.job.attempt < MAX_ATTEMPTS:
            self._own().update(state=Job.State.QUEUED)
        else:
            # Leave the job RUNNING. Its heartbeat expires after STALE, and `recover` retries or fails it.
            connection.close()
            self._own().update(error=STORAGE_AWAY if is_storage_away(error) else message)

    def perform(self, work: "Work") -> None:
        over = threading.Event()
        heart = threading.Thread(target=self._beat, args=[over], daemon=True)
        heart.start()
        driver_connection = connection.connection  # Django may have replaced it by the time an error arrives here
        try:
            work(self)
        except KeyboardInterrupt:
            self._end(Job.State.CANCELLED)
            raise
        except Exception as error:
            self._record_error(error, getattr(driver_connection, "broken", False))  # only psycopg has the flag
            raise
        finally:
            over.set()
            heart.join()
            # A job of the same kind could not start while this one ran.
            alike = Job.objects.filter(project=self.job.project, kind=self.job.kind, part=self.job.part)
            for job in alike.filter(state=Job.State.QUEUED)[:1]:
                _ring(job)


Work: TypeAlias = Callable[[Run], None]


def enqueue(project: Project, payload: JobPayload, user: User | None = None, part: int = 0) -> Job:
    """Enqueue a job of the kind of `payload`, or return an equal one that is still queued.

    A job reads the project when it starts, so one queued job serves every equal request.
    """
    kind = payload.kind
    params = payload.to_json()
    with transaction.atomic():
        job = project.jobs.filter(kind=kind, part=part, params=params, state=Job.State.QUEUED).first()
        if job is None:
            needs_model = kind in Job.MODEL_KINDS
            job = project.jobs.create(kind=kind, part=part, created_by=user, params=params, needs_model=needs_model)
            _ring(job)
    return job


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def claim(job_id: int) -> Run | None:
    """None if another worker got there first, the job was cancelled, or its like is running in the project."""
    if Job.objects.filter(pk=job_id, error=STORAGE_AWAY).exists() and not storage_answers():
        return None  # it waits without using up its attempts, as it does while the database is away
    try:
        with transaction.atomic():
            waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
            fresh = {"heartbeat": timezone.now(), "worker": worker_name(), "claimed": []}
            if waiting.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, **fresh):
                return Run(Job.objects.select_related("project").get(pk=job_id))
    except IntegrityError:
        pass
    return None


def run_here(project: Project, kind: Job.Kind, work: Work, watcher: Progress = silent) -> dict[str, Any]:
    """Do a job in this process, as a command must, taking turns with any worker."""
    while True:
        try:
            with transaction.atomic():
                job = project.jobs.create(kind=kind, state=Job.State.RUNNING, attempt=1, is_command=True)
            break
        except IntegrityError:
            watcher(f"Waiting for another {kind} job to end", 0, 0)
            time.sleep(BEAT_SECONDS)
            recover()
    Run(job, watcher).perform(work)
    return job.result


def cancel(job: Job) -> None:
    Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE).update(state=Job.State.CANCELLED, finished_at=timezone.now())


def recover() -> None:
    """Send again the jobs whose worker died or whose message was lost."""
    now = timezone.now()
    silent_jobs = Job.objects.filter(state__in=Job.ACTIVE, heartbeat__lt=now - STALE)
    for job in silent_jobs:
        # The same conditions again: its worker may have woken, or another may be recovering it.
        still = silent_jobs.filter(pk=job.pk, state=job.state)
        if job.is_command or (job.state == Job.State.RUNNING and job.attempt >= MAX_ATTEMPTS):
            error = job.error or "The process that ran this job was stopped."
            still.update(state=Job.State.FAILED, error=error, finished_at=now)
        elif still.update(state=Job.State.QUEUED, heartbeat=now):
            _ring(job)


def _wait_for_database() -> None:
    """Reconnect, for at most STALE. After that, `recover` retries the job."""
    deadline = time.monotonic() + STALE.total_seconds()
    while time.monotonic() < deadline:
        connection.close()
        with suppress(Error):
            connection.ensure_connection()
            return
        time.sleep(BEAT_SECONDS)


def _ring(job: Job) -> None:
    transaction.on_commit(lambda: job_waiting.send(Job, job=job), robust=True)
