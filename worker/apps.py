from typing import Any

from django.apps import AppConfig


class WorkerConfig(AppConfig):
    name = "worker"

    def ready(self) -> None:
        from annotation.jobs import job_waiting

        job_waiting.connect(_ring)


def _ring(job: Any, **_: Any) -> None:
    from worker.tasks import ring  # Celery is slow to import, and most commands never need it

    ring(job)
