"""Which workers are alive, and whether the site can do its work."""

import shutil
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.jobs import STALE
from annotation.models import Job, Worker
from annotation.models.jobs import QUEUES
from annotation.operations.compaction import is_compaction_pending
from annotation.operations.probes import broker_answers, storage_answers

LOW_DISK_BYTES = 500 * 2**20
JOBS_LISTED = 25  # of each group
PROBE_SECONDS = 2  # for which an answer is kept: anyone may ask for the health, and S3 charges by the request


class Health(NamedTuple):
    workers: list[Worker]
    unserved: list[str]  # the queues that no worker takes jobs from
    unreachable: list[str]  # of "broker" and "storage"
    free_bytes: int | None  # where the data folder is; None if this process has none
    is_compaction_pending: bool

    @property
    def is_disk_low(self) -> bool:
        return self.free_bytes is not None and self.free_bytes < LOW_DISK_BYTES

    @property
    def problems(self) -> list[str]:
        missing = [*(f"{queue} worker" for queue in self.unserved), *self.unreachable]
        conditions = {"low disk": self.is_disk_low, "compaction pending": self.is_compaction_pending}
        return [f"no {part}" for part in missing] + [name for name, is_met in conditions.items() if is_met]


def report_alive(name: str, queues: Sequence[str]) -> None:
    Worker.objects.update_or_create(name=name, defaults={"queues": list(queues), "seen_at": timezone.now()})


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=timezone.now() - STALE).order_by("name")


def count_workers(queue: str) -> int:
    return sum(queue in worker.queues for worker in live_workers())


def site_health() -> Health:
    workers = list(live_workers())
    free_bytes = shutil.disk_usage(settings.DATA).free if settings.DATA.is_dir() else None
    probes = {"broker": broker_answers, "storage": storage_answers}
    unreachable = [name for name, probe in probes.items() if not cache.get_or_set(f"{name}-up", probe, PROBE_SECONDS)]
    return Health(workers, _unserved(workers), unreachable, free_bytes, is_compaction_pending())


def _unserved(workers: list[Worker]) -> list[str]:
    return [queue for queue in QUEUES if not any(queue in worker.queues for worker in workers)]


def recent_jobs() -> list[tuple[str, list[Job]]]:
    """The latest of each group, under its heading."""
    jobs = Job.objects.select_related("project", "created_by").order_by("-pk")
    groups = {
        _("Jobs under way"): jobs.filter(state__in=Job.ACTIVE),
        _("Latest failures"): jobs.filter(state=Job.State.FAILED),
        # By exclusion, or the database would take all of them from the index of states, and sort them.
        _("Latest jobs that were done or cancelled"): jobs.exclude(state__in=[*Job.ACTIVE, Job.State.FAILED]),
    }
    listed = {heading: list(found[:JOBS_LISTED]) for heading, found in groups.items()}
    return [(heading, found) for heading, found in listed.items() if found]


def lacks_worker(jobs: Iterable[Job]) -> bool:
    """Whether one of these jobs waits for a worker that is not there."""
    queues = {job.queue for job in jobs if not job.is_command}
    return bool(queues) and not queues.isdisjoint(_unserved(list(live_workers())))
