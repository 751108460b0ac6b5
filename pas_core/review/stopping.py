"""The stopping rule, and the blind audits that it requires."""

from collections.abc import Collection
from typing import NamedTuple

from pas_core.review.quality import QualityEstimate
from pas_core.review.sampling import Status

MIN_AUDITS = 30
MAX_AUDIT_SHARE = 0.5  # of the documents to annotate; a project that would exceed it gets no automatic draw
MAX_UNSAMPLED_SHARE = 0.05
MAX_REFERENCE_VERSIONS = 8


class AuditProgress(NamedTuple):
    """Counts of blind evaluation documents."""

    finished: int
    unfinished: int
    unsampled_share: float = 0.0  # of the documents to annotate: those from imports in which no audit was drawn

    @property
    def missing(self) -> int:
        """The number that has yet to be drawn."""
        return max(0, MIN_AUDITS - self.finished - self.unfinished)

    @property
    def is_representative(self) -> bool:
        return self.unsampled_share <= MAX_UNSAMPLED_SHARE

    @property
    def is_complete(self) -> bool:
        """Whether the whole sample is finished. A part of it could omit an import, or the documents that are hard."""
        return self.is_representative and not self.missing and not self.unfinished


def get_status(estimate: QualityEstimate, target: float, audits: AuditProgress, is_finished: bool) -> Status:
    """Apply the stopping rule. `is_finished` says that no document of the corpus is left to annotate.

    Only a complete sample of audits is tested. Repeated checks therefore share one sampling error, and do not each
    add a chance of a false `REACHED`.
    """
    if audits.is_complete and estimate.measured and estimate.measured.low >= target:
        return Status.REACHED
    if is_finished:
        return Status.EXHAUSTED
    if estimate.f1 < target:
        return Status.REVIEW_NEEDED
    return Status.UNCONFIRMED if audits.is_complete else Status.AUDITS_NEEDED


def count_audits_to_draw(audits: AuditProgress, document_count: int, target: float) -> int:
    """Return how many audits to draw automatically in a project with `document_count` documents to annotate."""
    return audits.missing if target < 100 and MAX_AUDIT_SHARE * document_count >= MIN_AUDITS else 0


def select_reference_versions(numbers: Collection[int]) -> list[int]:
    """Return at most MAX_REFERENCE_VERSIONS of the version `numbers`, evenly spaced from the first to the last."""
    ordered, last = sorted(numbers), MAX_REFERENCE_VERSIONS - 1
    return sorted({ordered[round(index * (len(ordered) - 1) / last)] for index in range(last + 1)}) if ordered else []
