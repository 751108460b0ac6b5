"""Which predicates of a document are worth a person's time, and how much so."""

from collections.abc import Mapping
from typing import NamedTuple

from pas_core.proposals import Proposals, filled_in
from pas_core.relations import Layer, layer_of
from pas_core.slots import Labels

READING_EFFORT = 0.1  # of reading one base phrase, where reviewing one predicate is 1
DEFAULT_TARGET = 90  # F1 of the corpus, with the model filling its gaps
DOUBTFUL = 0.2  # the bar, until the target has set another
# With this share of its predicates in doubt, a document is finished instead. That costs little more, and shows the
# model phrases that are plainly no predicates, which doubt alone never would.
_MOST = 0.75


class Risk(NamedTuple):
    """What the model expects of a phrase's unjudged slots. A wrong argument is both spurious and missed, as in F1."""

    spurious: float = 0.0
    missed: float = 0.0
    doubt: float = 0.0  # the chance that at least one of the slots is wrong

    @property
    def errors(self) -> float:
        return self.spurious + self.missed


class Review(NamedTuple):
    doubts: dict[int, float]  # the phrases to show, in reading order, each with its chance of a wrong slot
    priority: float  # errors that one unit of effort is expected to mend
    clears_bar: bool = True
    is_whole: bool = False  # so little else is left that the document is better read through and finished


def risks(proposals: Proposals, labels: Labels, layers: Layer) -> dict[int, Risk]:
    """For each phrase with an unjudged proposal, in order. An unsure "no argument" may be a missed predicate."""
    found: dict[int, Risk] = {}
    for (phrase, relation), (targets, confidence, candidates) in proposals.items():
        if layer_of(relation) in layers and labels.get(phrase, relation) is None:
            spurious, missed, doubt = found.get(phrase, Risk())
            wrong = 1 - confidence
            empty = dict(candidates).get(None, 0.0) if targets else 0.0
            found[phrase] = Risk(
                spurious + wrong * bool(targets), missed + max(0.0, wrong - empty), 1 - (1 - doubt) * confidence
            )
    return dict(sorted(found.items()))


def effort(predicates: int, phrases: int) -> float:
    """Of opening a document of so many phrases to review so many predicates."""
    return predicates + READING_EFFORT * phrases


def plan_review(proposals: Proposals, labels: Labels, layers: Layer, phrases: int, bar: float = DOUBTFUL) -> Review:
    """The predicates where at least `bar` errors are expected, or else all that have an unjudged argument.

    They are reviewed together because the document has to be read each time that it is opened.
    """
    every = risks(proposals, labels, layers)
    filled = {phrase for phrase, _ in filled_in(labels, proposals, layers)}
    if chosen := {phrase: risk for phrase, risk in every.items() if risk.errors >= bar}:
        return review_of(chosen, phrases)._replace(is_whole=len(chosen) >= _MOST * len(filled | chosen.keys()))
    return review_of({phrase: every[phrase] for phrase in sorted(filled)}, phrases)._replace(clears_bar=False)


def review_of(chosen: Mapping[int, Risk], phrases: int) -> Review:
    priority = sum(risk.errors for risk in chosen.values()) / effort(len(chosen), phrases) if chosen else 0.0
    return Review({phrase: risk.doubt for phrase, risk in chosen.items()}, priority)
