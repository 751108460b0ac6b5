"""The review that is left until a target F1, and the queue's bar that achieves it with the least effort."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pas_core.review.error_counts import BAND_EDGES, DocumentCounts
from pas_core.review.quality import QualityEstimate
from pas_core.review.selection import DOUBTFUL, effort

_BARS = np.geomspace(2, 0.01, 60)


class ReviewPlan(NamedTuple):
    bar: float  # see `pas_core.review.selection.plan_review`
    documents_left: int  # to open
    predicates_left: int  # to review


def plan_remaining_review(
    corpus: Sequence[DocumentCounts], estimate: QualityEstimate, target: float, sample_share: float = 1.0
) -> ReviewPlan:
    """Plan until the estimate reaches `target`, and then until its lower bound does.

    After that no work is left, and the bar aims at half of the errors that `target` allows.
    """
    f1, goal = estimate.f1, target
    if estimate.measured and estimate.measured.low < target <= f1:
        goal += f1 - estimate.measured.low
    scale = 1 / sample_share if f1 < goal else 0
    while f1 >= goal and goal < 99.9:
        goal = (goal + 100) / 2
    bar, document_count, predicate_count = _find_bar(corpus, estimate, (goal - f1) / 100 * 2 * estimate.argument_count)
    return ReviewPlan(bar, round(document_count * scale), round(predicate_count * scale))


def _find_bar(corpus: Sequence[DocumentCounts], estimate: QualityEstimate, error_count: float) -> ReviewPlan:
    """Return the highest bar at which the queue corrects `error_count` errors.

    The least effort is spent when each document is opened once, and the last predicate and the last document that
    are taken correct the same number of errors for their effort. That number is the bar.
    """
    errors = np.array([phrase_errors for document in corpus for phrase_errors in document.phrase_errors])
    if not len(errors):
        return ReviewPlan(DOUBTFUL, 0, 0)
    document_indices = np.repeat(np.arange(len(corpus)), [len(document.phrase_errors) for document in corpus])
    corrected = np.maximum(errors + estimate.band_residuals[np.searchsorted(BAND_EDGES, errors)], 0)
    reading_effort = np.array([effort(0, document.phrase_count) for document in corpus])
    for bar in _BARS:
        opened = np.bincount(document_indices, np.maximum(errors - bar, 0), len(corpus)) > bar * reading_effort
        shown = opened[document_indices] & (errors >= bar)
        if corrected[shown].sum() >= error_count:
            break
    return ReviewPlan(float(bar), int(opened.sum()), int(shown.sum()))
