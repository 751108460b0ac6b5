"""An annotator who knows the gold, and who may slip or accept a wrong proposal."""

import random
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from pas_core.entities import Entities, referent
from pas_core.metrics import PROTOCOLS, outcomes
from pas_core.proposals import Proposals, proposed_slots
from pas_core.relations import CORE_CASES
from pas_core.review.gate import Sample
from pas_core.slots import SlotKey, Target, Targets

_NEARBY = 3  # phrases


class Annotator(NamedTuple):
    error_rate: float = 0.0  # share of the slots that hold an argument or a proposed one; nobody errs in the others
    acceptance_rate: float = 0.0  # share of the wrong proposals that are accepted, a wrong "no argument" included


def answers(
    gold: Sample, phrases: Iterable[int], shown: Proposals | None, annotator: Annotator, rng: random.Random
) -> Iterator[tuple[SlotKey, Targets]]:
    """The gold's targets, but a proposal that names another mention of the right entity is confirmed as it is.

    `shown` is None in a blind audit.
    """
    proposed = proposed_slots(shown or {})
    acceptance_rate = 0 if shown is None else annotator.acceptance_rate
    right = {
        each[:2] for each in outcomes(gold.document, gold.labels.slots, proposed, PROTOCOLS["all"]) if each.is_right
    }
    for key in product(phrases, CORE_CASES):
        targets = gold.labels.slots.get(key, ())
        if (targets or key in proposed) and rng.random() < annotator.error_rate:
            yield key, plausible_mistake(gold, key, shown or {}, rng)
        elif acceptance_rate and rng.random() < acceptance_rate:
            yield key, proposed.get(key, ())
        elif key in right and referent(proposed[key][0]) not in map(referent, targets):
            yield key, proposed[key]
        else:
            yield key, targets


def plausible_mistake(gold: Sample, key: SlotKey, proposals: Proposals, rng: random.Random) -> Targets:
    """By the toss of a coin, the model's best choice that is wrong, or a wrong phrase near the right one."""
    phrases, targets = gold.document.phrases, gold.labels.slots.get(key, ())
    entities = Entities(gold.labels.slots)
    right = {key[0], *(other for target in targets for other in entities.equivalents(target))}
    chosen = [c for c, _ in (proposals[key].candidates if key in proposals else ()) if c is not None and c not in right]
    centre = next((target.phrase for target in targets if target.phrase is not None), key[0])
    around = phrases[max(0, centre - _NEARBY) : centre + _NEARBY + 1]
    near = [p.index for p in around if p.index not in right and p.sentence <= phrases[key[0]].sentence]
    wrong = chosen[0] if chosen and (rng.random() < 0.5 or not near) else rng.choice(near) if near else None
    if isinstance(wrong, int):
        return (Target(wrong, phrases[wrong].target_string),)
    return () if wrong is None else (Target(None, wrong),)
