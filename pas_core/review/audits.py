"""The calibration of a model's confidences, measured on audits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pas_core.metrics import outcomes, protocol_for
from pas_core.proposals import Annotated, proposed_slots
from pas_core.relations import Layer

_EDGES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class Bin(NamedTuple):
    confidence: float  # percent, as a mean
    right: float  # percent
    proposals: int


def calibration(audits: Sequence[Annotated], layers: Layer) -> list[Bin]:
    """How often the proposed arguments are right, by their confidence."""
    rows = [
        (proposals[each.phrase, each.case].confidence, each.is_right)
        for document, labels, proposals in audits
        for each in outcomes(document, labels.slots, proposed_slots(proposals), protocol_for(layers))
        if each.guessed
    ]
    table = np.array(rows, dtype=float).reshape(-1, 2)
    bins = np.digitize(table[:, 0], _EDGES)
    groups = [table[bins == number] for number in np.unique(bins)]
    return [Bin(100 * float(group[:, 0].mean()), 100 * float(group[:, 1].mean()), len(group)) for group in groups]
