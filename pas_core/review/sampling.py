"""Which documents are kept for evaluation, when they come up, and which ones a retrain reads."""

import random
from collections.abc import Sequence
from enum import StrEnum
from typing import TypeVar

T = TypeVar("T")

EVALUATION_SHARE = 20  # one document in so many
EVALUATION_MOST = 100  # from one import
AUDIT_EVERY = 10  # one item in so many is an evaluation document, while any is unfinished
# These two bound a retrain's cost, however large the project grows.
RECENT_DOCUMENTS = 1500
OLDER_DOCUMENTS = 500


class Status(StrEnum):
    """What a corpus needs next to reach its target F1. See `pas_core.review.stopping`."""

    REVIEW_NEEDED = "review_needed"  # the estimate is below the target
    AUDITS_NEEDED = "audits_needed"  # blind audits are missing or unfinished, so the queue serves them first
    UNCONFIRMED = "unconfirmed"  # the estimate is at or above the target, but its lower bound is not
    EXHAUSTED = "exhausted"  # every document is finished, and the audits do not confirm the target
    REACHED = "reached"  # annotation can stop


def draw_evaluation(new: Sequence[T], before: int, rng: random.Random) -> list[T]:
    """The share is counted with the `before` documents that are there already, so small imports give theirs too."""
    count = (before + len(new)) // EVALUATION_SHARE - before // EVALUATION_SHARE
    return rng.sample(new, min(EVALUATION_MOST, count))


def is_audit_due(items_served: int) -> bool:
    return (items_served + 1) % AUDIT_EVERY == 0


def is_due(served: int, percent: int) -> bool:
    """True for so many in a hundred, evenly spread."""
    return (served + 1) * percent // 100 > served * percent // 100


def training_sample(judged: Sequence[T], imported: Sequence[T] = ()) -> list[T]:
    """The documents that were judged most recently, which come first in `judged`, and a sample of the others."""
    older = [*judged[RECENT_DOCUMENTS:], *imported]
    room = OLDER_DOCUMENTS if judged else OLDER_DOCUMENTS + RECENT_DOCUMENTS
    return [*judged[:RECENT_DOCUMENTS], *random.Random(len(judged)).sample(older, min(len(older), room))]
