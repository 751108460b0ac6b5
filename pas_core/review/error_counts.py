"""Per-document counts of expected and observed errors, from which `pas_core.review.quality` estimates a corpus's F1.

Phrases are grouped into bands by their expected errors, because review selects the doubtful ones and leaves the rest.
Every array here has the shape [BAND_COUNT, COLUMN_COUNT].
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from pas_core.metrics import outcomes, protocol_for
from pas_core.proposals import Annotated, Proposals, filled_in, proposed_slots
from pas_core.relations import RELATIONS, Layer, layer_of
from pas_core.review.selection import Risk, risks
from pas_core.review.uncertainty import Array
from pas_core.slots import Labels

BAND_EDGES = (0.0, 0.15, 0.5)  # of expected errors; the first band holds the phrases that have no proposal at all
BAND_COUNT = len(BAND_EDGES) + 1
COLUMN_COUNT = 5
PHRASES, ARGUMENTS, AMBIGUOUS, SPURIOUS, MISSED = range(COLUMN_COUNT)
# Without coreference, another mention of the right entity counts as an error. That is 4% of the starter's apparent
# errors in J-CRe3, 11% in KWDLC and 15% in WAC. The minimum share is deducted from the observed errors. The errors
# between the two shares are AMBIGUOUS: they count, and the upper end of the interval allows for them.
_MIN_OTHER_MENTION_SHARE, _MAX_OTHER_MENTION_SHARE = 0.05, 0.15


class Exposure(NamedTuple):
    """The proposals that annotators saw in a document."""

    proposals: Proposals
    versions: Mapping[int, int]  # for each phrase index, the number of the model version whose proposals were shown


class DocumentCounts(NamedTuple):
    """One document of the corpus."""

    unjudged: Array  # the errors that the live model expects in the unjudged slots, and all exported arguments
    # For each model version, the errors that it expected in the proposals that were shown, less those corrected.
    reviewed: dict[int, Array]
    phrase_errors: list[float]  # expected, in each phrase that the queue could serve
    phrase_count: int


class AuditCounts(NamedTuple):
    """One blind audit: the observed errors less the expected ones."""

    live: Array
    versions: dict[int, Array]  # the same for each model version, banded as `DocumentCounts.reviewed` is
    weight: float = 1.0  # proportional to the number of corpus documents that the audit represents


class _PhraseResidual(NamedTuple):
    phrase: int
    band: int
    ambiguous: float
    spurious: float  # observed less expected
    missed: float


def count_document(
    annotated: Annotated, layers: Layer, exposure: Exposure | None = None, imported: Labels | None = None
) -> DocumentCounts:
    """Count a document of the corpus. `exposure` is None if it was judged blind. `imported` labels count as right."""
    document, labels, proposals = annotated
    reviewed: dict[int, Array] = defaultdict(_create_counts)
    if exposure:
        shown = annotated._replace(proposals=_drop_candidates(exposure.proposals))
        for phrase, band, _, spurious, missed in _compute_residuals(shown, layers, imported or Labels()):
            reviewed[exposure.versions[phrase]][band] += 1, 0, 0, -spurious, -missed

    unjudged = _create_counts()
    exported = {**labels.slots, **filled_in(labels, proposals, layers)}
    unjudged[0, ARGUMENTS] = sum(bool(slot.guessed) for slot in outcomes(document, {}, exported, protocol_for(layers)))
    phrase_risks = risks(proposals, labels, layers)
    if layers not in labels.complete:
        judged = {phrase for phrase, relation in labels.slots if layer_of(relation) in layers & ~labels.complete}
        unjudged[0, PHRASES] = len(document.phrases) - len(judged | phrase_risks.keys())
    for risk in phrase_risks.values():
        unjudged[_get_band(risk)] += 1, 0, 0, risk.spurious, risk.missed
    phrase_errors = [risk.errors for risk in phrase_risks.values()]
    return DocumentCounts(unjudged, dict(reviewed), phrase_errors, len(document.phrases))


def count_audit(
    annotated: Annotated, layers: Layer, versions: Mapping[int, Proposals], imported: Labels | None = None
) -> AuditCounts:
    """Compare a finished blind audit with the live model's proposals, and with those of each of `versions`."""

    def count_residuals(proposals: Proposals) -> Array:
        counts = _create_counts()
        residuals = _compute_residuals(annotated._replace(proposals=proposals), layers, imported or Labels())
        for _, band, ambiguous, spurious, missed in residuals:
            counts[band] += 1, 0, ambiguous, spurious, missed
        return counts

    by_version = {number: count_residuals(_drop_candidates(proposals)) for number, proposals in versions.items()}
    return AuditCounts(count_residuals(annotated.proposals), by_version)


def _compute_residuals(annotated: Annotated, layers: Layer, imported: Labels) -> Iterator[_PhraseResidual]:
    """Yield a residual for each phrase with a slot that is in `annotated.labels` and not in `imported`."""
    document, labels, proposals = annotated

    def is_judged(phrase: int, relation: str) -> bool:
        is_labelled = layer_of(relation) in layers and labels.get(phrase, relation) is not None
        return is_labelled and imported.get(phrase, relation) is None

    judged = {key: proposal for key, proposal in proposals.items() if is_judged(*key)}
    if layers & labels.complete & ~imported.complete:
        relations = [relation for layer in layers for relation in RELATIONS[layer]]
        phrases = {p for p in range(len(document.phrases)) if any(is_judged(p, relation) for relation in relations)}
    else:
        phrases = {phrase for phrase, relation in labels.slots if is_judged(phrase, relation)}
    observed = np.zeros((len(document.phrases), 2))
    for slot in outcomes(document, labels.slots, proposed_slots(judged), protocol_for(layers)):
        if is_judged(slot.phrase, slot.case):
            observed[slot.phrase] += slot.is_spurious, slot.is_missed
    ambiguous = np.zeros(len(observed))
    if Layer.COREFERENCE not in labels.complete:
        ambiguous = observed.sum(1) * (_MAX_OTHER_MENTION_SHARE - _MIN_OTHER_MENTION_SHARE)
        observed *= 1 - _MIN_OTHER_MENTION_SHARE
    phrase_risks = risks(judged, Labels(), layers)
    for phrase in phrases:
        risk = phrase_risks.get(phrase, Risk())
        spurious, missed = observed[phrase, 0] - risk.spurious, observed[phrase, 1] - risk.missed
        yield _PhraseResidual(phrase, _get_band(risk), ambiguous[phrase], spurious, missed)


def _drop_candidates(proposals: Proposals) -> Proposals:
    """A judgement records the proposal without its candidates, so shown and audited proposals are banded without."""
    return {key: proposal._replace(candidates=()) for key, proposal in proposals.items()}


def _get_band(risk: Risk) -> int:
    return bisect_left(BAND_EDGES, risk.errors)


def _create_counts() -> Array:
    return np.zeros((BAND_COUNT, COLUMN_COUNT))
