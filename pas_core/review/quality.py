"""The F1 of a corpus whose gaps the model fills, estimated from blind audits.

The model's confidences give the expected errors of its proposals, and the audits give the residual in each band.
Together they predict the errors in the unjudged slots, and also the errors in the proposals that annotators were
shown. Those of the latter that nobody corrected are still in the corpus. Accepting a proposal changes neither the
prediction nor the corrections, so it cannot raise the estimate.

Arrays of counts have the shape [..., stratum, band, column]. Stratum 0 is the unjudged slots, and each further stratum
the slots that were reviewed beside one model version.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pas_core.review.error_counts import (
    AMBIGUOUS,
    ARGUMENTS,
    BAND_COUNT,
    COLUMN_COUNT,
    PHRASES,
    SPURIOUS,
    AuditCounts,
    DocumentCounts,
)
from pas_core.review.uncertainty import MIN_DOCUMENTS, Array, Interval, interval, percent, variance


class QualityEstimate(NamedTuple):
    expected: float  # F1, if the live model's confidences and all judged slots are right
    measured: Interval | None  # F1 by the audits, from MIN_DOCUMENTS audits on
    anchoring: Interval | None  # the F1 points that are lost to wrong proposals that annotators accepted
    band_residuals: Array  # [BAND_COUNT]: the errors of an unjudged phrase beyond the expected ones
    argument_count: float  # in the documents that were counted

    @property
    def f1(self) -> float:
        return self.measured.value if self.measured else self.expected


def estimate_quality(
    corpus: Sequence[DocumentCounts], audits: Sequence[AuditCounts], sample_share: float = 1.0
) -> QualityEstimate:
    """Estimate F1. `corpus` may be a random `sample_share` of the documents. All `audits` have the same versions."""
    is_measured = len(audits) >= MIN_DOCUMENTS
    versions = sorted(audits[0].versions) if is_measured else []
    documents = _stack_documents(corpus, versions)
    totals = documents.sum(0)
    expected, argument_count = float(_compute_f1(totals, 0 * totals, False)), float(totals[..., ARGUMENTS].sum())
    if not is_measured:
        return QualityEstimate(expected, None, None, np.zeros(BAND_COUNT), argument_count)

    weights = np.array([audit.weight for audit in audits])
    samples = np.array([[audit.live, *(audit.versions[number] for number in versions)] for audit in audits])
    samples *= (weights / weights.mean())[:, None, None, None]
    audited = samples.sum(0)

    def estimate(compute: Callable[..., Array], strata: slice) -> Interval:
        # The phrases of `strata` are themselves a sample, whose variance grows as they become fewer.
        corpus_phrases, audited_phrases = (counts[strata, 1:, PHRASES].sum(-1) for counts in (totals, audited))
        relative_size = (corpus_phrases / sample_share / np.maximum(audited_phrases, 1)).sum()
        factor = 1 + 1 / relative_size if relative_size else 1
        total_variance = variance(samples, partial(compute, totals)) * factor
        if sample_share < 1:
            total_variance += variance(documents, partial(compute, audited=audited)) * (1 - sample_share)
        return interval(float(compute(totals, audited)), total_variance, len(audits))

    unjudged_only = estimate(partial(_compute_f1, with_reviewed=False), slice(1))
    overall = estimate(partial(_compute_f1, with_reviewed=True), slice(None))
    anchoring = estimate(_compute_anchoring, slice(1, None))
    # By chance, annotators may correct more errors than were predicted. That must not offset unjudged errors.
    bounds = np.minimum(unjudged_only, overall)
    if anchoring.high < 0:  # beyond chance, the excess corrections have replaced proposals that were right
        bounds = np.array(unjudged_only) + np.array(anchoring)
    ambiguous_errors = (totals[..., PHRASES] * audited[..., AMBIGUOUS] / np.maximum(audited[..., PHRASES], 1)).sum(-1)
    allowances = percent(ambiguous_errors, np.array(2 * argument_count))  # F1 points, for each stratum
    measured = Interval(*np.clip(bounds + np.array([0, 0, allowances.sum()]), 0, 100).tolist())
    anchoring = anchoring._replace(low=anchoring.low - float(allowances[1:].sum()))
    return QualityEstimate(expected, measured, anchoring, _get_residuals(audited)[0].sum(-1), argument_count)


def _stack_documents(corpus: Sequence[DocumentCounts], versions: list[int]) -> Array:
    """A version that the audits were not compared with shares the stratum of the nearest one that they were."""
    stacked = np.zeros((len(corpus), 1 + len(versions), BAND_COUNT, COLUMN_COUNT))
    for row, document in zip(stacked, corpus, strict=True):
        row[0] = document.unjudged
        for number, counts in document.reviewed.items() if versions else ():
            distances = [abs(version - number) for version in versions]
            row[1 + distances.index(min(distances))] += counts
    return stacked


def _get_residuals(audited: Array) -> Array:
    """Spurious and missed arguments per phrase, beyond the expected: [..., stratum, band, 2]."""
    return audited[..., SPURIOUS:] / np.maximum(audited[..., [PHRASES]], 1)


def _compute_f1(corpus: Array, audited: Array, with_reviewed: bool) -> Array:
    """The result is not clipped to 100, which would hide its variance from the jackknife."""
    strata = (corpus[..., SPURIOUS:] + corpus[..., [PHRASES]] * _get_residuals(audited)).sum(-2)
    errors = strata.sum(-2) if with_reviewed else strata[..., 0, :]
    right = np.maximum(corpus[..., ARGUMENTS].sum((-1, -2)) - errors[..., 0], 0)
    return 100 - percent(errors.sum(-1), 2 * right + errors.sum(-1))


def _compute_anchoring(corpus: Array, audited: Array) -> Array:
    return _compute_f1(corpus, audited, False) - _compute_f1(corpus, audited, True)
