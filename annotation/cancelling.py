"""Stopping a job on an admin's word."""

from django.utils.translation import gettext as _

from annotation import jobs
from annotation.corpus.uploads import discard_uploads
from annotation.models import Job
from pas_core.errors import InputError


def cancel_job(job: Job) -> None:
    if job.kind == Job.Kind.REVERT and job.is_active:
        raise InputError(_("A revert cannot be stopped halfway. Undo it instead."))
    if job.kind == Job.Kind.PROPOSE and job.is_active and not job.part:
        for part in job.project.jobs.filter(kind=job.kind, part__gt=0, state__in=Job.ACTIVE):
            jobs.cancel(part)
    jobs.cancel(job)
    discard_uploads(job)
