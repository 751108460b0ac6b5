"""Hill climbing with random restarts (Shibata et al. 2016, figure 3), on a batch of graphs of one size."""

from typing import NamedTuple

import numpy as np

from pas_core.scorers.light.outline import Array

_LEAST_GAIN = 1e-4  # above rounding error, so that a climb always ends


class Summit(NamedTuple):
    choices: Array  # [graphs, slots]
    score: Array  # [graphs]
    alternatives: Array  # [graphs, slots, candidates]: each edge's local score, and its global ones with the choices


def climb(local: Array, pairs: Array, restarts: int) -> Summit:
    """The best graphs found. The first climb starts from the best local scores, and the others at random.

    `local` is [graphs, slots, candidates], with minus infinity for an edge that is not admissible. `pairs` is
    [graphs, slots, candidates, slots, candidates]: symmetric, and zero within a slot.
    """
    count, slots, width = local.shape
    # All graphs share the draws, so a sentence's answer does not depend on what it is analysed with.
    draws = np.random.default_rng(0).random((restarts, slots, width))
    starts = np.where(np.isfinite(local)[:, None], draws, -1)
    starts[:, 0] = local
    choices = starts.argmax(-1).reshape(-1, slots)
    graph = np.repeat(np.arange(count), restarts)
    alternatives = local[graph] + pairs[graph[:, None], np.arange(slots), choices].sum(1)

    climbing = np.arange(len(graph))
    while climbing.size:
        now = alternatives[climbing]
        gains = (now - _chosen(now, choices[climbing])[..., None]).reshape(len(climbing), -1)
        moves = gains.argmax(1)
        improves = gains[np.arange(len(moves)), moves] > _LEAST_GAIN
        climbing, (slot, choice) = climbing[improves], np.divmod(moves[improves], width)
        own = graph[climbing]
        alternatives[climbing] += pairs[own, slot, choice] - pairs[own, slot, choices[climbing, slot]]
        choices[climbing, slot] = choice

    # An edge's alternative score holds its pairs, so the sum over edges has each pair twice.
    scores = (_chosen(alternatives, choices) + _chosen(local[graph], choices)).sum(1) / 2
    best = np.arange(count) * restarts + scores.reshape(count, restarts).argmax(1)
    return Summit(choices[best], scores[best], alternatives[best])


def _chosen(values: Array, choices: Array) -> Array:
    return np.take_along_axis(values, choices[..., None], -1)[..., 0]
