"""Whether a newly trained model may go live."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pas_core.document import Document
from pas_core.metrics import Score, protocol_for
from pas_core.proposals import Proposals, filled_in, proposed_slots
from pas_core.relations import Layer
from pas_core.review.uncertainty import MIN_DOCUMENTS, Interval, f1_counts, interval_of, share_of
from pas_core.scorers.interface import Scorer
from pas_core.slots import Labels

STAND_IN_DOCUMENTS = 100
SURE = 0.9
AGREEMENT_AT_LEAST = 80  # F1


class Sample(NamedTuple):
    document: Document
    labels: Labels
    encoding: bytes


class Verdict(NamedTuple):
    passes: bool
    gains: dict[str, Interval]  # in F1 over each rival, if there were enough evaluation documents
    agreement: float | None  # or else the stand-in's F1, if there were enough documents for that

    def to_json(self) -> dict[str, Any]:
        gains = {rival: interval.to_json() for rival, interval in self.gains.items()}
        return {"passes": self.passes, "gains": gains, "agreement": self.agreement}


def assess(
    new: Scorer,
    live: Scorer,
    starter: Scorer,
    evaluation: Sequence[Sample],
    unfinished: Callable[[int], Sequence[Sample]],
    layers: Layer,
) -> tuple[dict[str, list[Score]], Verdict]:
    """The scores of the `new`, the `previous` and the `starter` on the evaluation documents, and the verdict.

    Only if those are too few is `unfinished` asked for documents, up to so many.
    """
    rivals = {"previous": scores_of(live, evaluation, layers)}
    rivals["starter"] = rivals["previous"] if starter is live else scores_of(starter, evaluation, layers)
    scores = {"new": scores_of(new, evaluation, layers), **rivals}
    if len(evaluation) >= MIN_DOCUMENTS:
        return scores, _by_evaluation(scores["new"], rivals)
    return scores, _by_stand_in(new, live, unfinished(STAND_IN_DOCUMENTS), layers)


def scores_of(scorer: Scorer, samples: Sequence[Sample], layers: Layer) -> list[Score]:
    """One for each document."""
    return [
        Score(protocol_for(layers)).add(sample.document, sample.labels.slots, proposed_slots(proposals))
        for sample, proposals in zip(samples, propose(scorer, samples, layers), strict=True)
    ]


def gain(new: Sequence[Score], old: Sequence[Score]) -> Interval:
    """The difference in F1 on the same documents."""
    pairs = np.stack([f1_counts(new), f1_counts(old)], axis=1)
    return interval_of(pairs, lambda sums: share_of(sums[..., 0, :]) - share_of(sums[..., 1, :]))


def _by_evaluation(new: Sequence[Score], rivals: Mapping[str, Sequence[Score]]) -> Verdict:
    """It fails if it is worse than a rival beyond the noise. The starter is one, so small losses cannot add up."""
    gains = {name: gain(new, old) for name, old in rivals.items()}
    return Verdict(all(each.high >= 0 for each in gains.values()), gains, None)


def _by_stand_in(new: Scorer, live: Scorer, samples: Sequence[Sample], layers: Layer) -> Verdict:
    """With too few evaluation documents, the unjudged slots that the live model is sure of stand in for gold.

    They are nearly all right, so a model that departs from many has learned something wrong. Held-out judgements
    could not tell, for a model that learns from bad labels agrees with more of the same.
    """
    scores = []
    for sample, after, before in zip(
        samples, propose(new, samples, layers), propose(live, samples, layers), strict=True
    ):
        unsure = {key for key, proposal in before.items() if proposal.confidence < SURE}
        sure, answers = (
            {key: targets for key, targets in filled_in(sample.labels, each, layers).items() if key not in unsure}
            for each in (before, after)
        )
        if sure or answers:
            scores.append(Score(protocol_for(layers)).add(sample.document, sure, answers))
    if len(scores) < MIN_DOCUMENTS:
        return Verdict(True, {}, None)
    agreement = Score.of(scores).f1()
    return Verdict(agreement >= AGREEMENT_AT_LEAST, {}, agreement)


def propose(scorer: Scorer, samples: Sequence[Sample], layers: Layer) -> list[Proposals]:
    return list(scorer.propose([sample.encoding for sample in samples], layers))
