"""From the head's scores to proposals."""

from collections.abc import Sequence

import torch
from torch import Tensor

from pas_core.proposals import SURELY_EMPTY, Proposal, Proposals
from pas_core.relations import AMBIGUOUS, MODES, OPTIONAL, UNSPECIFIED, Layer, layer_of
from pas_core.scorers.neural.head.batch import FIXED, collate
from pas_core.scorers.neural.head.chances import Calibration, Curve, chance_logits, shortlist
from pas_core.scorers.neural.head.network import APPROXIMATE, MODE, NUMBERED, SEVERAL, Head
from pas_core.scorers.neural.windows import Window
from pas_core.slots import Target, Targets

# A target adds to F1 when its chance is over half of that F1. It needs this, and a part of that of "no argument".
_WORTH_PROPOSING, _AGAINST_EMPTY = 0.35, 0.3
_SURELY_FILLED = 0.05  # under this chance, "no argument" is not proposed, however the rest is split among targets
_PLAUSIBLE = 0.005


@torch.inference_mode()
def decode(head: Head, calibration: Calibration, windows: Sequence[Window], layers: Layer) -> list[Proposals]:
    """The proposals of each window, for the phrases that it owns."""
    batch = collate(windows)
    asked = [at for at, relation in enumerate(head.relations) if layer_of(relation) in layers]
    relations = torch.tensor(asked, dtype=torch.int64, device=batch.own.device)
    curves = [calibration.get(layer_of(relation), Curve()) for relation in head.relations]
    temperature, line, empty_temperature = torch.tensor(curves, device=relations.device)[relations].tensor_split(
        [1, -1], 1
    )

    scores = head(batch, relations, batch.own, screened=layers == Layer.CORE)
    empties = (scores.final / empty_temperature).softmax(2)[..., 0]
    row, column = (empties < SURELY_EMPTY).nonzero().T
    window, place = torch.unravel_index(scores.rows[row], batch.own.shape)
    nodes, links = shortlist(scores, batch.real, row, column)
    shares = (scores.final[row, column] / temperature[column]).softmax(1).gather(1, nodes)
    chances = chance_logits(nodes, shares, links, line[column]).sigmoid()
    chances = torch.where(nodes == 0, empties[row, column, None], chances)
    # A candidate that the head rules out by itself is not listed, whatever other mentions would lend it.
    chances, order = (chances * (shares >= _PLAUSIBLE)).sort(dim=1, descending=True, stable=True)
    nodes = nodes.gather(1, order)
    details = head.details(scores, row, nodes, relations[column])
    flags = details[..., [SEVERAL, APPROXIMATE, NUMBERED]] > 0
    flags[..., 0] &= batch.allowed[window[:, None], place[:, None], nodes]
    forms = torch.cat([flags, details[..., MODE].argmax(-1, keepdim=True)], -1)

    results: list[Proposals] = [{} for _ in windows]
    names = [[*FIXED, *each.phrases.tolist()] for each in windows]
    slots = window, place + len(FIXED), relations[column]
    table = *slots, nodes, _rounded(chances), _rounded(empties[row, column]), forms
    for at, own, relation, ranked, sure, empty, form in zip(*[values.tolist() for values in table], strict=True):
        answers = [names[at][node] for node in ranked]
        candidates = tuple([pair for pair in zip(answers, sure, strict=True) if pair[1]])
        if ranked[0] and _is_worth_proposing(sure[0], empty):
            proposal = Proposal(_targets(answers, form, windows[at].encoding.strings), sure[0], candidates)
        else:
            proposal = Proposal((), empty, candidates)
        results[at][names[at][own], head.relations[relation]] = proposal
    return results


def _is_worth_proposing(best: float, empty: float) -> bool:
    return empty < _SURELY_FILLED or best >= _WORTH_PROPOSING + _AGAINST_EMPTY * empty


def _rounded(probabilities: Tensor) -> Tensor:
    return probabilities.double().round(decimals=3)


def _targets(answers: list[int | str | None], forms: list[list[int]], strings: list[str]) -> Targets:
    """The best candidate; and if that is one of several targets, the others that are."""
    targets: list[Target] = []
    optional = False
    for answer, (several, approximate, numbered, mode) in zip(answers, forms, strict=True):
        if targets and not several:
            continue
        joined = MODES[mode] if targets else ""
        if answer is None:
            optional = True
        elif isinstance(answer, int):
            targets.append(Target(answer, strings[answer], joined, bool(approximate)))
        else:
            name = f"{answer}1" if numbered and answer in UNSPECIFIED else answer
            targets.append(Target(None, name, joined, bool(approximate)))
        if not several:
            break
    if optional:
        targets.append(Target(None, OPTIONAL, AMBIGUOUS, targets[0].approximate))
    return tuple(targets)
