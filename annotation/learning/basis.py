"""Fingerprints of the data that a stored result was computed from. A result is stale when its fingerprint differs."""

from enum import StrEnum
from typing import NamedTuple

from django.db.models import Max, Q, Sum

from annotation.learning.schedule import last_judgement
from annotation.models import Census, Document, Job, Measurement, Progress, Project
from pas_core.review.sampling import Status


class Freshness(StrEnum):
    CURRENT = "current"
    BEHIND = "behind"  # annotation or proposing has gone on since
    OUTDATED = "outdated"  # the layers, the target, the documents, a revert or the pinned version have changed


def get_evaluation_basis(project: Project) -> str:
    """Return a fingerprint of the evaluation gold, which model versions are scored against."""
    # With `is_complete` in the WHERE clause, SQLite would scan every complete document by another index.
    is_complete = Q(progress=Progress.COMPLETE)
    documents = Document.objects.of(project).filter(is_evaluation=True)
    changes = documents.aggregate(
        last_change=Max("judged_at", filter=is_complete),
        syntax_edits=Sum("syntax_revision", filter=is_complete),
        checksum=Sum("pk", filter=is_complete),
    )
    return _join(project.layer_flags, *changes.values(), _get_revert_basis(project))


class MeasurementBasis(NamedTuple):
    scope: str  # what a quality estimate describes; with another scope, its figures do not apply
    progress: str  # of annotation and proposing, which changes an estimate gradually

    def get_freshness(self, measurement: Measurement) -> Freshness:
        scope, progress = measurement.figures.get("basis", ("", ""))
        if scope != self.scope:
            return Freshness.OUTDATED
        return Freshness.CURRENT if progress == self.progress else Freshness.BEHIND

    def allows_stopping(self, measurement: Measurement) -> bool:
        """Whether "you can stop" holds for the project as it is now."""
        return self.get_freshness(measurement) is Freshness.CURRENT and measurement.figures["status"] == Status.REACHED


def get_measurement_basis(project: Project) -> MeasurementBasis:
    census = Census.objects.of(project).fit()
    pinned_version = project.live_version_id if project.is_pinned else None
    scope = _join(
        project.layer_flags, float(project.target), census.total("checksum"), pinned_version, _get_revert_basis(project)
    )
    proposing = project.jobs.filter(kind=Job.Kind.PROPOSE, part=0).exclude(finished_at=None).order_by("pk")
    checksums = census.complete().total("checksum"), census.filter(is_evaluation=True).total("checksum")
    last_proposing = proposing.values_list("pk", flat=True).last()
    return MeasurementBasis(scope, _join(*checksums, last_judgement(project), project.live_version_id, last_proposing))


def _get_revert_basis(project: Project) -> str:
    return _join(*project.reverts.aggregate(Max("created_at"), Max("undone_at")).values())


def _join(*values: object) -> str:
    return " ".join(map(str, values))
