"""What a model says about a document. Proposals are guesses, and are never mixed with `Labels`."""

from typing import NamedTuple, TypeAlias

import orjson

from pas_core.document import Document
from pas_core.entities import unnumbered
from pas_core.relations import Layer, layer_of
from pas_core.slots import Labels, SlotKey, Slots, Targets, targets_from_json, targets_to_json

# A phrase's index, an exophor's name, or None for "no argument"; and its probability.
Candidate: TypeAlias = tuple[int | str | None, float]


class Proposal(NamedTuple):
    targets: Targets  # `()` when the best guess is "no argument"
    confidence: float  # the probability that the first target, or the lack of one, is right
    candidates: tuple[Candidate, ...] = ()  # best first


# A slot that is not listed is proposed as empty, with next to no doubt.
Proposals: TypeAlias = dict[SlotKey, Proposal]
SURELY_EMPTY = 0.98  # a slot that is likelier than this to be empty is not listed


class Annotated(NamedTuple):
    """A document with what people have decided about it, and what a model says."""

    document: Document
    labels: Labels
    proposals: Proposals


def answer_of(targets: Targets) -> int | str | None:
    """The candidate that a slot's value stands for: that of its first target."""
    if not targets:
        return None
    return unnumbered(targets[0].text) if targets[0].phrase is None else targets[0].phrase


def proposed_slots(proposals: Proposals) -> Slots:
    return {key: proposal.targets for key, proposal in proposals.items() if proposal.targets}


def filled_in(labels: Labels, proposals: Proposals, layers: Layer) -> Slots:
    """The proposals with a target, in the slots of these layers that nobody has judged."""
    return {
        key: proposal.targets
        for key, proposal in proposals.items()
        if proposal.targets and layer_of(key[1]) in layers and labels.get(*key) is None
    }


def overlay(proposals: Proposals, slots: Slots) -> Proposals:
    """Another analyser's `slots` as proposals, with our own candidates, and our confidence in its answers."""
    result: Proposals = {}
    for key in {**slots, **proposals}:
        targets = slots.get(key, ())
        candidates = proposals[key].candidates if key in proposals else ()
        result[key] = Proposal(targets, dict(candidates).get(answer_of(targets), 0.0), candidates)
    return result


def dump_proposals(proposals: Proposals) -> bytes:
    return orjson.dumps(
        [(*key, targets_to_json(p.targets), p.confidence, p.candidates) for key, p in proposals.items()]
    )


def load_proposals(data: bytes | memoryview) -> Proposals:
    return {
        (phrase, relation): Proposal(targets_from_json(targets), confidence, tuple(map(tuple, candidates)))
        for phrase, relation, targets, confidence, candidates in orjson.loads(data)
    }
