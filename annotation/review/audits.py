"""A project's sample of blind audits."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from django.db.models import Count, Q

from annotation.document_loader import load_document_states
from annotation.models import Document, Progress, Project
from annotation.models.documents import DocumentQuerySet
from annotation.review.drawing import draw_more_evaluation
from annotation.review.exposure import was_judged_blind
from annotation.state import DocumentState
from pas_core.errors import InputError
from pas_core.review.sampling import EVALUATION_SHARE
from pas_core.review.stopping import AuditProgress, count_audits_to_draw

MAX_AUDITS = 500


class AuditSample(NamedTuple):
    states: list[DocumentState]  # of the finished audits
    weights: list[float]  # for each of `states`, the number of documents that it represents
    progress: AuditProgress


def load_audit_sample(project: Project) -> AuditSample:
    """Load the first MAX_AUDITS blind evaluation documents, in the order in which the queue serves them."""
    documents = _get_documents_to_annotate(project)
    drawn = documents.filter(is_evaluation=True, is_blind=True).order_by("digest")
    rows = list(drawn.values_list("pk", "batch", "progress")[:MAX_AUDITS])
    unfinished_imports = [batch for _, batch, progress in rows if progress != Progress.COMPLETE]
    states = [
        state
        for state in load_document_states([pk for pk, _, progress in rows if progress == Progress.COMPLETE])
        if was_judged_blind(state) and project.layers not in state.imported.labels.complete
    ]

    # Imports are sampled at different rates, so each is a stratum. Those too small for a draw share the stratum None.
    import_sizes = dict(documents.order_by().values_list("batch").annotate(Count("pk")))
    strata = {batch: batch if size >= EVALUATION_SHARE else None for batch, size in import_sizes.items()}
    sizes: Counter[int | None] = Counter()
    for batch, size in import_sizes.items():
        sizes[strata[batch]] += size
    audit_strata = [strata.get(state.document.batch_id) for state in states]
    audit_counts = Counter(audit_strata)
    sampled = {*audit_strata, *map(strata.get, unfinished_imports)}
    unsampled_count = sum(size for stratum, size in sizes.items() if stratum not in sampled)
    return AuditSample(
        states,
        [sizes[stratum] / audit_counts[stratum] for stratum in audit_strata],
        AuditProgress(len(states), len(unfinished_imports), unsampled_count / max(1, sizes.total())),
    )


def draw_missing_audits(project: Project, progress: AuditProgress) -> int:
    """Draw the audits that the stopping rule lacks, before the queue has taken the doubtful documents.

    Return how many were drawn.
    """
    if count := count_audits_to_draw(progress, _get_documents_to_annotate(project).count(), project.target):
        with suppress(InputError):  # no document is left to draw; the overview reports the missing audits
            return draw_more_evaluation(project, count)
    return 0


def _get_documents_to_annotate(project: Project) -> DocumentQuerySet:
    """The corpus without imported gold that nobody has changed."""
    return Document.objects.of(project).fit().filter(Q(judged_at__isnull=False) | ~Q(progress=Progress.COMPLETE))
