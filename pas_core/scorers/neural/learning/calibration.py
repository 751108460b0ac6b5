"""Fits each layer's chances to how often the head is right on slots that it was not trained on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from pas_core.batching import batches
from pas_core.proposals import SURELY_EMPTY
from pas_core.relations import Layer, layer_of
from pas_core.scorers.neural.head.batch import collate
from pas_core.scorers.neural.head.chances import Calibration, Curve, chance_logits, shortlist
from pas_core.scorers.neural.head.network import Head
from pas_core.scorers.neural.learning.loss import RIGHT, Lesson, collate_answers

# How hard a curve is held near the earlier one. A retrain teaches the head through its curve, which so stays nearly
# right, and a few documents say less than it does.
_HOLD_FITTED, _HOLD_DEFAULT = 150.0, 20.0
# Added to the chance of each answer. Without it, one slip that the head all but rules out outweighs a document.
_SLIP = 0.005
_WARMEST = 2.0  # a slot counts if it would be listed at this temperature, since a warmer curve lists more of them
_THROUGHOUT = 0.9  # share of a window's phrases; not all, because a few answers are no candidate
_PADDING = -1e4


class _Outcomes(NamedTuple):
    """Of the judged slots that some curve might list."""

    layers: Tensor  # [slots]
    whole: Tensor  # [slots]: its relation is judged throughout its window
    logits: Tensor  # [slots, M]
    right: Tensor  # [slots, M]
    nodes: Tensor  # [slots, CANDIDATES]
    links: Tensor  # [slots, CANDIDATES, CANDIDATES]

    def where(self, kept: Tensor) -> "_Outcomes":
        return _Outcomes(*[values[kept] for values in self])


def calibrate(head: Head, unseen: Sequence[Lesson], earlier: Calibration) -> Calibration:
    if not unseen:
        return earlier
    width = max(lesson.answers.shape[1] for lesson in unseen)
    groups = batches([len(lesson.window.phrases) for lesson in unseen], 512)
    parts = [_outcomes(head, [unseen[at] for at in group], width) for group in groups]
    outcomes = _Outcomes(*[torch.cat(values).cpu() for values in zip(*parts, strict=True)])
    fitted = dict(earlier)
    for layer in Layer:
        if (inside := outcomes.layers == layer.value).any():
            hold = _HOLD_FITTED if layer in earlier else _HOLD_DEFAULT
            fitted[layer] = _curve(outcomes.where(inside), earlier.get(layer, Curve()), hold)
    return fitted


@torch.no_grad()
def _outcomes(head: Head, group: Sequence[Lesson], width: int) -> _Outcomes:
    batch = collate([lesson.window for lesson in group])
    answers = collate_answers(group, batch)
    scores = head(batch, answers.relations, answers.judged)
    logits = scores.final
    right = torch.zeros_like(logits, dtype=torch.bool)
    right[..., 0] = answers.empty
    right[tuple(answers.filled)] = answers.bits & RIGHT > 0
    kept = right.any(-1) & (_emptiness(logits, _WARMEST) < SURELY_EMPTY)
    row, column = kept.nonzero().T
    layers = torch.tensor([layer_of(relation).value for relation in head.relations], device=logits.device)
    window = scores.rows // batch.own.shape[1]
    judged = window.new_zeros(len(group), len(answers.relations)).index_add(0, window, right.any(-1).long())
    whole = judged >= _THROUGHOUT * batch.own.sum(1, keepdim=True)
    padding = 0, width - logits.shape[-1]
    return _Outcomes(
        layers[answers.relations[column]],
        whole[window[row], column],
        functional.pad(logits[kept], padding, value=_PADDING),
        functional.pad(right[kept], padding),
        *shortlist(scores, batch.real, row, column),
    )


def _curve(outcomes: _Outcomes, earlier: Curve, hold: float) -> Curve:
    _, _, logits, right, nodes, links = outcomes.where(_emptiness(outcomes.logits, 1) < SURELY_EMPTY)
    temperature = _temperature(lambda t: ((logits / t).softmax(1) * right).sum(1), earlier.temperature, hold)

    shares = (logits / temperature).softmax(1).gather(1, nodes)
    best = (nodes[:, 0] == 0).long()[:, None]  # the place in the shortlist of the best target
    truth = right.gather(1, nodes).gather(1, best)
    line = _likeliest(
        lambda line: _chance_of(truth, chance_logits(nodes, shares, links, line).gather(1, best).sigmoid()),
        torch.tensor(earlier[1:-1]),
        hold,
    )

    # The queue picks phrases on which "no argument" is often wrong. Only text judged throughout is a fair test, and
    # where there is none, this temperature moves in step with the other.
    fair = outcomes.where(outcomes.whole)
    in_step = earlier.empty_temperature * temperature / earlier.temperature
    empty_temperature = _temperature(lambda t: _chance_of(fair.right[:, 0], _emptiness(fair.logits, t)), in_step, hold)
    return Curve(*[round(value, 3) for value in [temperature, *line.tolist(), empty_temperature]])


def _emptiness(logits: Tensor, temperature: Tensor | float) -> Tensor:
    return (logits / temperature).softmax(-1)[..., 0]


def _chance_of(truth: Tensor, chance: Tensor) -> Tensor:
    return torch.where(truth, chance, 1 - chance)


def _temperature(chances: Callable[[Tensor], Tensor], earlier: float, hold: float) -> float:
    return _likeliest(lambda log: chances(log.exp()), torch.tensor([earlier]).log(), hold).exp().item()


def _likeliest(chances: Callable[[Tensor], Tensor], start: Tensor, hold: float) -> Tensor:
    """The values near `start` that best explain what was judged. `chances` gives the chance of each judgement."""
    values = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([values], line_search_fn="strong_wolfe")

    def objective() -> Tensor:
        optimizer.zero_grad()
        total = hold * (values - start).square().sum() - (chances(values) + _SLIP).log().sum()
        total.backward()
        return total

    optimizer.step(objective)
    return values.detach()
