"""From a system's scores to the chance that each candidate is right, by logistic curves fitted on unseen text."""

import numpy as np

from pas_core.scorers.light.linear import sigmoid
from pas_core.scorers.light.outline import CASES, Array
from pas_core.scorers.light.ranking import Ranking
from pas_core.scorers.light.text import EMPTY, NULL, SPECIAL, UNJUDGED, Truth

_PHRASE, _EXOPHOR = len(CASES), len(CASES) + 1  # the curves, after one for "no argument" in each case
_WIDEST = 4.0  # of a margin
# How hard a curve is held near the earlier one. One that was fitted says more than a retrain's few documents do.
_HOLD_FITTED, _HOLD_DEFAULT = 300.0, 3.0
_NEWTON_STEPS = 12


def first_curves() -> Array:
    """For a model that has had no text to fit them on: [curves, clues]."""
    return np.array([[0.7, 0.7, 0, -0.5, 0]] * len(CASES) + [[0.7, 0.7, 0, 0, 0]] * 2, np.float32)


def chances(curves: Array, ranking: Ranking, existence: Array) -> Array:
    """[slots, SHORTLIST]. That of NULL is the chance that the slot has no argument anywhere."""
    kinds, clues = _clues(ranking, existence)
    return sigmoid((curves[kinds] * clues).sum(-1)) * (np.isfinite(ranking.scores) | (ranking.nodes == NULL))


def fitted_curves(earlier: Array, ranking: Ranking, existence: Array, truth: Truth) -> Array:
    kinds, clues = _clues(ranking, existence)
    states = truth.states[ranking.phrases, ranking.cases]
    right = truth.is_argument(ranking.phrases[:, None], ranking.cases[:, None], ranking.nodes)
    right[:, 0] = states == EMPTY
    counted = np.isfinite(ranking.scores)
    counted[:, 0] = True
    counted &= (states != UNJUDGED)[:, None]
    masks = [counted & (kinds == kind) for kind in range(len(earlier))]
    holds = np.where((earlier == first_curves()).all(1), _HOLD_DEFAULT, _HOLD_FITTED)
    return np.array(
        [_curve(clues[mask], right[mask], start, hold) for mask, start, hold in zip(masks, earlier, holds, strict=True)]
    )


def _clues(ranking: Ranking, existence: Array) -> tuple[Array, Array]:
    """Each candidate's curve [slots, SHORTLIST], and what that curve reads [slots, SHORTLIST, clues]."""
    scores, nodes = ranking.scores, ranking.nodes
    second, best = np.sort(scores)[:, -2:, None].transpose(1, 0, 2)
    margins = (scores - np.where(scores == best, second, best)).clip(-_WIDEST, _WIDEST)
    exists = existence[ranking.phrases, ranking.cases, None].clip(-6, 6)
    kinds = np.select([nodes == NULL, nodes < len(SPECIAL)], [ranking.cases[:, None], _EXOPHOR], _PHRASE)
    return kinds, np.stack(np.broadcast_arrays(margins, margins.clip(-1, 1), np.isinf(second), exists, 1), -1)


def _curve(clues: Array, right: Array, start: Array, hold: float) -> Array:
    def loss(curve: Array) -> float:
        logits = clues @ curve
        return np.sum(np.logaddexp(0, logits) - logits * right) + hold / 2 * np.sum((curve - start) ** 2)

    curve = start.astype(np.float64)
    for _ in range(_NEWTON_STEPS):
        chance = sigmoid(clues @ curve)
        gradient = clues.T @ (chance - right) + hold * (curve - start)
        hessian = clues.T * (chance * (1 - chance)) @ clues + hold * np.eye(len(curve))
        step = np.linalg.solve(hessian, gradient)
        curve = min((curve - step / 4**shortening for shortening in range(4)), key=loss)
    return curve.astype(np.float32)
