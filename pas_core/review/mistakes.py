"""Likely mistakes in people's work: where a model that never saw it disagrees, and where it breaks the guideline."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from pas_core.entities import Entities
from pas_core.guideline import Guideline
from pas_core.proposals import Annotated, Proposal
from pas_core.relations import Layer, layer_of
from pas_core.slots import SlotKey, Targets

T = TypeVar("T")

_FOLDS = 2
_FLOOR = 0.005  # the chance of an answer that is not even among the candidates
_BREACH = 2.0
_WORTH_A_LOOK = 2.0
_NEARLY = 1.0


class Suspect(NamedTuple):
    slot: SlotKey
    suspicion: float
    suggestion: Targets | None  # what the model says instead, if it disagrees
    rule: str  # of the guideline, if one is broken


def folds(syntax_keys: Mapping[T, str]) -> Iterator[tuple[list[T], list[T]]]:
    """For each fold, the documents that a model learns from, and those that it then checks.

    They are dealt by the digests of their syntax, so that two copies of a text cannot vouch for each other.
    """
    dealt = {document: int(key, 16) % _FOLDS for document, key in syntax_keys.items()}
    for fold in range(_FOLDS):
        yield [each for each in dealt if dealt[each] != fold], [each for each in dealt if dealt[each] == fold]


def suspects(annotated: Annotated, layers: Layer) -> list[Suspect]:
    """The most suspect first. The proposals must come from a model that was not trained on the document."""
    document, labels, proposals = annotated
    entities, guideline = Entities(labels.slots), Guideline(document, labels.slots)
    found = []
    for key in sorted(labels.slots.keys() | proposals.keys()):
        if layer_of(key[1]) in layers and (targets := labels.get(*key)) is not None:
            proposal = proposals.get(key, Proposal((), 1.0, ((None, 1.0),)))
            odds = _odds_against(targets, proposal, entities)
            rule = next((breach.rule for breach in guideline.check(*key)), "")
            if rule or odds >= _WORTH_A_LOOK:
                found.append(Suspect(key, odds + _BREACH * bool(rule), proposal.targets if odds else None, rule))
    return sorted(found, key=lambda suspect: -suspect.suspicion)


def shown_with(strongest: float, suspicion: float) -> bool:
    """While a document is open for its strongest suspect, those that are nearly as strong are looked at too."""
    return suspicion >= strongest - _NEARLY


def _odds_against(targets: Targets, proposal: Proposal, entities: Entities) -> float:
    """The logarithm of how much likelier the model finds its own answer than the person's."""
    given = entities.right_answers(targets)
    chance = max((p for answer, p in proposal.candidates if answer in given), default=0.0)
    best = max((p for _, p in proposal.candidates), default=0.0)
    return max(0.0, math.log(max(best, _FLOOR) / max(chance, _FLOOR)))
